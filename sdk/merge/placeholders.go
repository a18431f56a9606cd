package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
)

// isPlaceholder reports whether a value looks like the API's own mask of a
// secret, such as "********", "sk_****1234" or "[REDACTED]".
func isPlaceholder(n *node) bool {
	const longest = 200
	if n == nil || n.kind != '"' || len(n.raw) > longest {
		return false
	}
	text := n.text()
	if text == "***" || text == "REDACTED" {
		return true
	}
	if strings.Contains(text, "****") || strings.Contains(text, "••••") {
		// Prose has such runs too, but a card's number has only digits beside them.
		return !strings.ContainsAny(text, " \n") || strings.Trim(text, "*•0123456789- ") == ""
	}
	word := strings.Trim(text, "[]<>()*_$ ")
	if len(word) > len(text)-2 {
		return false
	}
	return slices.ContainsFunc([]string{"redacted", "masked", "hidden", "filtered", "secret", "encrypted"},
		func(known string) bool { return strings.EqualFold(known, word) })
}

// placeholders calls found for each placeholder in a value, with its path.
func placeholders(n *node, path []string, found func(path []string, placeholder *node)) {
	if isPlaceholder(n) {
		found(path, n)
	}
	if isScalar(n) || n.isNull() {
		return
	}
	for i, kid := range n.open().kids {
		if n.isObject() {
			placeholders(kid, append(path, n.names[i]), found)
		} else {
			placeholders(kid, append(path, strconv.Itoa(i)), found)
		}
	}
}

// refusePlaceholders stops a body that would send one of the API's masks back
// without the caller having asked for that. Some APIs take the mask to mean
// "unchanged", others store it, and leaving it out may clear the secret.
func (p *Patch) refusePlaceholders(item, body *node) error {
	if !mayHoldPlaceholder(item.raw) {
		return nil
	}
	// The entries of a list move in a merge, so a path counts without positions.
	identity := func(path []string, placeholder *node) string {
		names := slices.DeleteFunc(slices.Clone(path), func(name string) bool {
			return strings.Trim(name, "0123456789") == ""
		})
		return strings.Join(append(names, placeholder.text()), "\x00")
	}
	given := map[string]bool{}
	placeholders(parse(cmp.Or(string(p.update.Set), "{}")), nil, func(path []string, placeholder *node) {
		given[identity(path, placeholder)] = true
	})
	named := &Outcome{shape: p.shape, body: body}
	var faults []sdk.FieldError
	placeholders(body, nil, func(path []string, placeholder *node) {
		if !given[identity(path, placeholder)] {
			faults = append(faults, sdk.FieldError{
				Field:   join(p.update.SetArg, named.Field(strings.Join(path, "."))),
				Message: "is hidden by the API itself" + spelling(placeholder) + ", so its value cannot be kept",
			})
		}
	})
	if faults == nil {
		return nil
	}
	problem := check.Problem(faults)
	problem.Hint = "Nothing was changed. Give the real value, or null to clear it. If this API takes " +
		`its own mask to mean "unchanged", or the text is no mask, give that text as the value.`
	return problem
}

// spelling quotes a placeholder, unless it shows a part of the secret.
func spelling(placeholder *node) string {
	text := placeholder.text()
	if strings.ContainsAny(text, "*•") && strings.Trim(text, "*•") != "" {
		return ""
	}
	return fmt.Sprintf(", as %q", text)
}

// mayHoldPlaceholder is the quick test that spares most items a second reading.
func mayHoldPlaceholder(item string) bool {
	traces := [...]string{
		"***", "••••", `\u2022\u2022`, "edacted", "EDACTED", "asked", "ASKED", "idden", "IDDEN",
		"iltered", "ILTERED", "ecret", "ECRET", "ncrypted", "NCRYPTED",
	}
	return slices.ContainsFunc(traces[:], func(trace string) bool { return strings.Contains(item, trace) })
}
