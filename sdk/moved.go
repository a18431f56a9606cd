package sdk

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/contract"
)

// These names have moved to package contract.
const (
	Cut           = contract.Cut
	NextCursor    = contract.NextCursor
	HeadersMember = contract.HeadersMember
	MoreMember    = contract.MoreMember
	FieldsArg     = contract.FieldsArg
	MaxNameLength = contract.MaxNameLength
)

// Page has moved to package contract.
type Page = contract.Page

// ValidName has moved to package contract.
func ValidName(name string) bool { return contract.ValidName(name) }

// WrapResult has moved to package contract, as AsObject.
func WrapResult(value jsontext.Value) *Result { return &Result{JSON: contract.AsObject(value)} }
