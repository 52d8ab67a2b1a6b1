//go:build !linux

package node

import (
	"context"
	"net"
)

// Start fails on this system.
func (Node) Start(context.Context, string, bool) error { return Supported() }

// Stop has nothing to do on this system.
func (Node) Stop(context.Context) error { return nil }

// PID finds nothing on this system.
func (Node) PID() (int, bool) { return 0, false }

// Ctr fails on this system.
func (Node) Ctr(context.Context, ...string) error { return Supported() }

// Listen fails on this system.
func (Node) Listen() (net.Listener, error) { return nil, Supported() }

// Main fails on this system.
func Main([]string) error { return Supported() }

// RestartAPIServer cannot work here.
func (Node) RestartAPIServer(context.Context) error { return ErrUnsupported }
