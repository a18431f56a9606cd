package stress

import (
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"
)

// waits sits out the limits on time that no setting shortens, all at once.
func (p programs) waits(t *testing.T, url string) {
	if *size < fullSize {
		t.Skip("takes two minutes, so only the full run has it")
	}
	var all sync.WaitGroup
	defer all.Wait()

	login := p.stdio(t, url, "--client-id", "stress", "--client-secret", "stress-secret",
		"--token-url", url+"/stall", "--timeout", "10m")
	all.Go(func() {
		if got := login.call("get-thing", `{"id":"a"}`); !strings.Contains(got, "limit of 30s") {
			t.Errorf("a login that stalls gave %s", got)
		}
	})
	spec := capped(t, t.TempDir(), p.toolmill, "serve", "--spec", url+"/stall", "--base-url", url, "--list-tools")
	all.Go(func() {
		if out, err := spec.CombinedOutput(); err == nil || !strings.Contains(string(out), "limit of 60 s") {
			t.Errorf("a spec URL that stalls gave %v: %s", err, out)
		}
	})

	c := connect(
		t,
		start(t, capped(t, t.TempDir(), p.serve(url, "--http", "0", "--http-no-auth", "--max-output", "99000000")...)),
		true,
	)
	post := func(body string, missing int) string {
		return fmt.Sprintf(
			"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAccept: application/json\r\nContent-Length: %d\r\n\r\n%s",
			len(body)+missing,
			body,
		)
	}
	for _, row := range []struct {
		name, sent, want string
		pause            time.Duration
	}{
		{"headers that do not end", "POST /mcp HTTP/1.1\r\n", "", 0},
		{"a body that does not end", post("{", 1), "did not arrive whole and in time", 0},
		{"a response that is not read", post(callMessage(1, "get-thing", `{"id":"largest"}`), 0), "200 OK", 45 * time.Second},
		{"an idle connection", post(`{"jsonrpc":"2.0","id":1,"method":"ping"}`, 0), "200 OK", 0},
	} {
		conn, err := net.Dial("tcp", c.host())
		must(t, err)
		must(t, conn.SetDeadline(time.Now().Add(150*time.Second)))
		all.Go(func() {
			defer conn.Close()
			fmt.Fprint(conn, row.sent)
			time.Sleep(row.pause)
			got, err := io.ReadAll(conn)
			if err != nil || !strings.Contains(string(got), row.want) || len(got) > 31*mib {
				t.Errorf("%s: the connection ended with %v after %d bytes: %.300s", row.name, err, len(got), got)
			}
		})
	}
	all.Wait()
	c.web.CloseIdleConnections() // The server is closing this one just now.
	c.carriesOn("the waits")
}
