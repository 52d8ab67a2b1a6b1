package step

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// MaxThings is how many things a list in a status holds.
const MaxThings = 50

// Capped drops repeats, and has one entry stand for whatever is past what a status holds.
func Capped(things []v1alpha1.Thing) (kept []v1alpha1.Thing) {
	for _, thing := range things {
		switch {
		case slices.ContainsFunc(kept, thing.Is):
		case len(kept) == MaxThings:
			return append(kept, v1alpha1.Thing{Kind: "more", ID: "than can be listed"})
		default:
			kept = append(kept, thing)
		}
	}
	return kept
}
