// Package statuslist keeps a list of resources short enough for a status.
package statuslist

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// MaxListed is how many resources a list in a status names.
const MaxListed = 50

// More stands for the resources that a list has no room for.
var More = v1alpha1.Thing{Kind: "more", ID: "than can be listed"}

// Capped drops repeats, and ends with More if there are too many.
func Capped(resources []v1alpha1.Thing) []v1alpha1.Thing { return CappedAt(MaxListed, resources) }

// CappedAt is Capped with another limit.
func CappedAt(limit int, resources []v1alpha1.Thing) (kept []v1alpha1.Thing) {
	for _, resource := range resources {
		switch {
		case slices.ContainsFunc(kept, resource.Is):
		case len(kept) == limit:
			return append(kept, More)
		default:
			kept = append(kept, resource)
		}
	}
	return kept
}

// Limit is how much of a list a status, or a pod's annotation, has room for.
type Limit struct{ Count, Bytes int }

// Fit is the one rule for a list that is too long: the lowest ranks stay, in the list's order. The caller has to record
// that some were dropped.
func Fit[Item any](all []Item, limit Limit, rank, size func(Item) int) (kept, dropped []Item) {
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(all[a]), rank(all[b])) })
	fits := make([]bool, len(all))
	for _, i := range order {
		limit.Count, limit.Bytes = limit.Count-1, limit.Bytes-size(all[i])
		fits[i] = limit.Count >= 0 && limit.Bytes >= 0
	}
	for i, item := range all {
		if fits[i] {
			kept = append(kept, item)
		} else {
			dropped = append(dropped, item)
		}
	}
	return kept, dropped
}

// EncodedSize is a size for Fit.
func EncodedSize[Item any](item Item) int {
	encoded, _ := json.Marshal(item) // plain data always encodes
	return len(encoded) + len(",")
}
