package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
)

// entry is what the tools of these tests take. Only a tool's Secrets show that
// the answer is one.
type entry struct {
	ID     string `json:"id,omitzero"`
	Answer string `json:"answer,omitzero"`
}

// store has a tool that writes through a back end, and counts its writes.
type store struct {
	writes atomic.Int32
	// beforeWrite, if set, runs when the write has been admitted.
	beforeWrite func()
}

func (s *store) tool() *sdk.Tool {
	save := sdk.Tool{Name: "save", Effect: sdk.Update, Secrets: []string{"answer"}}
	return sdk.Planned(save, func(_ context.Context, in entry) (sdk.Action, error) {
		body := fmt.Appendf(nil, `{"answer":%q}`, in.Answer)
		step := sdk.Step{Effect: sdk.Update, Method: "PUT", URL: "/entries/" + in.ID, Body: body}
		return sdk.Plan(sdk.Preview{Steps: []sdk.Step{step}}, func(ctx context.Context) (*sdk.Result, error) {
			unlock, err := sdk.Lock(ctx, "store", in.ID)
			if err != nil {
				return nil, err
			}
			defer unlock()
			if s.beforeWrite != nil {
				s.beforeWrite()
			}
			attempt, err := sdk.Begin(ctx, step)
			if err != nil {
				return nil, err
			}
			s.writes.Add(1)
			attempt.End(sdk.Succeeded, 200)
			return sdk.NewResult(in)
		}), nil
	})
}

// parent returns a tool that may write and declares nothing.
func parent(run func(context.Context) (*sdk.Result, error)) *sdk.Tool {
	tool := sdk.Tool{Name: "parent", Effect: sdk.Delete, Secrets: []string{"answer"}}
	return sdk.Func(tool, func(ctx context.Context, _ entry) (*sdk.Result, error) { return run(ctx) })
}

// declaring returns a tool that declares one call of another. It runs that call
// through run, or directly if run is nil.
func declaring(name string, args entry, run func(context.Context, sdk.Action) (*sdk.Result, error)) *sdk.Tool {
	tool := sdk.Tool{Name: "parent", Effect: sdk.Delete}
	return sdk.Planned(tool, func(ctx context.Context, _ struct{}) (sdk.Action, error) {
		child, err := sdk.PrepareTool(ctx, name, args)
		if err != nil || run == nil {
			return child, err
		}
		return sdk.Plan(child.Preview(), func(ctx context.Context) (*sdk.Result, error) {
			return run(ctx, child)
		}), nil
	})
}

// forget is a tool that writes through no back end.
func forget(forgotten *[]string) *sdk.Tool {
	return sdk.Func(sdk.Tool{Name: "forget", Effect: sdk.Delete}, func(_ context.Context, in entry) (entry, error) {
		*forgotten = append(*forgotten, in.ID)
		return in, nil
	})
}

// logging returns hooks that write every record to the log.
func logging(log *strings.Builder) []dispatch.Hooks {
	note := func(_ context.Context, r *dispatch.Record) {
		fmt.Fprintf(log, "%s %s %s %v %v %v\n", r.Tool, r.Outcome, r.Arguments, r.Preview, r.Taken, r.Problem)
	}
	hooks := observing(note)
	hooks[0].Journal = func(ctx context.Context, r *dispatch.Record) error {
		note(ctx, r)
		return nil
	}
	return hooks
}

func callParent(t *testing.T, options engine.Options, tools ...*sdk.Tool) *sdk.Result {
	t.Helper()
	return newEngine(t, options, tools...).Call(t.Context(), "parent", jsontext.Value("{}"))
}

func TestChildrenMayRunAtTheSameTime(t *testing.T) {
	const children = 20
	s := new(store)
	var record atomic.Pointer[dispatch.Record]
	hooks := observing(func(_ context.Context, last *dispatch.Record) { record.Store(last) })
	callParent(t, engine.Options{Hooks: hooks}, s.tool(), parent(func(ctx context.Context) (*sdk.Result, error) {
		var running sync.WaitGroup
		for i := range children {
			running.Go(func() {
				if _, err := sdk.Invoke(
					ctx,
					"save",
					entry{ID: fmt.Sprint(i % 3), Answer: fmt.Sprint("blue", i)},
				); err != nil {
					t.Error(err)
				}
			})
		}
		running.Wait()
		return nil, nil
	}))
	if last := record.Load(); last.Tool != "parent" || len(last.Taken) != children || s.writes.Load() != children {
		t.Errorf("there were %d writes, and the record of %s has %d", s.writes.Load(), last.Tool, len(last.Taken))
	}
}

