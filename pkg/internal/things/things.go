// Package things keeps a list of things short enough for a status.
package things

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// MaxListed is how many things a list in a status names.
const MaxListed = 50

// More stands for the things that a list has no room for.
var More = v1alpha1.Thing{Kind: "more", ID: "than can be listed"}

// Capped drops repeats, and ends with More if there are too many.
func Capped(things []v1alpha1.Thing) []v1alpha1.Thing { return CappedAt(MaxListed, things) }

// CappedAt is Capped with another limit.
func CappedAt(limit int, things []v1alpha1.Thing) (kept []v1alpha1.Thing) {
	for _, thing := range things {
		switch {
		case slices.ContainsFunc(kept, thing.Is):
		case len(kept) == limit:
			return append(kept, More)
		default:
			kept = append(kept, thing)
		}
	}
	return kept
}
