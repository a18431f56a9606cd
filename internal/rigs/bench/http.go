package main

import (
	"bufio"
	"bytes"
	"cmp"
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
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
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
	if served := int(l.upstream.served.Load() - before); served < (each/2+each)*connections {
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
	process := exec.CommandContext(
		ctx,
		p.argv[0],
		slices.Concat(p.argv[1:], []string{"--http=0", "--http-token=" + benchToken, "--http-rate=100000000"})...)
	process.Dir = p.dir
	process.Env = p.env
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

// post makes a stateless call for each of the times, on one connection. The
// first answer is checked in full, and the others must have the same bytes.
func (l load) post(address string, times []float64) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{`+
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`, l.call.tool, l.call.args)
	request := fmt.Appendf(
		nil,
		"POST /mcp HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"+
			"Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: %s\r\n"+
			"Content-Length: %d\r\n\r\n%s",
		address,
		benchToken,
		l.call.tool,
		len(body),
		body,
	)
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
		if first == nil &&
			sameJSON(gjson.GetBytes(answer.Bytes(), "result.structuredContent."+l.call.path).Raw, l.call.want) {
			first = bytes.Clone(answer.Bytes())
		}
		err = errors.Join(err, response.Body.Close())
		if err != nil || first == nil || !bytes.Equal(answer.Bytes(), first) {
			return cmp.Or(err, fmt.Errorf("%s did not give the upstream's answer: %.600s", l.call.tool, &answer))
		}
	}
	return nil
}
