package sdk_test

import (
	"context"
	"fmt"
	"os"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
)

// call runs the last of the tools as --call does. A real program has app.Server.Main instead.
func call(args string, tools ...*sdk.Tool) { callWith(nil, args, tools...) }

func callWith(features []app.Feature, args string, tools ...*sdk.Tool) {
	server := app.Server{Name: "example", Catalog: sdk.Catalog{Tools: tools}, Features: append(features, app.Standard)}
	flags := []string{"--call", tools[len(tools)-1].Name, "--call-args", args}
	server.Run(context.Background(), app.Process{Args: flags, Stdout: os.Stdout, Stderr: os.Stderr})
}

func ExampleFunc() {
	type args struct {
		Celsius float64 `json:"celsius" desc:"The temperature to convert."`
	}
	type converted struct {
		Fahrenheit float64 `json:"fahrenheit"`
	}
	tool := sdk.Func(
		sdk.Tool{Name: "to-fahrenheit", Description: "Converts a temperature.", Effect: sdk.Read},
		func(_ context.Context, in args) (converted, error) { return converted{in.Celsius*9/5 + 32}, nil },
	)
	call(`{"celsius": 20}`, tool)
	// Output:
	// {
	//   "fahrenheit": 68
	// }
}

func ExamplePlanned() {
	notes := map[string]string{"milk": "Buy milk."}
	type args struct {
		ID string `json:"id" role:"id" desc:"The note to delete."`
	}
	tool := sdk.Planned(
		sdk.Tool{Name: "delete-note", Description: "Deletes a note.", Effect: sdk.Delete},
		func(_ context.Context, in args) (sdk.Action, error) {
			if notes[in.ID] == "" {
				return nil, sdk.Invalidf("id", "names no note")
			}
			preview := sdk.Preview{Steps: []sdk.Step{{Effect: sdk.Delete, Note: "deletes the note " + in.ID}}}
			return sdk.Plan(preview, func(context.Context) (*sdk.Result, error) {
				delete(notes, in.ID)
				return sdk.NewResult(map[string]int{"left": len(notes)})
			}), nil
		},
	)
	call(`{"id": "milk"}`, tool)
	// Output:
	// {
	//   "left": 0
	// }
}

func ExampleJoin() {
	step := func(effect sdk.Effect, note string) sdk.Action {
		return sdk.Plan(sdk.Preview{Steps: []sdk.Step{{Effect: effect, Note: note}}}, nil)
	}
	move := sdk.Join(step(sdk.Create, "copies the file"), step(sdk.Delete, "deletes the original"))
	fmt.Println(len(move.Steps), "steps, and the effect", move.Effect())
	// Output: 2 steps, and the effect delete
}

func ExampleTool_Annotations() {
	tool := sdk.Tool{Name: "add-tag", Effect: sdk.Update, Additive: true, Idempotent: true}
	fmt.Printf("%+v\n", tool.Annotations())
	// Output: {ReadOnly:false Destructive:false Idempotent:true OpenWorld:false}
}

func ExampleInvalidf() {
	problem := sdk.Invalidf("title", "names no book; did you mean %q?", "Odes")
	fmt.Println(problem.Type, problem.Status, problem.Errors)
	// Output: invalid_arguments 400 [{title names no book; did you mean "Odes"?}]
}

func ExampleNewResult() {
	// A result is always an object.
	result, _ := sdk.NewResult([]int{1, 2})
	fmt.Println(result.JSON)
	// Output: {"items":[1,2]}
}

func ExampleInvoke() {
	type person struct {
		Name string `json:"name"`
	}
	greet := sdk.Func(
		sdk.Tool{Name: "greet", Description: "Greets a person.", Effect: sdk.Read},
		func(_ context.Context, in person) (string, error) { return "Hello, " + in.Name, nil },
	)
	// The child's arguments are checked, and it is guarded and logged like any call.
	greetOwner := sdk.Func(
		sdk.Tool{Name: "greet-owner", Description: "Greets the owner.", Effect: sdk.Read},
		func(ctx context.Context, _ struct{}) (*sdk.Result, error) {
			return sdk.Invoke(ctx, "greet", person{Name: "Ann"})
		},
	)
	call(`{}`, greet, greetOwner)
	// Output:
	// {
	//   "value": "Hello, Ann"
	// }
}

func ExamplePrepareTool() {
	type note struct {
		ID string `json:"id"`
	}
	deleteNote := sdk.Func(
		sdk.Tool{Name: "delete-note", Description: "Deletes a note.", Effect: sdk.Delete},
		func(_ context.Context, in note) (note, error) {
			fmt.Println("deleting", in.ID)
			return in, nil
		},
	)
	// Both deletes are in this tool's preview, so one dry run or one approval covers them.
	tidy := sdk.Planned(
		sdk.Tool{Name: "tidy", Description: "Deletes the old notes.", Effect: sdk.Delete},
		func(ctx context.Context, _ struct{}) (sdk.Action, error) {
			var deletes []sdk.Action
			for _, id := range []string{"milk", "bread"} {
				action, err := sdk.PrepareTool(ctx, "delete-note", note{ID: id})
				if err != nil {
					return nil, err
				}
				deletes = append(deletes, action)
			}
			return sdk.Plan(sdk.Join(deletes...), func(ctx context.Context) (*sdk.Result, error) {
				for _, action := range deletes {
					if _, err := action.Run(ctx); err != nil {
						return nil, err
					}
				}
				return sdk.NewResult(map[string]int{"deleted": len(deletes)})
			}), nil
		},
	)
	call(`{}`, deleteNote, tidy)
	// Output:
	// deleting milk
	// deleting bread
	// {
	//   "deleted": 2
	// }
}

func ExampleProvide() {
	type warehouse struct{ stock map[string]int }

	// A feature provides the back end. It is opened when a call first uses it.
	withWarehouse := func(a *app.App) {
		_ = sdk.Provide(a.Backends, "", func(context.Context) (*warehouse, error) {
			return &warehouse{stock: map[string]int{"flour": 12}}, nil
		})
	}
	getStock := sdk.Func(
		sdk.Tool{Name: "get-stock", Description: "Counts what is in stock.", Effect: sdk.Read},
		func(ctx context.Context, _ struct{}) (map[string]int, error) {
			w, err := sdk.Use[*warehouse](ctx)
			if err != nil {
				return nil, err
			}
			return w.stock, nil
		},
	)
	callWith([]app.Feature{withWarehouse}, `{}`, getStock)
	// Output:
	// {
	//   "flour": 12
	// }
}

func ExampleUse() {
	type warehouse struct{ town string }

	// In a test, WithBackend stands in for the feature that provides the back end.
	ctx := sdk.WithBackend(context.Background(), &warehouse{town: "Leeds"})
	w, _ := sdk.Use[*warehouse](ctx)
	_, err := sdk.Use[*warehouse](context.Background())
	fmt.Println(w.town)
	fmt.Println(err)
	// Output:
	// Leeds
	// this server has no such back end
}
