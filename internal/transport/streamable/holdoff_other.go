//go:build !linux

package streamable

import "net"

// holdOff has no way here to empty the queue of a listener before it closes.
func holdOff(net.Listener) {}
