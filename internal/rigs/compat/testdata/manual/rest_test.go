package manual_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/fetch"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/sdk/sdktest/speccheck"

	"example.com/shelf/internal/api"
)

type lendArgs struct {
	Title  string `json:"title"`
	Reader string `json:"reader"`
}

func pick(books []api.Book, title string) int64 {
	for _, book := range books {
		if book.Title == title {
			return book.ID
		}
	}
	return 0
}

func lendBook() *sdk.Tool {
	return sdk.Planned(tool("lend-book", sdk.Create), func(ctx context.Context, in lendArgs) (sdk.Action, error) {
		books, err := rest.Do(ctx, api.ListBooks, api.ListBooksArgs{})
		if err != nil {
			return nil, err
		}
		return rest.Prepare(ctx, api.CreateLoan, api.CreateLoanArgs{BookID: pick(books, in.Title), Reader: in.Reader})
	})
}

func server() app.Server { return shelfServer(lendBook()) }

const theLoan = `POST /v1/loans {"bookId":2,"reader":"Room 4"}`

func TestLendingIsPreviewed(t *testing.T) {
	shelf := newShelf(t)
	client := sdktest.Start(t, server(), sdktest.Options{Args: []string{"--base-url", shelf.URL, "--dry-run"}})
	result := client.MustCall("lend-book", `{"title": "Odes", "reader": "Room 4"}`)
	if got := result.Get("requests.0.method").Str; got != "POST" {
		t.Errorf("the method is %q", got)
	}
	shelf.start(t, server()).MustCall("lend-book", `{"title": "Odes", "reader": "Room 4"}`)
	shelf.wantWrites(t, theLoan)
}

func TestGeneratedTypesKeepWhatTheAPISent(t *testing.T) {
	describe := sdk.Func(tool("describe", sdk.Read), func(ctx context.Context, _ struct{}) (string, error) {
		id := int64(2)
		book, err := rest.Do(ctx, api.GetBookByID, api.GetBookByIDArgs{ID: id})
		if err != nil {
			return "", err
		}
		var price *rest.Number = book.Price
		var notes jsontext.Value = book.Notes
		return fmt.Sprintf("%s %s %t %s", *price, notes, book.Binding == api.BindingCloth, book.Unknown), nil
	})
	result := newShelf(t).start(t, shelfServer(describe)).MustCall("describe", nil)
	wantAll(t, result.JSON, "12.50 [1] true", "shelf")
}

func TestSeveralWritesAreJoinedAndALaterOneIsDeclared(t *testing.T) {
	lendAndRemove := func(ctx context.Context, _ struct{}) (sdk.Action, error) {
		loan, err := rest.Prepare(ctx, api.CreateLoan, api.CreateLoanArgs{BookID: 2, Reader: "Room 4"})
		if err != nil {
			return nil, err
		}
		removal, err := api.DeleteBook.Op.Declare(ctx)
		if err != nil {
			return nil, err
		}
		preview := sdk.Join(loan)
		preview.Steps = append(preview.Steps, removal)
		return sdk.Plan(preview, func(ctx context.Context) (*sdk.Result, error) {
			result, err := loan.Run(ctx)
			if err != nil {
				return nil, err
			}
			result.Page = nil
			_, err = rest.Do(ctx, api.DeleteBook, api.DeleteBookArgs{ID: 2})
			return result, err
		}), nil
	}
	shelf := newShelf(t)
	shelf.start(t, shelfServer(sdk.Planned(tool("give-away", sdk.Delete), lendAndRemove))).MustCall("give-away", nil)
	shelf.wantWrites(t, theLoan, "DELETE /v1/books/2")
}

func TestOnlyAProvisionalStepMaySendAnotherBody(t *testing.T) {
	type args struct {
		Provisional bool `json:"provisional"`
	}
	lendLater := func(ctx context.Context, in args) (sdk.Action, error) {
		draft, err := rest.Prepare(ctx, api.CreateLoan, api.CreateLoanArgs{BookID: 2, Reader: "not known yet"})
		if err != nil {
			return nil, err
		}
		preview := sdk.Join(draft)
		preview.Steps[0].Provisional = in.Provisional
		return sdk.Plan(preview, func(ctx context.Context) (*sdk.Result, error) {
			loan, err := rest.Do(ctx, api.CreateLoan, api.CreateLoanArgs{BookID: 2, Reader: "Room 4"})
			if err != nil {
				return nil, err
			}
			return sdk.NewResult(loan)
		}), nil
	}
	shelf := newShelf(t)
	client := shelf.start(t, shelfServer(sdk.Planned(tool("lend-later", sdk.Create), lendLater)))
	wantEqual(t, client.Call("lend-later", args{false}).IsError, true)
	client.MustCall("lend-later", args{true})
	shelf.wantWrites(t, theLoan)
}

func TestAToolPassesItsCursorOnToAPagedOperation(t *testing.T) {
	type args struct {
		Cursor string `json:"cursor,omitzero"`
	}
	list := sdk.Planned(tool("page-loans", sdk.Read), func(ctx context.Context, in args) (sdk.Action, error) {
		return rest.Prepare(ctx, api.ListLoans, api.ListLoansArgs{Cursor: in.Cursor})
	})
	client := newShelf(t).start(t, shelfServer(list))
	first := client.MustCall("page-loans", nil)
	second := client.MustCall("page-loans", args{first.Get("nextCursor").Str})
	wantEqual(t, first.Get("items.0.id").Raw+second.Get("items.0.id").Raw, "12")
}

