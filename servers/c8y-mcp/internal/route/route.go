// Package route says which endpoints a URL could reach. Proxies and servers
// differ in what they decode and ignore, so a guard judges every reading.
package route

import (
	"net/url"
	"slices"
	"strings"
)

// Path is one reading of a URL's path: its decoded segments, none empty.
type Path []string

// maxDecodings is more than any chain of proxies applies.
const maxDecodings = 4

// Readings returns every way in which a server could read the path of a URL,
// or of a path with its query. The first is the plain one.
func Readings(target string) []Path {
	encoded, _ := Split(target)
	plain := Path{}
	for segment := range strings.SplitSeq(encoded, "/") {
		if segment != "" {
			plain = append(plain, decode(segment))
		}
	}
	readings := pathSet{plain}
	readings.add(lenient(plain))
	readings.addDecodings(encoded)
	// Some frameworks take a suffix such as .json for the name of a format.
	for _, path := range readings {
		if len(path) == 0 {
			continue
		}
		last := len(path) - 1
		if stem, _, hasSuffix := strings.Cut(path[last], "."); hasSuffix && stem != "" {
			readings.add(append(slices.Clone(path[:last]), stem))
		}
	}
	return readings
}

// pathSet is a list of paths that all differ.
type pathSet []Path

func (s *pathSet) add(path Path) {
	if !slices.ContainsFunc(*s, func(known Path) bool { return slices.Equal(known, path) }) {
		*s = append(*s, path)
	}
}

// addDecodings adds the path as it reads after each of several proxies has decoded
// it. Only some servers take a backslash for a slash, so both readings count.
func (s *pathSet) addDecodings(encoded string) {
	withSlashes := encoded
	withBackslashes := encoded
	for range maxDecodings {
		decoded := decode(withSlashes)
		if decoded == withSlashes && !strings.Contains(withSlashes, `\`) {
			return
		}
		withSlashes = strings.ReplaceAll(decoded, `\`, "/")
		withBackslashes = decode(withBackslashes)
		s.add(lenient(strings.Split(withSlashes, "/")))
		s.add(lenient(strings.Split(withBackslashes, "/")))
		if end := strings.IndexAny(withSlashes, "?#\x00"); end >= 0 {
			s.add(lenient(strings.Split(withSlashes[:end], "/")))
		}
	}
}

// OverridesMethod reports whether a server could take a query parameter or a
// header of that name for the method of the request.
func OverridesMethod(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return name == "_method" || strings.Contains(name, "-method")
}

// Split returns the path and the query of a URL, both still encoded.
func Split(target string) (path, query string) {
	path, query, _ = strings.Cut(target, "?")
	if _, rest, absolute := strings.Cut(path, "://"); absolute && !strings.HasPrefix(path, "/") {
		_, path, _ = strings.Cut(rest, "/")
		path = "/" + path
	}
	return path, query
}

// decode undoes each valid escape, and leaves the others as they are.
func decode(text string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(text, '%')
		if at < 0 || at+3 > len(text) {
			return out.String() + text
		}
		if char, err := url.PathUnescape(text[at : at+3]); err == nil {
			out.WriteString(text[:at] + char)
			text = text[at+3:]
		} else {
			out.WriteString(text[:at+1])
			text = text[at+1:]
		}
	}
}

// lenient drops matrix parameters, blanks and empty segments, and resolves dots.
func lenient(segments []string) Path {
	p := Path{}
	for _, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		segment = strings.TrimSpace(segment)
		switch segment {
		case "", ".":
		case "..":
			p = p[:max(0, len(p)-1)]
		default:
			p = append(p, segment)
		}
	}
	return p
}

// Is reports whether the path fills a template such as /alarm/alarms/{id}.
// Letter case does not count.
func (p Path) Is(template string) bool {
	n, _ := p.Fit(template, strings.EqualFold)
	return n == len(p)
}

// Under reports whether the path fills the template or lies below it.
func (p Path) Under(template string) bool {
	n, _ := p.Fit(template, strings.EqualFold)
	return n >= 0
}

// Fit returns how many of the path's first segments the template takes, and
// how many of those are literals. It returns -1 if the template does not fit.
func (p Path) Fit(template string, equal func(a, b string) bool) (taken, literals int) {
	template, _, _ = strings.Cut(template, "?")
	for part := range strings.SplitSeq(strings.Trim(template, "/"), "/") {
		switch {
		case taken == len(p):
			return -1, 0
		case strings.HasPrefix(part, "{"):
		case equal(part, p[taken]):
			literals++
		default:
			return -1, 0
		}
		taken++
	}
	return taken, literals
}
