package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

// Host is a name, an address or a network that a [Guard] may reach.
type Host struct {
	name    string
	network netip.Prefix
	// port is 0 for any.
	port uint16
}

// ParseHost reads a host name or an IP address, with or without a port, or a
// network such as 10.1.0.0/16.
func ParseHost(text string) (Host, error) {
	if network, err := netip.ParsePrefix(text); err == nil {
		return Host{network: network}, nil
	}
	var host Host
	bad := errors.New("must be a host name or an IP address, with or without a port, or a network such as 10.1.0.0/16")
	if name, digits, err := net.SplitHostPort(text); err == nil {
		port, err := strconv.ParseUint(digits, 10, 16)
		if err != nil || port == 0 {
			return host, bad
		}
		text = name
		host.port = uint16(port)
	}
	if address, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		host.network = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
		return host, nil
	}
	host.name = canonical(text)
	if host.name == "" || strings.Trim(host.name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return host, bad
	}
	return host, nil
}

func canonical(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") }

func portOf(u *url.URL) (uint16, error) {
	usual := "80"
	if u.Scheme == "https" {
		usual = "443"
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usual), 10, 16)
	return uint16(port), err
}

// literal returns the address of a host that needs no lookup.
func literal(host string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(host)
	return address, err == nil
}

func (g *Guard) permits(name string, target netip.AddrPort) bool {
	address := target.Addr().Unmap().WithZone("")
	return public(address) || slices.ContainsFunc(g.Allow, func(h Host) bool {
		return (h.port == 0 || h.port == target.Port()) &&
			(h.network.Contains(address) || h.name != "" && h.name == canonical(name))
	})
}

// public reports whether an address belongs to the open internet.
func public(address netip.Addr) bool {
	within := func(networks ...string) bool {
		return slices.ContainsFunc(
			networks,
			func(network string) bool { return netip.MustParsePrefix(network).Contains(address) },
		)
	}
	switch {
	case within("64:ff9b::/96"):
		// NAT64 leads to the IPv4 address in the last four bytes.
		return public(netip.AddrFrom4([4]byte(address.AsSlice()[12:])))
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

// dial connects to the first permitted address of a host that answers.
func (g *Guard) dial(ctx context.Context, _, hostPort string) (net.Conn, error) {
	host, digits, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	addresses, err := g.resolve(ctx, host)
	if err != nil || len(addresses) == 0 {
		return nil, fmt.Errorf("the name %s could not be resolved", host)
	}
	err = g.refusal(host)
	for _, address := range addresses {
		if target := netip.AddrPortFrom(address.Unmap(), uint16(port)); g.permits(host, target) {
			var conn net.Conn
			if conn, err = g.connect(ctx, target); err == nil {
				return conn, nil
			}
		}
	}
	return nil, err
}

func (g *Guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, known := literal(host); known {
		return []netip.Addr{address}, nil
	}
	if g.Resolve != nil {
		return g.Resolve(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func (g *Guard) connect(ctx context.Context, target netip.AddrPort) (net.Conn, error) {
	if g.Dial != nil {
		return g.Dial(ctx, target)
	}
	// Short enough that a dead address leaves time for the host's next one.
	return (&net.Dialer{Timeout: 8 * time.Second}).DialContext(ctx, "tcp", target.String())
}

// AllowHost lets the guard reach a host although it is not public.
func (g *Guard) AllowHost(text string) error {
	host, err := ParseHost(text)
	if err == nil {
		g.Allow = append(g.Allow, host)
	}
	return err
}
