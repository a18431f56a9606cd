package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/toolmill/toolmill/generator/internal/pack"
)

func packageCommand() *cli.Command {
	return &cli.Command{
		Name:      "package",
		Usage:     "build a server for every system, as archives, npm packages and a desktop bundle",
		ArgsUsage: "[DIR]",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "write to `DIR`", Value: "dist"},
			&cli.StringSliceFlag{
				Name:  "target",
				Usage: "build only for `TARGET`, such as linux/arm64, windows or host",
			},
			&cli.StringFlag{
				Name:        "set-version",
				Usage:       "give the packages this `VERSION`",
				DefaultText: "from git's tags, else from the source",
			},
			&cli.StringFlag{Name: "npm-name", Usage: "give the npm package this `NAME`", DefaultText: "the command"},
			&cli.StringFlag{
				Name:        "registry-name",
				Usage:       "give the server this `NAME` in server.json",
				DefaultText: "from the module path",
			},
			&cli.StringFlag{
				Name:        "author",
				Usage:       "show this `NAME` as the bundle's author",
				DefaultText: "from the module path",
			},
			&cli.StringFlag{
				Name:  "download-url",
				Usage: "list the bundle in server.json, as a file in the folder at `URL`",
			},
		},
		HideHelpCommand: true,
		OnUsageError:    onUsageError,
		Action:          packageServer,
	}
}

func packageServer(c *cli.Context) error {
	if c.NArg() > 1 || c.String("out") == "" {
		return usageErrorf("package takes one server and a folder to write to: toolmill package [DIR] --out DIR")
	}
	targets, err := pack.Targets(c.StringSlice("target"))
	if err != nil {
		return usageError{err}
	}
	files, err := pack.Write(c.Context, pack.Options{
		Dir:          cmp.Or(c.Args().First(), "."),
		Out:          c.String("out"),
		Targets:      targets,
		Version:      c.String("set-version"),
		NPMName:      c.String("npm-name"),
		RegistryName: c.String("registry-name"),
		Author:       c.String("author"),
		DownloadURL:  c.String("download-url"),
		Building:     func(target pack.Target) { _, _ = fmt.Fprintln(c.App.ErrWriter, "toolmill: building for", target) },
	})
	if errors.As(err, new(pack.OptionError)) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	var list strings.Builder
	for _, file := range files {
		fmt.Fprintf(&list, "%6.1f MB  %s\n", float64(file.Size)/1e6, file.Name)
	}
	fmt.Fprintf(&list, "Wrote %d files to %s. Nothing was published.\n", len(files), c.String("out"))
	_, err = fmt.Fprint(c.App.Writer, list.String())
	return err
}
