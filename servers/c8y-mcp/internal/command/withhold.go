package command

import (
	"bytes"
	"context"
	"encoding/pem"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/shell"
)

// Reads and previews need no approval, so they must not be a way to see local
// files. Unless --allow-path names the file's place, a preview shows only its
// name and size, and a read does not send it.

// input is the arguments of a command.
type input struct {
	// args has the content of the JSON files that the flags name.
	args gjson.Result
	// withheld is args with the name and size of each file in place of its
	// content. It is args itself if there is no such file.
	withheld gjson.Result
	// contents holds those files.
	contents []jsontext.Value
}

// fileLabel stands for a file's content.
func fileLabel(path string, size int64) jsontext.Value {
	label := rawjson.AppendMember(nil, "name", rawjson.Quote(filepath.Base(path)))
	return rawjson.AppendMember(label, "size", strconv.AppendInt(nil, size, 10))
}

// withLabels adds the labels of files to the rest of a flag's JSON.
func withLabels(rest jsontext.Value, labels []jsontext.Value) jsontext.Value {
	return line.Merge(rest, rawjson.AppendMember(nil, "localFiles", line.Array(labels...)))
}

// filePaths returns the paths that were given to flags of that kind.
func (in input) filePaths(c *cmdtable.Command, kind string) (paths []string) {
	for i := range c.Flags {
		if c.Flags[i].Kind != kind {
			continue
		}
		if path := in.args.Get(c.Flags[i].Name).Str; path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// inlinesFile reports whether a body has the content of a file that may not be shown.
func (in input) inlinesFile(ctx context.Context, c *cmdtable.Command) bool {
	return (in.contents != nil || in.filePaths(c, "pem") != nil) && files.From(ctx).Anywhere()
}

// refuseFiles stops a read that would send a local file, since the answer or an
// error could repeat it. Certificates are public, and may be sent to be verified.
func (in input) refuseFiles(ctx context.Context, c *cmdtable.Command) error {
	uploads := append(in.filePaths(c, "file"), in.filePaths(c, "upload")...)
	sendsFile := in.inlinesFile(ctx, c)
	if len(uploads) > 0 && files.From(ctx).Anywhere() {
		sendsFile = sendsFile || !onlyCertificates(ctx, uploads[0])
	}
	if !sendsFile {
		return nil
	}
	refusal := sdk.Refusedf(
		"%q is a read, and a read sends a local file only if --allow-path names its place.",
		c.Words,
	)
	refusal.Hint = "Write the JSON in the command, or pass it in stdin with --data -."
	return refusal
}

func onlyCertificates(ctx context.Context, path string) bool {
	const start = "-----BEGIN CERTIFICATE-----"
	text, _, err := readText(ctx, path)
	if err != nil {
		return false
	}
	for {
		text = bytes.TrimSpace(text)
		block, rest := pem.Decode(text)
		// Decoding skips whatever stands before a block, so that is checked apart.
		isFirst := bytes.HasPrefix(text, []byte(start)) &&
			bytes.Count(text[:len(text)-len(rest)], []byte("-----BEGIN")) == 1
		if block == nil || !isFirst {
			return false
		}
		if len(bytes.TrimSpace(rest)) == 0 {
			return true
		}
		text = rest
	}
}

// withhold judges an action with the content of its files, as it would be sent,
// and returns the preview that shows only their names and sizes.
func (s *Surface) withhold(ctx context.Context, a *action, v *values, in input, effect sdk.Effect) (sdk.Action, error) {
	call := &sdk.Call{Tool: s.tool(a.command, effect), Action: a, Preview: a.preview, DryRun: true}
	for _, guard := range []dispatch.Guard{s.guard, shell.Guard} {
		if err := guard(ctx, call); err != nil {
			return nil, in.withoutContents(err)
		}
	}
	labelled := *v
	labelled.args = in.withheld.Map()
	labelled.withheld = true
	shown := &action{command: a.command, preview: sdk.Preview{Target: a.preview.Target}}
	if err := s.bindAction(ctx, shown, &labelled, effect); err != nil {
		return nil, err
	}
	// Only a dry run gets here, so there is nothing to run.
	return sdk.Plan(shown.preview, nil), nil
}

// withoutContents takes the values of the files out of a refusal, which may
// quote those that it judged, such as an id.
func (in input) withoutContents(err error) error {
	const shortest = 3
	problem := sdk.Failure(err)
	problem.Upstream = nil
	for _, content := range in.contents {
		decoder := jsontext.NewDecoder(bytes.NewReader(content))
		for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
			kind, length := decoder.StackIndex(decoder.StackDepth())
			isName := kind == '{' && length%2 == 1
			if value := token.String(); !isName && len(value) >= shortest {
				problem.Detail = strings.ReplaceAll(problem.Detail, value, "(from the file)")
			}
		}
	}
	return problem
}
