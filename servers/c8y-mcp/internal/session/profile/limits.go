package profile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The keys of the CLI's settings that hold a command back.
const (
	keyDry            = "settings.defaults.dry"
	keyDryPattern     = "settings.defaults.drypattern"
	keyConfirm        = "settings.defaults.confirm"
	keyMaxJobs        = "settings.defaults.maxjobs"
	keyAbortOnErrors  = "settings.defaults.abortonerrors"
	keyDelay          = "settings.defaults.delay"
	keyDelayBefore    = "settings.defaults.delaybefore"
	keyTimeout        = "settings.defaults.timeout"
	keyProcessingMode = "settings.defaults.processingmode"
	keyHeader         = "settings.defaults.header"
)

func limitKeys() []string {
	return []string{
		keyDry, keyDryPattern, keyConfirm, keyMaxJobs, keyAbortOnErrors,
		keyDelay, keyDelayBefore, keyTimeout, keyProcessingMode, keyHeader,
	}
}

// Limits is what a session's settings forbid beyond its mode. The zero value
// forbids nothing.
type Limits struct {
	// Confirm says that a person must approve each write.
	Confirm bool
	// MaxJobs is the most targets of one command, and AbortOnErrors the number
	// of failed ones that ends it.
	MaxJobs, AbortOnErrors int
	// Delay is the pause after each target, and DelayBefore that before each.
	Delay, DelayBefore time.Duration
	// Timeout bounds one request.
	Timeout time.Duration
	// ProcessingMode is the one that every write must have.
	ProcessingMode string

	// dry selects the commands that are only previewed.
	dry []dryRule
}

// dryRule is a pattern for command lines. An empty one matches them all.
type dryRule struct {
	pattern  *regexp.Regexp
	inverted bool
}

// HasDry reports whether any command may be only previewed.
func (l *Limits) HasDry() bool { return len(l.dry) > 0 }

// Dry reports whether the command of these words is only previewed.
func (l *Limits) Dry(words string) bool {
	return slices.ContainsFunc(l.dry, func(rule dryRule) bool {
		return rule.pattern.MatchString("c8y "+words) != rule.inverted
	})
}

// readLimits lets a variable tighten what the files say, but never loosen it:
// it may be left over from another session.
func (l *layers) readLimits(files ...values) Limits {
	all := l.limits()
	if len(l.errs) > 0 {
		return all
	}
	filesOnly := layers{sources: files}
	stored := filesOnly.limits()
	l.errs = filesOnly.errs
	return Limits{
		Confirm:        all.Confirm || stored.Confirm,
		MaxJobs:        lowestLimit(all.MaxJobs, stored.MaxJobs),
		AbortOnErrors:  lowestLimit(all.AbortOnErrors, stored.AbortOnErrors),
		Delay:          max(all.Delay, stored.Delay),
		DelayBefore:    max(all.DelayBefore, stored.DelayBefore),
		Timeout:        lowestLimit(all.Timeout, stored.Timeout),
		ProcessingMode: cmp.Or(stored.ProcessingMode, all.ProcessingMode),
		dry:            append(all.dry, stored.dry...),
	}
}

// lowestLimit takes zero for no limit.
func lowestLimit[T int | time.Duration](a, b T) T { return cmp.Or(min(a, b), a, b) }

func (l *layers) limits() Limits {
	return Limits{
		Confirm:        l.flag(keyConfirm, false),
		MaxJobs:        l.count(keyMaxJobs),
		AbortOnErrors:  l.count(keyAbortOnErrors),
		Delay:          l.duration(keyDelay, "ms"),
		DelayBefore:    l.duration(keyDelayBefore, "ms"),
		Timeout:        l.duration(keyTimeout, "s"),
		ProcessingMode: l.processingMode(),
		dry:            l.dryRules(),
	}
}

func (l *layers) dryRules() []dryRule {
	if !l.flag(keyDry, false) {
		return nil
	}
	text, inverted := strings.CutPrefix(l.text(keyDryPattern), "!")
	pattern, err := regexp.Compile(text)
	if err != nil {
		l.errs = append(l.errs, fmt.Errorf("%s must be a regular expression", keyDryPattern))
		return nil
	}
	return []dryRule{{pattern, inverted}}
}

// processingMode reads the setting of that name, or else a default header that gives one.
func (l *layers) processingMode() string {
	mode := strings.ToUpper(l.text(keyProcessingMode))
	_, header, found := strings.Cut(strings.ToUpper(l.text(keyHeader)), "X-CUMULOCITY-PROCESSING-MODE")
	words := strings.FieldsFunc(header, func(r rune) bool { return r < 'A' || r > 'Z' })
	if mode == "" && found && len(words) > 0 {
		mode = words[0]
	}
	if !slices.Contains([]string{"", "PERSISTENT", "TRANSIENT", "QUIESCENT", "CEP"}, mode) {
		l.errs = append(l.errs, fmt.Errorf("%s must be PERSISTENT, TRANSIENT, QUIESCENT or CEP", keyProcessingMode))
	}
	return mode
}

func (l *layers) count(key string) int {
	count, err := strconv.Atoi(cmp.Or(l.text(key), "0"))
	if err != nil || count < 0 {
		l.errs = append(l.errs, fmt.Errorf("%s must be a whole number", key))
	}
	return count
}

// duration reads a length of time, in which a bare number has that unit.
func (l *layers) duration(key, unit string) time.Duration {
	text := cmp.Or(l.text(key), "0")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += unit
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		l.errs = append(l.errs, fmt.Errorf("%s must be a length of time, such as 500ms or 2m", key))
	}
	return duration
}
