package fetch

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"time"
)

// dial connects to the first permitted address of a host that answers.
func (g *Guard) dial(ctx context.Context, _, hostPort string) (net.Conn, error) {
	host, digits, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := parsePort(digits)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	addresses, err := g.resolve(ctx, host)
	if err != nil || len(addresses) == 0 {
		return nil, fmt.Errorf("the name %s could not be resolved", host)
	}
	var lastErr error = g.refusal(host)
	for _, address := range addresses {
		target := netip.AddrPortFrom(address.Unmap(), port)
		if !g.permits(host, target) {
			continue
		}
		conn, err := g.connect(ctx, target)
		if err == nil {
			return conn, nil
		}
		lastErr = err
	}
	return nil, lastErr
}

func (g *Guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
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
