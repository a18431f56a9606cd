//go:build linux

package command_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/command"
)

type args struct {
	Name  string   `json:"name,omitzero"`
	Text  string   `json:"text,omitzero"`
	All   bool     `json:"all"`
	Count int      `json:"count,omitzero"`
	Files []string `json:"files,omitzero"`
}

// script runs shell text as the program; the caller's words are its "$@".
func script(text string, effect sdk.Effect) command.Verb {
	return command.Verb{Effect: effect, Words: []string{"-c", text, "sh"}, Params: []command.Param{
		{
			Arg: "name",
		},
		{Arg: "text", Flag: "--grep="},
		{Arg: "all", Flag: "--all"},
		{Arg: "count", Flag: "-n"},
		{Flag: "--"},
		{Arg: "files"},
	}}
}

func run(ctx context.Context, program command.Program, verb command.Verb, in args) string {
	if program.Path == "" {
		program.Path = "/bin/sh"
	}
	action, err := command.Prepare(&program, verb, in)
	if err != nil {
		return err.Error()
	}
	result, err := action.Run(ctx)
	if err != nil {
		return err.Error()
	}
	text := string(result.JSON)
	for _, media := range result.Media {
		text += string(media.Data)
	}
	return text
}

func TestValuesStayValues(t *testing.T) {
	verb := script(`printf '<%s>' "$@"`, sdk.Read)
	for want, in := range map[string]args{
		"<a b;$(x)><--grep=-x?y><--all><-n><3><--><f><g>": {Name: "a b;$(x)", Text: "-x?y", All: true, Count: 3, Files: []string{"f", "g"}},
		`name must not start with "-"`:                    {Name: "--exec=x"},
		`count must not start with "-"`:                   {Count: -1},
		"files is a list that adds nothing":               {Files: []string{}},
		"files must not contain":                          {Files: []string{"ok", "../x"}},
	} {
		if got := run(t.Context(), command.Program{}, verb, in); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARunEndsInAResultOrANamedFailure(t *testing.T) {
	t.Setenv("PRIVATE", "x")
	for text, want := range map[string]string{
		`echo '[ 1.50 ]'; echo stale >&2`: `{"items":[1.50],"stderr":"stale"}`,
		`echo '[warn] a'; echo stale >&2`: "[warn] a\nstderr: stale",
		`cat`:                             `{"exitCode":0}`,
		`echo "[$PRIVATE|$GIVEN]"`:        "[|1]",
		`echo no >&2; exit 3`:             "exited with code 3: no",
		`kill -SEGV $$`:                   "crashed (signal: segmentation fault",
		`yes`:                             "more than the limit of 1000 bytes",
		`echo why >&2; sleep 0.5; yes`:    "It had said: why",
		`printf '5 \260C' >&2; exit 1`:    "5 °C",
		`yes >&2`:                         "more than the limit of 1000 bytes",
	} {
		program := command.Program{
			MaxOutput: 1000,
			Dir:       t.TempDir(),
			Env:       command.Keep([]string{"GIVEN=1", "PRIVATE=2"}, "given"),
		}
		if got := run(t.Context(), program, script(text, sdk.Read), args{}); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}

func TestAProgramThatCannotStartIsNamed(t *testing.T) {
	for _, path := range []string{"/no/such/program", "sh", "/bin/x.CMD"} {
		got := run(t.Context(), command.Program{Path: path}, script("", sdk.Read), args{})
		if !strings.Contains(
			got,
			path+" could not be started",
		) {
			t.Errorf("got %s", got)
		}
	}
}

func TestAnUndeclaredWriteStartsNothing(t *testing.T) {
	dir := t.TempDir()
	got := run(t.Context(), command.Program{Dir: dir}, script(": >made", sdk.Create), args{})
	if _, err := os.Stat(filepath.Join(dir, "made")); err == nil || !strings.Contains(got, "was not sent") {
		t.Errorf("got %s", got)
	}
}

func TestNoProcessOutlivesItsRun(t *testing.T) {
	const children = `sleep 30 >/dev/null 2>&1 & echo $! >>started; `
	const escapee = `setsid sleep 30 & echo $! >>started; `
	for want, text := range map[string]string{
		"did not finish within": children + escapee + "mv started pids; wait",
		"context canceled":      children + escapee + "mv started pids; wait",
		"crashed":               children + "mv started pids; kill -KILL $$",
		"exitCode":              children + "mv started pids",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			program := command.Program{
				Dir:     t.TempDir(),
				Timeout: 2 * time.Second,
				Env:     command.Keep(os.Environ(), "path"),
			}
			file := filepath.Join(program.Dir, "pids")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if want == "context canceled" {
				program.Timeout = 0
				go func() {
					eventually(func() bool { _, err := os.Stat(file); return err == nil })
					cancel()
				}()
			}
			if got := run(ctx, program, script(text, sdk.Read), args{}); !strings.Contains(got, want) {
				t.Errorf("got %s", got)
			}
			pids, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for pid := range strings.FieldsSeq(string(pids)) {
				if !eventually(func() bool {
					stat, err := os.ReadFile("/proc/" + pid + "/stat")
					return err != nil || strings.Contains(string(stat), ") Z ")
				}) {
					t.Errorf("process %s is still running", pid)
				}
			}
		})
	}
}

func eventually(holds func() bool) bool {
	for range 1000 {
		if holds() {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

func TestAStepNamesTheProgramAsItsTarget(t *testing.T) {
	call := new(sdk.Call)
	got := run(call.Context(t.Context()), command.Program{}, script("true", sdk.Read), args{})
	taken := call.Taken()
	if len(taken) != 1 || taken[0].Target != "/bin/sh" {
		t.Errorf("got %s, and the record has %+v", got, taken)
	}
}
