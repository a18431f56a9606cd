package values

import (
	"slices"
	"strings"
)

// CanRead reports whether one editor reads every value that another has stored, as
// their ToEditor methods in Umbraco's source show. Of a package's editor nothing is
// known, so only that editor itself is taken to read its values.
func CanRead(reader, writer string) bool {
	if reader == writer {
		return true
	}
	reader, readerIsBuiltIn := strings.CutPrefix(reader, builtIn)
	writer, writerIsBuiltIn := strings.CutPrefix(writer, builtIn)
	if !readerIsBuiltIn || !writerIsBuiltIn {
		return false
	}
	wholeNumbers := []string{"Integer", "Plain.Integer"}
	numbers := append([]string{"Decimal", "Plain.Decimal"}, wholeNumbers...)
	texts := []string{"TextBox", "TextArea", "MarkdownEditor", "Plain.String", "EmailAddress", "RadioButtonList"}

	var readable []string
	switch reader {
	case "TextBox", "TextArea", "MarkdownEditor", "Plain.String", "RichText":
		readable = slices.Concat(texts, numbers)
	case "Integer", "Plain.Integer":
		readable = wholeNumbers
	case "Decimal", "Plain.Decimal":
		readable = numbers
	case "CheckBoxList", "DropDown.Flexible":
		readable = []string{"CheckBoxList", "DropDown.Flexible"}
	case "DateTime", "Plain.DateTime":
		readable = []string{"DateTime", "Plain.DateTime"}
	}
	return slices.Contains(readable, writer)
}
