package files_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree makes files that hold their own names, and links among them.
func tree(t *testing.T) string {
	root := t.TempDir()
	for _, name := range []string{"open/a.txt", "open/deep/b.txt", "open/keys/id", "open/keys2/c.txt", "open/pass", "open-too/secret", "secret"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(name), 0o600))
	}
	for link, target := range map[string]string{
		"open/out": "../secret", "open/outdir": "../open-too", "open/in": "deep/b.txt", "open/tokeys": "keys",
		"alias": "open", "open/keys/away": "../a.txt", "open/loop": "loop",
	} {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(root, link)); err != nil {
			t.Skipf("this user cannot make links: %v", err)
		}
	}
	must(t, os.Link(filepath.Join(root, "open/pass"), filepath.Join(root, "open/hard")))
	return root
}

func read(t *testing.T, rules files.Rules, path string) string {
	guard, err := files.NewGuard(rules)
	must(t, err)
	data, err := files.Read(sdk.WithBackend(t.Context(), guard), path, 100)
	if err != nil {
		return sdk.Failure(err).Type
	}
	return string(data)
}

func TestOnlyWhatIsAllowedAndNotDeniedIsRead(t *testing.T) {
	root := tree(t)
	some := files.Rules{Allow: []string{"open"}, Deny: []string{"~/open/keys/", "open/pass", "open/later"}}
	all := files.Rules{Anywhere: true, Deny: []string{"alias/keys"}}
	for _, c := range []struct {
		rule       string
		rules      files.Rules
		path, want string
	}{
		{"nothing by default", files.Rules{}, "open/a.txt", "refused"},
		{"a file in an allowed folder", some, "open/deep/b.txt", "open/deep/b.txt"},
		{"an absolute path", some, filepath.Join(root, "open/a.txt"), "open/a.txt"},
		{"a path from home", some, "~/open/a.txt", "open/a.txt"},
		{"a link that stays inside", some, "open/in", "open/deep/b.txt"},
		{"a link that leads inside", some, "alias/a.txt", "open/a.txt"},
		{"an allowed link", files.Rules{Allow: []string{"alias"}}, "open/a.txt", "open/a.txt"},
		{"one allowed file", files.Rules{Allow: []string{"secret"}}, "secret", "secret"},
		{"dots", some, "open/../secret", "refused"},
		{"a sibling with the same prefix", some, "open-too/secret", "refused"},
		{"a link to a file outside", some, "open/out", "refused"},
		{"a link to a folder outside", some, "open/outdir/secret", "refused"},
		{"a missing file outside looks like any other", some, "open/outdir/none", "refused"},
		{"deny wins", some, "open/keys/id", "refused"},
		{"deny wins over an allowed file", files.Rules{Allow: []string{"secret"}, Deny: []string{"."}}, "secret", "refused"},
		{"deny spares a sibling with the same prefix", some, "open/keys2/c.txt", "open/keys2/c.txt"},
		{"a link into a denied folder", some, "open/tokeys/id", "refused"},
		{"a missing file in a denied folder", some, "open/tokeys/none", "refused"},
		{"a link out of a denied folder", some, "open/keys/away", "refused"},
		{"a hard link to a denied file", some, "open/hard", "refused"},
		{"a denied folder that does not exist yet", some, "open/later/x", "refused"},
		{"a missing file", some, "open/none", "file_unreadable"},
		{"a folder", some, "open/deep", "file_unreadable"},
		{"a link to itself", some, "open/loop", "file_unreadable"},
		{"no path", some, "", "file_unreadable"},
		{"anywhere", all, "secret", "secret"},
		{"anywhere but the denied, named by a link", all, "open/keys/id", "refused"},
		{"an allow list narrows anywhere", files.Rules{Anywhere: true, Allow: []string{"open"}}, "secret", "refused"},
		{"at the size limit", files.Rules{Anywhere: true, MaxSize: 6}, "secret", "secret"},
		{"over the size limit", files.Rules{Anywhere: true, MaxSize: 5}, "secret", "file_too_large"},
	} {
		c.rules.Dir = root
		c.rules.Home = root
		if got := read(t, c.rules, c.path); got != c.want {
			t.Errorf("%s: %s gave %s, want %s", c.rule, c.path, got, c.want)
		}
	}
}

