package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// job is one row of a table, bound to one build of our programs.
type job struct {
	quantity
	take func() (float64, error)
}

// jobList returns the rows of a table for a build, and a function that cleans up.
type jobList func(setup) ([]job, func(), error)

// compareBuilds prints a table's rows for this build and for those that
// -against names. The builds take turns within each row.
func compareBuilds(s setup, listJobs jobList, out io.Writer) error {
	var builds [][]job
	for _, folder := range slices.Concat([]string{s.programs}, s.against) {
		other := s
		other.programs = folder
		jobs, cleanUp, err := listJobs(other)
		if err != nil {
			return err
		}
		defer cleanUp()
		builds = append(builds, jobs)
	}

	columns := []string{medianOf(s.runs), "This build"}
	for _, folder := range s.against {
		columns = append(columns, folder, "This build is")
	}
	printHeading(out, columns...)
	for i, row := range builds[0] {
		if !s.wants(row.name) {
			continue
		}
		take := func(jobs []job) (float64, error) { return jobs[i].take() }
		samples, err := sample(row.name, builds, s.runs, take)
		if err != nil {
			return err
		}
		cells := []string{row.name, row.cell(samples[0])}
		for _, other := range samples[1:] {
			cells = append(cells, row.cell(other), row.change(samples[0], other))
		}
		fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
	}
	return nil
}

// change says by how much the median of ours is better or worse than the other's.
func (q quantity) change(ours, other []float64) string {
	if len(ours) == 0 || len(other) == 0 {
		return "-"
	}
	percent := 100 * (median(ours)/median(other) - 1)
	if q.moreIsBetter {
		percent = -percent
	}
	if percent > 0 {
		return fmt.Sprintf("%.1f%% worse", percent)
	}
	return fmt.Sprintf("%.1f%% better", -percent)
}

// suiteJobs lists the rows of a suite for our own program, and again for its
// guarded form if it has one.
func suiteJobs(build func(setup) (*suite, error)) jobList {
	return func(s setup) ([]job, func(), error) {
		built, err := build(s)
		if err != nil {
			return nil, nil, err
		}
		var jobs []job
		add := func(p *program, suffix string) {
			for _, m := range built.measures {
				row := job{quantity: m.quantity, take: func() (float64, error) { return m.take(p) }}
				row.name += suffix
				jobs = append(jobs, row)
			}
		}
		add(built.ours, "")
		if built.guarded != nil {
			add(built.guarded, ", guarded")
		}
		return jobs, built.close, nil
	}
}

// growthJobs lists the rows of the growth table at their usual size.
func growthJobs(s setup) ([]job, func(), error) {
	var jobs []job
	for _, row := range s.scenarios() {
		size := s.sizeOf(row)
		take := func() (float64, error) { return row.take(size) }
		jobs = append(jobs, job{quantity: row.quantity(size), take: take})
	}
	return jobs, func() {}, nil
}
