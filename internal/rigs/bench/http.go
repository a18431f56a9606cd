package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const benchToken = "bench-token-0123456789"

// overHTTP returns the sorted times of the load's calls, and how long all took.
func (l load) overHTTP(p *program, connections int) (times []float64, took time.Duration, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	address, process, err := p.listen(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer func() {
		cancel()
		_ = process.Wait() // It reports the kill.
	}()
	each := max(2, l.calls/connections)
	before := l.upstream.served.Load()
	// The first round only warms the server up.
	for _, calls := range []int{each / 2, each} {
		var group errgroup.Group
		start := time.Now()
		times = make([]float64, calls*connections)
		for share := range slices.Chunk(times, calls) {
			group.Go(func() error { return l.post(address, share) })
		}
		if err := group.Wait(); err != nil {
			return nil, 0, err
		}
		took = time.Since(start)
	}
	served := int(l.upstream.served.Load() - before)
	if served < (each/2+each)*connections {
		return nil, 0, fmt.Errorf("only %d calls reached the upstream", served)
	}
	slices.Sort(times)
	return times, took, nil
}

// listen starts the program on a free loopback port, with its log in a file.
func (p *program) listen(ctx context.Context) (string, *exec.Cmd, error) {
	log, err := os.Create(filepath.Join(p.dir, "http.log"))
	if err != nil {
		return "", nil, err
	}
	defer log.Close()
	listening := p.with("--http=0", "--http-token="+benchToken, "--http-rate=100000000")
	process := listening.command(ctx)
	process.Stderr = log
	if err := process.Start(); err != nil {
		return "", nil, err
	}
	var said []byte
	for range 1000 {
		time.Sleep(10 * time.Millisecond)
		said, _ = os.ReadFile(log.Name())
		if _, rest, found := strings.Cut(string(said), " address="); found {
			address, _, _ := strings.Cut(rest, " ")
			return address, process, nil
		}
	}
	return "", nil, fmt.Errorf("it did not listen: %.2000s", said)
}

// httpRequest returns the load's call as a stateless HTTP request.
func (l load) httpRequest(address string) []byte {
	const bodyFormat = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{}}}}`
	body := fmt.Sprintf(bodyFormat, l.call.tool, l.call.args)
	lines := []string{
		"POST /mcp HTTP/1.1",
		"Host: " + address,
		"Authorization: Bearer " + benchToken,
		"Content-Type: application/json",
		"Accept: application/json, text/event-stream",
		"MCP-Protocol-Version: 2026-07-28",
		"Mcp-Method: tools/call",
		"Mcp-Name: " + l.call.tool,
		fmt.Sprint("Content-Length: ", len(body)),
		"",
		body,
	}
	return []byte(strings.Join(lines, "\r\n"))
}

// post fills in the times with those of as many calls, on one connection. The
// first answer is checked in full, and the others must have the same bytes.
func (l load) post(address string, times []float64) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	request := l.httpRequest(address)
	var first []byte
	var answer bytes.Buffer
	in := bufio.NewReader(conn)
	for i := range times {
		start := time.Now()
		if _, err := conn.Write(request); err != nil {
			return err
		}
		response, err := http.ReadResponse(in, nil)
		if err != nil {
			return err
		}
		answer.Reset()
		_, err = io.Copy(&answer, response.Body)
		times[i] = milliseconds(time.Since(start))
		if err := errors.Join(err, response.Body.Close()); err != nil {
			return err
		}
		isRight := bytes.Equal(answer.Bytes(), first)
		if i == 0 {
			first = bytes.Clone(answer.Bytes())
			isRight = sameJSON(gjson.GetBytes(first, "result.structuredContent."+l.call.path).Raw, l.call.want)
		}
		if !isRight {
			return fmt.Errorf("%s did not give the upstream's answer: %.600s", l.call.tool, &answer)
		}
	}
	return nil
}
