package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// firstID gives every call's id nine digits, so all answers have one length.
const firstID = 731_000_000

// client drives a server over stdio at as little cost as it can: it checks the
// first answer in full, and that the others have the same bytes but for the id.
type client struct {
	process *exec.Cmd
	in      *bufio.Writer
	out     *bufio.Reader
	// ready is how long the server took from its launch to its list of tools.
	ready time.Duration
	tools int
	// took is the round trip of the last [client.ask].
	took time.Duration
	// instructions and list are what the handshake and tools/list gave.
	instructions string
	list         gjson.Result

	// request is a call up to its id. Before and after are the parts of the first
	// answer on either side of its id.
	request, before, after []byte
	sent                   int
	unanswered             map[int]bool
}

// call is a tool call and a part of the result that it must give.
type call struct {
	tool, args string
	// path is a gjson path in structuredContent, and want the JSON there.
	path, want string
}

// drive launches a server, lists its tools, and then hands it to use.
func (p *program) drive(use func(*client) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	var stderr bytes.Buffer
	process := p.command(ctx)
	process.Stderr = &stderr
	stdin, inErr := process.StdinPipe()
	stdout, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	c := &client{
		process:    process,
		in:         bufio.NewWriter(stdin),
		out:        bufio.NewReaderSize(stdout, 8<<20),
		unanswered: map[int]bool{},
	}

	start := time.Now()
	if err := process.Start(); err != nil {
		return err
	}
	err := c.handshake(start)
	if err == nil {
		err = use(c)
	}
	_ = stdin.Close() // The kill does not reach a server that npx started.
	cancel()
	_ = process.Wait() // It reports the kill.
	if err != nil {
		return fmt.Errorf("%w\nits stderr: %.2000s", err, &stderr)
	}
	return nil
}

func (c *client) handshake(start time.Time) error {
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",`+
		`"capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`)
	greeting, err := c.read()
	if err != nil {
		return err
	}
	c.instructions = gjson.GetBytes(greeting, "result.instructions").Str
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	list, err := c.read()
	if err != nil {
		return err
	}
	c.ready = time.Since(start)
	c.list = gjson.GetBytes(list, "result.tools")
	c.tools = int(c.list.Get("#").Int())
	return nil
}

// ask makes one call, which must succeed, and returns the text of its result.
func (c *client) ask(tool, args string) (string, error) {
	const format = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}` + "\n"
	id := firstID + c.sent
	c.sent++
	start := time.Now()
	fmt.Fprintf(c.in, format, id, tool, args)
	line, err := c.read()
	c.took = time.Since(start)
	result := gjson.GetBytes(line, "result")
	failed := !result.Exists() || result.Get("isError").Bool()
	if err == nil && failed {
		err = fmt.Errorf("%s failed: %.600s", tool, line)
	}
	return gjson.GetBytes(line, "result.content.0.text").Str, err
}

// read returns the next line. Before it would wait, it sends the buffered calls.
func (c *client) read() ([]byte, error) {
	if c.out.Buffered() == 0 {
		if err := c.in.Flush(); err != nil {
			return nil, err
		}
	}
	line, err := c.out.ReadSlice('\n')
	if errors.Is(err, io.EOF) {
		err = errors.New("the server ended")
	}
	return line, err
}

func (c *client) send() {
	id := firstID + c.sent
	c.sent++
	c.unanswered[id] = true
	line := append(c.in.AvailableBuffer(), c.request...)
	line = strconv.AppendInt(line, int64(id), 10)
	line = append(line, "}\n"...)
	_, _ = c.in.Write(line) // The next flush reports an error.
}

// choose makes the call once and checks it. Later calls repeat it.
func (c *client) choose(call call) error {
	const format = `{"jsonrpc":"2.0","method":"tools/call","params":{"name":%q,"arguments":%s},"id":`
	c.request = fmt.Appendf(nil, format, call.tool, call.args)
	id := strconv.Itoa(firstID + c.sent)
	c.send()
	line, err := c.read()
	if err != nil {
		return err
	}
	result := gjson.GetBytes(line, "result")
	structured := result.Get("structuredContent." + call.path).Raw
	inText := gjson.Get(result.Get("content.0.text").Str, call.path).Raw
	if result.Get("isError").Bool() || !sameJSON(structured, call.want) || !sameJSON(inText, call.want) {
		const format = "%s did not give the upstream's answer as text and as structuredContent: %.600s"
		return fmt.Errorf(format, call.tool, line)
	}
	c.before, c.after, _ = bytes.Cut(bytes.Clone(line), []byte(id))
	return c.check(line)
}

func sameJSON(got, want string) bool {
	a := jsontext.Value(got)
	b := jsontext.Value(want)
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}

func (c *client) check(line []byte) error {
	rest, starts := bytes.CutPrefix(line, c.before)
	digits, ends := bytes.CutSuffix(rest, c.after)
	if starts && ends {
		if id, _ := strconv.Atoi(string(digits)); c.unanswered[id] {
			delete(c.unanswered, id)
			return nil
		}
	}
	return fmt.Errorf("an answer differs from the first, or was not asked for: %.600s", line)
}

// repeat makes n calls, inFlight at a time, and returns how long they took.
func (c *client) repeat(n, inFlight int) (time.Duration, error) {
	start := time.Now()
	for last := c.sent + n; c.sent < last || len(c.unanswered) > 0; {
		for c.sent < last && len(c.unanswered) < inFlight {
			c.send()
		}
		line, err := c.read()
		if err == nil {
			err = c.check(line)
		}
		if err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}
