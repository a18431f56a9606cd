package pack

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// The patterns are compiled when they are used, which keeps them from the start-up of "toolmill serve".
const (
	commandPattern  = `[a-z0-9][a-z0-9._-]*`
	npmPattern      = `(@` + commandPattern + `/)?` + commandPattern
	registryPattern = `[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+`
	// longestName leaves room in npm's 214 characters for the platform.
	longestName = 200
)

func matches(pattern, text string) bool {
	return len(text) <= longestName && regexp.MustCompile(`^(`+pattern+`)$`).MatchString(text)
}

// OptionError is a mistake in [Options], found before anything is built.
type OptionError struct{ error }

func (o *Options) check() error {
	var faults []error
	if o.Version != "" {
		faults = append(faults, checkVersion(o.Version))
	}
	if o.NPMName != "" && !matches(npmPattern, o.NPMName) {
		faults = append(faults,
			fmt.Errorf("%q cannot name an npm package; write it as my-server or @team/my-server", o.NPMName))
	}
	if o.RegistryName != "" && !matches(registryPattern, o.RegistryName) {
		faults = append(faults,
			fmt.Errorf("%q cannot name a server in the registry; write it as com.example/my-server", o.RegistryName))
	}
	if o.DownloadURL != "" && !isFolderURL(o.DownloadURL) {
		faults = append(faults,
			errors.New("the download URL must look like https://host/folder, with no user name or query"))
	}
	if err := errors.Join(faults...); err != nil {
		return OptionError{err}
	}
	return nil
}

// isFolderURL reports whether a file's name can be added to a URL that is fit to publish.
func isFolderURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil || strings.ContainsAny(text, "?# ") {
		return false
	}
	return u.Scheme == "https" && u.Host != "" && u.User == nil
}

// checkVersion refuses build metadata too, since npm drops it.
func checkVersion(version string) error {
	if v := "v" + strings.TrimPrefix(version, "v"); semver.Canonical(v) != v {
		return fmt.Errorf("%q cannot be a package's version; give --set-version one such as 1.2.0 or 1.2.0-rc.1",
			version)
	}
	return nil
}

// fillDefaults fills in the names and the version that the options leave open.
func (r *release) fillDefaults() error {
	if !matches(commandPattern, r.command) {
		return fmt.Errorf("%q cannot name a command; give app.Server a Name of small letters, digits and hyphens",
			r.command)
	}
	owner, namespace := publisherOf(r.module)
	r.summary = cmp.Or(r.summary, "The MCP server "+r.command+".")
	r.Version = strings.TrimPrefix(cmp.Or(r.Version, r.ownVersion()), "v")
	r.NPMName = cmp.Or(r.NPMName, r.command)
	r.Author = cmp.Or(r.Author, owner)
	r.RegistryName = cmp.Or(r.RegistryName, namespace+"/"+r.command)
	return checkVersion(r.Version)
}

// publisherOf returns who owns a module, and their namespace in the registry. That
// is the domain in reverse, or io.github.OWNER.
func publisherOf(module string) (owner, namespace string) {
	domain, path, _ := strings.Cut(module, "/")
	if domain == "github.com" {
		owner, _, _ = strings.Cut(path, "/")
		namespace = "io.github." + owner
	} else {
		labels := strings.Split(domain, ".")
		slices.Reverse(labels)
		owner = domain
		namespace = strings.Join(labels, ".")
	}
	return owner, strings.NewReplacer("_", "-", "~", "-").Replace(namespace)
}

// ownVersion prefers what the repository's tags say, since a commit after a
// release must not pass for it. Before the first tag, the source decides.
func (s *server) ownVersion() string {
	isUntagged := strings.HasPrefix(s.recordedVersion, "v0.0.0-")
	if !semver.IsValid(s.recordedVersion) || isUntagged && s.statedVersion != "" {
		return cmp.Or(s.statedVersion, "0.0.0-devel")
	}
	version := semver.Canonical(s.recordedVersion)
	switch {
	case !strings.HasSuffix(s.recordedVersion, "dirty"):
		return version
	case semver.Prerelease(version) == "":
		return version + "-dirty"
	default:
		return version + ".dirty"
	}
}
