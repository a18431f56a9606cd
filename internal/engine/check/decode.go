// Package check validates and sanitizes JSON before a handler sees it.
package check

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

const (
	// MaxDepth is how deeply arguments may nest.
	MaxDepth = 64
	// MaxValues bounds the memory of a check: a value of two bytes takes some
	// hundreds if it is wrong.
	MaxValues = 500_000
	// Exact arithmetic on a number takes time that grows with its digits and
	// with the value of its exponent, so both are bounded.
	maxNumberLength   = 1000
	maxExponentDigits = 3
)

type parser struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
	values  int
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// decode parses JSON into the values that the validator takes, with exact
// numbers. A repeated member name is an error, so what is validated is what
// any later reader sees.
func decode(text []byte) (any, error) {
	p := parsers.Get().(*parser)
	p.input = *bytes.NewBuffer(text)
	p.values = 0
	p.decoder.Reset(&p.input)
	defer func() {
		p.input = bytes.Buffer{}
		p.decoder.Reset(&p.input)
		parsers.Put(p)
	}()
	value, err := p.value()
	if err != nil {
		return nil, err
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is text after the JSON value")
	}
	return value, nil
}

// Crowded reports whether valid JSON has more than [MaxValues] values.
func Crowded(text jsontext.Value) bool {
	if len(text) <= 2*MaxValues {
		return false
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for values := 0; values <= MaxValues; {
		token, err := d.ReadToken()
		if err != nil {
			return false
		}
		kind := token.Kind()
		isName := kind == '"' && rawjson.AtName(d)
		if kind != '}' && kind != ']' && !isName {
			values++
		}
	}
	return true
}

func (p *parser) value() (any, error) {
	d := &p.decoder
	p.values++
	if p.values > MaxValues {
		return nil, fmt.Errorf("there are more values than the limit of %d; send them in several calls", MaxValues)
	}
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if d.StackDepth() > MaxDepth {
		return nil, fmt.Errorf("values nest deeper than the limit of %d levels", MaxDepth)
	}
	switch token.Kind() {
	case '{':
		return p.object()
	case '[':
		list := []any{}
		for d.PeekKind() != ']' {
			item, err := p.value()
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err = d.ReadToken()
		return list, err
	case '"':
		return token.String(), nil
	case '0':
		digits := token.String()
		if len(digits) > maxNumberLength || exponentDigits(digits) > maxExponentDigits {
			return nil, fmt.Errorf("the number at %s is past the limit of %d digits, %d of them in the exponent",
				d.StackPointer(), maxNumberLength, maxExponentDigits)
		}
		return stdjson.Number(digits), nil
	case 'n':
		return nil, nil
	default:
		return token.Bool(), nil
	}
}

func exponentDigits(number string) int {
	at := strings.IndexAny(number, "eE")
	if at < 0 {
		return 0
	}
	return len(strings.TrimLeft(number[at+1:], "+-0"))
}

func (p *parser) object() (any, error) {
	d := &p.decoder
	object := map[string]any{}
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		if object[name], err = p.value(); err != nil {
			return nil, err
		}
	}
	_, err := d.ReadToken()
	return object, err
}
