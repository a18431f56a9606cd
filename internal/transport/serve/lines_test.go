package serve_test

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/toolmill/toolmill/internal/transport/serve"
)

func TestInputAsEditorsSaveItGivesTheSameAnswers(t *testing.T) {
	first := request(1, "ping", "")
	second := call(2, "echo", `"arguments":{"name":"Åse"}`)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
		NewEncoder().
		String(first + "\r\n" + second + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, input := range map[string]string{
		"clean":            first + "\n" + second + "\n",
		"no final newline": first + "\n" + second,
		"BOM":              "\uFEFF" + first + "\n" + second + "\n",
		"CRLF":             first + "\r\n" + second + "\r\n",
		"blank lines":      "\n\r\n  " + first + " \t\n \n\n" + second + "\n\n",
		"UTF-16":           wide,
	} {
		t.Run(name, func(t *testing.T) {
			messages := transcript(t, serve.Options{Dispatcher: answering(echo)}, input)
			if len(messages) != 2 {
				t.Fatalf("want two answers, got %v", messages)
			}
			check(t, messages[0], "id", "1", "result", "{}")
			check(t, messages[1], "id", "2", "result.structuredContent.name", "Åse")
		})
	}
}

func TestALongLineIsRefusedUnderItsOwnIDAndTheNextIsServed(t *testing.T) {
	const limit = serve.MaxMessage
	text := strings.Repeat("x", limit+100_000)
	params := `"params":{"name":"echo","arguments":{"id":"inner","text":"` + text + `","parent":{"id":"last"}}}`
	for name, c := range map[string]struct{ line, id string }{
		"id first":   {`{"jsonrpc":"2.0","id":7,"method":"tools/call",` + params + `}`, "[7]"},
		"id last":    {`{"method":"tools/call",` + params + `,"jsonrpc":"2.0","id":"a"}`, `["a"]`},
		"id near it": {`{"method":"tools/call",` + params + `, "id": 8, "jsonrpc":"2.0"}` + "\r", "[8]"},
		"no id":      {`{"jsonrpc":"2.0","method":"tools/call",` + params + `}`, "[null]"},
		"not JSON":   {strings.Repeat("[", limit+1), "[null]"},
	} {
		t.Run(name, func(t *testing.T) {
			messages := transcript(t, serve.Options{}, c.line+"\n"+request(2, "ping", ""))
			check(
				t,
				messages[0],
				"[id]",
				c.id,
				"error.message",
				"The message is longer than the limit of 16777216 bytes and was not run. Send less in one call.",
			)
			check(t, messages[1], "id", "2", "result", "{}")
		})
	}
}

func TestALineBreakMayFallOnEitherSideOfTheReadBuffer(t *testing.T) {
	for size := 64<<10 - 3; size < 64<<10+2; size++ {
		text := strings.Repeat("x", size-len(call(1, "echo", `"arguments":{"text":""}`)))
		line := call(1, "echo", `"arguments":{"text":"`+text+`"}`) + "\r\n"
		messages := transcript(t, serve.Options{Dispatcher: answering(echo)}, line)
		check(t, messages[0], "result.structuredContent.text", text)
	}
}

func TestALineOfExactlyTheLimitIsServed(t *testing.T) {
	lineOf := func(size int) string {
		short := call(1, "echo")
		return "{" + strings.Repeat(" ", size-len(short)) + short[1:]
	}
	options := serve.Options{Dispatcher: answering(echo)}
	for _, ending := range []string{"", "\n", "\r\n"} {
		served := transcript(t, options, lineOf(serve.MaxMessage)+ending)
		check(t, served[0], "result.structuredContent", "{}")
		refused := transcript(t, options, lineOf(serve.MaxMessage+1)+ending)
		check(t, refused[0], "id", "1", "error.code", "-32600")
	}
}

// flood is a line without end that notes how much memory is live as it is read.
type flood struct {
	left int
	peak uint64
}

func (f *flood) Read(p []byte) (int, error) {
	f.left -= len(p)
	if f.left > 0 {
		return copy(p, strings.Repeat("x", len(p))), nil
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	f.peak = max(f.peak, stats.HeapAlloc)
	return 0, io.EOF
}

func TestALongLineIsNotKeptInMemory(t *testing.T) {
	in := &flood{left: 100 << 20}
	var out strings.Builder
	if err := serve.New(serve.Options{}).
		Stdio(t.Context(), in, &out); err != nil ||
		!strings.Contains(out.String(), "longer than the limit") {
		t.Fatalf("got %q, %v", &out, err)
	}
	if in.peak > serve.MaxMessage {
		t.Fatalf("%d bytes were live at the end of a 100 MB line", in.peak)
	}
}

func TestAFailedReadIsReported(t *testing.T) {
	err := serve.New(serve.Options{}).Stdio(t.Context(), iotest.ErrReader(io.ErrNoProgress), io.Discard)
	if err == nil || !strings.HasPrefix(err.Error(), "reading from the client") {
		t.Fatalf("got %v", err)
	}
}
