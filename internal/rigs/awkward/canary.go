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
		at := strings.Index(text, word)
		if at >= 0 {
			return text[max(0, at-60):min(len(text), at+100)]
		}
	}
	return ""
}

// Echoes returns upstreams, by name, that answer with the credentials that
// they were sent, as error pages and debug endpoints do.
func Echoes() map[string]http.HandlerFunc {
	const jsonType, textType, htmlType = "application/json", "text/plain", "text/html"
	echoes := map[string]http.HandlerFunc{}
	for name, escape := range escapes() {
		inMessage := func(sent string) string { return errorMessage(escape(sent)) }
		echoes[name+" in a message"] = echo(http.StatusForbidden, jsonType, inMessage)
		echoes[name+" in a success"] = echo(http.StatusOK, jsonType, inMessage)
		echoes[name+" in text"] = echo(http.StatusBadRequest, textType, escape)
	}
	echoes["a title"] = echo(http.StatusOK, htmlType, func(sent string) string {
		return "<html><title>" + html.EscapeString(sent) + "</title>"
	})
	echoes["a careless title"] = echo(http.StatusForbidden, htmlType, func(sent string) string {
		return "<html><title>" + sent + "</title>"
	})
	echoes["malformed JSON"] = echo(http.StatusOK, jsonType, func(sent string) string {
		return `{"a":` + quote(sent)
	})
	// Wherever an excerpt ends, one of these has the middle of the secret there.
	for _, shift := range []int{0, 17, 34, 51} {
		repeated := func(sent string) string { return strings.Repeat("x", shift) + strings.Repeat(" "+sent, 200) }
		inMessage := func(sent string) string { return errorMessage(repeated(sent)) }
		afterBlanks := func(sent string) string { return strings.Repeat(" ", 7900+shift) + repeated(sent) }
		echoes[fmt.Sprint("a long message ", shift)] = echo(http.StatusUnauthorized, jsonType, inMessage)
		echoes[fmt.Sprint("a long page ", shift)] = echo(http.StatusBadRequest, textType, repeated)
		echoes[fmt.Sprint("a page of blanks ", shift)] = echo(http.StatusBadRequest, textType, afterBlanks)
	}
	return echoes
}

// echo returns an upstream whose answer is made from the credentials that it was sent.
func echo(status int, mediaType string, body func(sent string) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body(credentialsOf(r))))
	}
}

// escapes returns the ways in which an upstream may write a text, by name.
func escapes() map[string]func(string) string {
	php := strings.NewReplacer("/", `\/`, `\`, `\\`, `"`, `\"`, "é", `\u00e9`)
	entities := strings.NewReplacer("&", "&amp;", `"`, "&quot;", "'", "&#x27;", "<", "&lt;", "é", "&eacute;")
	return map[string]func(string) string{
		"plain":    strings.Clone,
		"JSON":     quote,
		"HTML":     html.EscapeString,
		"URL":      url.QueryEscape,
		"PHP":      php.Replace,
		"entities": entities.Replace,
		"URL in HTML": func(text string) string {
			return html.EscapeString(strings.ReplaceAll(url.PathEscape(text), "%2F", "%2f"))
		},
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}

func errorMessage(text string) string {
	return fmt.Sprintf(`{"error":"invalid_client","message":%s,"error_description":%[1]s}`, quote(text))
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
