package rest_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest"
)

// describeBody answers with the body as an independent parser reads it.
func describeBody(w http.ResponseWriter, r *http.Request) {
	var text strings.Builder
	if form, err := r.MultipartReader(); err == nil {
		for part, err := form.NextPart(); err == nil; part, err = form.NextPart() {
			content, _ := io.ReadAll(part)
			fmt.Fprintf(
				&text,
				"[%s|%s|%s|%s]",
				part.FormName(),
				part.FileName(),
				part.Header.Get("Content-Type"),
				content,
			)
		}
	} else {
		content, _ := io.ReadAll(r.Body)
		fmt.Fprintf(&text, "%s|%s", r.Header.Get("Content-Type"), content)
	}
	if r.ContentLength < 0 {
		text.WriteString(" chunked")
	}
	ok(`{"got":`+string(rawjson.Quote(text.String()))+`}`)(w, r)
}

func withFiles(t *testing.T, limit int64) (ctx context.Context, dir string) {
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "cat.png"), []byte("meow"), 0o600); err != nil {
		t.Fatal(err)
	}
	guard, err := files.NewGuard(files.Rules{Dir: dir, Allow: []string{"."}, MaxSize: limit})
	if err != nil {
		t.Fatal(err)
	}
	return sdk.WithBackend(t.Context(), guard), dir
}

func formOf(fields ...rest.Field) *rest.Body {
	return &rest.Body{MediaType: "multipart/form-data", Fields: append(fields, rest.Field{Name: "f", File: true})}
}

func TestFilesAndPartsArriveAsGiven(t *testing.T) {
	raw := func(mediaType string) *rest.Body { return &rest.Body{MediaType: mediaType, Arg: "f", File: true} }
	for _, c := range []struct {
		rule       string
		body       *rest.Body
		args, want string
	}{
		{"a path, after the other fields", formOf(), `{"f":{"path":"cat.png"},"n":9007199254740993}`, `[n|||9007199254740993][f|cat.png|image/png|meow]`},
		{"base64", formOf(), `{"f":{"base64":"aGk=","name":"a.bin","mediaType":"a/b"}}`, `[f|a.bin|a/b|hi]`},
		{"base64 in lines, unpadded, URL-safe", raw("a/b"), `{"f":{"base64":"Pz8_\r\nPg"}}`, `a/b|???>`},
		{"a data URL", formOf(), `{"f":{"base64":"data:image/gif;base64,aGk="}}`, `[f|f|image/gif|hi]`},
		{"several files", formOf(), `{"f":[{"text":"é"},{"text":""}]}`, `[f|f|application/octet-stream|é][f|f|application/octet-stream|]`},
		{"a name stays text", formOf(), `{"f":{"text":"x","name":"a\"; name=\"é"}}`, `[f|a"; name="é|application/octet-stream|x]`},
		{"a list repeats, an object is JSON", formOf(), `{"l":["a",1],"o":{"k":[1.50]}}`, `[l|||a][l|||1][o||application/json|{"k":[1.50]}]`},
		{"an encoding's type", formOf(rest.Field{Name: "l", MediaType: "application/json"}), `{"l":[1]}`, `[l||application/json|[1]]`},
		{"an encoding's style", formOf(rest.Field{Name: "l", Joined: true}, rest.Field{Name: "o", Style: rest.DeepObject}),
			`{"l":["a b","&"],"o":{"k":"v"}}`, `[l|||a b,&][o[k]|||v]`},
		{"a raw body has the spec's type", raw("application/octet-stream"), `{"f":{"path":"cat.png"}}`, `application/octet-stream|meow`},
		{"a wildcard is filled from the name", raw("image/*"), `{"f":{"path":"cat.png"}}`, `image/png|meow`},
		{"one of several types", raw("image/jpeg, image/png"), `{"f":{"path":"cat.png"}}`, `image/png|meow`},
		{"an empty file", raw("*/*"), `{"f":{"base64":""}}`, `application/octet-stream|`},
	} {
		t.Run(c.rule, func(t *testing.T) {
			ctx, _ := withFiles(t, 0)
			result := newRig(
				t,
				describeBody,
			).reading(ctx).
				dispatcher(toolOf(&rest.Operation{Method: "POST", Path: "/", Body: c.body})).
				Call(ctx, "op", []byte(c.args))
			expect(t, result, `"got":`+string(rawjson.Quote(c.want)))
		})
	}
}