func TestWhatIsHiddenUnderHomeIsReadOnlyIfItIsNamed(t *testing.T) {
	root := tree(t)
	for _, name := range []string{"open/.netrc", "open/.docker/config", "open/.docker/.key", "open/deep/.env", "open-too/.env"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(name), 0o600))
	}
	must(t, os.Symlink(".docker", filepath.Join(root, "open/plain")))
	must(t, os.Symlink("deep", filepath.Join(root, "open/.linked")))
	for _, c := range []struct{ rule, allow, path, want string }{
		{"a hidden file", "", "~/.netrc", "refused"},
		{"a file in a hidden folder", "", "~/.docker/config", "refused"},
		{"a hidden file further down", "", "~/deep/.env", "refused"},
		{"a missing one looks like any other", "", "~/.none/x", "refused"},
		{"home under another name", "", "open/.netrc", "refused"},
		{"a plain link to a hidden folder", "", "~/plain/config", "refused"},
		{"a hidden link to a plain folder", "", "~/.linked/b.txt", "refused"},
		{"a plain file", "", "~/a.txt", "open/a.txt"},
		{"a hidden file outside home", "", "open-too/.env", "open-too/.env"},
		{"allowing home names nothing hidden", "~", "~/.netrc", "refused"},
		{"nor does allowing what holds home", ".", "~/.netrc", "refused"},
		{"nor does allowing a plain folder", "~/deep", "~/deep/.env", "refused"},
		{"a named file", "~/.netrc", "~/.netrc", "open/.netrc"},
		{"a named folder", "~/.docker", "~/.docker/config", "open/.docker/config"},
		{"a folder that is named by a link", "~/plain", "~/plain/config", "open/.docker/config"},
		{"a hidden file in a named folder", "~/.docker", "~/.docker/.key", "refused"},
	} {
		rules := files.Rules{
			Anywhere: true,
			Allow:    strings.Fields(c.allow),
			Dir:      root,
			Home:     filepath.Join(root, "alias"),
		}
		if got := read(t, rules, c.path); got != c.want {
			t.Errorf("%s: %s gave %s, want %s", c.rule, c.path, got, c.want)
		}
	}
}

func TestLetterCaseFollowsTheFileSystem(t *testing.T) {
	root := tree(t)
	rules := files.Rules{Dir: root, Allow: []string{"open"}, Deny: []string{"open/keys"}}
	want := "open/a.txt"
	if os.Mkdir(filepath.Join(root, "OPEN"), 0o755) == nil {
		must(t, os.WriteFile(filepath.Join(root, "OPEN/a.txt"), nil, 0o600))
		want = "refused"
	}
	if got := read(t, rules, "OPEN/a.txt"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := read(t, rules, "OPEN/KEYS/id"); got != "refused" {
		t.Errorf("a denied folder in other letters gave %s", got)
	}
}

func TestTheServersOwnProcessIsNoFile(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink("/proc/self/status", link))
	for path, want := range map[string]string{"/proc/self/status": "refused", link: "refused", os.DevNull: "file_unreadable", "/": "file_unreadable"} {
		if got := read(t, files.Rules{Anywhere: true}, path); got != want {
			t.Errorf("%s gave %s, want %s", path, got, want)
		}
	}
}

func TestARuleThatWouldCoverNothingIsAnError(t *testing.T) {
	for _, rules := range []files.Rules{{Allow: []string{"missing"}}, {Allow: []string{""}}, {Deny: []string{"~other/keys"}}} {
		rules.Dir = t.TempDir()
		if _, err := files.NewGuard(rules); err == nil {
			t.Errorf("%+v was accepted", rules)
		}
	}
}

func TestAFileThatChangesAfterItsCheckIsNotRead(t *testing.T) {
	for name, change := range map[string]func(path string){
		"rewritten": func(path string) { must(t, os.WriteFile(path, []byte("longer than it was"), 0o600)) },
		"turned into a link": func(path string) {
			must(t, os.Remove(path))
			must(t, os.Symlink(filepath.Join("..", "secret"), path))
		},
	} {
		root := tree(t)
		guard, err := files.NewGuard(files.Rules{Dir: root, Allow: []string{"open"}})
		must(t, err)
		file, err := guard.Find("open/a.txt")
		must(t, err)
		early, err := file.Open()
		must(t, err)
		change(file.Path)
		if _, err := file.Open(); err == nil {
			t.Errorf("%s: it was opened", name)
		}
		if data, err := io.ReadAll(early); err == nil && string(data) != "open/a.txt" {
			t.Errorf("%s: a reader that was open got %q", name, data)
		}
		must(t, early.Close())
	}
}

func TestAFolderSwappedForALinkDuringTheCheckLeadsNowhere(t *testing.T) {
	root := tree(t)
	at := func(name string) string { return filepath.Join(root, name) }
	must(t, os.WriteFile(at("open/deep/id"), []byte("harmless"), 0o600))
	guard, err := files.NewGuard(files.Rules{Dir: root, Allow: []string{"open"}, Deny: []string{"open/keys"}})
	must(t, err)
	var done atomic.Bool
	var swapper sync.WaitGroup
	swapper.Go(func() {
		for !done.Load() {
			for _, name := range []string{"open/deep", "open/tokeys"} {
				_ = os.Rename(at(name), at("open/x"))
				_ = os.Rename(at("open/x"), at(name))
			}
		}
	})
	for range 3000 {
		data, _ := files.Read(sdk.WithBackend(t.Context(), guard), "open/x/id", 100)
		if strings.Contains(
			string(data),
			"keys",
		) {
			t.Error("the denied file was read")
		}
	}
	done.Store(true)
	swapper.Wait()
}
