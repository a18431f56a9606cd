package tools

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

type publishBranchArgs struct {
	ID   string `json:"id" format:"uuid" role:"id"`
	Data struct {
		IncludeUnpublishedDescendants bool     `json:"includeUnpublishedDescendants" desc:"Also put live the pages that are not live now."`
		Cultures                      []string `json:"cultures" desc:"Empty for invariant content."`
	} `json:"data"`
}

func publishTools() []*sdk.Tool {
	return []*sdk.Tool{
		sdk.Planned(sdk.Tool{
			Name:        "publish-document",
			Description: "Put a document's saved draft live, now or on a schedule. Its parent must be published. To change values as well use update-and-publish-document.",
			Collection:  "document",
			Slices:      []string{"publish"},
			Effect:      sdk.Update,
			Idempotent:  true,
			Requires:    allOf(inContent, "Umb.Document.Publish"),
			Versions:    api.PutDocumentByIDPublish.Op.Versions,
		}, func(ctx context.Context, in publishArgs) (sdk.Action, error) {
			schedules, err := in.schedules(ctx, documentVariants)
			if err != nil {
				return nil, err
			}
			return rest.Prepare(
				ctx,
				api.PutDocumentByIDPublish,
				api.PutDocumentByIDPublishArgs{ID: in.ID, PublishSchedules: schedules},
			)
		}),
		sdk.Planned(sdk.Tool{
			Name:        "publish-element",
			Description: "Put a library element's saved draft live on every page that uses it, now or on a schedule.",
			Collection:  "element", Slices: []string{"publish"}, Effect: sdk.Update, Idempotent: true,
			Requires: allOf(inLibrary, "Umb.Element.Publish"), Versions: api.PutElementByIDPublish.Op.Versions,
		}, func(ctx context.Context, in publishArgs) (sdk.Action, error) {
			schedules, err := in.schedules(ctx, elementVariants)
			if err != nil {
				return nil, err
			}
			return rest.Prepare(
				ctx,
				api.PutElementByIDPublish,
				api.PutElementByIDPublishArgs{ID: in.ID, PublishSchedules: schedules},
			)
		}),
		sdk.Planned(sdk.Tool{
			Name:        "publish-document-with-descendants",
			Description: "Put the saved drafts of a document and of all pages below it live, and wait until Umbraco has finished. For one page use publish-document.",
			Collection:  "document",
			Slices:      []string{"publish"},
			Effect:      sdk.Update,
			Idempotent:  true,
			Requires: allOf(
				inContent,
				"Umb.Document.Publish",
			),
			Versions: api.PutDocumentByIDPublishWithDescendants.Op.Versions,
		}, publishBranch),
	}
}

// How a branch's task is polled: soon at first, then once a second.
const (
	firstPoll   = 25 * time.Millisecond
	longestPoll = time.Second
	branchLimit = 10 * time.Minute
)

func publishBranch(ctx context.Context, in publishBranchArgs) (sdk.Action, error) {
	if len(in.Data.Cultures) == 0 {
		variants, err := documentVariants(ctx, in.ID)
		if err != nil {
			return nil, err
		}
		if cultures := culturesOf(variants); len(cultures) > 0 {
			return nil, sdk.Invalidf(
				"data.cultures",
				"must name the cultures to publish; the document has %s",
				strings.Join(cultures, ", "),
			)
		}
	}
	start, err := rest.Prepare(
		ctx,
		api.PutDocumentByIDPublishWithDescendants,
		api.PutDocumentByIDPublishWithDescendantsArgs{
			ID: in.ID, IncludeUnpublishedDescendants: in.Data.IncludeUnpublishedDescendants, Cultures: in.Data.Cultures,
		},
	)
	if err != nil {
		return nil, err
	}
	return sdk.Plan(start.Preview(), func(ctx context.Context) (*sdk.Result, error) {
		result, err := start.Run(ctx)
		if err != nil {
			return nil, err
		}
		var task api.PublishWithDescendantsResultModel
		if err := json.Unmarshal(result.JSON, &task); err != nil || task.TaskID == "" && !task.IsComplete {
			return nil, &sdk.Problem{
				Type:           "unexpected_response",
				Title:          "Unexpected Response",
				Status:         http.StatusBadGateway,
				OutcomeUnknown: true,
				Detail:         "Umbraco accepted the request, but named no task by which to follow the publishing",
			}
		}
		if !task.IsComplete {
			if err := awaitBranch(ctx, in.ID, task.TaskID); err != nil {
				return nil, err
			}
		}
		task.IsComplete = true
		return sdk.NewResult(task)
	}), nil
}

// awaitBranch returns nil only when Umbraco says that the task went well.
func awaitBranch(ctx context.Context, id, taskID string) error {
	ctx, cancel := context.WithTimeout(ctx, branchLimit)
	defer cancel()
	began := time.Now()
	var err error
	for pause := firstPoll; err == nil; pause = min(2*pause, longestPoll) {
		sdk.Progress(ctx, time.Since(began).Seconds(), 0, "Umbraco is publishing the branch")
		select {
		case <-ctx.Done():
			err = fmt.Errorf("stopped waiting for the publishing to end: %w", ctx.Err())
		case <-time.After(pause):
			var task api.PublishWithDescendantsResultModel
			task, err = rest.Do(ctx, api.GetDocumentByIDPublishWithDescendantsResultByTaskID,
				api.GetDocumentByIDPublishWithDescendantsResultByTaskIDArgs{ID: id, TaskID: taskID})
			if task.IsComplete {
				return err
			}
		}
	}
	problem := sdk.Failure(err)
	// A 400 is the task's own verdict. After anything else it may still be running.
	problem.OutcomeUnknown = problem.Status != http.StatusBadRequest
	problem.Extra = rawjson.AppendMember(problem.Extra, "taskId", rawjson.Quote(taskID))
	return problem
}
