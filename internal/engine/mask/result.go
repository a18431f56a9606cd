package mask

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// maxFields is how many names of masked fields a result reports.
const maxFields = 8

// Result masks an answer, and returns the names that would reveal what it hid.
// An answer with no secret is returned as it is.
func (m *Masker) Result(result *sdk.Result) (masked *sdk.Result, fields []string) {
	if result.Problem != nil {
		return m.Problem(result.Problem).Result(), nil
	}
	echoes := m.echoedIn(result)
	var findings []finding
	if text := view(result.JSON); m.mayFind(text) {
		findings = m.findInJSON(text, 0)
	}
	if findings == nil && result.Media == nil && echoes.Credentials == nil && echoes.Values == nil {
		return result, nil
	}
	clean := *result
	clean.JSON = echoes.knownInJSON(applyToBytes(result.JSON, findings))
	fields = appendFields(fields, findings)
	clean.Media = slices.Clone(result.Media)
	for i := range clean.Media {
		media := &clean.Media[i]
		mayBeText := media.IsText() || strings.Contains(media.Type, "json") || strings.Contains(media.Type, "pem") ||
			strings.Contains(media.Type, "urlencoded")
		if text := view(media.Data); mayBeText && (m.mayFind(text) || m.mayFindShortName(text)) {
			findings = m.findInDocument(media.Type, text)
			media.Data = applyToBytes(media.Data, findings)
			fields = appendFields(fields, findings)
		}
		if echoes.Credentials != nil || echoes.Values != nil {
			media.Data = []byte(echoes.known(string(media.Data)))
		}
		media.URI = echoes.Text(media.URI)
	}
	return &clean, fields
}

// mayFindShortName makes up for the scan, which knows how a short name such as
// "pwd" ends in JSON, and not how it does in a table or a tag.
func (m *Masker) mayFindShortName(text string) bool {
	return !slices.Contains(m.Reveal, Everything) && !isValid(text)
}

// Value masks valid JSON that is part of a successful answer, by names and forms alone.
func (m *Masker) Value(value jsontext.Value) jsontext.Value {
	return applyToBytes(value, m.find(view(value)))
}

func appendFields(fields []string, findings []finding) []string {
	for _, f := range findings {
		if len(fields) < maxFields && len(f.field) <= maxLabel && !slices.Contains(fields, f.field) {
			fields = append(fields, strings.Clone(f.field))
		}
	}
	return fields
}

// echoedIn returns the masker with only those known secrets that a success may
// repeat. Text that only equals a short secret, or plain words that the call
// sent as one, is more likely the answer's own content.
func (m *Masker) echoedIn(result *sdk.Result) Masker {
	echoes := Masker{Fields: m.Fields, NotSecret: m.NotSecret, Reveal: m.Reveal}
	for _, credential := range m.Credentials {
		if mayShow(result, credential) {
			echoes.Credentials = append(echoes.Credentials, credential)
		}
	}
	for _, value := range m.Values {
		if !looksLikeWords(value) && mayShow(result, value) {
			echoes.Values = append(echoes.Values, value)
		}
	}
	return echoes
}

func mayShow(result *sdk.Result, secret string) bool {
	if len(secret) < MinSecret {
		return false
	}
	trace := unescapedPart(secret)
	return strings.Contains(view(result.JSON), trace) || slices.ContainsFunc(result.Media, func(media sdk.Media) bool {
		return strings.Contains(view(media.Data), trace) || strings.Contains(media.URI, trace)
	})
}

// Problem masks a failure. It leaves the members that every problem has,
// whatever a secret field is called.
func (m *Masker) Problem(problem *sdk.Problem) *sdk.Problem {
	p := *problem
	p.Detail = apply(p.Detail, m.find(p.Detail))
	p.Errors = slices.Clone(p.Errors)
	for i, e := range p.Errors {
		p.Errors[i].Message = apply(e.Message, m.find(e.Message))
	}
	p.Upstream, p.Extra = m.Value(p.Upstream), m.Value(p.Extra)
	encoded := p.Result().JSON
	masked := m.knownInJSON(encoded)
	if view(masked) == view(encoded) {
		return &p
	}
	clean := new(sdk.Problem)
	_ = json.Unmarshal(masked, clean, jsontext.AllowDuplicateNames(true)) // It was encoded from a Problem.
	return clean
}

// Step masks a request or a command line.
func (m *Masker) Step(step sdk.Step) sdk.Step {
	step.URL, step.Body, step.Note = m.Text(step.URL), m.JSON(step.Body), m.Text(step.Note)
	step.Header = maps.Clone(step.Header)
	for name, value := range step.Header {
		step.Header[name] = m.Text(value)
		if isSecretText(value, m.enter(&place{}, name).verdict) {
			step.Header[name] = sdk.Mask
		}
	}
	words := step.Argv
	step.Argv = slices.Clone(words)
	for i, word := range words {
		step.Argv[i] = m.Text(word)
		if i == 0 || !isBareFlag(words[i-1]) || strings.HasPrefix(word, "-") {
			continue
		}
		if isSecretText(word, m.enter(&place{}, words[i-1][len("--"):]).verdict) {
			step.Argv[i] = sdk.Mask
		}
	}
	return step
}

// isBareFlag reports whether a word is a long flag whose value would be the next word.
func isBareFlag(word string) bool {
	return strings.HasPrefix(word, "--") && !strings.ContainsAny(word, "= ")
}

// Preview masks what an action is about to do.
func (m *Masker) Preview(preview sdk.Preview) sdk.Preview {
	// No argument may hide the target by passing for a secret.
	own := Masker{Credentials: m.Credentials}
	masked := preview
	masked.Target = own.known(preview.Target)
	masked.Steps = nil
	masked.Changes = nil
	for _, step := range preview.Steps {
		masked.Steps = append(masked.Steps, m.Step(step))
	}
	for _, change := range preview.Changes {
		at := m.enterPath(change.Field)
		change.Before, change.After = m.valueAt(at, change.Before), m.valueAt(at, change.After)
		masked.Changes = append(masked.Changes, change)
	}
	return masked
}

// valueAt masks a value that stands at a place.
func (m *Masker) valueAt(at place, value jsontext.Value) jsontext.Value {
	w := walker{masker: *m, text: view(value)}
	if !isValid(w.text) {
		return m.JSON(value)
	}
	w.value(w.next(0), at, 0)
	return m.knownInJSON(applyToBytes(value, w.findings))
}
