package shell

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// access is a remote-access configuration of a device.
type access struct {
	id, name, host string
	port           int64
}

// chooseAccess returns the PASSTHROUGH configuration that has a name or an id, or
// the one that is most likely for ssh if none is wanted.
func chooseAccess(ctx context.Context, device, wanted string) (access, error) {
	all, err := listAccess(ctx, device)
	if err != nil {
		return access{}, err
	}
	if wanted == "" {
		return likeliestForSSH(all), nil
	}
	var names []string
	for _, one := range all {
		names = append(names, fmt.Sprintf("%q (id %s)", one.name, one.id))
	}
	listed := strings.Join(names, ", ")

	// The first way of matching that finds anything decides.
	for _, matches := range []func(access) bool{
		func(a access) bool { return a.id == wanted },
		func(a access) bool { return strings.EqualFold(a.name, wanted) },
		func(a access) bool { return a.nameMatches(wanted) },
	} {
		first := slices.IndexFunc(all, matches)
		if first < 0 {
			continue
		}
		if slices.ContainsFunc(all[first+1:], matches) {
			return access{}, sdk.Invalidf("configuration", "is ambiguous; give the id of one of %s", listed)
		}
		return all[first], nil
	}
	return access{}, sdk.Invalidf("configuration", "is none of the device's PASSTHROUGH configurations: %s", listed)
}

// listAccess returns the PASSTHROUGH configurations of a device, and fails if it has none.
func listAccess(ctx context.Context, device string) ([]access, error) {
	list, err := readByID(ctx, accessPath+"/devices/", device, "/configurations")
	if err != nil {
		return nil, err
	}
	var all []access
	for _, item := range list.Array() {
		if strings.EqualFold(item.Get("protocol").Str, "PASSTHROUGH") {
			all = append(all, access{
				id:   item.Get("id").String(),
				name: item.Get("name").Str,
				host: item.Get("hostname").Str,
				port: item.Get("port").Int(),
			})
		}
	}
	if len(all) == 0 {
		return nil, &sdk.Problem{
			Type:   "no_remote_access",
			Title:  "No Remote Access",
			Status: http.StatusNotFound,
			Detail: fmt.Sprintf("Device %s has no remote-access configuration of the protocol PASSTHROUGH.", device),
			Hint:   "Send the command as a c8y_Command operation, or ask the user to set up remote access.",
		}
	}
	return all, nil
}

// likeliestForSSH prefers port 22, then a name with ssh in it, and then the first.
func likeliestForSSH(all []access) access {
	for _, one := range all {
		if one.port == sshPort {
			return one
		}
	}
	for _, one := range all {
		if one.nameMatches("*ssh*") {
			return one
		}
	}
	return all[0]
}

func (a access) nameMatches(pattern string) bool {
	matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(a.name)) // A bad pattern matches nothing.
	return matches
}
