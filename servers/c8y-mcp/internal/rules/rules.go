// Package rules decides what an agent may do in a tenant. Patterns name
// commands, but what they are held against is the request, so that no other
// spelling of it gets through.
package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// Lists is what the user asked for. Each pattern has passed [CheckPattern].
type Lists struct {
	Allow, Deny, Read []string
	NoDefaultDeny     bool
	// Reveal names the secret fields that answers show.
	Reveal []string
}

// DefaultDeny returns what is denied unless the user says otherwise: the
// CLI's own list, and the other commands whose answers hold credentials.
func DefaultDeny() []string {
	return []string{
		"mcp",
		"sessions",
		"settings",
		"cli",
		"alias",
		"completion",
		"extensions",
		"remoteaccess connect run",
		"remoteaccess server",
		"microservices getBootstrapUser",
		"microservices serviceusers get",
		"deviceregistration getCredentials",
		"deviceregistration getAccessToken",
		"currentapplication listSubscriptions",
		"currentapplication getSettings",
		"currentuser totp create",
		"notification2 tokens create",
	}
}

// Rules applies [Lists]. It never changes, so it is safe for concurrent use.
type Rules struct {
	Lists
	table             *table.Table
	allow, deny, read patterns
	// defaults counts the patterns of deny that are not the user's.
	defaults int
}

// New fails if a pattern that denies matches no command, since it would then
// protect nothing. Any other such pattern is passed to warn.
func New(commands *table.Table, lists Lists, warn func(format string, args ...any)) (*Rules, error) {
	r := &Rules{
		Lists: lists,
		table: commands,
		allow: parse(lists.Allow),
		deny:  parse(lists.Deny),
		read:  parse(lists.Read),
	}
	var errs []error
	for _, p := range r.unmatched(r.deny) {
		errs = append(
			errs,
			fmt.Errorf("--deny %q matches no command, so it would deny nothing%s", p.text, r.nearest(p)),
		)
	}
	for _, p := range r.unmatched(r.allow) {
		warn("--allow %q matches no command%s", p.text, r.nearest(p))
	}
	for _, p := range r.unmatched(r.read) {
		warn("--read %q matches no command%s", p.text, r.nearest(p))
	}
	if !lists.NoDefaultDeny {
		r.Deny = slices.Concat(lists.Deny, DefaultDeny())
		r.deny = parse(r.Deny)
		r.defaults = len(DefaultDeny())
	}
	return r, errors.Join(errs...)
}

func (r *Rules) unmatched(all patterns) patterns {
	return slices.DeleteFunc(slices.Clone(all), func(p pattern) bool {
		return slices.ContainsFunc(r.table.Commands, func(c *cmdtable.Command) bool { return p.matches(c.Words) })
	})
}

func (r *Rules) nearest(p pattern) string {
	var known []string
	for _, group := range r.table.Groups {
		known = append(known, group.Words)
	}
	for _, c := range r.table.Commands {
		known = append(known, c.Words)
	}
	return suggest.DidYouMean(p.text, known)
}

// Effect returns what a request of a command counts as.
func (r *Rules) Effect(c *cmdtable.Command, effect sdk.Effect) sdk.Effect {
	if effect != sdk.Delete && c.Words != table.SSH && r.read.find(c.Words) != "" {
		return sdk.Read
	}
	return effect
}

// Command refuses a command that is denied, whatever its flags.
func (r *Rules) Command(c *cmdtable.Command) error {
	if by := r.deny.find(c.Words); by != "" {
		return sdk.Refusedf("The command %q is denied by the pattern %q.", c.Words, by)
	}
	if !r.allows(c.Words) {
		return sdk.Refusedf("The command %q is not among those that are allowed: %q.", c.Words, r.Allow)
	}
	// The default list's routes have no other commands, which spares most servers the search.
	if len(r.deny) == r.defaults {
		return nil
	}
	var refusal error
	for _, request := range c.Requests {
		// A template reads as a path whose values are the placeholders.
		refusal = r.route(request.Op.Method, route.Readings(request.Op.Path)[0])
		if refusal == nil {
			break
		}
	}
	return refusal
}

func (r *Rules) allows(words string) bool { return len(r.allow) == 0 || r.allow.find(words) != "" }
