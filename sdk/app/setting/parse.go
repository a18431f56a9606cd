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

// parse splits and normalises text. Its errors follow the setting's name.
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
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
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
		if n, err := strconv.Atoi(value); err != nil || n < 0 {
			return "", errors.New("must be a whole number, 0 or more")
		}
	case KindDuration:
		if d, err := time.ParseDuration(value); err != nil || d <= 0 {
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
			return "", fmt.Errorf(
				"must be one of %s%s",
				strings.Join(s.Choices, ", "),
				suggest.DidYouMean(value, s.Choices),
			)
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
