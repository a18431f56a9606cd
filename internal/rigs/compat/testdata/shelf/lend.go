package main

import (
	"context"
	"strings"

	"example.com/shelf/internal/api"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

type lendArgs struct {
	Title  string `json:"title" desc:"The whole title, in any letter case."`
	Reader string `json:"reader" desc:"Who borrows the book."`
}

// lendBook reads while it prepares and returns the write as its action, so a
// dry run shows the very request that a real call would send.
func lendBook() *sdk.Tool {
	return sdk.Planned(sdk.Tool{
		Name:        "lend-book",
		Description: "Lend a free copy of a book, found by its title.",
		Collection:  "loans",
		Effect:      sdk.Create,
	}, func(ctx context.Context, in lendArgs) (sdk.Action, error) {
		books, err := rest.Do(ctx, api.ListBooks, api.ListBooksArgs{})
		if err != nil {
			return nil, err
		}
		for _, book := range books {
			if book.Available && strings.EqualFold(book.Title, in.Title) {
				return rest.Prepare(ctx, api.CreateLoan, api.CreateLoanArgs{BookID: book.ID, Reader: in.Reader})
			}
		}
		return nil, sdk.Invalidf("title", "names no book that is free; list-books shows the shelf")
	})
}
