package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// generated is where generate writes, within the working folder.
const generated = "api"

// generate runs that command on an empty folder.
func (s setup) generate(toolmill *program, spec string) (ran, error) {
	if err := os.RemoveAll(filepath.Join(s.dir, generated)); err != nil {
		return ran{}, err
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
	for _, spec := range [][2]string{{"GitHub, JSON", s.githubSpec()}, {"Stripe, YAML", s.shared("specs", "stripe.yaml")}} {
		var last ran
		steps := []func() (float64, error){
			func() (seconds float64, err error) {
				last, err = s.generate(toolmill, spec[1])
				return last.milliseconds / 1000, err
			},
			func() (float64, error) {
				if last.megabytes == 0 {
					return 0, errors.ErrUnsupported
				}
				return last.megabytes, nil
			},
			s.compile,
		}
		samples, err := sample(
			spec[0],
			steps,
			s.runs,
			func(step func() (float64, error)) (float64, error) { return step() },
		)
		if err != nil {
			return err
		}
		seconds := quantity{unit: " s"}
		fmt.Fprintf(
			out,
			"| %s | %s | %s | %s |\n",
			spec[0],
			seconds.cell(samples[0]),
			quantity{unit: " MB"}.cell(samples[1]),
			seconds.cell(samples[2]),
		)
	}
	return nil
}

// compile returns the seconds that the generated package takes to build against
// the checkout. A file that is new each time keeps it out of Go's cache, where
// building toolmill has left its dependencies.
func (s setup) compile() (float64, error) {
	if _, err := s.write(
		filepath.Join(generated, "fresh.go"),
		fmt.Sprintf("package api\n\nconst _ = %d\n", time.Now().UnixNano()),
	); err != nil {
		return 0, err
	}
	files, err := filepath.Glob(filepath.Join(s.dir, generated, "*.go"))
	if err != nil {
		return 0, err
	}
	took, err := (&program{argv: []string{"go", "build"}, dir: s.root}).with(files...).time("")
	return took / 1000, err
}
