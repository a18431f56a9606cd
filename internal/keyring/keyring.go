// Package keyring gives each operation of a spec the credentials that it asks for.
package keyring

import "github.com/toolmill/toolmill/sdk/auth"

type Given = auth.Given

var New = auth.NewKeyring
