package dispatch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/internal/check"
	"github.com/toolmill/toolmill/sdk/internal/rawjson"
	"github.com/toolmill/toolmill/sdk/shape"
)

// check validates and sanitizes the arguments. A schema that does not compile
// stops every call of its tool.
func (d *Dispatcher) check(c *Call) error {
	text, defs := cmp.Or(c.Tool.Check, c.Tool.Schema), c.Tool.Defs
	var key any = c.Tool
	if c.outer != nil {
		key = [...]string{text, defs} // An inner tool may have been made for this one call.
	}
	compile, ok := d.schemas.Load(key)
	if !ok {
		compile, _ = d.schemas.LoadOrStore(key, sync.OnceValues(func() (*check.Schema, error) {
			if defs != "" {
				return check.Compile(string(sdk.AppendMember(jsontext.Value(text), "$defs", jsontext.Value(defs))))
			}
			return check.Compile(text)
		}))
	}
	schema, err := compile.(func() (*check.Schema, error))()
	if err != nil {
		return fault(fmt.Sprintf("The input schema of %s is unusable, so no call can be checked: %v", c.Tool.Name, err))
	}
	c.Args = withoutAdditions(c.Args)
	if c.mayWrite() {
		err = refuseMarks(c.Args)
	} else if c.Tool.Effect == sdk.Read {
		var fields []string
		c.Args, fields, err = shape.TakeFields(c.Args)
		c.fields = append(c.fields, fields...)
	}
	if err != nil {
		return err
	}
	const large = 64 << 10
	if len(c.Args) > large {
		d.checking.Lock()
		defer d.checking.Unlock()
	}
	args, err := schema.Arguments(c.Args, c.Tool)
	if err == nil {
		// An item that came as JSON in a string has been unwrapped only now.
		c.Args = withoutAdditions(args)
		c.permit.Tool, c.permit.Args = c.Tool, c.Args
	}
	return err
}

// refuseMarks stops a write that would store a mark in place of the secret, or
// of the rest of the value, that it stood for.
func refuseMarks(args jsontext.Value) error {
	if !bytes.Contains(args, []byte("toolmill")) && !bytes.Contains(args, []byte(`\u00`)) {
		return nil
	}
	var fields []sdk.FieldError
	rawjson.ReplaceStrings(args, func(d *jsontext.Decoder, quoted jsontext.Value) jsontext.Value {
		var message string
		switch text := unescaped(unquote(quoted)); {
		case strings.Contains(text, sdk.Mask):
			message = "holds " + sdk.Mask + ", which only stands for a secret; leave the field out, or give the real value"
		case strings.Contains(text, sdk.Cut):
			message = "holds " + sdk.Cut + ", so it is only part of a value; leave the field out, or read the rest and send all of it"
		}
		if message != "" && len(fields) < 20 {
			fields = append(fields, sdk.FieldError{Field: strings.Join(slices.Collect(d.StackPointer().Tokens()), "."), Message: message})
		}
		return nil
	})
	if fields == nil {
		return nil
	}
	return sdk.Invalid(fields...)
}

// unescaped looks through the escapes of JSON or a URL within the text.
func unescaped(text string) string {
	var plain strings.Builder
	for ; text != ""; text = text[1:] {
		c := text[0]
		for _, escape := range [...]string{`\u00`, "%"} {
			if digits, ok := strings.CutPrefix(text, escape); ok && len(digits) >= 2 {
				if code, err := strconv.ParseUint(digits[:2], 16, 8); err == nil {
					c, text = byte(code), digits[1:]
					break
				}
			}
		}
		if c != '\\' {
			plain.WriteByte(c)
		}
	}
	return plain.String()
}
