package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

const (
	// idsAtOnce is how many ids fit in a query that Umbraco's web server accepts.
	idsAtOnce = 40
	// wholePage is the page size for a list that is wanted whole.
	wholePage = 10000
)

// idRef is {"id": ...}: a reference to an item, and the arguments of most reads.
type idRef struct {
	ID string `json:"id"`
}

// readByID calls an operation that takes an id, and decodes the part of its
// answer that T describes.
func readByID[T any](ctx context.Context, op *rest.Operation, id string) (T, error) {
	return rest.Do(ctx, rest.Typed[idRef, T]{Op: op}, idRef{id})
}

// callReads holds what [readOnce] has read. Each call gets its own as a back end.
type callReads struct{ answers sync.Map }

// readKey names one read. It has the call in it because a call shares its back
// ends with its children, and one child must see what another has written.
type readKey struct {
	call *sdk.Call
	op   *rest.Operation
	id   string
}

// readOnce is [readByID] for preparing a call, where a tool and its check often
// need the same item. Only the first of them sends a request.
func readOnce[T any](ctx context.Context, op *rest.Operation, id string) (T, error) {
	var item T
	reads, err := sdk.Use[*callReads](ctx)
	if err != nil {
		return item, err
	}
	key := readKey{sdk.CallFrom(ctx), op, strings.ToLower(id)}
	answer, found := reads.answers.Load(key)
	if !found {
		answer, err = readByID[jsontext.Value](ctx, op, id)
		if err != nil {
			return item, err
		}
		reads.answers.Store(key, answer)
	}
	text := answer.(jsontext.Value)
	if len(text) == 0 {
		return item, nil
	}
	if err := json.Unmarshal(text, &item, jsontext.AllowInvalidUTF8(true)); err != nil {
		return item, fmt.Errorf("the answer to %s %s is not what the spec describes: %w", op.Method, op.Path, err)
	}
	return item, nil
}

// itemBefore decodes the item that a merging update read as it was prepared.
func itemBefore[T any](update sdk.Action) (T, error) {
	merging, ok := update.(interface{ Item() jsontext.Value })
	if !ok {
		var none T
		return none, errors.New("the write cannot be checked, because it is not a merging update")
	}
	return decode[T](merging.Item())
}

// readEditors returns the alias of each data type's editor, by the data type's id
// in lower case. A data type that does not exist is left out.
func readEditors(ctx context.Context, dataTypeIDs []string) (map[string]string, error) {
	editors := map[string]string{}
	for ids := range slices.Chunk(dataTypeIDs, idsAtOnce) {
		dataTypes, err := rest.Do(ctx, api.GetItemDataType, api.GetItemDataTypeArgs{ID: ids})
		if err != nil {
			return nil, err
		}
		for _, dataType := range dataTypes {
			editors[strings.ToLower(dataType.ID)] = dataType.EditorAlias
		}
	}
	return editors, nil
}

func siteLanguages(ctx context.Context) ([]api.LanguageResponseModel, error) {
	page, err := rest.Do(ctx, api.GetLanguage, api.GetLanguageArgs{Take: new(int64(wholePage))})
	return page.Items, err
}

func isNotFound(err error) bool { return hasStatus(err, http.StatusNotFound) }

func isForbidden(err error) bool { return hasStatus(err, http.StatusForbidden) }

func hasStatus(err error, status int) bool {
	return err != nil && sdk.Failure(err).Status == status
}
