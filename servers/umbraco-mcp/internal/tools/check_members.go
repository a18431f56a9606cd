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

// checkMember adds to the check of a member's values that of its groups, and says
// what a failed write may have left. Umbraco stores the account, the password and
// the groups one by one before the values, and undoes none of them.
func checkMember(checkValues check) check {
	return func(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
		action, err := checkValues(ctx, args, inner)
		if err != nil {
			return nil, err
		}
		field := "groups"
		aftermath := "The member may have been created all the same, without its groups or values. " +
			"Look for its username with find-member before you create it again."
		if gjson.GetBytes(args, "memberType").Type == gjson.Null {
			field = "data.groups"
			aftermath = "Umbraco saves a member in steps, so a new password, new groups, an unlocking or the " +
				"removal of a second factor may have been applied all the same. Read the member to see."
		}
		if err := checkGroups(ctx, field, gjson.GetBytes(args, field).Array()); err != nil {
			return nil, err
		}
		return sdk.Plan(action.Preview(), func(ctx context.Context) (*sdk.Result, error) {
			result, err := action.Run(ctx)
			if err == nil {
				return result, nil
			}
			problem := sdk.Failure(err)
			if mayBeHalfApplied(problem) {
				// The usual advice would say that nothing was changed.
				problem.Aftermath = aftermath
				problem.Hint = ""
			}
			return nil, problem
		}), nil
	}
}

// checkGroups refuses an id that names no group, which Umbraco would drop.
func checkGroups(ctx context.Context, field string, groups []gjson.Result) error {
	wanted := convert(groups, func(id gjson.Result) string { return strings.ToLower(id.Str) })
	for ids := range slices.Chunk(wanted, idsAtOnce) {
		found, err := rest.Do(ctx, api.GetItemMemberGroup, api.GetItemMemberGroupArgs{ID: ids})
		if err != nil {
			return err
		}
		for _, id := range ids {
			isIt := func(group api.MemberGroupItemResponseModel) bool { return strings.EqualFold(group.ID, id) }
			if !slices.ContainsFunc(found, isIt) {
				return sdk.Invalidf(field,
					"has %s, which is the id of no member group; get-all-member-groups lists them", id)
			}
		}
	}
	return nil
}

// mayBeHalfApplied reports whether Umbraco may have refused a member after its first step.
func mayBeHalfApplied(problem *sdk.Problem) bool {
	switch gjson.GetBytes(problem.Upstream, "operationStatus").Str {
	case "InvalidName", "InvalidUsername", "InvalidEmail", "InvalidPassword", "DuplicateUsername",
		"DuplicateEmail", "MemberTypeNotFound", "MemberNotFound", "NotFound":
		return false
	case "":
		return problem.Status >= http.StatusInternalServerError
	default:
		return true
	}
}
