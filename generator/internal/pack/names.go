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
	word         = `[a-z0-9][a-z0-9._-]*`
	npmName      = `(@` + word + `/)?` + word
	registryName = `[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+`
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
	if o.NPMName != "" && !matches(npmName, o.NPMName) {
		faults = append(
			faults,
			fmt.Errorf("%q cannot name an npm package; write it as my-server or @team/my-server", o.NPMName),
		)
	}
	if o.RegistryName != "" && !matches(registryName, o.RegistryName) {
		faults = append(
			faults,
			fmt.Errorf("%q cannot name a server in the registry; write it as com.example/my-server", o.RegistryName),
		)
	}
	if u, err := url.Parse(
		o.DownloadURL,
	); o.DownloadURL != "" &&
		(err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(o.DownloadURL, "?# ")) {
		faults = append(
			faults,
			errors.New("the download URL must look like https://host/folder, with no user name or query"),
		)
	}
	if err := errors.Join(faults...); err != nil {
		return OptionError{err}
	}
	return nil
}

// checkVersion refuses build metadata too, since npm drops it.
func checkVersion(version string) error {
	if v := "v" + strings.TrimPrefix(version, "v"); semver.Canonical(v) != v {
		return fmt.Errorf(
			"%q cannot be a package's version; give --set-version one such as 1.2.0 or 1.2.0-rc.1",
			version,
		)
	}
	return nil
}

// name fills in what the options leave open.
func (r *release) name() error {
	if !matches(word, r.command) {
		return fmt.Errorf(
			"%q cannot name a command; give app.Server a Name of small letters, digits and hyphens",
			r.command,
		)
	}
	r.summary = cmp.Or(r.summary, "The MCP server "+r.command+".")
	r.Version = strings.TrimPrefix(cmp.Or(r.Version, r.ownVersion()), "v")
	domain, path, _ := strings.Cut(r.module, "/")
	labels := strings.Split(domain, ".")
	slices.Reverse(labels)
	namespace := strings.Join(labels, ".")
	owner := domain
	if domain == "github.com" {
		owner, _, _ = strings.Cut(path, "/")
		namespace = "io.github." + owner
	}
	r.NPMName, r.Author = cmp.Or(r.NPMName, r.command), cmp.Or(r.Author, owner)
	r.RegistryName = cmp.Or(r.RegistryName, strings.NewReplacer("_", "-", "~", "-").Replace(namespace)+"/"+r.command)
	return checkVersion(r.Version)
}

// ownVersion prefers what the repository's tags say, since a commit after a
// release must not pass for it. Before the first tag, the source decides.
func (s *server) ownVersion() string {
	if !semver.IsValid(s.recorded) || s.stated != "" && strings.HasPrefix(s.recorded, "v0.0.0-") {
		return cmp.Or(s.stated, "0.0.0-devel")
	}
	version := semver.Canonical(s.recorded)
	switch {
	case !strings.HasSuffix(s.recorded, "dirty"):
		return version
	case semver.Prerelease(version) == "":
		return version + "-dirty"
	default:
		return version + ".dirty"
	}
}
