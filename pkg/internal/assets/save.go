package assets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// A status holds this much of one set.
const (
	maxSaved      = 500
	maxSavedBytes = 200 << 10
)

// All gives every asset in the order in which they were found, and says what the set has missed, if anything.
func (s *Set) All() (all []v1alpha1.Asset, gap string) {
	for _, e := range s.entries {
		all = append(all, *e.DeepCopy())
	}
	return all, s.gap
}

// Save gives what fits in a status. A set that goes on from it knows if it has lost sight of anything.
func (s *Set) Save() (saved []v1alpha1.Asset, gap string) {
	all, gap := s.All()
	saved, lost := Fit(all, maxSaved, maxSavedBytes)
	return saved, cmp.Or(gap, lost)
}

// byImportance has first what may still cost money.
var byImportance = []v1alpha1.AssetState{
	v1alpha1.AssetUnconfirmed, v1alpha1.AssetAwaited, v1alpha1.AssetKept, v1alpha1.AssetAssumed, v1alpha1.AssetGone,
}

// Fit keeps the most important assets, in their order. gap is set if it leaves out any that may still exist and
// is meant to go.
func Fit(all []v1alpha1.Asset, count, bytes int) (kept []v1alpha1.Asset, gap string) {
	fits := make([]bool, len(all))
	for _, state := range byImportance {
		for i, asset := range all {
			if asset.State != state {
				continue
			}
			count, bytes = count-1, bytes-sizeOf(asset)
			fits[i] = count >= 0 && bytes >= 0
			if !fits[i] && IsOpen(asset) {
				gap = "there were more load balancers, volumes and snapshots than a status can hold"
			}
		}
	}
	for i, asset := range all {
		if fits[i] {
			kept = append(kept, asset)
		}
	}
	return kept, gap
}

// sizeOf estimates an asset's JSON.
func sizeOf(asset v1alpha1.Asset) int {
	const fixed = 200
	return fixed + len(asset.Object) + len(asset.UID) + len(asset.Finalizer) + len(asset.Complaint) +
		len(asset.Driver) + len(strings.Join(slices.Concat(asset.IDs, asset.HeldBy), ""))
}

// OmitsKept reports whether what Save has given lacks an asset that is meant to stay.
func (s *Set) OmitsKept(saved []v1alpha1.Asset) bool {
	omitted := 0
	for _, e := range s.entries {
		if e.State == v1alpha1.AssetKept {
			omitted++
		}
	}
	for _, asset := range saved {
		if asset.State == v1alpha1.AssetKept {
			omitted--
		}
	}
	return omitted > 0
}

// IsRetained reports whether an asset is a volume or a snapshot, or has an address, that is meant to outlive its
// object.
func IsRetained(asset v1alpha1.Asset) bool {
	return asset.KeepsAddress || asset.State == v1alpha1.AssetKept && asset.Kind != v1alpha1.AssetLoadBalancer
}

// IsOpen reports whether an asset is meant to go, and may still exist.
func IsOpen(asset v1alpha1.Asset) bool {
	return asset.State == v1alpha1.AssetAwaited || asset.State == v1alpha1.AssetUnconfirmed
}

// ObjectKindOf also reads an asset that was saved without one.
func ObjectKindOf(asset v1alpha1.Asset) string {
	switch {
	case asset.ObjectKind != "":
		return asset.ObjectKind
	case asset.Kind == v1alpha1.AssetVolume:
		return PersistentVolume
	}
	return Service
}

// ThingOf goes by the address or the handle, which is what a cloud's own tools can find.
func ThingOf(asset v1alpha1.Asset) v1alpha1.Thing {
	const limit = 300
	id, note := asset.Object, "its "+ObjectKindOf(asset)+" had no address or handle"
	if len(asset.IDs) > 0 {
		id, note = asset.IDs[0], ObjectKindOf(asset)+" "+asset.Object
	}
	if asset.ObjectKind == PersistentVolumeClaim {
		note += " had lost its PersistentVolume, so the handle is unknown"
	}
	if len(asset.HeldBy) > 0 {
		note += ", held by finalizer " + text.List(asset.HeldBy)
	}
	return v1alpha1.Thing{
		Kind: string(asset.Kind),
		ID:   text.Line(id, limit),
		Note: text.Line(text.Join(note, asset.Complaint), 2*limit),
	}
}
