// Package version says what a program was built from.
package version

import "runtime/debug"

// String is what the Go toolchain has stamped: the commit's tag or a pseudo-version, with +dirty for
// uncommitted changes. It is "(devel)" for a build outside a git checkout.
func String() string {
	if info, found := debug.ReadBuildInfo(); found && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
