package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

const toolmillCommand = "generator/cmd/toolmill"

// serveSuite puts toolmill serve beside @ivotoby/openapi-mcp-server, on a
// spec of middling size and on a very large one. Neither keeps a cache.
func serveSuite(s setup) (*suite, error) {
	binary, err := s.build(toolmillCommand)
	if err != nil {
		return nil, err
	}
	u, err := newUpstream(nil)
	if err != nil {
		return nil, err
	}
	both := &suite{
		ours: &program{
			name: "toolmill serve",
			argv: []string{binary, "serve"},
			env:  []string{"TOOLMILL_BASE_URL=" + u.url()},
			dir:  s.dir,
		},
		peer:  s.npmProgram("@ivotoby/openapi-mcp-server", "bin/mcp-server.js", []string{"API_BASE_URL=" + u.url()}),
		close: u.close,
	}
	for _, spec := range []struct {
		whose, path string
		tools       int
	}{
		{"Umbraco's", s.shared("umbraco", "openapi-18.1.json"), 509},
		{"GitHub's", s.githubSpec(), 1200},
	} {
		for _, m := range []measure{
			launch(fmt.Sprintf("Launch to tool list, %s spec", spec.whose), spec.tools),
			memoryAtLaunch(fmt.Sprintf("Peak memory, %s spec", spec.whose)),
		} {
			take := m.take
			m.take = func(p *program) (float64, error) {
				p = p.with()
				p.env = slices.Concat(p.env, []string{"TOOLMILL_SPEC=" + spec.path, "OPENAPI_SPEC_PATH=" + spec.path})
				return take(p)
			}
			both.measures = append(both.measures, m)
		}
	}
	return both, nil
}

func (s setup) shared(path ...string) string {
	return filepath.Join(s.root, "..", "shared", filepath.Join(path...))
}

func (s setup) githubSpec() string {
	return filepath.Join(s.modules, "@octokit", "openapi", "generated", "api.github.com.json")
}

// memoryAtLaunch is the most that was resident until the tools were listed.
func memoryAtLaunch(name string) measure {
	return measure{quantity: quantity{name: name, unit: " MB"}, take: func(p *program) (megabytes float64, err error) {
		err = p.drive(func(c *client) (err error) {
			megabytes, err = peakMemory(c.process.Process.Pid)
			return err
		})
		return megabytes, err
	}}
}
