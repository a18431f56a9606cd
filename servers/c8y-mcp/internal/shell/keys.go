package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk"
)

const maxKeyFile = 1 << 20

// keys are the user's ssh identities: the agent's, then those in the files
// that ssh reads by default. The agent is never forwarded.
type keys struct {
	signers []ssh.Signer
	// skipped says why each other source is of no use.
	skipped []string
	close   func()
}

func loadKeys(ctx context.Context, home, socket string) (*keys, error) {
	k := &keys{close: func() {}}
	if err := k.addAgent(ctx, socket); err != nil {
		k.skipf("No ssh agent can be used: %v.", err)
	}
	if home != "" {
		k.addDefaultFiles(home)
	}
	if len(k.signers) == 0 {
		k.close()
		return nil, &sdk.Problem{
			Type:   "ssh_denied",
			Title:  "No SSH Key",
			Status: http.StatusForbidden,
			Detail: "There is no usable key in an ssh agent, or in ~/.ssh as id_ed25519, id_ecdsa or id_rsa. " +
				k.advice(),
			Hint: "Nothing was run. Only the user can supply a key; passwords are not used.",
		}
	}
	return k, nil
}

func (k *keys) addDefaultFiles(home string) {
	for _, name := range []string{"id_ed25519", "id_ecdsa", "id_rsa"} {
		err := k.addFile(filepath.Join(home, ".ssh", name))
		_, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
		switch {
		case isLocked:
			k.skipf("~/.ssh/%s has a passphrase, so the user must load it with ssh-add.", name)
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			k.skipf("~/.ssh/%s cannot be used: %v.", name, err)
		}
	}
}

func (k *keys) skipf(format string, args ...any) {
	k.skipped = append(k.skipped, fmt.Sprintf(format, args...))
}

// advice tells the user what would make more keys usable.
func (k *keys) advice() string { return strings.Join(k.skipped, " ") }

func (k *keys) addAgent(ctx context.Context, socket string) (err error) {
	var conn io.ReadWriteCloser
	switch {
	case runtime.GOOS == "windows" && socket == "":
		conn, err = os.OpenFile(`\\.\pipe\openssh-ssh-agent`, os.O_RDWR, 0)
	case socket == "":
		err = errors.New("the server's environment has no SSH_AUTH_SOCK")
	default:
		conn, err = new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	if err != nil {
		return err
	}
	// An agent may wait for a touch that never comes.
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	k.close = func() {
		stop()
		_ = conn.Close()
	}
	k.signers, err = agent.NewClient(conn).Signers()
	return err
}

// readLines reads a file for ssh's parsers, which end a line only at \n.
func readLines(path string, limit int64) ([]byte, error) {
	text, err := textfile.Read(path, limit)
	return regexp.MustCompile(`\r+\n?`).ReplaceAll(text, []byte("\n")), err
}

// addFile adds a private key, after its certificate if one lies beside it.
func (k *keys) addFile(path string) error {
	text, err := readLines(path, maxKeyFile)
	if err != nil {
		return err
	}
	signer, err := ssh.ParsePrivateKey(text)
	if err != nil {
		return err
	}
	// A key works without its certificate, so one that cannot be read is left out.
	text, _ = readLines(path+"-cert.pub", maxKeyFile)
	public, _, _, _, _ := ssh.ParseAuthorizedKey(text)
	if certificate, isCertificate := public.(*ssh.Certificate); isCertificate {
		if certified, err := ssh.NewCertSigner(certificate, signer); err == nil {
			k.signers = append(k.signers, certified)
		}
	}
	k.signers = append(k.signers, signer)
	return nil
}
