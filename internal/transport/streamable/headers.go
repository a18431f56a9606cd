package streamable

import (
	"mime"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

func (e *exchange) checkMediaTypes() *refusal {
	if kind, _, _ := mime.ParseMediaType(
		e.r.Header.Get("Content-Type"),
	); kind != "application/json" ||
		e.r.Header.Get("Content-Encoding") != "" {
		return refusef(http.StatusUnsupportedMediaType, "Send the message as application/json, not compressed.")
	}
	accept := strings.ToLower(strings.Join(e.r.Header.Values("Accept"), ","))
	if accept == "" || strings.Contains(accept, "*/*") {
		return nil
	}
	if !strings.Contains(accept, "application/json") {
		return notAcceptable()
	}
	e.jsonOnly = !strings.Contains(accept, "text/event-stream")
	return nil
}

func notAcceptable() *refusal {
	return refusef(http.StatusNotAcceptable, "Accept must list both application/json and text/event-stream.")
}

// checkVersion finds the message's era. A stateless revision that is not known
// passes, so that the session can answer with those that are.
func (e *exchange) checkVersion() *refusal {
	header := e.r.Header.Get(mcp.HeaderProtocolVersion)
	meta := e.message.Version()
	e.stateless = mcp.IsModernProtocol(header) || mcp.IsModernProtocol(meta)
	invalid := func(code int, reason string) *refusal { return &refusal{http.StatusBadRequest, code, reason} }
	switch {
	case meta != "" && meta != header && (e.stateless || header != "") && e.message.ID != nil:
		return invalid(
			mcp.HEADER_MISMATCH,
			"The header "+mcp.HeaderProtocolVersion+" must have the revision that _meta names.",
		)
	case header != "" && !mcp.IsValidProtocolVersion(header) && (meta != header || !e.stateless):
		return invalid(
			mcp.UNSUPPORTED_PROTOCOL_VERSION,
			"The revision is not one of "+strings.Join(mcp.ValidProtocolVersions, ", ")+".",
		)
	case e.stateless && e.message.IsResponse():
		return invalid(mcp.INVALID_REQUEST, "In this revision a client answers by repeating its request.")
	case e.stateless && meta == "" && e.message.ID != nil:
		return invalid(mcp.INVALID_PARAMS, "The request's _meta lacks "+mcp.MetaKeyProtocolVersion+".")
	default:
		return nil
	}
}

// checkMirrors holds a stateless request to what its headers say of it, since a
// gateway may have let it through on their word.
func (e *exchange) checkMirrors() *refusal {
	m := e.message
	version := e.message.Version()
	if !e.stateless || m.ID == nil || !mcp.IsValidProtocolVersion(version) {
		return nil
	}
	// Repeated headers are joined, and so match nothing.
	lookup := func(name string) (string, bool) {
		values := e.r.Header.Values(name)
		return strings.Join(values, ", "), len(values) > 0
	}
	get := func(name string) string {
		value, _ := lookup(name)
		return value
	}
	method := mcp.MCPMethod(m.Method)
	err := mcp.ValidateStandardHeadersFunc(get, version, method, func() (string, bool) {
		if name := m.Name(); name != "" && method != mcp.MethodResourcesRead {
			return name, true
		}
		return mcp.ExtractHeaderName(method, []byte(m.Params()))
	})
	if err == nil && method == mcp.MethodToolsCall {
		if bindings := e.bindings()[m.Name()]; len(bindings) > 0 {
			err = mcp.ValidateParamHeadersWithBindings(lookup, bindings, []byte(m.Params()))
		}
	}
	if err != nil {
		return &refusal{http.StatusBadRequest, mcp.HEADER_MISMATCH, err.Error()}
	}
	return nil
}

// headerBindings finds the arguments that tools ask to have mirrored in headers.
func headerBindings(d serve.Dispatcher) map[string][]mcp.ParamHeaderBinding {
	bindings := map[string][]mcp.ParamHeaderBinding{}
	for _, tool := range d.Tools(sdk.Caller{}) {
		if strings.Contains(tool.Schema, `"x-mcp-header"`) {
			for _, name := range append([]string{tool.Name}, tool.Aliases...) {
				bindings[name] = mcp.ExtractParamHeaderBindings(&mcp.Tool{RawInputSchema: []byte(tool.Schema)})
			}
		}
	}
	return bindings
}

// withRevisions adds to an error the revisions that a client may use instead.
func withRevisions(response []byte, requested string) []byte {
	data, _ := json.Marshal(struct {
		Supported []string `json:"supported"`
		Requested string   `json:"requested"`
	}{mcp.ValidProtocolVersions, strings.ToValidUTF8(requested, "?")})
	response = append(response[:len(response)-len("}}")], `,"data":`...)
	return append(append(response, data...), "}}"...)
}
