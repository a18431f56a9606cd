package speccheck

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"
)

// pathTemplate matches encoded paths, so that %2F stays inside its parameter. The
// library's routers also insist on the spec's own host, which a test never uses.
type pathTemplate struct {
	path    string
	pattern *regexp.Regexp
	names   []string
}

func templatesOf(doc *openapi3.T) []pathTemplate {
	parameter := regexp.MustCompile(`\{[^}]*\}`)
	var templates []pathTemplate
	for _, path := range doc.Paths.InMatchingOrder() {
		literals := parameter.Split(path, -1)
		for i := range literals {
			literals[i] = regexp.QuoteMeta(literals[i])
		}
		pattern := regexp.MustCompile("^" + strings.Join(literals, "([^/]+)") + "$")
		templates = append(templates, pathTemplate{path, pattern, parameter.FindAllString(path, -1)})
	}
	return templates
}

func (s *Spec) find(r *http.Request) (*routers.Route, map[string]string) {
	for _, template := range s.templates {
		match := template.pattern.FindStringSubmatch(r.URL.EscapedPath())
		if match == nil {
			continue
		}
		item := s.doc.Paths.Value(template.path)
		operation := item.Operations()[r.Method]
		if operation == nil {
			continue
		}
		params := map[string]string{}
		for i, name := range template.names {
			params[strings.Trim(name, "{}")], _ = url.PathUnescape(match[i+1]) // EscapedPath is always valid
		}
		return &routers.Route{
			Spec:      s.doc,
			Path:      template.path,
			PathItem:  item,
			Method:    r.Method,
			Operation: operation,
		}, params
	}
	return nil, nil
}
