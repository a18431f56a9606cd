package tools

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
)

// updatesType reports whether a tool has [typeKind.checkUpdate], which can make a call a delete.
func updatesType(name string) bool {
	return name == "update-document-type" || name == "update-media-type" || name == "update-member-type"
}

// checkUpdate makes an update that erases values in the type's content a delete.
func (k typeKind) checkUpdate(
	ctx context.Context, args jsontext.Value, inner sdk.Handler,
) (sdk.Action, error) {
	before, err := readByID[contentType](ctx, k.read, idOf(args))
	if err != nil {
		return nil, err
	}
	replaces := gjson.GetBytes(args, "replace").Bool()
	if !replaces {
		if err := k.checkAliases(&before, args); err != nil {
			return nil, err
		}
	}
	action, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	after, err := decode[contentType](bodyOf(action))
	if err != nil {
		return nil, err
	}
	erased, err := erasedBy(ctx, &before, &after)
	if err != nil {
		return nil, err
	}
	if replaces {
		action = k.erasingNoMore(action, idOf(args), &after, erased)
	}
	if len(erased) == 0 {
		return action, nil
	}
	return noted(asDelete(action), fmt.Sprintf("This erases, in all %s that use the type and with no undo, %s.",
		k.items, strings.Join(erased, "; "))), nil
}

// checkAliases refuses a new alias for a property. Umbraco finds a property by its
// alias, so it would delete the old one with its values.
func (k typeKind) checkAliases(stored *contentType, args jsontext.Value) error {
	for i, sent := range gjson.GetBytes(args, "data.properties").Array() {
		id := sent.Get("id").Str
		alias := sent.Get("alias").Str
		at := slices.IndexFunc(stored.Properties, func(p property) bool { return strings.EqualFold(p.ID, id) })
		if at < 0 || alias == "" || strings.EqualFold(alias, stored.Properties[at].Alias) {
			continue
		}
		return sdk.Invalidf(fmt.Sprintf("data.properties.%d.alias", i),
			"cannot be changed, because Umbraco would erase the values of %s in all %s. To change what editors see, "+
				"set name. For another alias, add a second property and copy the values to it, and keep this one "+
				"until the user has checked the copies", stored.Properties[at].Alias, k.items)
	}
	return nil
}

// erasedBy describes the values that content loses when its type changes.
func erasedBy(ctx context.Context, before, after *contentType) ([]string, error) {
	var erased, invariant []string
	for _, old := range before.Properties {
		at := slices.IndexFunc(after.Properties, func(p property) bool { return p.Alias == old.Alias })
		if at < 0 {
			erased = append(erased, "the values of "+old.Alias)
			continue
		}
		if old.VariesByCulture && !after.Properties[at].VariesByCulture {
			invariant = append(invariant, "the values of "+old.Alias)
		}
		if old.VariesBySegment && !after.Properties[at].VariesBySegment {
			erased = append(erased, "the values of "+old.Alias+" in every segment")
		}
	}
	for _, old := range before.Compositions {
		if !slices.ContainsFunc(after.Compositions, func(c composition) bool { return c.typeID() == old.typeID() }) {
			erased = append(erased, "the values of all properties of the composition "+old.typeID())
		}
	}
	if before.VariesBySegment && !after.VariesBySegment {
		erased = append(erased, "the values in every segment")
	}
	if before.VariesByCulture && !after.VariesByCulture {
		invariant = []string{"the names and values"}
	}
	if len(invariant) == 0 {
		return erased, nil
	}
	// Only the default language carries over when variation by culture ends.
	languages, err := siteLanguages(ctx)
	if err != nil || len(languages) < 2 {
		return erased, err
	}
	for _, what := range invariant {
		erased = append(erased, what+" in every language but the default")
	}
	return erased, nil
}

// erasingNoMore stops a replacement that would erase what the type has gained since the preview.
func (k typeKind) erasingNoMore(action sdk.Action, id string, after *contentType, declared []string) sdk.Action {
	return sdk.Plan(action.Preview(), func(ctx context.Context) (*sdk.Result, error) {
		now, err := readByID[contentType](ctx, k.read, id)
		if err != nil {
			return nil, err
		}
		erased, err := erasedBy(ctx, &now, after)
		if err != nil {
			return nil, err
		}
		for _, what := range erased {
			if !slices.Contains(declared, what) {
				return nil, refusal("The type has changed, and the replacement would now erase "+what+".",
					"Read the type again.")
			}
		}
		return action.Run(ctx)
	})
}

// checkDelete says which other types a deletion takes with it, or takes properties from.
func (k typeKind) checkDelete(
	ctx context.Context, args jsontext.Value, inner sdk.Handler,
) (sdk.Action, error) {
	action, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	note := fmt.Sprintf("This deletes the type and all its %s, with no undo.", k.items)
	heirs, composed, err := k.dependents(ctx, strings.ToLower(idOf(args)))
	if hasStatus(err, http.StatusForbidden) {
		note += " The same goes for any type that inherits from it; the API user may not list those."
	} else if err != nil {
		return nil, err
	}
	if len(heirs) > 0 {
		note += fmt.Sprintf(" It also deletes the types that inherit from it, and all their %s: %s.",
			k.items, strings.Join(heirs, ", "))
	}
	if len(composed) > 0 {
		note += " The types that are composed of a deleted type lose its properties, and their values: " +
			strings.Join(composed, ", ") + "."
	}
	return noted(action, note), nil
}

// dependents names the types that inherit from a type at any depth, and the other
// types that have it or one of those as a composition.
func (k typeKind) dependents(ctx context.Context, id string) (heirs, composed []string, err error) {
	types := typeReader{}
	deleted := []string{id}
	for i := 0; i < len(deleted); i++ {
		users, err := readByID[[]idArgs](ctx, k.users, deleted[i])
		if err != nil {
			return nil, nil, err
		}
		for _, user := range users {
			dependent, err := types.read(ctx, k, user.ID)
			if err != nil {
				return nil, nil, err
			}
			inherits := slices.ContainsFunc(dependent.Compositions, func(c composition) bool {
				return c.CompositionType == "Inheritance" && c.typeID() == deleted[i]
			})
			label := fmt.Sprintf("%q (%s)", dependent.Name, user.ID)
			if inherits && !slices.Contains(heirs, label) {
				heirs = append(heirs, label)
				deleted = append(deleted, strings.ToLower(user.ID))
			} else if !slices.Contains(composed, label) {
				composed = append(composed, label)
			}
		}
	}
	composed = slices.DeleteFunc(composed, func(label string) bool { return slices.Contains(heirs, label) })
	return heirs, composed, nil
}
