package sdk_test

import (
	"context"
	"fmt"
	"os"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
)

// call runs one tool as --call does. A real program has app.Server.Main instead.
func call(tool *sdk.Tool, args string) {
	server := app.Server{Name: "example", Catalog: sdk.Catalog{}.With(tool), Features: []app.Feature{app.Standard}}
	server.Run(
		context.Background(),
		app.Process{Args: []string{"--call", tool.Name, "--call-args", args}, Stdout: os.Stdout, Stderr: os.Stderr},
	)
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
	call(tool, `{"celsius": 20}`)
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
	call(tool, `{"id": "milk"}`)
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