func TestACallThatWasAnsweredStartsNoChild(t *testing.T) {
	var kept context.Context
	callParent(
		t,
		engine.Options{},
		echo(openSchema, sdk.Roles{}),
		parent(func(ctx context.Context) (*sdk.Result, error) {
			kept = ctx
			_, err := sdk.Invoke(ctx, "echo", entry{})
			if err != nil {
				t.Errorf("the running call could not invoke: %v", err)
			}
			return nil, nil
		}),
	)
	if _, err := sdk.Invoke(kept, "echo", entry{}); err == nil || !strings.Contains(err.Error(), "answered already") {
		t.Errorf("got %v", err)
	}
}

func TestAChildThatOutlivesItsParentWritesNothing(t *testing.T) {
	admitted := make(chan bool)
	answered := make(chan bool)
	ended := make(chan error)
	s := &store{beforeWrite: func() {
		close(admitted)
		<-answered
	}}
	callParent(t, engine.Options{}, s.tool(), parent(func(ctx context.Context) (*sdk.Result, error) {
		go func() {
			_, err := sdk.Invoke(ctx, "save", entry{ID: "1"})
			ended <- err
		}()
		<-admitted
		return nil, nil
	}))
	close(answered)
	if err := <-ended; err == nil || s.writes.Load() != 0 {
		t.Errorf("the child made %d writes, and gave %v", s.writes.Load(), err)
	}
}

func TestAChildsSecretShowsInNothingOfItsParent(t *testing.T) {
	secret := entry{ID: "shown", Answer: "SECRET"}
	thenFail := func(ctx context.Context, child sdk.Action) (*sdk.Result, error) {
		_, _ = child.Run(ctx)
		return nil, errors.New("SECRET was not enough")
	}
	for _, dryRun := range []bool{false, true} {
		var log strings.Builder
		options := engine.Options{DryRun: dryRun, Hooks: logging(&log)}
		result := callParent(t, options, new(store).tool(), declaring("save", secret, thenFail))
		all := log.String() + string(result.JSON)
		if strings.Contains(all, "SECRET") || !strings.Contains(all, "/entries/shown") {
			t.Errorf("shown: %s", all)
		}
	}
}

func TestAParentsSecretShowsInNoRecordOfItsChild(t *testing.T) {
	var log strings.Builder
	passOn := parent(func(ctx context.Context) (*sdk.Result, error) {
		return sdk.Invoke(ctx, "echo", map[string]string{"name": "SECRET", "data": "shown"})
	})
	newEngine(t, engine.Options{Hooks: logging(&log)}, passOn, echo(openSchema, sdk.Roles{})).
		Call(t.Context(), "parent", jsontext.Value(`{"answer":"SECRET"}`))
	if strings.Contains(log.String(), "SECRET") || !strings.Contains(log.String(), "shown") {
		t.Errorf("logged: %s", &log)
	}
}

func TestAResultThatAParentPassesOnSaysOnceHowToRevealIt(t *testing.T) {
	result := callParent(t, engine.Options{}, new(store).tool(), declaring("save", entry{ID: "1", Answer: "a"}, nil))
	contains(t, result, "--reveal answer")
}

func TestAChildThatCannotBePreparedIsRecordedAndFailsItsParent(t *testing.T) {
	for name, prepare := range map[string]func() error{
		"fails":  func() error { return errors.New("SECRET is wrong") },
		"panics": func() error { panic("SECRET is wrong") },
	} {
		broken := sdk.Planned(sdk.Tool{Name: "broken", Effect: sdk.Update, Secrets: []string{"answer"}},
			func(context.Context, entry) (sdk.Action, error) { return nil, prepare() })
		var log strings.Builder
		result := callParent(
			t,
			engine.Options{Hooks: logging(&log)},
			broken,
			declaring("broken", entry{Answer: "SECRET"}, nil),
		)
		all := log.String() + string(result.JSON)
		if !strings.Contains(all, "broken failed") || !strings.Contains(all, "parent failed") ||
			strings.Contains(all, "SECRET") {
			t.Errorf("a child that %s gave %s", name, all)
		}
	}
}