func TestABadFileSendsNothing(t *testing.T) {
	ctx, _ := withFiles(t, 3)
	r := newRig(t)
	for file, want := range map[string]string{
		`{"path":"../x"}`:                       "--allow-path",
		`{"path":"cat.png"}`:                    "file_too_large",
		`{"text":"four"}`:                       "file_too_large",
		`{"base64":"not base64!"}`:              "is not base64",
		`{"text":"a","base64":"aGk="}`:          "exactly one",
		`{}`:                                    "exactly one",
		`"aGk="`:                                "must be an object",
		`{"stream":0}`:                          "must be an object",
		`{"text":"a","name":"a\r\nX: y"}`:       "control character",
		`{"text":"a","mediaType":"a/b\r\nX:y"}`: "must be a media type",
	} {
		expect(
			t,
			r.reading(ctx).
				dispatcher(toolOf(&rest.Operation{Method: "POST", Path: "/", Body: formOf()})).
				Call(ctx, "op", []byte(`{"f":`+file+`}`)),
			want,
		)
	}
	if sent := r.requests(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

type uploadArgs struct {
	F rest.File `json:"f,omitzero"`
}

func uploading(file rest.File) *sdk.Tool {
	op := rest.Typed[uploadArgs, struct{}]{
		Op: &rest.Operation{Method: "POST", Path: "/", Effect: sdk.Create, Body: formOf()},
	}
	return sdk.Planned(
		sdk.Tool{Name: "op", Effect: sdk.Create},
		func(ctx context.Context, _ struct{}) (sdk.Action, error) {
			return rest.Prepare(ctx, op, uploadArgs{file})
		},
	)
}

func TestGoCodeUploadsFromAnyReader(t *testing.T) {
	ctx, _ := withFiles(t, 5)
	from := func(text string, size int64) rest.File {
		return rest.File{Name: "a.png", Open: rest.Once(strings.NewReader(text)), Size: size}
	}
	busy := answer(429, "", "")
	for _, c := range []struct {
		file  rest.File
		first http.HandlerFunc
		want  string
	}{
		{from("abc", 3), describeBody, `[f|a.png|image/png|abc]"`},
		{from("abc", -1), describeBody, `[f|a.png|image/png|abc] chunked`},
		{from("abcdef", -1), describeBody, "file_too_large"},
		{from("abc", 0), describeBody, "no Size"},
		{from("abc", 3), busy, "only once"},
		{rest.File{Path: "cat.png"}, busy, "|meow]"},
	} {
		expect(
			t,
			newRig(t, c.first, describeBody).reading(ctx).dispatcher(uploading(c.file)).Call(ctx, "op", []byte("{}")),
			c.want,
		)
	}
}

func TestAPreviewShowsAFilesNameAndSizeButNotItsBytes(t *testing.T) {
	client, err := rest.NewClient(newRig(t).config)
	if err != nil {
		t.Fatal(err)
	}
	op := &rest.Operation{Method: "POST", Path: "/", Body: formOf()}
	request, err := op.Request(t.Context(), client, []byte(`{"a":1,"f":{"base64":"aGk=","name":"x.png"}}`))
	if err != nil {
		t.Fatal(err)
	}
	got, want := string(request.Step().Body), `{"a":1,"f":{"name":"x.png","mediaType":"image/png","size":2}}`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALargeFileIsNotHeldInMemory(t *testing.T) {
	const size = 64 << 20
	ctx, dir := withFiles(t, 0)
	if err := os.Truncate(filepath.Join(dir, "cat.png"), size); err != nil {
		t.Fatal(err)
	}
	r := newRig(t)
	r.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		n, _ := io.Copy(io.Discard, in.Body)
		ok(fmt.Sprintf(`{"whole":%t}`, n > size && n == in.ContentLength))(w, in)
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	expect(
		t,
		r.reading(ctx).dispatcher(uploading(rest.File{Path: "cat.png"})).Call(ctx, "op", []byte("{}")),
		`"whole":true`,
	)
	runtime.ReadMemStats(&after)
	if grown := after.TotalAlloc - before.TotalAlloc; grown > size/16 {
		t.Errorf("allocated %d bytes", grown)
	}
}
