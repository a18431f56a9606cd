package engine

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// withoutAdditions removes the members that were added to a result, wherever a
// caller has sent that result back. Invalid JSON is left for its check to refuse.
func withoutAdditions(args jsontext.Value) jsontext.Value {
	if !bytes.Contains(args, []byte(`"toolmill:`)) || !args.IsValid() {
		return args
	}
	var out bytes.Buffer
	e := jsontext.NewEncoder(&out, jsontext.PreserveRawStrings(true))
	d := jsontext.NewDecoder(bytes.NewBuffer(args))
	for {
		token, err := d.ReadToken()
		if err != nil {
			return bytes.TrimSpace(out.Bytes())
		}
		// The arguments are valid, so neither skipping nor writing can fail.
		if rawjson.AtName(d) && token.Kind() == '"' && isAddition(token.String()) {
			_ = d.SkipValue()
		} else {
			_ = e.WriteToken(token)
		}
	}
}

func isAddition(name string) bool {
	return name == contract.HeadersMember || name == contract.MoreMember || name == maskedNote
}
