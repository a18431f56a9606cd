package pack

import (
	_ "embed" // for the launcher
	"strings"
)

//go:embed launch.cjs
var npmLauncher string

// npmManifest is a package.json. It has no scripts, so installing runs nothing.
type npmManifest struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	License     string `json:"license"`
	// MCPName is how the registry knows that the package is the server's.
	MCPName  string            `json:"mcpName,omitzero"`
	Bin      map[string]string `json:"bin,omitzero"`
	Engines  map[string]string `json:"engines,omitzero"`
	OS       []string          `json:"os,omitzero"`
	CPU      []string          `json:"cpu,omitzero"`
	Optional map[string]string `json:"optionalDependencies,omitzero"`
	// Binaries tells the launcher where each platform's program is.
	Binaries map[string]string `json:"binaries,omitzero"`
	// Unplugged keeps Yarn from leaving a program inside a zip file.
	Unplugged bool `json:"preferUnplugged,omitzero"`
}

func (r *release) manifest(name string) npmManifest {
	m := npmManifest{Name: name, Version: r.Version, Description: r.summary, License: "UNLICENSED", Unplugged: true}
	for _, document := range r.documents {
		if strings.HasPrefix(strings.ToUpper(document.name), "LICEN") {
			m.License = "SEE LICENSE IN " + document.name
			break
		}
	}
	return m
}

// launcherManifest names no os or cpu, so that the launcher, not npm, says
// which platforms there are.
func (r *release) launcherManifest() npmManifest {
	m := r.manifest(r.NPMName)
	m.MCPName = r.RegistryName
	m.Bin = map[string]string{r.command: "launch.cjs"}
	m.Binaries = map[string]string{}
	m.Engines = map[string]string{"node": ">=18"}
	return m
}

// writeWholeNPM writes the tarball that holds every platform's program, and so
// runs with nothing published.
func (r *release) writeWholeNPM() error {
	m := r.launcherManifest()
	all := members{{name: "launch.cjs", data: npmLauncher, executable: true}}
	for _, target := range r.Targets {
		program := r.program("bin/"+target.node()+"/", target)
		m.Binaries[target.node()] = "./" + program.name
		all = append(all, program)
	}
	return r.writeNPM(r.stem()+".tgz", m, all...)
}

// writeMainNPM writes the package to publish, of whose optional dependencies
// npm installs only the one for its platform.
func (r *release) writeMainNPM() error {
	m := r.launcherManifest()
	m.Optional = map[string]string{}
	for _, target := range r.Targets {
		name := r.NPMName + "-" + target.node()
		m.Optional[name] = r.Version
		m.Binaries[target.node()] = name + "/" + target.file(r.command)
	}
	return r.writeNPM(m.file(), m, member{name: "launch.cjs", data: npmLauncher, executable: true})
}

func (r *release) writePlatformNPM(target Target) error {
	m := r.manifest(r.NPMName + "-" + target.node())
	m.Description = "The " + target.node() + " program of " + r.NPMName + "."
	m.OS = []string{target.platform()}
	m.CPU = []string{target.cpu()}
	return r.writeNPM(m.file(), m, r.program("", target))
}

// file is the name that "npm pack" would give, in the folder for publishing.
func (m npmManifest) file() string {
	return "npm/" + strings.NewReplacer("@", "", "/", "-").Replace(m.Name) + "-" + m.Version + ".tgz"
}

func (r *release) writeNPM(name string, m npmManifest, more ...member) error {
	manifest, err := jsonMember("package.json", m)
	if err != nil {
		return err
	}
	return r.write(name, inFolder("package", r.withDocuments(append(members{manifest}, more...)...)).tarball)
}
