package awkward

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Canary is a secret whose words are joined by what JSON, URLs and HTML
// escape, and by what excerpts are cut at.
const Canary = `Qz7a<Xv9b&Wk3c"Jm5d  Ht2e,Ny8f/Rp4g+Bs6h'Lc1i\Fd0j%Gu7ké>Tw3m`

// Leak returns the text around a word of [Canary], or "" if there is none.
func Leak(text string) string {
	for _, word := range strings.Fields("Qz7a Xv9b Wk3c Jm5d Ht2e Ny8f Rp4g Bs6h Lc1i Fd0j Gu7k Tw3m") {
		if at := strings.Index(text, word); at >= 0 {
			return text[max(0, at-60):min(len(text), at+100)]
		}
	}
	return ""
}

// Echoes returns upstreams, by name, that answer with the credentials that
// they were sent, as error pages and debug endpoints do.
func Echoes() map[string]http.HandlerFunc {
	quote := func(text string) string {
		quoted, _ := json.Marshal(text) // A string always encodes.
		return string(quoted)
	}
	message := func(text string) string {
		return fmt.Sprintf(`{"error":"invalid_client","message":%s,"error_description":%[1]s}`, quote(text))
	}
	echoes := map[string]http.HandlerFunc{}
	add := func(name string, status int, mediaType string, body func(said string) string) {
		echoes[name] = func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body(credentialsOf(r))))
		}
	}
	for name, escape := range map[string]func(string) string{
		"plain": strings.Clone, "JSON": quote, "HTML": html.EscapeString, "URL": url.QueryEscape,
		"PHP":      strings.NewReplacer("/", `\/`, `\`, `\\`, `"`, `\"`, "é", `\u00e9`).Replace,
		"entities": strings.NewReplacer("&", "&amp;", `"`, "&quot;", "'", "&#x27;", "<", "&lt;", "é", "&eacute;").Replace,
		"URL in HTML": func(text string) string {
			return html.EscapeString(strings.ReplaceAll(url.PathEscape(text), "%2F", "%2f"))
		},
	} {
		add(
			name+" in a message",
			http.StatusForbidden,
			"application/json",
			func(said string) string { return message(escape(said)) },
		)
		add(
			name+" in a success",
			http.StatusOK,
			"application/json",
			func(said string) string { return message(escape(said)) },
		)
		add(name+" in text", http.StatusBadRequest, "text/plain", escape)
	}
	add(
		"a title",
		http.StatusOK,
		"text/html",
		func(said string) string { return "<html><title>" + html.EscapeString(said) + "</title>" },
	)
	add(
		"a careless title",
		http.StatusForbidden,
		"text/html",
		func(said string) string { return "<html><title>" + said + "</title>" },
	)
	add("malformed JSON", http.StatusOK, "application/json", func(said string) string { return `{"a":` + quote(said) })
	// Wherever an excerpt ends, one of these has the middle of the secret there.
	for _, shift := range []int{0, 17, 34, 51} {
		repeated := func(said string) string { return strings.Repeat("x", shift) + strings.Repeat(" "+said, 200) }
		add(
			fmt.Sprint("a long message ", shift),
			http.StatusUnauthorized,
			"application/json",
			func(said string) string { return message(repeated(said)) },
		)
		add(fmt.Sprint("a long page ", shift), http.StatusBadRequest, "text/plain", repeated)
		add(
			fmt.Sprint("a page of blanks ", shift),
			http.StatusBadRequest,
			"text/plain",
			func(said string) string { return strings.Repeat(" ", 7900+shift) + repeated(said) },
		)
	}
	return echoes
}

// credentialsOf returns the parts of a request that hold the canary, as an
// application gets them.
func credentialsOf(r *http.Request) string {
	_ = r.ParseForm() // What it could read is enough.
	_, password, _ := r.BasicAuth()
	parts := []string{password}
	for _, values := range slices.Concat(slices.Collect(maps.Values(r.Header)), slices.Collect(maps.Values(r.Form))) {
		parts = append(parts, values...)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return Leak(part) == "" }), " ") + " was sent"
}
