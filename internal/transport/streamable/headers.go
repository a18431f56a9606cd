package streamable

import (
	"mime"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

func (r *httpRequest) checkMediaTypes() *refusal {
	contentType, _, _ := mime.ParseMediaType(r.in.Header.Get("Content-Type"))
	if contentType != "application/json" || r.in.Header.Get("Content-Encoding") != "" {
		return refusef(http.StatusUnsupportedMediaType, "Send the message as application/json, not compressed.")
	}
	accept := strings.ToLower(strings.Join(r.in.Header.Values("Accept"), ","))
	if accept == "" || strings.Contains(accept, "*/*") {
		return nil
	}
	if !strings.Contains(accept, "application/json") {
		return notAcceptable()
	}
	r.out.jsonOnly = !strings.Contains(accept, "text/event-stream")
	return nil
}

func notAcceptable() *refusal {
	return refusef(http.StatusNotAcceptable, "Accept must list both application/json and text/event-stream.")
}

// checkVersion finds the message's era, and checks that the header and the body
// agree on the revision.
func (r *httpRequest) checkVersion() *refusal {
	inHeader := r.in.Header.Get(mcp.HeaderProtocolVersion)
	inBody := r.message.Version
	r.stateless = mcp.IsModernProtocol(inHeader) || mcp.IsModernProtocol(inBody)

	hasID := r.message.ID != nil
	// Only a client of the handshake era may leave the header out.
	headerCounts := r.stateless || inHeader != ""
	if hasID && headerCounts && inBody != "" && inBody != inHeader {
		const reason = "The header " + mcp.HeaderProtocolVersion + " must have the revision that _meta names."
		return badRequest(mcp.HEADER_MISMATCH, reason)
	}
	isUnknown := inHeader != "" && !mcp.IsValidProtocolVersion(inHeader)
	// To a stateless request, mcp-go answers with the revisions that are known.
	leftToLibrary := r.stateless && inBody == inHeader
	switch {
	case isUnknown && !leftToLibrary:
		known := strings.Join(mcp.ValidProtocolVersions, ", ")
		return badRequest(mcp.UNSUPPORTED_PROTOCOL_VERSION, "The revision is not one of "+known+".")
	case r.stateless && r.message.IsResponse():
		return badRequest(mcp.INVALID_REQUEST, "In this revision a client answers by repeating its request.")
	case r.stateless && hasID && inBody == "":
		return badRequest(mcp.INVALID_PARAMS, "The request's _meta lacks "+mcp.MetaKeyProtocolVersion+".")
	default:
		return nil
	}
}

// checkHeadersMatchBody holds a stateless request to what its headers say of it,
// because a gateway may have let it through on the strength of those headers.
func (r *httpRequest) checkHeadersMatchBody() *refusal {
	m := r.message
	if !r.stateless || m.ID == nil || !mcp.IsValidProtocolVersion(m.Version) {
		return nil
	}
	// Repeated headers are joined, and so match nothing.
	lookUpHeader := func(name string) (string, bool) {
		values := r.in.Header.Values(name)
		return strings.Join(values, ", "), len(values) > 0
	}
	getHeader := func(name string) string {
		value, _ := lookUpHeader(name)
		return value
	}
	nameInBody := func() (string, bool) {
		if m.Name != "" && m.Method != mcp.MethodResourcesRead {
			return m.Name, true
		}
		return mcp.ExtractHeaderName(m.Method, m.Params())
	}
	err := mcp.ValidateStandardHeadersFunc(getHeader, m.Version, m.Method, nameInBody)
	if err == nil && m.Method == mcp.MethodToolsCall {
		if bindings := r.headerBindings()[m.Name]; len(bindings) > 0 {
			err = mcp.ValidateParamHeadersWithBindings(lookUpHeader, bindings, m.Params())
		}
	}
	if err != nil {
		return badRequest(mcp.HEADER_MISMATCH, err.Error())
	}
	return nil
}

// findHeaderBindings finds the arguments that tools ask to have repeated in headers.
func findHeaderBindings(dispatcher serve.Dispatcher) map[string][]mcp.ParamHeaderBinding {
	byTool := map[string][]mcp.ParamHeaderBinding{}
	for _, tool := range dispatcher.Tools(sdk.Caller{}) {
		if !strings.Contains(tool.Schema, `"x-mcp-header"`) {
			continue
		}
		bindings := mcp.ExtractParamHeaderBindings(&mcp.Tool{RawInputSchema: []byte(tool.Schema)})
		byTool[tool.Name] = bindings
		for _, alias := range tool.Aliases {
			byTool[alias] = bindings
		}
	}
	return byTool
}

// withRevisions adds to an error response the revisions that a client may use instead.
func withRevisions(response []byte, requested string) []byte {
	data := rawjson.AppendMember(nil, "supported", rawjson.Strings(mcp.ValidProtocolVersions))
	data = rawjson.AppendMember(data, "requested", rawjson.Quote(requested))
	return rawjson.Set(response, []string{"error", "data"}, data)
}
