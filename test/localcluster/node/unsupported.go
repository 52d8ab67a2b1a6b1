//go:build !linux

package node

import "context"

// Start fails on this system.
func (Node) Start(context.Context, string, bool) error { return Supported() }

// Stop has nothing to do on this system.
func (Node) Stop(context.Context) error { return nil }

// Running is false on this system.
func (Node) Running() bool { return false }

// Import fails on this system.
func (Node) Import(context.Context, string) error { return Supported() }

// Main fails on this system.
func Main([]string) error { return Supported() }
