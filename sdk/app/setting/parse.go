package setting

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolmill/toolmill/internal/text/suggest"
)

// parse splits the texts into values and normalises each. Its errors are worded to
// follow the setting's name.
func (s *Spec) parse(texts []string) ([]string, error) {
	separators := ""
	switch s.Kind {
	case KindList:
		separators = ",\r\n"
	case KindRepeated:
		separators = "\r\n"
	default:
		if len(texts) > 1 {
			return nil, errors.New("takes one value, not a list")
		}
	}
	var values []string
	for _, text := range texts {
		for _, part := range splitAtAny(text, separators) {
			if strings.TrimSpace(part) == "" {
				continue
			}
			value, err := s.normalise(part)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
	}
	// An empty include list would otherwise mean "everything".
	if len(values) == 0 {
		return nil, errors.New("is empty; give it a value or leave it out")
	}
	return values, nil
}

// splitAtAny splits text at each of the separators, and leaves out empty parts.
func splitAtAny(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// normalise checks one value, and returns it in the form that [Value.Get] reads.
func (s *Spec) normalise(text string) (string, error) {
	value := strings.TrimSpace(text)
	switch s.Kind {
	case KindBool:
		on, ok := parseBool(value)
		if !ok {
			return "", errors.New("must be true or false (also 1, yes, on; 0, no, off)")
		}
		value = strconv.FormatBool(on)
	case KindInt:
		number, err := strconv.Atoi(value)
		if err != nil || number < 0 {
			return "", errors.New("must be a whole number, 0 or more")
		}
	case KindDuration:
		duration, err := time.ParseDuration(value)
		if err != nil || duration <= 0 {
			return "", errors.New("must be a length of time above zero, with its unit, such as 30s or 2m")
		}
	case KindString:
		if s.Secret {
			// A space may be part of a secret; the line end of `$(cat file)` is not.
			value = strings.Trim(text, "\r\n")
		}
	}
	if len(s.Choices) > 0 {
		i := slices.IndexFunc(s.Choices, func(choice string) bool { return strings.EqualFold(choice, value) })
		if i < 0 {
			hint := suggest.DidYouMean(value, s.Choices)
			return "", fmt.Errorf("must be one of %s%s", strings.Join(s.Choices, ", "), hint)
		}
		value = s.Choices[i]
	}
	if s.Check != nil {
		return value, s.Check(value)
	}
	return value, nil
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "1", "yes", "on":
		return true, true
	case "false", "0", "no", "off":
		return false, true
	default:
		return false, false
	}
}
