package command

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/internal/lock"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:  "diff",
		Usage: "show how a spec's tools differ from the lock, and fail if they do",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "config", Usage: "read `FILE`", DefaultText: defaultConfig},
			&cli.StringFlag{
				Name:  "spec",
				Usage: "read the new spec from `FILE|URL` instead of where the configuration says",
			},
			&cli.StringFlag{
				Name:        "lock",
				Usage:       "compare with the lock in `FILE`",
				DefaultText: "the one that generate wrote",
			},
			&cli.StringFlag{Name: "out", Usage: "look for the lock in `DIR`, where generate --out wrote it"},
		}, reachFlags()...),
		HideHelpCommand: true,
		OnUsageError:    onUsageError,
		Action:          diff,
	}
}

func diff(c *cli.Context) error {
	if c.Args().Present() {
		return usageError{
			fmt.Errorf(
				"diff takes no argument, but got %q; name files with --spec, --config and --lock",
				c.Args().First(),
			),
		}
	}
	file, err := loadConfig(c.String("config"), c.String("spec") != "")
	if err != nil {
		return err
	}
	path := cmp.Or(c.String("lock"), lockPath(c, file))
	pinned, err := lock.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return usageError{
			fmt.Errorf(
				"there is no lock at %s; run toolmill generate with the old spec first, or pass --lock FILE",
				path,
			),
		}
	} else if err != nil {
		return err
	}
	if err := useLockedNames(file, path); err != nil {
		return err
	}
	// What would stop generate on a new spec is just what is to be shown.
	file.Spec.SHA256 = ""
	ctx, err := reachSpec(c, file)
	if err != nil {
		return err
	}
	api, err := model.Load(ctx, file, c.String("spec"))
	misfit, unfit := errors.AsType[*model.Misfit](err)
	if unfit {
		api = &model.API{Catalog: misfit.Catalog}
	} else if err != nil {
		return err
	}
	changes := lock.Diff(pinned, lock.Of(api.Catalog))
	sections := []string{changes.String()}
	verdict := fmt.Sprintf("The tools differ from %s. To accept that, run toolmill generate.\n", path)
	switch {
	case unfit:
		sections = append(sections, faultLines(misfit.Faults))
		verdict = fmt.Sprintf("Mend the configuration, and then run toolmill generate to renew %s.\n", path)
	case len(changes) == 0:
		_, err = fmt.Fprintf(c.App.Writer, "The tools are those of %s.\n", path)
		return err
	}
	if _, err = fmt.Fprint(
		c.App.Writer,
		strings.TrimPrefix(strings.Join(append(sections, verdict), "\n"), "\n"),
	); err != nil {
		return err
	}
	return exitCode(exitFailure)
}

func faultLines(faults []error) string {
	var lines strings.Builder
	lines.WriteString("No longer fits the spec:\n")
	for _, fault := range faults {
		lines.WriteString("  " + printable(fault.Error()) + "\n")
	}
	return lines.String()
}

// lockPath is beside the configuration, and named as it is. Without one, or for
// output that goes elsewhere than it says, the lock stays with the output.
func lockPath(c *cli.Context, file *config.File) string {
	if c.String("out") != "" || file.Version == 0 {
		return filepath.Join(cmp.Or(c.String("out"), config.DefaultDir), lock.DefaultName)
	}
	return lockBeside(cmp.Or(c.String("config"), defaultConfig))
}

// keepLock writes the lock if it is stale, or under --check fails. It returns
// the lines that tell of new writes, which nobody should accept unseen.
func keepLock(c *cli.Context, file *config.File, api *model.API) (news string, err error) {
	path := lockPath(c, file)
	now := lock.Of(api.Catalog)
	pinned, err := lock.Read(path)
	var changes lock.Changes
	if err == nil {
		changes = lock.Diff(pinned, now)
		if len(changes) == 0 {
			return "", nil
		}
		err = fmt.Errorf("%s is stale (toolmill diff shows how)", path)
	}
	if c.Bool("check") {
		return "", fmt.Errorf("%w; run toolmill generate", err)
	}
	return slices.DeleteFunc(changes, func(change lock.Change) bool { return change.Kind > lock.Unmasked }).
			String(),
		now.Write(
			path,
		)
}
