package rest

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/toolmill/toolmill/sdk"
)

// readBody reads a response's body. One that has no declared end is cut off in
// time to answer the call, and what had come by then is kept if it can stand alone.
func (x *exchange) readBody(ctx context.Context, in *http.Response, out *Response) error {
	// The slack lets a result take a few more members without being copied.
	const slack = 64
	if in.Body == http.NoBody || in.ContentLength == 0 || x.request.method == http.MethodHead ||
		in.StatusCode == http.StatusNotModified {
		return nil
	}
	limit := x.client.config.MaxResponse
	coding := in.Header.Get("Content-Encoding")
	switch {
	case in.ContentLength > limit:
		return tooLarge(in.StatusCode, limit)
	case in.ContentLength > 0 && in.ContentLength <= partSize && coding == "":
		out.Body = make([]byte, in.ContentLength, in.ContentLength+slack)
		_, err := io.ReadFull(in.Body, out.Body)
		return err
	}
	var late atomic.Bool
	wait := x.patience(out.MediaType)
	if in.ContentLength > 0 && coding == "" {
		wait = x.client.config.Timeout // It has a declared end.
	}
	timer := time.AfterFunc(wait, func() {
		late.Store(true)
		x.cancel()
	})
	defer timer.Stop()
	content, err := decompress(in.Body, coding)
	if err == nil {
		var body pieces
		body, err = x.share.read(ctx, content, limit)
		defer body.recycle()
		if body.size > limit && !isStream(out.MediaType) {
			return tooLarge(in.StatusCode, limit)
		}
		out.Body = body.join()
	}
	switch {
	case int64(len(out.Body)) > limit:
		out.Cut = fmt.Sprintf("at the limit of %d bytes", limit)
	case err == nil || !late.Load():
		return err
	case isStream(out.MediaType) || in.ContentLength < 0 && hasWholeRecord(out.MediaType, out.Body):
		out.Cut = "after " + wait.Round(100*time.Millisecond).String()
	default:
		x.late = true
		return err
	}
	out.Body = wholeRecords(out.MediaType, out.Body)
	return nil
}

// patience is how long a body may take. A subscription is meant never to end,
// but what a write streams is its progress, and hanging up may abort it.
func (x *exchange) patience(mediaType string) time.Duration {
	config := &x.client.config
	left := max(time.Until(x.deadline)-config.Timeout/10, time.Until(x.deadline)/2)
	if x.request.effect == sdk.Read && (mediaType == eventStream || mediaType == mixedReplace) {
		return min(left, cmp.Or(config.Listen, DefaultListen))
	}
	return left
}

// decompress undoes a coding that the transport did not ask for, and so left.
func decompress(body io.Reader, coding string) (content io.Reader, err error) {
	switch strings.ToLower(strings.TrimSpace(coding)) {
	case "gzip", "x-gzip":
		content, err = gzip.NewReader(body)
	case "deflate":
		content, err = zlib.NewReader(body)
	case "br", "zstd", "compress":
		return nil, &sdk.Problem{
			Type: "unexpected_response", Title: "Unexpected Response", Status: http.StatusBadGateway,
			Detail: "the upstream's answer is compressed with " + coding + ", and only gzip and deflate can be read",
			Hint:   "The person who runs this server should remove any Accept-Encoding from --header.",
		}
	default:
		// Servers put "identity" there, and even a charset.
		return body, nil
	}
	if errors.Is(err, io.EOF) {
		return http.NoBody, nil
	}
	return content, err
}

func hasWholeRecord(mediaType string, body []byte) bool {
	if isJSON(mediaType) {
		_, end := jsonValues(body)
		return end > 0
	}
	return len(body) > 0 && (mediaType == "" || isText(mediaType) && mediaType != "text/html")
}

// wholeRecords drops the event, value or line that was cut in two.
func wholeRecords(mediaType string, body []byte) []byte {
	switch end := bytes.LastIndexByte(body, '\n') + 1; {
	case mediaType == mixedReplace:
	case isJSON(mediaType) || IsJSONSequence(mediaType):
		_, end = jsonValues(body)
		return body[:end]
	case mediaType == eventStream:
		return body[:max(bytes.LastIndex(body, []byte("\n\n")), bytes.LastIndex(body, []byte("\n\r\n")))+1]
	case end > 0:
		return body[:end]
	default:
		for range utf8.UTFMax - 1 {
			if r, size := utf8.DecodeLastRune(body); r == utf8.RuneError && size == 1 {
				body = body[:len(body)-1]
			}
		}
	}
	return body
}

func tooLarge(status int, limit int64) error {
	return &sdk.Problem{
		Type: "response_too_large", Title: "Response Too Large", Status: http.StatusBadGateway,
		Detail: fmt.Sprintf("the upstream answered %d with more than the limit of %d bytes", status, limit),
		Hint:   "Ask for less at a time, with a filter or a smaller page.",
	}
}
