package tools

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// Umbraco stores a member's account, password and groups one by one before the
// values, and undoes none of them. So all is checked first, and a write that fails
// all the same says what it may have left.

func checkNewMember(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
	action, err := members().checkCreate(ctx, args, inner)
	if err != nil {
		return nil, err
	}
	if err := checkGroups(ctx, args, "groups"); err != nil {
		return nil, err
	}
	const warning = "The member may have been created all the same, without its groups or values. " +
		"Look for its username with find-member before you create it again."
	return warningIfHalfApplied(action, warning), nil
}

func checkMemberUpdate(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
	action, err := members().checkUpdate(ctx, args, inner)
	if err != nil {
		return nil, err
	}
	if err := checkGroups(ctx, args, "data.groups"); err != nil {
		return nil, err
	}
	const warning = "Umbraco saves a member in steps, so a new password, new groups, an unlocking or the " +
		"removal of a second factor may have been applied all the same. Read the member to see."
	return warningIfHalfApplied(action, warning), nil
}

// checkGroups refuses an id in an argument that names no group, which Umbraco would drop.
func checkGroups(ctx context.Context, args jsontext.Value, field string) error {
	given := gjson.GetBytes(args, field).Array()
	wanted := convert(given, func(id gjson.Result) string { return strings.ToLower(id.Str) })
	for ids := range slices.Chunk(wanted, idsAtOnce) {
		groups, err := rest.Do(ctx, api.GetItemMemberGroup, api.GetItemMemberGroupArgs{ID: ids})
		if err != nil {
			return err
		}
		found := convert(groups, func(group api.MemberGroupItemResponseModel) string { return group.ID })
		for _, id := range ids {
			if !containsFold(found, id) {
				return sdk.Invalidf(field,
					"has %s, which is the id of no member group; get-all-member-groups lists them", id)
			}
		}
	}
	return nil
}

func warningIfHalfApplied(action sdk.Action, warning string) sdk.Action {
	if onlyValidates(action) {
		return action
	}
	return sdk.Plan(action.Preview(), func(ctx context.Context) (*sdk.Result, error) {
		result, err := action.Run(ctx)
		if err == nil {
			return result, nil
		}
		problem := sdk.Failure(err)
		if mayBeHalfApplied(problem) {
			// The usual advice would say that nothing was changed.
			problem.StateHint = warning
			problem.Hint = ""
		}
		return nil, problem
	})
}

// mayBeHalfApplied reports whether Umbraco may have refused a member after its first step.
func mayBeHalfApplied(problem *sdk.Problem) bool {
	switch operationStatus(problem) {
	case "InvalidName", "InvalidUsername", "InvalidEmail", "InvalidPassword", "DuplicateUsername",
		"DuplicateEmail", "MemberTypeNotFound", "MemberNotFound", "NotFound":
		return false
	case "":
		return problem.Status >= http.StatusInternalServerError
	default:
		return true
	}
}
