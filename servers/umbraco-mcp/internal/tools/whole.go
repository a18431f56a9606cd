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

// checkWhole refuses base64 that stops early. A model that writes out a file
// may do that, any start of base64 is valid, and Umbraco would store it.
func (s *source) checkWhole(ctx context.Context, kind *mimetype.MIME) error {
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
		if !endsAs(kind.String(), data) {
			return sdk.Invalidf(
				"fileAsBase64",
				"is cut short: it is the start of a %s file without its end. Send all of it, or upload from a path or a URL",
				kind.Extension(),
			)
		}
	}
	return nil
}

// endsAs reports whether data has the end that its format requires. Bytes may
// follow that end, and a format that is not listed passes.
func endsAs(mediaType string, data []byte) bool {
	last := func(marker string) int { return bytes.LastIndex(data, []byte(marker)) }
	switch mediaType {
	case "image/png":
		return last("IEND") >= 0
	case "image/jpeg":
		return jpegEnds(data)
	case "image/gif":
		return bytes.HasSuffix(bytes.TrimRight(data, "\x00\r\n "), []byte(";"))
	case "image/webp":
		return int64(len(data)) >= 8+int64(binary.LittleEndian.Uint32(data[4:]))
	case "image/svg+xml":
		return last("</svg") >= 0 ||
			bytes.Count(data[max(0, last("<svg")):], []byte("<")) == 1 && last("/>") > last("<svg")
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
	const startOfScan = 0xDA
	at := 2
	for at+4 <= len(data) && data[at] == 0xFF && data[at+1] != startOfScan && data[at+1] != 0xFF {
		at += 2 + int(binary.BigEndian.Uint16(data[at+2:]))
	}
	return bytes.Contains(data[min(at, len(data)):], []byte("\xFF\xD9"))
}
