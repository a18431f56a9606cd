package profile

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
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
	keyQueryParams    = "settings.defaults.customqueryparam"
)

func limitKeys() []string {
	return []string{
		keyDry, keyDryPattern, keyConfirm, keyMaxJobs, keyAbortOnErrors,
		keyDelay, keyDelayBefore, keyTimeout, keyProcessingMode, keyHeader, keyQueryParams,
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
	// QueryParams are added to the request of every command, and Header to every
	// request of the session. Either may confine what a command reaches.
	QueryParams url.Values
	Header      http.Header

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
	maps.Copy(all.QueryParams, stored.QueryParams)
	maps.Copy(all.Header, stored.Header)
	return Limits{
		Confirm:        all.Confirm || stored.Confirm,
		MaxJobs:        lowestLimit(all.MaxJobs, stored.MaxJobs),
		AbortOnErrors:  lowestLimit(all.AbortOnErrors, stored.AbortOnErrors),
		Delay:          max(all.Delay, stored.Delay),
		DelayBefore:    max(all.DelayBefore, stored.DelayBefore),
		Timeout:        lowestLimit(all.Timeout, stored.Timeout),
		ProcessingMode: cmp.Or(stored.ProcessingMode, all.ProcessingMode),
		QueryParams:    all.QueryParams,
		Header:         all.Header,
		dry:            append(all.dry, stored.dry...),
	}
}

// lowestLimit returns the stricter of two limits, where zero stands for none.
func lowestLimit[T int | time.Duration](a, b T) T { return cmp.Or(min(a, b), a, b) }

func (l *layers) limits() Limits {
	header := l.header()
	// The processing mode is a limit of its own, which only writes get.
	modeInHeader := header.Get(ProcessingModeHeader)
	header.Del(ProcessingModeHeader)
	return Limits{
		Confirm:        l.flag(keyConfirm, false),
		MaxJobs:        l.count(keyMaxJobs),
		AbortOnErrors:  l.count(keyAbortOnErrors),
		Delay:          l.duration(keyDelay, "ms"),
		DelayBefore:    l.duration(keyDelayBefore, "ms"),
		Timeout:        l.duration(keyTimeout, "s"),
		ProcessingMode: l.processingMode(modeInHeader),
		QueryParams:    l.queryParams(),
		Header:         header,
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
		l.failf("%s must be a regular expression", keyDryPattern)
		return nil
	}
	return []dryRule{{pattern: pattern, inverted: inverted}}
}

// processingMode reads the setting of that name, or else takes that of a default header.
func (l *layers) processingMode(inHeader string) string {
	mode := strings.ToUpper(cmp.Or(l.text(keyProcessingMode), inHeader))
	if !slices.Contains([]string{"", "PERSISTENT", "TRANSIENT", "QUIESCENT", "CEP"}, mode) {
		l.failf("%s must be PERSISTENT, TRANSIENT, QUIESCENT or CEP", keyProcessingMode)
	}
	return mode
}
