package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

const maxKnownHosts = 32 << 20

// hostAddress names a device in known_hosts, where every device would otherwise
// be 127.0.0.1: DEVICE.TENANT-HOST, after the configuration's host if that is
// another machine. The tenant's text cannot become a pattern or a second entry.
func (c *remoteCommand) hostAddress() string {
	var parts []string
	isDeviceItself := slices.Contains([]string{"", "127.0.0.1", "::1", "localhost"}, c.access.host)
	if !isDeviceItself {
		parts = append(parts, c.access.host)
	}
	parts = append(parts, c.Device)
	if tenant, err := url.Parse(c.step.URL); err == nil {
		parts = append(parts, tenant.Hostname())
	}
	name := strings.Map(hostCharacter, strings.ToLower(strings.Join(parts, ".")))
	return net.JoinHostPort(name, strconv.FormatInt(cmp.Or(c.access.port, sshPort), 10))
}

// hostCharacter replaces all but letters, digits and dots with a hyphen.
func hostCharacter(r rune) rune {
	if strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.", r) {
		return r
	}
	return '-'
}

// hostKeys is what the user's known_hosts says. It is never written to.
type hostKeys struct {
	db      *knownhosts.HostKeyDB
	address string
}

func loadKnownHosts(home, address string) (*hostKeys, error) {
	if home == "" {
		return nil, errors.New("finding ~/.ssh/known_hosts: the server's environment has no HOME")
	}
	text, err := readLines(filepath.Join(home, ".ssh", "known_hosts"), maxKnownHosts)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading ~/.ssh/known_hosts: %w", err)
	}
	h := &hostKeys{address: address}
	// The library reads only files, and only plain UTF-8.
	clean, err := os.CreateTemp("", "known_hosts")
	if err != nil {
		return nil, fmt.Errorf("reading ~/.ssh/known_hosts: %w", err)
	}
	defer os.Remove(clean.Name())
	_, err = clean.Write(text)
	if err = errors.Join(err, clean.Close()); err == nil {
		h.db, err = knownhosts.NewDB(clean.Name())
	}
	if err != nil {
		cause := strings.ReplaceAll(err.Error(), clean.Name(), "~/.ssh/known_hosts")
		return nil, fmt.Errorf("reading the host keys: %s", cause)
	}
	return h, nil
}

// algorithms puts the kinds of key that are on file first, since a device has
// several, and then the kind that ssh itself would show.
func (h *hostKeys) algorithms() []string {
	return slices.Concat(h.db.HostKeyAlgorithms(h.address), []string{
		ssh.KeyAlgoED25519,
		ssh.KeyAlgoECDSA256,
		ssh.KeyAlgoECDSA384,
		ssh.KeyAlgoECDSA521,
		ssh.KeyAlgoRSASHA512,
		ssh.KeyAlgoRSASHA256,
	})
}

func (h *hostKeys) check(address string, remote net.Addr, key ssh.PublicKey) error {
	err := h.db.HostKeyCallback()(address, remote, key)
	if err == nil {
		return nil
	}
	name := knownhosts.Normalize(address)
	fingerprint := key.Type() + " " + ssh.FingerprintSHA256(key)
	problem := &sdk.Problem{
		Type: "refused", Title: "Host Key Rejected", Status: http.StatusForbidden,
		Detail: fmt.Sprintf("The host key of %s (%s) is revoked, or its certificate is not valid.", name, fingerprint),
		Hint:   "Nothing was run. Tell the user. Trusting a key is their decision: do not change known_hosts yourself.",
	}
	switch {
	case knownhosts.IsHostKeyChanged(err):
		problem.Title = "Host Key Changed"
		const detail = "%s shows the host key %s, which is not the one in ~/.ssh/known_hosts. " +
			"Someone may be posing as the device. " +
			"If it was reinstalled, the user can forget the old key with: ssh-keygen -R '%s'"
		problem.Detail = fmt.Sprintf(detail, name, fingerprint, name)
	case knownhosts.IsHostUnknown(err):
		problem.Title = "Host Key Unknown"
		const detail = "%s is not in ~/.ssh/known_hosts. Its host key is %s. If the user finds that this is the device's, " +
			"they add the line under knownHostsLine to that file."
		problem.Detail = fmt.Sprintf(detail, name, fingerprint)
		entry := knownhosts.Line([]string{address}, key)
		problem.Extra = rawjson.AppendMember(nil, "knownHostsLine", rawjson.Quote(entry))
	}
	return problem
}