func TestAParentThatFailsListsAChildThatWroteThroughNoBackEnd(t *testing.T) {
	var forgotten []string
	result := callParent(
		t,
		engine.Options{},
		forget(&forgotten),
		parent(func(ctx context.Context) (*sdk.Result, error) {
			_, _ = sdk.Invoke(ctx, "forget", entry{ID: "1"})
			return sdk.Invoke(ctx, "forget", map[string]int{"unknown": 1})
		}),
	)
	contains(t, result, `"applied":[{"effect":"delete","note":"runs forget"}]`, "Do only what remains")
}

func TestWhatAChildKnowsOfItsFailedWriteReachesTheCallerOnce(t *testing.T) {
	half := sdk.Func(
		sdk.Tool{Name: "half", Effect: sdk.Update},
		func(ctx context.Context, _ entry) (*sdk.Result, error) {
			return nil, &sdk.Problem{Title: "Failed", StateHint: "The draft was kept."}
		},
	)
	for _, savesFirst := range []bool{false, true} {
		result := callParent(
			t,
			engine.Options{},
			half,
			new(store).tool(),
			parent(func(ctx context.Context) (*sdk.Result, error) {
				if savesFirst {
					_, _ = sdk.Invoke(ctx, "save", entry{ID: "1"})
				}
				return sdk.Invoke(ctx, "half", entry{})
			}),
		)
		if strings.Count(string(result.JSON), "The draft was kept.") != 1 {
			t.Errorf("got %s", result.JSON)
		}
	}
}

// repeater is a stateless client that accepts every question.
type repeater struct{ question, state string }

func (*repeater) CanAsk() bool                      { return true }
func (*repeater) Stateless() bool                   { return true }
func (*repeater) Progress(float64, float64, string) {}
func (r *repeater) Resumed() (bool, string, bool)   { return true, r.state, r.state != "" }
func (r *repeater) Approve(_ context.Context, question, state string) (bool, error) {
	r.question = question
	r.state = state
	return false, nil
}

// callRepeatedly calls the parent that many times, and returns the last result.
func (r *repeater) callRepeatedly(t *testing.T, e *engine.Engine, times int) (result *sdk.Result) {
	for range times {
		result = e.Answer(t.Context(), &sdk.Call{Name: "parent", Input: jsontext.Value("{}"), Client: r})
	}
	return result
}

func TestAnApprovalOfAChildCoversItsArgumentsAndNoOthers(t *testing.T) {
	var forgotten []string
	swap := declaring(
		"forget",
		entry{ID: "approved"},
		func(ctx context.Context, child sdk.Action) (*sdk.Result, error) {
			_, _ = sdk.Invoke(ctx, "forget", entry{ID: "other"})
			return child.Run(ctx)
		},
	)
	client := new(repeater)
	client.callRepeatedly(
		t,
		newEngine(t, engine.Options{Approval: approval.ApproveElicit}, swap, forget(&forgotten)),
		2,
	)
	if fmt.Sprint(forgotten) != "[approved]" || !strings.Contains(client.question, `"id":"approved"`) {
		t.Errorf("forgot %v after the question %s", forgotten, client.question)
	}
}

func TestARepeatedCallRunsOnceAndKeepsTheSecretsOfItsQuestion(t *testing.T) {
	prepared, ran := 0, 0
	inventing := sdk.Planned(
		sdk.Tool{Name: "parent", Effect: sdk.Create},
		func(ctx context.Context, _ entry) (sdk.Action, error) {
			prepared++
			invented := fmt.Sprint("SECRET-no-", prepared)
			sdk.Conceal(ctx, invented)
			preview := sdk.Preview{Steps: []sdk.Step{{Effect: sdk.Create, Note: "sets " + invented}}}
			return sdk.Plan(preview, func(context.Context) (*sdk.Result, error) {
				ran++
				return nil, nil
			}), nil
		},
	)
	var log strings.Builder
	e := newEngine(t, engine.Options{Approval: approval.ApproveElicit, Hooks: logging(&log)}, inventing)
	contains(t, new(repeater).callRepeatedly(t, e, 3), "used already")
	if ran != 1 || strings.Contains(log.String(), "SECRET") || !strings.Contains(log.String(), "sets ") {
		t.Errorf("it ran %d times, and logged %s", ran, &log)
	}
}

func TestAChildThatItsParentDeclaredIsStillConfirmed(t *testing.T) {
	s := new(store)
	neverSave := func(_ context.Context, call *sdk.Call) error {
		if call.Tool.Name == "save" {
			return dispatch.Declinedf("nothing is to be saved")
		}
		return nil
	}
	options := engine.Options{Hooks: []dispatch.Hooks{{Confirm: []dispatch.Guard{neverSave}}}}
	contains(t, callParent(t, options, s.tool(), declaring("save", entry{ID: "1"}, nil)), "nothing is to be saved")
	if s.writes.Load() != 0 {
		t.Error("it was saved")
	}
}

