package engine

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// check validates and sanitizes the arguments. A schema that does not compile
// stops every call of its tool.
func (c *call) check() error {
	text := cmp.Or(c.Tool.Check, c.Tool.Schema)
	defs := c.Tool.Defs
	var key any = c.Tool
	if len(c.Via) > 0 || c.prompt {
		key = [...]string{text, defs} // An inner tool may have been made for this one call.
	}
	compile, ok := c.engine.schemas.Load(key)
	if !ok {
		compile, _ = c.engine.schemas.LoadOrStore(key, sync.OnceValues(func() (*check.Schema, error) {
			if defs != "" {
				return check.Compile(string(rawjson.AppendMember(jsontext.Value(text), "$defs", jsontext.Value(defs))))
			}
			return check.Compile(text)
		}))
	}
	schema, err := compile.(func() (*check.Schema, error))()
	if err != nil {
		return fault(fmt.Sprintf("The input schema of %s is unusable, so no call can be checked: %v", c.Tool.Name, err))
	}
	c.Args = withoutAdditions(c.Args)
	var restored []string
	if c.mayWrite() {
		restored, err = c.refuseMarks()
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
		c.engine.checking.Lock()
		defer c.engine.checking.Unlock()
	}
	args, err := schema.Arguments(c.Args, c.Tool)
	if restored != nil && isOnlyAboutMasks(err, restored) {
		args, err = c.Args, nil
	}
	if err == nil {
		// An item that came as JSON in a string has been unwrapped only now.
		c.Args = withoutAdditions(args)
	}
	return err
}
