package engine

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// maskRestorer is a handler that may put the real value in place of each mask,
// as a merging update does. It then refuses the call wherever it cannot.
type maskRestorer interface {
	RestoresMasks(args jsontext.Value) bool
}

// maxMarkErrors bounds the fields that one refusal lists.
const maxMarkErrors = 20

const (
	holdsCut = "holds " + contract.Cut + ", so it is only part of a value; " +
		"leave the field out, or read the rest and send all of it"
	holdsMask = "holds " + sdk.Mask + ", which only stands for a secret; " +
		"leave the field out, or give the real value"
)

// refuseMarks stops a write that would store a mark in place of the secret, or
// of the rest of the value, that it stood for. It returns the fields whose
// masks the handler will restore.
func (c *call) refuseMarks() (restored []string, err error) {
	if !bytes.Contains(c.Args, []byte("toolmill")) && !bytes.Contains(c.Args, []byte(`\u00`)) {
		return nil, nil
	}
	restorer, isRestorer := c.Tool.Handler.(maskRestorer)
	restores := isRestorer && c.Args.IsValid() && restorer.RestoresMasks(c.Args)
	var refused []sdk.FieldError
	rawjson.ReplaceStrings(c.Args, func(d *jsontext.Decoder, quoted jsontext.Value) jsontext.Value {
		field := func() string { return strings.Join(slices.Collect(d.StackPointer().Tokens()), ".") }
		text := gjson.ParseBytes(quoted).Str
		var message string
		switch plain := unescaped(text); {
		case strings.Contains(plain, contract.Cut):
			message = holdsCut
		case restores && strings.Contains(text, sdk.Mask) && !rawjson.AtName(d):
			restored = append(restored, field())
		case strings.Contains(plain, sdk.Mask):
			message = holdsMask
		}
		if message != "" && len(refused) < maxMarkErrors {
			refused = append(refused, sdk.FieldError{Field: field(), Message: message})
		}
		return nil
	})
	if refused != nil {
		return nil, sdk.Invalid(refused...)
	}
	return restored, nil
}

// isOnlyAboutMasks reports whether all that is wrong with the arguments is that
// masks do not fit the schema. The item is checked again with its real values.
func isOnlyAboutMasks(err error, restored []string) bool {
	problem, isProblem := errors.AsType[*sdk.Problem](err)
	// A detail says that there are more faults than those listed.
	if !isProblem || len(problem.Errors) == 0 || problem.Detail != "" {
		return false
	}
	isAboutOther := func(e sdk.FieldError) bool { return !slices.Contains(restored, e.Field) }
	return !slices.ContainsFunc(problem.Errors, isAboutOther)
}

// unescaped undoes the escapes of JSON and of URLs that could hide a mark in a text.
func unescaped(text string) string {
	var plain strings.Builder
	for ; text != ""; text = text[1:] {
		c := text[0]
		for _, escape := range [...]string{`\u00`, "%"} {
			if digits, ok := strings.CutPrefix(text, escape); ok && len(digits) >= 2 {
				if code, err := strconv.ParseUint(digits[:2], 16, 8); err == nil {
					c = byte(code)
					text = digits[1:]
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