func TestAPreparedChildRunsOnce(t *testing.T) {
	var forgotten []string
	result := callParent(
		t,
		engine.Options{},
		forget(&forgotten),
		parent(func(ctx context.Context) (*sdk.Result, error) {
			child, _ := sdk.PrepareTool(ctx, "forget", entry{ID: "1"})
			_, _ = child.Run(ctx)
			return child.Run(ctx)
		}),
	)
	contains(t, result, "a second time")
	if len(forgotten) != 1 {
		t.Errorf("forgot %v", forgotten)
	}
}

func TestAChildMayLockAnItemThatItsParentHolds(t *testing.T) {
	result := callParent(t, engine.Options{}, new(store).tool(), parent(func(ctx context.Context) (*sdk.Result, error) {
		unlock, _ := sdk.Lock(ctx, "store", "1")
		defer unlock()
		return sdk.Invoke(ctx, "save", entry{ID: "1"})
	}))
	contains(t, result, `"id":"1"`)
}

func TestABackEndThatAChildReplacesStaysAsItWasForItsParent(t *testing.T) {
	backends := new(sdk.Backends)
	_ = sdk.Provide(backends, "", func(context.Context) (string, error) { return "the server's", nil })
	child := sdk.Func(sdk.Tool{Name: "child", Effect: sdk.Read}, func(ctx context.Context, _ entry) (string, error) {
		return sdk.Use[string](sdk.WithBackend(ctx, "the child's"))
	})
	result := callParent(
		t,
		engine.Options{Backends: backends},
		child,
		parent(func(ctx context.Context) (*sdk.Result, error) {
			childs, _ := sdk.Invoke(ctx, "child", entry{})
			own, _ := sdk.Use[string](ctx)
			return sdk.NewResult([]string{string(childs.JSON), own})
		}),
	)
	contains(t, result, "the child's", "the server's")
}

func TestABackEndWhoseOpeningWasCutShortIsOpenedAgain(t *testing.T) {
	backends := new(sdk.Backends)
	opened := 0
	_ = sdk.Provide(backends, "", func(ctx context.Context) (string, error) {
		opened++
		if opened == 1 {
			panic("the login broke")
		}
		return "open", ctx.Err()
	})
	child := sdk.Func(sdk.Tool{Name: "child", Effect: sdk.Read}, func(ctx context.Context, _ entry) (string, error) {
		return sdk.Use[string](ctx)
	})
	result := callParent(
		t,
		engine.Options{Backends: backends},
		child,
		parent(func(ctx context.Context) (*sdk.Result, error) {
			_, _ = sdk.Invoke(ctx, "child", entry{})
			cancelled, cancel := context.WithCancel(ctx)
			cancel()
			_, _ = sdk.Invoke(cancelled, "child", entry{})
			return sdk.Invoke(ctx, "child", entry{})
		}),
	)
	contains(t, result, `"value":"open"`)
}

func TestAnObserverThatPanicsStopsNeitherTheAnswerNorTheOtherObservers(t *testing.T) {
	var log strings.Builder
	hooks := append(observing(func(context.Context, *dispatch.Record) { panic("broken") }), logging(&log)...)
	result := callParent(t, engine.Options{Hooks: hooks}, parent(func(context.Context) (*sdk.Result, error) {
		return sdk.NewResult("done")
	}))
	contains(t, result, "done")
	if !strings.Contains(log.String(), "parent succeeded") {
		t.Errorf("logged: %s", &log)
	}
}

func TestAFailureCarriesItsFilesMaskedAndOutOfTheRecord(t *testing.T) {
	var record *dispatch.Record
	hooks := observing(func(_ context.Context, last *dispatch.Record) { record = last })
	result := callParent(t, engine.Options{Hooks: hooks}, parent(func(context.Context) (*sdk.Result, error) {
		return nil, &sdk.Problem{Title: "Failed", Media: []sdk.Media{{Type: "text/plain", Data: []byte("PASSWORD=a")}}}
	}))
	if len(result.Media) != 1 || string(result.Media[0].Data) != "PASSWORD="+sdk.Mask || record.Problem.Media != nil {
		t.Errorf("the result has %q, and the record %q", result.Media, record.Problem.Media)
	}
}
