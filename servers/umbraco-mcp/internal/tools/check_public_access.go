package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// checkOwnRule refuses to change or delete the rule of a page that only inherits
// one. Umbraco would act on the ancestor's rule, and so on every page below that.
func checkOwnRule(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
	site, err := sdk.Use[*Site](ctx)
	if err != nil {
		return nil, err
	}
	id := idOf(args)
	if err := refuseInheritedRule(ctx, id); err != nil {
		return nil, err
	}
	action, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	recheck := func(ctx context.Context) error { return refuseInheritedRule(ctx, id) }
	return site.exclusive(action, []string{"the rule of the page " + id}, recheck), nil
}

func refuseInheritedRule(ctx context.Context, id string) error {
	owner, err := inheritedFrom(ctx, id)
	if err != nil || owner == "" {
		return err
	}
	detail := "This page has no rule of its own. It inherits that of " + owner +
		", and Umbraco would change that rule for every page below it."
	const advice = "To let others in to this page alone, give it its own rule with post-document-public-access. " +
		"To make it public, move it out of the protected branch."
	return refusal(detail, advice)
}

// explainInheritedRule keeps the 404 for a page that only inherits a rule from
// reading as "this page is public".
func explainInheritedRule(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
	action, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	return sdk.Plan(action.Preview(), func(ctx context.Context) (*sdk.Result, error) {
		result, err := action.Run(ctx)
		if !isNotFound(err) {
			return result, err
		}
		problem := sdk.Failure(err)
		owner, _ := inheritedFrom(ctx, idOf(args)) // If this fails too, the first answer stands.
		if owner != "" {
			problem.Detail = "This page has no rule of its own, but it is protected by that of " + owner + "."
			problem.Hint = "Pass includeAncestors to get that rule."
		}
		return nil, problem
	}), nil
}

// inheritedFrom names the page whose rule a page inherits. It returns "" if the
// page has its own rule, and Umbraco's 404 if no rule applies to it.
func inheritedFrom(ctx context.Context, id string) (string, error) {
	inherits := func(id string) (bool, error) {
		args := api.GetDocumentByIDPublicAccessArgs{ID: id, IncludeAncestors: true}
		rule, err := rest.Do(ctx, api.GetDocumentByIDPublicAccess, args)
		return rule.IsProtectedByAncestor, err
	}
	inherited, err := inherits(id)
	if err != nil || !inherited {
		return "", err
	}
	// If the API user may not see the ancestors, the page is described without its name.
	ancestors, _ := rest.Do(ctx, api.GetTreeDocumentAncestors, api.GetTreeDocumentAncestorsArgs{DescendantID: id})
	for _, page := range slices.Backward(ancestors) {
		if strings.EqualFold(page.ID, id) || len(page.Variants) == 0 {
			continue
		}
		inherited, err := inherits(page.ID)
		if err != nil {
			break
		}
		if !inherited {
			return fmt.Sprintf("%q (%s)", page.Variants[0].Name, page.ID), nil
		}
	}
	return "a page above it", nil
}
