package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/celcondition"
)

// WatchedKinds are the kinds of cluster that have a trigger.
type WatchedKinds struct {
	// Kinds have the form Kind.group.
	Kinds []string
	// Partial means that there may be others, so only what looks like a typo gets a warning.
	Partial bool
}

// warn is empty for an entry of a policy's kinds that is watched, or may be.
func (w WatchedKinds) warn(entry string) string {
	if slices.ContainsFunc(w.Kinds, func(kind string) bool { return celcondition.NamesKind(entry, kind) }) {
		return ""
	}
	unwatched := "no trigger watches the kind " + entry
	if !w.Partial {
		return unwatched + "; the watched kinds are " + cmp.Or(strings.Join(w.Kinds, ", "), "none")
	}
	unwatched += " by default; "
	bare, group, _ := strings.Cut(entry, ".")
	for _, kind := range w.Kinds {
		otherBare, otherGroup, _ := strings.Cut(kind, ".")
		switch {
		case !isNear(bare, otherBare):
		case group == "":
			return unwatched + "did you mean " + otherBare + "?"
		case isNear(group, otherGroup) || strings.Contains(otherGroup, group):
			return unwatched + "did you mean " + kind + "?"
		}
	}
	if strings.HasSuffix(bare, "s") && !strings.HasSuffix(bare, "ss") {
		return unwatched + "it looks like a plural, and a kind is singular"
	}
	return ""
}

// isNear reports whether two names differ only in case, and in up to two letters side by side.
func isNear(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 2
}
