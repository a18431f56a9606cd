//go:build !linux

package streamable

import "net"

// emptyAcceptQueue does nothing here, as only Linux can filter a listener's packets.
func emptyAcceptQueue(net.Listener) {}
