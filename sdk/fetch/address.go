package fetch

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// allowedHost is a name or a network that a [Guard] may reach.
type allowedHost struct {
	name    string
	network netip.Prefix
	// port is 0 for any.
	port uint16
}

var errNoHost = errors.New("must be a host name or an IP address, with or without a port, " +
	"or a network such as 10.1.0.0/16")

// AllowHost lets the guard reach a host although it is not public. The text is a
// name or an IP address, with or without a port, or a network such as 10.1.0.0/16.
// Call it before the guard is in use.
func (g *Guard) AllowHost(text string) error {
	host, err := parseHost(text)
	if err != nil {
		return err
	}
	g.allowed = append(g.allowed, host)
	return nil
}

func parseHost(text string) (allowedHost, error) {
	if network, err := netip.ParsePrefix(text); err == nil {
		return allowedHost{network: network}, nil
	}
	var host allowedHost
	if name, digits, err := net.SplitHostPort(text); err == nil {
		host.port, err = parsePort(digits)
		if err != nil || host.port == 0 {
			return host, errNoHost
		}
		text = name
	}
	if address, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		address = address.Unmap()
		host.network = netip.PrefixFrom(address, address.BitLen())
		return host, nil
	}
	host.name = canonicalName(text)
	if host.name == "" || strings.Trim(host.name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return host, errNoHost
	}
	return host, nil
}

func (h allowedHost) matches(name string, address netip.Addr, port uint16) bool {
	if h.port != 0 && h.port != port {
		return false
	}
	if h.name != "" {
		return h.name == canonicalName(name)
	}
	return h.network.Contains(address)
}

func canonicalName(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") }

func parsePort(digits string) (uint16, error) {
	port, err := strconv.ParseUint(digits, 10, 16)
	return uint16(port), err
}

func portOf(u *url.URL) (uint16, error) {
	usual := "80"
	if u.Scheme == "https" {
		usual = "443"
	}
	return parsePort(cmp.Or(u.Port(), usual))
}

// permits reports whether the guard may connect to an address that a name stands for.
func (g *Guard) permits(name string, target netip.AddrPort) bool {
	address := target.Addr().Unmap().WithZone("")
	if isPublic(address) {
		return true
	}
	return slices.ContainsFunc(g.allowed, func(h allowedHost) bool { return h.matches(name, address, target.Port()) })
}

// isPublic reports whether an address belongs to the open internet.
func isPublic(address netip.Addr) bool {
	within := func(networks ...string) bool {
		for _, network := range networks {
			if netip.MustParsePrefix(network).Contains(address) {
				return true
			}
		}
		return false
	}
	switch {
	case within("64:ff9b::/96"):
		// NAT64 leads to the IPv4 address in the last four bytes.
		return isPublic(netip.AddrFrom4([4]byte(address.AsSlice()[12:])))
	case address.Is6():
		// Teredo and 6to4 are tunnels to IPv4 addresses of any kind.
		return within("2000::/3") && !within("2001::/32", "2002::/16")
	}
	// Shared address space holds VPNs and a metadata service, and the single
	// address is Azure's platform endpoint, which only its machines can reach.
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!within("0.0.0.0/8", "100.64.0.0/10", "168.63.129.16/32", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4")
}

// refusal does not give the address, which would tell the agent what an
// internal name stands for.
func (g *Guard) refusal(host string) *sdk.Problem {
	detail := host + " is this machine or on a private network, so it was not contacted"
	if g.Flag != "" {
		detail += "; " + g.Flag + " can allow it"
	}
	return sdk.Refusedf("%s", detail)
}
