package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// suite is one table: a program of ours beside a peer.
type suite struct {
	ours, peer *program
	// guarded, if set, is ours with other settings, in columns of its own.
	guarded  *program
	measures []measure
	close    func()
	// exact says that the figures do not vary, so that one run is enough.
	exact bool
}

// program is a contender and how to start it.
type program struct {
	name      string
	argv, env []string
	dir       string
	// missing says why the program cannot be run.
	missing error
}

// with returns the program with more arguments.
func (p *program) with(args ...string) *program {
	more := *p
	more.argv = slices.Concat(p.argv, args)
	return &more
}

// quantity is what a row shows.
type quantity struct {
	name, unit   string
	moreIsBetter bool
}

// measure is one row, and the way to take its figure.
type measure struct {
	quantity
	// take starts the program afresh and returns one figure, or
	// errors.ErrUnsupported if this system does not give it.
	take func(*program) (float64, error)
}

// compare prints the suite that build returns.
func compare(build func(setup) (*suite, error)) func(setup, io.Writer) error {
	return func(settings setup, out io.Writer) error {
		s, err := build(settings)
		if err != nil {
			return err
		}
		defer s.close()
		return s.report(settings, out)
	}
}

func (s *suite) report(settings setup, out io.Writer) error {
	measures := slices.DeleteFunc(slices.Clone(s.measures), func(m measure) bool { return !settings.wants(m.name) })
	if len(measures) == 0 {
		return nil
	}
	contenders := []*program{s.ours, s.peer}
	if settings.alone {
		contenders[1] = nil
	} else if s.peer.missing != nil {
		return s.peer.missing
	}
	runs := settings.runs
	columns := []string{medianOf(settings.runs), s.ours.name, s.peer.name, "Advantage"}
	if s.exact {
		runs = 1
		columns[0] = "Counted"
	}
	if s.guarded != nil {
		contenders = append(contenders, s.guarded)
		columns = append(columns, s.guarded.name, "Advantage")
	}
	printHeading(out, columns...)
	for _, m := range measures {
		samples, err := sample(m.name, contenders, runs, func(p *program) (float64, error) {
			if p == nil {
				return 0, errors.ErrUnsupported
			}
			return m.take(p)
		})
		if err != nil {
			return err
		}
		fmt.Fprintln(out, m.row(samples[0], samples[1], samples[2:]...))
	}
	return nil
}

func medianOf(runs int) string { return fmt.Sprintf("Median of %d (least to most)", runs) }

func printHeading(out io.Writer, columns ...string) {
	fmt.Fprintf(out, "| %s |\n|---|%s\n", strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)-1))
}

// sample alternates between the contenders, so that a change in the machine's
// load falls on all. The figures are sorted, and one that is unsupported has none.
func sample[T any](name string, contenders []T, runs int, take func(T) (float64, error)) ([][]float64, error) {
	samples := make([][]float64, len(contenders))
	for range runs {
		for i, contender := range contenders {
			figure, err := take(contender)
			if errors.Is(err, errors.ErrUnsupported) {
				continue
			}
			if err != nil {
				return nil, fmt.Errorf("%s, column %d: %w", name, i+1, err)
			}
			samples[i] = append(samples[i], figure)
			slices.Sort(samples[i])
		}
	}
	return samples, nil
}

func (q quantity) row(ours, peer []float64, others ...[]float64) string {
	row := fmt.Sprintf("| %s | %s | %s | %s |", q.name, q.cell(ours), q.cell(peer), q.ratio(ours, peer))
	for _, other := range others {
		row += fmt.Sprintf(" %s | %s |", q.cell(other), q.ratio(other, peer))
	}
	return row
}

// ratio is how many times better the first median is than the second.
func (q quantity) ratio(first, second []float64) string {
	if len(first) == 0 || len(second) == 0 {
		return "-"
	}
	ratio := median(second) / median(first)
	if q.moreIsBetter {
		ratio = 1 / ratio
	}
	return fmt.Sprintf("%.1fx", ratio)
}

func (q quantity) cell(sorted []float64) string {
	if len(sorted) == 0 {
		return "-"
	}
	if len(sorted) == 1 {
		return digits(sorted[0]) + q.unit
	}
	least := digits(sorted[0])
	most := digits(sorted[len(sorted)-1])
	return fmt.Sprintf("%s%s (%s to %s)", digits(median(sorted)), q.unit, least, most)
}

func median(sorted []float64) float64 {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// digits formats a figure with at least three significant digits.
func digits(figure float64) string {
	magnitude := int(math.Floor(math.Log10(max(figure, 1e-6))))
	return strconv.FormatFloat(figure, 'f', max(0, 2-magnitude), 64)
}
