package tools

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// check prepares a call by way of the tool's own handler, and adds what
// Umbraco's behaviour calls for: a refusal, a higher effect or a note.
type check func(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error)

// checkFor returns the check of a tool, or nil if it needs none.
func checkFor(name string, busy *claims) check {
	switch name {
	case "create-document", "create-and-publish-document":
		return documents().checkCreate(busy)
	case "update-document", "update-and-publish-document", "update-document-properties",
		"update-document-name", "update-block-property":
		return documents().checkUpdate(busy)
	case "patch-document":
		return documents().checkPatch(busy)
	case "create-element", "create-and-publish-element":
		return elements().checkCreate(busy)
	case "update-element", "update-and-publish-element", "update-element-properties",
		"update-element-block-property":
		return elements().checkUpdate(busy)
	case "create-document-blueprint":
		return blueprints().checkCreate(busy)
	case "update-document-blueprint":
		return blueprints().checkUpdate(busy)
	case "update-media":
		return media().checkUpdate(busy)
	case "create-member":
		return checkMember(members().checkCreate(busy))
	case "update-member":
		return checkMember(members().checkUpdate(busy))

	case "update-document-type":
		return documentTypes().checkUpdate
	case "update-media-type":
		return mediaTypes().checkUpdate
	case "update-member-type":
		return memberTypes().checkUpdate
	case "delete-document-type":
		return documentTypes().checkDelete
	case "delete-media-type":
		return mediaTypes().checkDelete
	case "delete-member-type":
		return memberTypes().checkDelete

	case "get-document-public-access":
		return explainInheritedRule
	case "put-document-public-access", "delete-document-public-access":
		return checkOwnRule(busy)
	case "create-dictionary":
		return checkNewTranslations
	case "update-dictionary-item":
		return sendChangedTranslations
	case "publish-document", "unpublish-document":
		return warnOfMandatoryLanguage(documentVariants)
	case "publish-element", "unpublish-element":
		return warnOfMandatoryLanguage(elementVariants)
	default:
		return restoreCheckFor(name)
	}
}

// checked is a handler with a check around it.
type checked struct {
	inner sdk.Handler
	check check
}

// Prepare implements [sdk.Handler].
func (c checked) Prepare(ctx context.Context, args jsontext.Value) (sdk.Action, error) {
	return c.check(ctx, args, c.inner)
}

// Unwrap lets the lock pin the request that the tool sends.
func (c checked) Unwrap() sdk.Handler { return c.inner }

// RestoresMasks answers for the inner handler, which gets the masked values.
func (c checked) RestoresMasks(args jsontext.Value) bool {
	inner, ok := c.inner.(interface{ RestoresMasks(jsontext.Value) bool })
	return ok && inner.RestoresMasks(args)
}

// claims holds what running calls depend on, so that two calls do not both act
// on a check that only one of them can pass.
type claims struct{ held sync.Map }

// exclusive returns an action that runs only while no other call has one of the
// things, and only if recheck passes then. A thing is named as a message would name it.
func (c *claims) exclusive(action sdk.Action, things []string, recheck func(context.Context) error) sdk.Action {
	return sdk.Plan(action.Preview(), func(ctx context.Context) (*sdk.Result, error) {
		for _, thing := range things {
			key := strings.ToLower(thing)
			if _, taken := c.held.LoadOrStore(key, true); taken {
				return nil, refusal("Another call is using "+thing+".", "Read the item when that call has ended.")
			}
			defer c.held.Delete(key)
		}
		if err := recheck(ctx); err != nil {
			return nil, err
		}
		return action.Run(ctx)
	})
}

// refusal is the problem of a call that Umbraco would accept and then get wrong.
func refusal(detail, advice string) *sdk.Problem {
	problem := sdk.Refusedf("%s", detail)
	problem.Hint = "Nothing was changed. " + advice
	return problem
}

// asDelete returns the action with its write declared as a delete, which is what guards judge.
func asDelete(action sdk.Action) sdk.Action {
	preview := sdk.Join(action)
	preview.Steps[len(preview.Steps)-1].Effect = sdk.Delete
	return sdk.Plan(preview, action.Run)
}

// noted returns the action with a note in its preview and in its result.
func noted(action sdk.Action, note string) sdk.Action {
	preview := sdk.Join(action)
	preview.Steps[len(preview.Steps)-1].Note = note
	return sdk.Plan(preview, func(ctx context.Context) (*sdk.Result, error) {
		result, err := action.Run(ctx)
		if err != nil {
			return nil, err
		}
		result.Add("note", rawjson.Quote(note))
		return result, nil
	})
}

// bodyOf returns the body of the write that an action would send.
func bodyOf(action sdk.Action) jsontext.Value {
	steps := action.Preview().Steps
	return steps[len(steps)-1].Body
}

// decode reads the part of a request or an item that T describes.
func decode[T any](text jsontext.Value) (T, error) {
	var value T
	if err := json.Unmarshal(text, &value); err != nil {
		return value, fmt.Errorf("the write cannot be checked, so it was not sent: %w", err)
	}
	return value, nil
}

// idOf returns the id of the item that a call is about.
func idOf(args jsontext.Value) string {
	return gjson.GetBytes(args, "[id,documentId,elementId].0").Str
}

type idArgs struct {
	ID string `json:"id"`
}

// readByID calls an operation that takes an id, and decodes the part of its answer that T describes.
func readByID[T any](ctx context.Context, op *rest.Operation, id string) (T, error) {
	return rest.Do(ctx, rest.Typed[idArgs, T]{Op: op}, idArgs{id})
}

func isNotFound(err error) bool { return hasStatus(err, http.StatusNotFound) }

func hasStatus(err error, status int) bool {
	return err != nil && sdk.Failure(err).Status == status
}
