package tools

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/gabriel-vasile/mimetype"

	"github.com/toolmill/toolmill/sdk"
)

// checkNotTruncated refuses base64 that stops early. A model that writes out a file
// may do that, any start of base64 is valid, and Umbraco would store it.
func (s *uploadSource) checkNotTruncated(ctx context.Context, kind *mimetype.MIME) error {
	content, err := s.Open(ctx)
	if err != nil {
		return err
	}
	data := make([]byte, s.Size) // It came in one message, so it is small.
	_, err = io.ReadFull(content, data)
	if err := errors.Join(err, content.Close()); err != nil {
		return err
	}
	for ; kind != nil; kind = kind.Parent() {
		if !hasEndOf(kind.String(), data) {
			return sdk.Invalidf("fileAsBase64", "is cut short: it is the start of a %s file without its end. "+
				"Send all of it, or upload from a path or a URL", kind.Extension())
		}
	}
	return nil
}

// hasEndOf reports whether data has the end that its format requires. Bytes may
// follow that end, and a format that is not listed passes.
func hasEndOf(mediaType string, data []byte) bool {
	last := func(marker string) int { return bytes.LastIndex(data, []byte(marker)) }
	switch mediaType {
	case "image/png":
		return last("IEND") >= 0
	case "image/jpeg":
		return jpegEnds(data)
	case "image/gif":
		return bytes.HasSuffix(bytes.TrimRight(data, "\x00\r\n "), []byte(";"))
	case "image/webp":
		const header = 8
		declared := binary.LittleEndian.Uint32(data[4:])
		return int64(len(data)) >= header+int64(declared)
	case "image/svg+xml":
		start := last("<svg")
		isLastTag := bytes.Count(data[max(0, start):], []byte("<")) == 1
		closesItself := isLastTag && last("/>") > start
		return closesItself || last("</svg") >= 0
	case "application/pdf":
		return last("%%EOF") >= 0
	case "application/zip":
		return last("PK\x05\x06") >= 0
	}
	return true
}

// jpegEnds skips the segments before the first scan, which may hold a thumbnail
// with an end of its own, and looks for the end of the image after them.
func jpegEnds(data []byte) bool {
	const marker, startOfScan = 0xFF, 0xDA
	at := 2
	// A segment starts with the marker, its kind and two bytes of length.
	for at+4 <= len(data) {
		kind := data[at+1]
		if data[at] != marker || kind == startOfScan || kind == marker {
			break
		}
		at += 2 + int(binary.BigEndian.Uint16(data[at+2:]))
	}
	return bytes.Contains(data[min(at, len(data)):], []byte("\xFF\xD9"))
}
