package engine

import (
	"bytes"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
)

// audience is who reads what a masker lets through.
type audience uint8

const (
	// forLog reveals nothing.
	forLog audience = iota
	// forPreview reveals the fields that the user named.
	forPreview
	// forResult reveals all fields too, if the user asked for that.
	forResult
)

// masker returns the masker of one call.
func (c *call) masker(to audience) mask.Masker {
	options := &c.engine.options
	m := mask.Masker{Fields: options.Selection.Secrets, Values: c.Concealed()}
	if options.Secrets != nil {
		m.Credentials = options.Secrets()
	}
	// Until it has delegated, a front tool holds the arguments of any other.
	if c.Tool == nil || c.Action == nil && len(c.Via) == 0 && !options.Selection.Has(c.Tool) {
		m.Fields = joined(m.Fields, c.engine.allSecrets())
	}
	reveal := options.Reveal
	for _, tool := range append([]*sdk.Tool{c.Tool}, c.Via...) {
		if tool != nil {
			m.Fields, m.NotSecret = joined(m.Fields, tool.Secrets), joined(m.NotSecret, tool.NotSecret)
			reveal = joined(reveal, tool.Reveal)
		}
	}
	switch {
	case to == forLog:
	case to == forPreview && slices.Contains(reveal, mask.Everything):
		m.Reveal = slices.DeleteFunc(slices.Clone(reveal), func(name string) bool { return name == mask.Everything })
	default:
		m.Reveal = reveal
	}
	m.Learn(c.Args)
	for i := range c.Preview.Steps {
		// A merge sends back secrets that the caller never saw.
		m.Learn(c.Preview.Steps[i].Body)
	}
	return m
}

// joined allocates only if both lists have entries.
func joined(a, b []string) []string {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), b...)
}

// allSecrets stands in for the secret fields of a tool that was not found.
func (e *Engine) allSecrets() []string {
	var names []string
	for _, tool := range e.options.Selection.Tools {
		names = append(names, tool.Secrets...)
	}
	for tool := range e.options.Selection.Hidden {
		names = append(names, tool.Secrets...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// withMisspelt adds the refused fields that were likely meant to be secret ones.
func withMisspelt(names []string, refused []sdk.FieldError) []string {
	all := slices.Clip(names)
	for _, e := range refused {
		field := e.Field[strings.LastIndexByte(e.Field, '.')+1:]
		if suggest.Nearest(field, append(slices.Clip(names), "password")) != "" {
			all = append(all, field)
		}
	}
	return all
}

// maskedNote is the member in which a result says how to see what was masked.
const maskedNote = "toolmill:masked"

// present masks a result and then shapes it. Masking comes first, as half of a
// secret, or a value without the name beside it, would not be recognised.
func (c *call) present(result *sdk.Result) *sdk.Result {
	var fields []string
	// A dry run is masked already. Masking it by name again could hide one of
	// its own members, such as "url".
	if !c.DryRun || result.Problem != nil {
		m := c.masker(forResult)
		result, fields = m.Result(result)
	}
	wanted := shape.Request{Fields: c.fields, Repeatable: c.takesFields(), DryRun: c.DryRun}
	if c.parent == nil && !c.prompt {
		// Only what a model reads as a tool's result is cut.
		wanted.Limit = c.engine.options.MaxOutput
	}
	if wanted.Repeatable {
		wanted.Tool = c.Tool.Name
		wanted.Args = c.Args
	}
	note := howToReveal(fields, wanted.Limit)
	if note != nil && wanted.Limit > 0 {
		wanted.Limit -= len(`,"":`) + len(maskedNote) + len(note)
	}
	shaped, err := shape.Apply(result, wanted)
	if err != nil {
		return sdk.Failure(err).Result()
	}
	if note == nil || !showsMask(shaped) {
		return shaped
	}
	noted := *shaped
	noted.JSON = rawjson.AppendMember(slices.Clone(shaped.JSON), maskedNote, note)
	return &noted
}

const noteStart = "Secrets are masked. Only the user can lift that, with --reveal "

// howToReveal returns the note for the masked fields, or nil if there are none.
// Under a small limit it names fewer of them.
func howToReveal(fields []string, limit int) []byte {
	if len(fields) == 0 {
		return nil
	}
	names := ""
	for _, field := range fields {
		if field != "" && (limit == 0 || len(names)+len(field) < limit/10) {
			names += "," + field
		}
	}
	if names == "" {
		return rawjson.Quote(noteStart + "'" + mask.Everything + "'")
	}
	return rawjson.Quote(noteStart + names[1:])
}

func showsMask(result *sdk.Result) bool {
	return bytes.Contains(result.JSON, []byte(sdk.Mask)) ||
		slices.ContainsFunc(result.Media, func(media sdk.Media) bool {
			return bytes.Contains(media.Data, []byte(sdk.Mask))
		})
}
