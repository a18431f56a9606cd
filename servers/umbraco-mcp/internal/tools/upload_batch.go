package tools

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/sdk"
)

// uploadsAtOnce is how many files of a batch are under way together.
const uploadsAtOnce = 4

// batch is several uploads, each of which succeeds or fails by itself.
type batch []batchItem

// batchItem encodes as the report of one file.
type batchItem struct {
	Success bool         `json:"success"`
	Name    string       `json:"name,omitzero"`
	Error   *sdk.Problem `json:"error,omitzero"`
	// Created is the result of create-media, which has the name.
	Created jsontext.Value `json:",embed"`

	upload *upload
}

func createMediaMultiple(ctx context.Context, in createMediaMultipleArgs) (sdk.Action, error) {
	items := make(batch, len(in.Files))
	var ready []sdk.Action
	var skipped []sdk.Step
	for i, file := range in.Files {
		upload, err := prepareUpload(ctx, createMediaArgs{
			SourceType:    in.SourceType,
			uploadArgs:    file.uploadArgs,
			MediaTypeName: file.MediaTypeName,
			inFolderArgs:  in.inFolderArgs,
		})
		if err != nil {
			items[i] = batchItem{Name: file.Name, Error: sdk.Failure(err)}
			note := fmt.Sprintf("cannot upload %q: %v", file.Name, err)
			skipped = append(skipped, sdk.Step{Effect: sdk.Read, Note: note})
			continue
		}
		items[i].upload = upload
		ready = append(ready, upload)
	}
	if len(ready) == 0 {
		_, err := items.report()
		return nil, err
	}
	preview := sdk.Join(ready...)
	preview.Steps = append(skipped, preview.Steps...)
	return sdk.Plan(preview, items.run), nil
}

func (b batch) run(ctx context.Context) (*sdk.Result, error) {
	// Progress counts files, so the bytes of single uploads are not reported.
	quiet := sdk.Quiet(ctx)
	var group errgroup.Group
	var counting sync.Mutex
	var done float64
	group.SetLimit(uploadsAtOnce)
	for i := range b {
		group.Go(func() error {
			name := b[i].run(quiet)
			counting.Lock()
			defer counting.Unlock()
			done++
			sdk.Progress(ctx, done, float64(len(b)), name)
			return nil
		})
	}
	_ = group.Wait() // Each item holds its own error.
	return b.report()
}

func (item *batchItem) run(ctx context.Context) (name string) {
	if item.upload == nil {
		return item.Name
	}
	result, err := item.upload.Run(ctx)
	if err != nil {
		item.Name = item.upload.name
		item.Error = sdk.Failure(err)
	} else {
		item.Success = true
		item.Created = result.JSON
	}
	return item.upload.name
}

// report returns the outcome of each file, as an error unless all were uploaded.
func (b batch) report() (*sdk.Result, error) {
	type batchReport struct {
		Summary string `json:"summary"`
		Results batch  `json:"results"`
	}
	uploaded := 0
	for _, item := range b {
		if item.Success {
			uploaded++
		}
	}
	summary := fmt.Sprintf("%d of %d files were uploaded", uploaded, len(b))
	report, err := json.Marshal(
		batchReport{summary, b},
		jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true),
	)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s, but the report could not be encoded: %w", summary, err)
	case uploaded == len(b):
		return &sdk.Result{JSON: contract.AsObject(report)}, nil
	}
	return nil, &sdk.Problem{
		Type:      "batch_failed",
		Title:     "Not Every File Was Uploaded",
		Status:    http.StatusUnprocessableEntity,
		Extra:     report,
		StateHint: "Each result says what went wrong. Call again with only the files that failed.",
	}
}
