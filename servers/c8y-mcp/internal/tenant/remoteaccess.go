package tenant

import (
	"io"
	"maps"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

func (p *platform) serveRemoteAccess() {
	const path = "/service/remoteaccess/devices/*/configurations"
	t := newTable("", "", "configuration")
	p.accesses = t
	view := func(r record) record {
		r = maps.Clone(r)
		delete(r, "device")
		delete(r, "self")
		return r
	}
	withFound := func(handle func(*call, record) *answer) handler {
		return func(c *call) *answer {
			if r := t.byID[c.args[1]]; r.text("device") == c.args[0] && p.objects.byID[c.args[0]] != nil {
				return handle(c, r)
			}
			return missing("remote access configuration", c.args[1])
		}
	}
	p.on("GET "+path, p.objects.withRecord(func(c *call, _ record) *answer {
		return ok(
			"",
			demokit.Map(demokit.Filter(t.rows, func(r record) bool { return r.text("device") == c.args[0] }), view),
		)
	}))
	p.on("POST "+path, p.objects.withRecordAndBody(func(c *call, _, body record) *answer {
		if refusal := body.require("name", "hostname", "port", "protocol"); refusal != nil {
			return refusal
		}
		return created("", view(t.add(p.newID(), body.set(fields{"device": c.args[0]}))))
	}))
	p.on("GET "+path+"/*", withFound(func(_ *call, r record) *answer { return ok("", view(r)) }))
	p.on("PUT "+path+"/*", withFound(func(c *call, r record) *answer {
		return withBody(func(_ *call, body record) *answer { return ok("", view(r.merge(body, "device"))) })(c)
	}))
	p.on("DELETE "+path+"/*", withFound(t.removeOne))
	p.on("GET /service/remoteaccess/client/*/configurations/*", withFound(func(_ *call, r record) *answer {
		switch {
		case r.text("protocol") != "PASSTHROUGH":
			return invalid("The configuration is not of the protocol PASSTHROUGH.")
		case p.opts.RemoteAccess == "":
			const message = "This is a demo, and its devices have no shell. Connect to a real tenant to use remote access."
			return refuse(http.StatusNotImplemented, "demo/notImplemented", message)
		}
		return &answer{takeOver: bridge(p.opts.RemoteAccess)}
	}))
}

// bridge carries a TCP stream in binary frames. The address is the test's own:
// a configuration's host and port, which any client can set, are never dialled.
func bridge(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		device, err := net.Dial("tcp", address)
		if err != nil {
			const message = "The device did not open the connection."
			refuse(http.StatusBadGateway, "remoteaccess/unreachable", message).send(w, r)
			return
		}
		defer device.Close()
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // Accept has answered
		}
		client := websocket.NetConn(r.Context(), socket, websocket.MessageBinary)
		defer client.Close()
		go func() {
			_, _ = io.Copy(device, client)
			_ = device.Close()
		}()
		_, _ = io.Copy(client, device)
	}
}
