package stress

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const mib = 1 << 20

// oversize answers as the last segment of the path says.
func oversize() http.Handler {
	block := bytes.Repeat([]byte("x"), mib)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(block)
	packer.Close()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		repeat := func(data []byte, times int) {
			for range times {
				if _, err := w.Write(data); err != nil {
					return
				}
			}
		}
		w.Header().Set("Content-Type", "application/json")
		switch path.Base(r.URL.Path) {
		case "gigabyte":
			w.Header().Set("Content-Length", fmt.Sprint(1024*mib))
			repeat(block, 1024)
		case "endless":
			repeat(block, 4096)
		case "bomb":
			w.Header().Set("Content-Encoding", "gzip")
			repeat(packed.Bytes(), 4096)
		case "largest":
			fmt.Fprint(w, `{"text":"`)
			repeat(block, 31)
			fmt.Fprint(w, `"}`)
		case "crowded":
			fmt.Fprint(w, `{"parts":[`)
			repeat(bytes.Repeat([]byte("{},"), mib/3), 31)
			fmt.Fprint(w, `{}]}`)
		case "headers":
			w.Header().Set("X-Long", strings.Repeat("x", 2*mib))
		case "circle":
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		case "later":
			w.Header().Set("Retry-After", "31")
			w.WriteHeader(http.StatusTooManyRequests)
		case "stall":
			<-r.Context().Done()
		default:
			fmt.Fprint(w, `{"name":"fine"}`)
		}
	})
}

func (p programs) limits(t *testing.T) {
	site := httptest.NewServer(oversize())
	t.Cleanup(site.Close)
	for name, test := range map[string]func(*testing.T, string){
		"Calls": p.callLimits, "Responses together": p.responsesTogether, "Arguments together": p.argumentsTogether,
		"Calls in flight": p.callsInFlight, "Login": p.loginLimits, "HTTP": p.httpLimits, "Files": p.fileLimits,
		"Waits": p.waits,
	} {
		t.Run(name, func(t *testing.T) { test(t, site.URL) })
	}
}

func (p programs) stdio(t *testing.T, url string, flags ...string) *client {
	t.Helper()
	return connect(t, start(t, capped(t, t.TempDir(), p.serve(url, flags...)...)), false)
}

// refuses checks an answer, and that the server carries on.
func (c *client) refuses(what, got, want string) {
	c.t.Helper()
	if !strings.Contains(got, want) {
		c.t.Errorf("%s: want %q in %.400s", what, want, got)
	}
	c.carriesOn(what)
}

func (c *client) carriesOn(what string) {
	c.t.Helper()
	if next := c.call("get-thing", `{"id":"a"}`); !strings.Contains(next, "fine") {
		c.t.Fatalf("after %s, a call gave %.400s", what, next)
	}
}

func (c *client) peaksBelow(most int) {
	c.t.Helper()
	peak := c.memory("VmHWM")
	c.t.Logf("peak %d MiB", peak)
	if peak > most && !raceDetectorOn() {
		c.t.Errorf("the server took %d MiB, more than %d", peak, most)
	}
}

// sparse makes a file of zeros that takes no disk space.
func sparse(t *testing.T, dir, name string, size int64) string {
	t.Helper()
	file := filepath.Join(dir, name)
	must(t, os.WriteFile(file, nil, 0o600))
	must(t, os.Truncate(file, size))
	return file
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func (p programs) callLimits(t *testing.T, url string) {
	dir := t.TempDir()
	c := p.stdio(t, url, "--allow-path", dir)
	const tooLarge = "more than the limit of 33554432 bytes"
	for _, row := range []struct{ name, tool, args, want string }{
		{"message", "add-thing", `"id":"a","name":"` + strings.Repeat("x", 40*mib) + `"`, "limit of 16777216 bytes"},
		{"argument depth", "add-thing", `"id":"a","extra":{"a":` + nested(63) + `}`, "limit of 64 levels"},
		{"argument depth, just within", "add-thing", `"id":"a","extra":{"a":` + nested(62) + `}`, "fine"},
		{"argument values", "add-thing", `"id":"a","labels":[` + strings.Repeat("{},", 2*mib) + `1]`, "limit of 500000"},
		{"digits", "add-thing", `"id":"a","parts":[{"count":` + strings.Repeat("9", 1001) + `}]`, "limit of 1000 digits"},
		{"exponent", "add-thing", `"id":"a","parts":[{"count":1e999999999}]`, "3 of them in the exponent"},
		{"regex time", "add-thing", `"id":"a","code":"` + strings.Repeat("a", 80) + `!"`, "limit of 100ms"},
		{"_fields", "get-thing", `"id":"a","_fields":[` + series(101, `"f#"`) + `]`, "at most 100"},
		{"upload", "add-file", `"file":{"path":"` + sparse(t, dir, "large.bin", 1024*mib+1) + `"}`, "limit of 1073741824 bytes"},
		{"a gigabyte", "get-thing", `"id":"gigabyte"`, tooLarge},
		{"an endless response", "get-thing", `"id":"endless"`, tooLarge},
		{"a gzip bomb", "get-thing", `"id":"bomb"`, tooLarge},
		{"an endless response to a write", "delete-thing", `"id":"endless"`, `"outcomeUnknown":true`},
		{"response headers", "get-thing", `"id":"headers"`, "exceeded 1048576 bytes"},
		{"redirects", "get-thing", `"id":"circle"`, "more than 5 times"},
		{"Retry-After", "get-thing", `"id":"later"`, "Wait 31s"},
	} {
		c.refuses(row.name, c.call(row.tool, "{"+row.args+"}"), row.want)
	}
	c.peaksBelow(200)
	c.refuses("result", c.call("get-thing", `{"id":"largest"}`), "_truncated")
	c.refuses("item to merge into", c.call("put-thing", `{"id":"crowded","parts":[{"name":"a"}]}`), "limit of 500000")
	if *size >= fullSize {
		c.refuses("a crowded result", c.call("get-thing", `{"id":"crowded"}`), "_truncated")
		c.refuses(
			"fields of a crowded result",
			c.call("get-thing", `{"id":"crowded","_fields":["parts.name"]}`),
			"_unmatched",
		)
	}
	c.peaksBelow(512)

	c = p.stdio(t, url, "--timeout", "1s")
	c.refuses("time", c.call("get-thing", `{"id":"stall"}`), "may take 1s")
}

// together makes calls all at once, and checks each answer.
func (c *client) together(n int, call func(i int) (tool, args, want string)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			tool, args, want := call(i)
			if got := c.call(tool, args); !strings.Contains(got, want) {
				c.t.Errorf("want %q in %.400s", want, got)
			}
		})
	}
	all.Wait()
}

