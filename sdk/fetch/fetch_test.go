package fetch_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/fetch"
)

// outside is from a range kept for documentation, and stands for the internet.
const outside = "203.0.113.7"

// network is a guard whose names come from a table, and whose every connection
// ends at one server of the test's. No address below is ever contacted.
type network struct {
	fetch.Guard
	dialled []string
}

func newNetwork(t *testing.T, names map[string]string, handler http.HandlerFunc, allow ...string) *network {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	n := new(network)
	n.Resolve = func(_ context.Context, host string) (all []netip.Addr, err error) {
		for address := range strings.FieldsSeq(names[host]) {
			all = append(all, netip.MustParseAddr(address))
		}
		return all, nil
	}
	n.Dial = func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
		n.dialled = append(n.dialled, address.Addr().String())
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}
	for _, text := range allow {
		if err := n.AllowHost(text); err != nil {
			t.Fatal(err)
		}
	}
	return n
}

func (n *network) get(t *testing.T, url string) (string, error) {
	t.Helper()
	var body bytes.Buffer
	_, err := n.Download(t.Context(), url, &body, 100)
	return body.String(), err
}

func hello(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	_, _ = io.WriteString(w, "hello"+r.Referer())
}

func refused(err error) bool { return err != nil && sdk.Failure(err).Type == "refused" }

func TestNoInnerAddressIsDialledDirectlyByNameOrAfterARedirect(t *testing.T) {
	for address := range strings.FieldsSeq(`127.0.0.1 127.8.8.8 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
		192.0.0.8 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::7f00:1
		64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1`) {
		n := newNetwork(t, map[string]string{"inner.test": address, "outer.test": outside}, hello)
		direct := "http://" + net.JoinHostPort(address, "80") + "/"
		for _, url := range []string{direct, "http://inner.test/", "http://outer.test/?to=" + direct, "http://outer.test/?to=http://inner.test/"} {
			if _, err := n.get(t, url); !refused(err) {
				t.Errorf("%s as %s: got %v", address, url, err)
			}
		}
		if !slices.Equal(n.dialled, []string{outside, outside}) {
			t.Errorf("%s: dialled %v", address, n.dialled)
		}
	}
}

func TestOnlyTheAddressThatWasJudgedIsDialled(t *testing.T) {
	n := newNetwork(t, map[string]string{"mixed.test": "10.0.0.1 " + outside}, hello)
	if body, err := n.get(t, "http://mixed.test/"); body != "hello" || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
	// A name that changes its answer between two requests.
	answers := []string{outside, "127.0.0.1"}
	n.Resolve = func(context.Context, string) ([]netip.Addr, error) {
		defer func() { answers = answers[1:] }()
		return []netip.Addr{netip.MustParseAddr(answers[0])}, nil
	}
	_, err := n.get(t, "http://turns.test/?to=/next")
	if !refused(err) ||
		!slices.Equal(n.dialled, []string{outside, outside}) {
		t.Errorf("got %v after dialling %v", err, n.dialled)
	}
}

func TestAnAllowedHostOpensNothingElse(t *testing.T) {
	names := map[string]string{"dam.test": "10.0.0.1", "other.test": "10.0.0.1", "x.dam.test": "10.0.0.2"}
	for _, tc := range []struct {
		allow, url string
		passes     bool
	}{
		{"DAM.test.", "http://dam.test:8080/?to=/x", true},
		{"dam.test", "http://other.test/", false},
		{"dam.test", "http://x.dam.test/", false},
		{"dam.test", "http://10.0.0.1/", false},
		{"dam.test", "http://dam.test/?to=http://other.test/", false},
		{"dam.test:80", "http://dam.test/", true},
		{"dam.test:80", "http://dam.test:81/", false},
		{"10.0.0.1", "http://other.test/", true},
		{"10.0.0.0/31", "http://x.dam.test/", false},
		{"[::1]:81", "http://[::1]:81/", true},
		{"::1", "http://127.0.0.1/", false},
	} {
		body, err := newNetwork(t, names, hello, tc.allow).get(t, tc.url)
		if tc.passes && body != "hello" || refused(err) == tc.passes {
			t.Errorf("allowing %s, %s gave %q, %v", tc.allow, tc.url, body, err)
		}
	}
	for _, text := range []string{"", "*", "*.test", "http://dam.test", "dam.test/x", "dam.test:0", "a b", "10.0.0.0/33"} {
		if err := new(fetch.Guard).AllowHost(text); err == nil {
			t.Errorf("%q was taken as a host", text)
		}
	}
}

func TestADownloadThatIsNotTheWholeFileFails(t *testing.T) {
	n := newNetwork(t, map[string]string{"outer.test": outside}, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/exact":
			_, _ = w.Write(make([]byte, 100))
		case "/declared":
			w.Header().Set("Content-Length", "5000000000")
		case "/endless":
			for r.Context().Err() == nil {
				_, _ = w.Write(make([]byte, 4096))
			}
		case "/packed":
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			_, _ = packer.Write(make([]byte, 10000))
			_ = packer.Close()
		case "/short":
			w.Header().Set("Content-Length", "50")
			_, _ = io.WriteString(w, "part")
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/file":
			http.Redirect(w, r, "file:///a.png", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	if body, err := n.get(t, "http://outer.test/exact"); len(body) != 100 || err != nil {
		t.Errorf("got %d bytes, %v", len(body), err)
	}
	for url, cause := range map[string]string{
		"http://outer.test/declared": "limit of 100", "http://outer.test/endless": "limit of 100", "http://outer.test/packed": "limit of 100",
		"http://outer.test/short": "unexpected EOF", "http://outer.test/loop": "redirected", "http://outer.test/gone?key=secret": "404",
		"http://outer.test/file": "must look like", "file:///a.png": "must look like", "outer.test/a": "must look like",
		"http://me:secret@outer.test/": "user name", "http://nowhere.test/?key=secret": "resolved", "http://outer.test:99999/": "port",
	} {
		_, err := n.get(t, url)
		if err == nil || !strings.Contains(err.Error(), cause) ||
			strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", url, err, cause)
		}
	}
}

func TestTheSystemsDialerReachesALoopbackServerOnlyIfItIsAllowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(hello))
	defer server.Close()
	guard := fetch.Guard{Flag: "--allow-host"}
	_, err := guard.Download(t.Context(), server.URL, io.Discard, 100)
	if !refused(err) || !strings.Contains(err.Error(), "--allow-host") {
		t.Errorf("got %v", err)
	}
	if err := guard.AllowHost(server.Listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	if file, err := guard.Download(t.Context(), server.URL, io.Discard, 100); err != nil || file.Size != 5 {
		t.Errorf("got %v, %v", file, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := guard.Download(ctx, server.URL, io.Discard, 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADownloadsStepNamesItsTargetAndNotItsKey(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(hello))
	defer server.Close()
	var guard fetch.Guard
	if err := guard.AllowHost(server.Listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	link := server.URL + "/a.txt?sig=key"
	call := new(sdk.Call)
	if _, err := guard.Download(call.Context(t.Context()), link, io.Discard, 100); err != nil {
		t.Fatal(err)
	}
	taken := call.Taken()
	if len(taken) != 1 || taken[0].Target != server.URL || taken[0].URL != server.URL+"/a.txt" {
		t.Errorf("the record has %+v", taken)
	}
	if declared := fetch.Step(link); declared.Target != server.URL {
		t.Errorf("the declared target is %q", declared.Target)
	}
}
