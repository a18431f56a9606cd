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
type lineReader struct{ in *bufio.Reader }

// tooLongError reports a line past [MaxMessage], which has been skipped. The id
// is that of its request, or nil if none was found.
type tooLongError struct{ id jsontext.Value }

func (*tooLongError) Error() string { return "line too long" }

func newLineReader(in io.Reader) *lineReader {
	text := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	return &lineReader{in: bufio.NewReaderSize(text, 16<<10)}
}

// next returns the next line without the space around it. The last line needs
// no line break. The bytes are valid until the next call.
func (r *lineReader) next() ([]byte, error) {
	const longestLine = MaxMessage + len("\r\n")
	var parts [][]byte
	size := 0
	part, err := r.in.ReadSlice('\n')
	for errors.Is(err, bufio.ErrBufferFull) {
		size += len(part)
		if size > longestLine {
			// Only the two ends are kept, to look for the id in.
			parts = [][]byte{parts[0], parts[len(parts)-1]}
		}
		parts = append(parts, bytes.Clone(part))
		part, err = r.in.ReadSlice('\n')
	}
	size += len(part)
	isLastLine := errors.Is(err, io.EOF) && size > 0
	if err != nil && !isLastLine {
		return nil, err
	}
	if parts == nil {
		return bytes.TrimSpace(part), nil
	}

	parts = append(parts, part)
	if size <= longestLine {
		line := bytes.TrimSpace(slices.Concat(parts...))
		if len(line) <= MaxMessage {
			return line, nil
		}
	}
	// Some clients write the id before the params, and others after them.
	id := idAtStart(parts[0])
	if id == nil {
		id = idAtEnd(slices.Concat(parts[len(parts)-2:]...))
	}
	return nil, &tooLongError{id: id}
}

// idAtStart finds the id in the first bytes of a message.
func idAtStart(start []byte) jsontext.Value {
	id := gjson.GetBytes(start, "id")
	mayBeCutShort := id.Index+len(id.Raw) >= len(start)
	if mayBeCutShort || !gjson.Valid(id.Raw) {
		return nil
	}
	return asID(id.Raw)
}

// idAtEnd finds the id in the last bytes of a message.
func idAtEnd(end []byte) jsontext.Value {
	at := bytes.LastIndex(end, []byte(`"id"`))
	if at <= 0 || end[at-1] == '\\' {
		return nil
	}
	// The member is the message's own only if exactly one object closes after it.
	object := append(jsontext.Value("{"), end[at:]...)
	if !object.IsValid() {
		return nil
	}
	return asID(gjson.GetBytes(object, "id").Raw)
}