func (p programs) responsesTogether(t *testing.T, url string) {
	c := p.stdio(t, url)
	// Those that cost the most time are the fewest, but for the full run.
	kinds := append(strings.Fields(strings.Repeat("endless ", 29)), "gigabyte", "bomb", "largest")
	if *size >= fullSize {
		kinds = []string{"endless", "bomb", "largest"}
	}
	c.together(128, func(i int) (string, string, string) {
		kind := kinds[i%len(kinds)]
		if kind == "largest" {
			return "get-thing", `{"id":"largest"}`, "_truncated"
		}
		return "get-thing", `{"id":"` + kind + `"}`, "response_too_large"
	})
	c.peaksBelow(768)
}

func (p programs) argumentsTogether(t *testing.T, url string) {
	c := p.stdio(t, url)
	args := `{"id":"a","labels":[` + strings.Repeat("1,", 4**size) + `1]}`
	c.together(16, func(int) (string, string, string) { return "add-thing", args, "more fields are wrong" })
	c.peaksBelow(768)
}

func (p programs) callsInFlight(t *testing.T, _ string) {
	var mu sync.Mutex
	var arrived int
	release := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		arrived++
		mu.Unlock()
		select {
		case <-release:
			fmt.Fprint(w, `{"name":"fine"}`)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(site.Close)
	c := p.stdio(t, site.URL)
	var answers []<-chan gjson.Result
	for range 1025 {
		answers = append(answers, c.begin("get-thing", `{"id":"a"}`))
	}
	refusal := textOf(c.await(answers[1024]))
	mu.Lock()
	if arrived > 128 {
		t.Errorf("%d calls ran at once", arrived)
	}
	mu.Unlock()
	close(release)
	for _, answer := range answers[:1024] {
		if got := textOf(c.await(answer)); !strings.Contains(got, "fine") {
			t.Fatalf("a call that waited gave %s", got)
		}
	}
	c.refuses("calls in flight", refusal, "Too many requests are in flight")
	c.peaksBelow(100)
}

func (p programs) loginLimits(t *testing.T, url string) {
	for _, kind := range []string{"gigabyte", "endless", "bomb"} {
		c := p.stdio(t, url, "--client-id", "stress", "--client-secret", "stress-secret", "--token-url", url+"/"+kind)
		c.together(128, func(int) (string, string, string) {
			return "get-thing", `{"id":"a"}`, "did not answer with an OAuth2 token"
		})
		c.peaksBelow(100)
	}
}

func (p programs) httpLimits(t *testing.T, url string) {
	serve := func(flags ...string) *client {
		argv := p.serve(url, append(flags, "--http", "0", "--http-no-auth")...)
		return connect(t, start(t, capped(t, t.TempDir(), argv...)), true)
	}
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	c := serve()
	post := func(message string, header http.Header) string {
		status, _, body := c.post(t.Context(), message, header)
		return fmt.Sprint(status, " ", body)
	}
	c.refuses("body", post(ping+strings.Repeat(" ", 16*mib), nil), "413")
	c.refuses("message depth", post(callMessage(1, "get-thing", nested(10_001)), nil), "max depth")
	c.refuses("headers", post(ping, http.Header{"X-Long": {strings.Repeat("x", 64<<10)}}), "431")

	c.web.CloseIdleConnections()
	var open []net.Conn
	for range 4096 + 1 {
		conn, err := net.Dial("tcp", c.host())
		must(t, err)
		open = append(open, conn)
	}
	// One that is let in stays open for 10 s.
	must(t, open[4096].SetDeadline(time.Now().Add(5*time.Second)))
	_, err := open[4096].Read(make([]byte, 1))
	for _, conn := range open {
		conn.Close()
	}
	for tries := 0; tries < 500 && !strings.HasPrefix(post(ping, nil), "200"); tries++ {
		time.Sleep(10 * time.Millisecond)
	}
	c.refuses("connections", fmt.Sprint(err), "EOF")
	c.peaksBelow(200)

	c = serve("--http-rate", "2")
	first := post(ping, nil)
	second := post(ping, nil)
	if !strings.HasPrefix(first, "200") || !strings.Contains(second, "2 requests a minute") {
		t.Errorf("after the handshake, two requests gave %s and %s", first, second)
	}
}
