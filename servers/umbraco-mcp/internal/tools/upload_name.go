package tools

import (
	"cmp"
	"mime"
	"path"
	"strings"
	"unicode"

	"github.com/gabriel-vasile/mimetype"
)

// fileName makes sure that a name ends as its content requires, since Umbraco goes
// by the extension alone. The extension of the file's source comes first, then the
// name's own, unless the content is plainly something else.
func fileName(name, sourceExtension string, detected *mimetype.MIME) string {
	name = strings.Map(replaceUnsafe, strings.TrimSpace(name))
	own := extensionOf(name)
	wanted := cmp.Or(sourceExtension, detected.Extension(), ".bin")
	isBestGuess := sourceExtension == "" && isVague(detected)
	if own != "" && (isBestGuess || meanTheSame(own, wanted)) {
		return name
	}
	return name + wanted
}

// replaceUnsafe returns a dash for a character that a file name may not have.
func replaceUnsafe(r rune) rune {
	if strings.ContainsRune(`\/:*?"<>|`, r) || unicode.IsControl(r) {
		return '-'
	}
	return r
}

// isVague reports whether many formats look like what was detected.
func isVague(detected *mimetype.MIME) bool {
	isText := strings.HasPrefix(detected.String(), "text/") || detected.Is("application/json")
	return isText || detected.Extension() == "" || detected.Is("application/zip")
}

// meanTheSame reports whether two extensions name one format, as .jpg and .JPEG do.
func meanTheSame(a, b string) bool {
	mediaType := mime.TypeByExtension(a)
	return strings.EqualFold(a, b) || mediaType != "" && mediaType == mime.TypeByExtension(b)
}

// extensionOf returns the end of a name if it can be a file extension. The ".2" of
// "Logo v1.2" cannot.
func extensionOf(name string) string {
	const longest = len(".geojson")
	extension := path.Ext(name)
	characters := strings.TrimPrefix(extension, ".")
	isOdd := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	hasLetter := strings.ContainsFunc(characters, unicode.IsLetter)
	if len(extension) > longest || !hasLetter || strings.ContainsFunc(characters, isOdd) {
		return ""
	}
	return extension
}

// extensionInURL is [extensionOf] without the extensions of programs that serve files.
func extensionInURL(urlPath string) string {
	programs := []string{".php", ".asp", ".aspx", ".ashx", ".axd", ".jsp", ".cgi", ".cfm", ".do"}
	extension := extensionOf(urlPath)
	if containsFold(programs, extension) {
		return ""
	}
	return extension
}
