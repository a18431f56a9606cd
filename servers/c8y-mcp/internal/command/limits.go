package command

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

const processingModeHeader = "X-Cumulocity-Processing-Mode"

// forcedDry reports whether the server or the session turns a command into a
// preview that the caller did not ask for.
func (s *Surface) forcedDry(ctx context.Context, c *cmdtable.Command, args gjson.Result) bool {
	if s.app.DryRun && s.effect(c, args) != sdk.Read {
		return true
	}
	limits := session.From(ctx).Limits
	// What --read calls a read still changes the tenant.
	if !limits.HasDry() || s.ownEffect(c, args) == sdk.Read {
		return false
	}
	if c.Words != table.API {
		return limits.Dry(c.Words)
	}
	// A pattern names commands, and api is no way around one.
	commands := []*cmdtable.Command{c}
	for _, found := range s.apiRoutes(args) {
		commands = append(commands, found.Commands...)
	}
	return slices.ContainsFunc(commands, func(c *cmdtable.Command) bool { return limits.Dry(c.Words) })
}

// apiRoutes returns the known routes that a call of api may reach.
func (s *Surface) apiRoutes(args gjson.Result) (routes []*table.Route) {
	method := cmp.Or(args.Get("method").Str, http.MethodGet)
	for _, target := range args.Get("url").Array() {
		encoded, _ := apiTarget(target.Str) // Binding the call reports a bad one.
		for _, path := range route.Readings(encoded) {
			routes = append(routes, s.table.Routes(method, path)...)
		}
	}
	return routes
}

// checkJobs refuses more targets than the session lets one command have.
func checkJobs(ctx context.Context, flag string, count int) error {
	limit := session.From(ctx).Limits.MaxJobs
	if limit == 0 || count <= limit {
		return nil
	}
	return sdk.Refusedf(
		"--%s has %d values, and the session's settings.defaults.maxJobs allows %d.",
		flag,
		count,
		limit,
	)
}

// useProcessingMode gives a write the session's processing mode, if that has one.
func (r *request) useProcessingMode(ctx context.Context) error {
	mode := session.From(ctx).Limits.ProcessingMode
	if mode == "" || r.method == http.MethodGet {
		return nil
	}
	if given := r.header.Get(processingModeHeader); given != "" && given != mode {
		return sdk.Refusedf("The session's settings fix the processing mode at %s.", mode)
	}
	if r.header == nil {
		r.header = http.Header{}
	}
	r.header.Set(processingModeHeader, mode)
	return nil
}

// pace waits as long as the session wants before a call's next target.
func (o *output) pace(ctx context.Context) error {
	limits := session.From(ctx).Limits
	if o.began.IsZero() {
		o.began = time.Now()
		return sleep(ctx, limits.DelayBefore)
	}
	return sleep(ctx, limits.Delay+limits.DelayBefore)
}

func sleep(ctx context.Context, duration time.Duration) error {
	if duration <= 0 {
		return nil
	}
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