func TestEditMergesIntoTheItemAsItIs(t *testing.T) {
	shout := sdk.Planned(tool("shout", sdk.Update), func(ctx context.Context, in noteArgs) (sdk.Action, error) {
		return rest.Edit(ctx, api.PutPage, api.PutPageArgs{ID: in.ID}, nil,
			func(page api.Page) (map[string]string, error) {
				return map[string]string{"title": strings.ToUpper(page.Title)}, nil
			})
	})
	shelf := newShelf(t)
	shelf.start(t, shelfServer(shout)).MustCall("shout", `{"id":"home"}`)
	shelf.wantWrites(t, `PUT /v1/pages/home {"title":"WELCOME","text":"Come in."}`)
}

type pathArgs struct {
	Path string `json:"path"`
}

func TestToolsReadOnlyTheFilesThatAreAllowed(t *testing.T) {
	read := sdk.Func(tool("read", sdk.Read), func(ctx context.Context, in pathArgs) (string, error) {
		data, err := files.Read(ctx, in.Path, 1<<20)
		if err != nil {
			return "", err
		}
		file, err := files.Find(ctx, in.Path)
		if err != nil {
			return "", err
		}
		content, err := file.Open()
		if err != nil {
			return "", err
		}
		return fmt.Sprint(string(data), " ", file.Size), content.Close()
	})
	args := pathArgs{writeFile(t, "note.txt", "plain words")}

	allowed := plainServer(read)
	allowed.Features = append(allowed.Features, app.Files)
	wantEqual(t, sdktest.Start(t, allowed, withFlags()).Call("read", args).IsError, true)
	client := sdktest.Start(t, allowed, withFlags("--allow-path", filepath.Dir(args.Path)))
	wantAll(t, client.MustCall("read", args).JSON, "plain words 11")

	anywhere := plainServer(read)
	anywhere.Features = append(anywhere.Features, func(a *app.App) { app.AddFiles(a, files.Rules{Anywhere: true}) })
	wantAll(t, sdktest.Start(t, anywhere, withFlags()).MustCall("read", args).JSON, "plain words")
	wantEqual(t, sdktest.Start(t, anywhere, withFlags("--deny-path", args.Path)).Call("read", args).IsError, true)
}

func TestAFileIsUploadedFromAPathOrAReader(t *testing.T) {
	fromPath := sdk.Planned(tool("attach", sdk.Create), func(ctx context.Context, in pathArgs) (sdk.Action, error) {
		return rest.Prepare(ctx, api.PostAttachment, api.PostAttachmentArgs{File: rest.File{Path: in.Path}})
	})
	reader := strings.NewReader("a,b")
	fromReader := sdk.Planned(tool("report", sdk.Create), func(ctx context.Context, _ struct{}) (sdk.Action, error) {
		file := rest.File{Name: "report.csv", Open: rest.Once(reader), Size: -1}
		return rest.Prepare(ctx, api.PostAttachment, api.PostAttachmentArgs{File: file})
	})
	path := writeFile(t, "note.txt", "plain words")
	shelf := newShelf(t)
	server := shelfServer(fromPath, fromReader)

	shelf.start(t, server, "--dry-run").MustCall("report", nil)
	wantEqual(t, reader.Len(), len("a,b"))
	client := shelf.start(t, server, "--allow-path", filepath.Dir(path))
	client.MustCall("attach", pathArgs{path})
	client.MustCall("report", nil)
	wantAll(t, strings.Join(shelf.written(), "\n"), "note.txt", "plain words", "report.csv", "a,b")
}

func TestADownloadFromLoopbackNeedsAllowHost(t *testing.T) {
	shelf := newShelf(t)
	download := sdk.Func(tool("download", sdk.Read), func(ctx context.Context, _ struct{}) (string, error) {
		var text strings.Builder
		_, err := fetch.From(ctx).Download(ctx, shelf.URL+"/pages/home", &text, 1<<20)
		return text.String(), err
	})
	server := plainServer(download)
	server.Features = append(server.Features, restapp.Downloads)
	wantAll(t, sdktest.Start(t, server, withFlags()).Call("download", nil).JSON, "--allow-host")
	client := sdktest.Start(t, server, withFlags("--allow-host", shelf.Listener.Addr().String()))
	wantAll(t, client.MustCall("download", nil).JSON, "Come in.")
}

func TestACommandTableIsStaticData(t *testing.T) {
	var table cmdtable.Table = api.Commands()
	wantEqual(t, table.Commands[0].Words, "books list")
	wantEqual(t, table.Commands[0].Effect, sdk.Read)
}

// complaints is a test that notes its failures instead of failing.
type complaints struct {
	testing.TB
	lines chan string
}

func (c complaints) Errorf(format string, args ...any) { c.lines <- fmt.Sprintf(format, args...) }

func TestSpeccheckFailsATestForARequestThatTheSpecLacks(t *testing.T) {
	const specFile, tokenPath = "../openapi/openapi.yaml", "/token"
	inner := complaints{t, make(chan string, 10)}
	site := new(shelf)
	server := httptest.NewServer(speccheck.Load(t, specFile).Wrap(inner, site, speccheck.Options{
		Responses: true,
		Skip:      func(r *http.Request) bool { return r.URL.Path == tokenPath },
	}))
	defer server.Close()
	for _, path := range []string{"/books", tokenPath, "/cellar"} {
		response, err := http.Get(server.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
	}
	if len(inner.lines) != 1 {
		t.Fatalf("there are %d complaints, want 1", len(inner.lines))
	}
	wantAll(t, <-inner.lines, "/cellar")
}
