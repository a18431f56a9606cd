package serve

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// lineReader splits the input into messages.
type lineReader struct {
	in    *bufio.Reader
	limit int
}

// tooLong reports a line past the limit, which has been skipped.
type tooLong struct{ id jsontext.Value }

func (*tooLong) Error() string { return "line too long" }

func newLineReader(in io.Reader, limit int) *lineReader {
	text := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	return &lineReader{in: bufio.NewReaderSize(text, 16<<10), limit: limit}
}

// next returns a copy of the next line without the space around it. The last
// line needs no line break.
func (r *lineReader) next() ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := r.in.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		size += len(part)
		if err != nil && !more && (size == 0 || !errors.Is(err, io.EOF)) {
			return nil, err
		}
		over := size > r.limit+len("\r\n")
		if over && len(parts) > 2 {
			// Only the two ends are kept, to find the id in.
			parts = append(parts[:1:1], parts[len(parts)-1])
		}
		if more {
			parts = append(parts, bytes.Clone(part))
			continue
		}
		parts = append(parts, part)
		if !over {
			if line := bytes.TrimSpace(slices.Concat(parts...)); len(line) <= r.limit {
				return line, nil
			}
		}
		return nil, &tooLong{id: findID(parts)}
	}
}

// findID looks for the id at both ends of a long message: some clients write
// it before the params and others after.
func findID(parts [][]byte) jsontext.Value {
	// A member that reaches the end of the first part may have been cut short.
	if id := gjson.GetBytes(
		parts[0],
		"id",
	); id.Exists() && id.Index+len(id.Raw) < len(parts[0]) &&
		gjson.Valid(id.Raw) {
		return asID(jsontext.Value(id.Raw))
	}
	tail := slices.Concat(parts[max(0, len(parts)-2):]...)
	if at := bytes.LastIndex(tail, []byte(`"id"`)); at > 0 && tail[at-1] != '\\' {
		// What follows closes exactly one object only if the member is the message's own.
		if rest := append([]byte("{"), tail[at:]...); jsontext.Value(rest).IsValid() {
			return asID(jsontext.Value(gjson.GetBytes(rest, "id").Raw))
		}
	}
	return nil
}
