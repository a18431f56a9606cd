package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// generated is where generate writes, within the working folder.
const generated = "api"

// generate runs that command on an empty folder.
func (s setup) generate(toolmill *program, spec string) (runCost, error) {
	if err := os.RemoveAll(filepath.Join(s.dir, generated)); err != nil {
		return runCost{}, err
	}
	return toolmill.with("generate", "--spec", spec, "--out", generated).run(0, " written")
}

// realSpecs prints what it costs to generate and compile the largest public specs.
func realSpecs(s setup, out io.Writer) error {
	toolmill, err := s.command(toolmillCommand)
	if err != nil || !s.wants("generate") {
		return err
	}
	printHeading(out, medianOf(s.runs), "`generate`", "Its peak memory", "`go build` of the result")
	if err := s.printGenerateRow(out, toolmill, "GitHub, JSON", s.githubSpec()); err != nil {
		return err
	}
	return s.printGenerateRow(out, toolmill, "Stripe, YAML", s.shared("specs", "stripe.yaml"))
}

func (s setup) printGenerateRow(out io.Writer, toolmill *program, name, spec string) error {
	var generating, memory, compiling []float64
	for range s.runs {
		cost, err := s.generate(toolmill, spec)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		generating = append(generating, cost.milliseconds/1000)
		if cost.megabytes > 0 {
			memory = append(memory, cost.megabytes)
		}
		seconds, err := s.compile()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		compiling = append(compiling, seconds)
	}
	cell := func(figures []float64, unit string) string {
		slices.Sort(figures)
		return quantity{unit: unit}.cell(figures)
	}
	_, err := fmt.Fprintf(out, "| %s | %s | %s | %s |\n",
		name, cell(generating, " s"), cell(memory, " MB"), cell(compiling, " s"))
	return err
}

// compile returns the seconds that the generated package takes to build against
// the checkout. A file that is new each time keeps it out of Go's cache, where
// building toolmill has left its dependencies.
func (s setup) compile() (float64, error) {
	fresh := fmt.Sprintf("package api\n\nconst _ = %d\n", time.Now().UnixNano())
	if _, err := s.write(filepath.Join(generated, "fresh.go"), fresh); err != nil {
		return 0, err
	}
	files, err := filepath.Glob(filepath.Join(s.dir, generated, "*.go"))
	if err != nil {
		return 0, err
	}
	took, err := (&program{argv: []string{"go", "build"}, dir: s.root}).with(files...).time("")
	return took / 1000, err
}
