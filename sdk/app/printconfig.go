package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk/app/internal/register"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

func (a *App) offerPrintConfig() {
	client := a.Settings.String(setting.Spec{
		Name:        "print-config",
		Placeholder: "CLIENT",
		Choices:     register.Clients(),
		Group:       setting.GroupPrint,
		FlagOnly:    true,
		Usage: "Print the registration for " + strings.Join(
			register.Clients(),
			", ",
		) + ", with the current settings and placeholders for secrets.",
	})
	a.OnCommand(client.Entry, func(ctx context.Context) error {
		server, err := a.registration(ctx)
		if err != nil {
			return Usage(err)
		}
		text, advice, err := register.Format(client.Get(), server)
		if err != nil {
			return Usage(err)
		}
		a.Logf("%s", advice)
		return a.Print(text)
	})
}

func (a *App) registration(ctx context.Context) (register.Server, error) {
	name, words, _ := strings.Cut(a.Name, " ")
	server := register.Server{Name: name}
	if _, err := a.Select(policy.Access{}); err != nil {
		return server, err
	}
	if e := wiring.Of(a).Endpoint; e != nil {
		a.Endpoint = e
	}
	if a.Endpoint != nil {
		server.URL = a.Endpoint.URL
		if a.Endpoint.Token != nil {
			server.Blanks = []register.Blank{a.blank(a.Endpoint.Token)}
		}
		return server, nil
	}
	lacking, err := a.lacking(ctx)
	if err != nil {
		return server, err
	}
	dir, err := filepath.Abs(a.Dir)
	if err != nil {
		return server, err
	}
	launch, err := register.Launch(a.Program, dir, name, a.Version)
	if err != nil {
		return server, err
	}
	server.Command = launch[0]
	server.Args = append(launch[1:], strings.Fields(words)...)
	server.Env = map[string]string{}
	for _, entry := range a.Settings.Grouped() {
		if slices.Contains(lacking, entry) {
			server.Blanks = append(server.Blanks, a.blank(entry))
		} else if err := a.keep(&server, entry); err != nil {
			return server, err
		}
	}
	return server, nil
}

// keep puts a setting's value into the registration. A flag stays a flag, so
// that it keeps its rank, unless it is a secret, which other users could read
// from the list of processes.
func (a *App) keep(server *register.Server, entry *setting.Entry) error {
	if !entry.Given() || entry.Group == setting.GroupPrint || entry.Group == setting.GroupHTTP {
		return nil
	}
	values, err := a.absolute(entry)
	if err != nil {
		return err
	}
	isSecret := holdsSecret(entry)
	// The client names the same files, and edits to them should go on counting.
	inFile := func(origin setting.Origin) bool {
		return origin.Rank == setting.RankPolicy || origin.Rank == setting.RankEnvFile && !origin.Found
	}
	if !slices.ContainsFunc(entry.Origins(), func(o setting.Origin) bool { return !inFile(o) }) &&
		(isSecret || slices.Equal(values, entry.Values())) {
		return nil
	}
	separator := "\n"
	if entry.Kind == setting.KindList {
		separator = ","
	}
	variables := a.Settings.Variables(&entry.Spec)
	switch {
	case isSecret && len(variables) == 0:
		return fmt.Errorf("--%s is a secret and has no variable, so it cannot be registered; leave it out", entry.Name)
	case isSecret:
		server.Blanks = append(server.Blanks, a.blank(entry))
	case entry.Origin().Rank != setting.RankFlag && len(variables) > 0:
		server.Env[variables[0]] = strings.Join(values, separator)
	case entry.Kind == setting.KindBool && entry.Active():
		server.Args = append(server.Args, "--"+entry.Name)
	case entry.Kind == setting.KindRepeated:
		for _, value := range values {
			server.Args = append(server.Args, "--"+entry.Name+"="+value)
		}
	default:
		server.Args = append(server.Args, "--"+entry.Name+"="+strings.Join(values, separator))
	}
	return nil
}

// absolute returns a setting's values as they must be given in another folder.
func (a *App) absolute(entry *setting.Entry) ([]string, error) {
	values := slices.Clone(entry.Values())
	for i, value := range values {
		if !entry.IsPath() || strings.Contains(value, "://") || filepath.IsAbs(value) {
			continue
		}
		path, err := filepath.Abs(a.Path(value))
		if err != nil {
			return nil, err
		}
		if entry.Kind == setting.KindList && strings.Contains(path, ",") {
			return nil, fmt.Errorf(
				"--%s would be split at the comma in %s; put it in a --policy file as a list",
				entry.Name,
				path,
			)
		}
		values[i] = path
	}
	return values, nil
}

func (a *App) blank(entry *setting.Entry) register.Blank {
	return register.Blank{
		Name:     entry.Name,
		Variable: a.Settings.Variables(&entry.Spec)[0],
		Usage:    entry.Usage,
		Secret:   holdsSecret(entry),
	}
}

// lacking returns the settings that the server would ask for at start-up. Of
// those that its message offers as alternatives, it takes the first.
func (a *App) lacking(ctx context.Context) (entries []*setting.Entry, err error) {
	err = a.runHooks(ctx, a.connect...)
	if !errors.Is(err, ErrNotConfigured) {
		return nil, err
	}
	for clause := range strings.SplitSeq(err.Error(), " and ") {
		var first *setting.Entry
		for _, entry := range a.Settings.Entries() {
			before, _, found := strings.Cut(clause, a.Settings.Mention(entry))
			if found && !entry.Given() && len(a.Settings.Variables(&entry.Spec)) > 0 {
				first, clause = entry, before
			}
		}
		if first != nil {
			entries = append(entries, first)
		}
	}
	if entries == nil {
		a.Logf("as it stands, the server would not start: %v", err)
	}
	return entries, nil
}
