package assets

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/things"
)

// savedLimit is what a status holds of one set.
var savedLimit = things.Limit{Count: 500, Bytes: 200 << 10}

// All gives every asset in the order in which they were found, and says what the set has missed, if anything.
func (s *Set) All() (all []v1alpha1.Asset, gap string) {
	for _, e := range s.entries {
		all = append(all, *e.DeepCopy())
	}
	return all, s.gap
}

// Saved is what fits in a status.
type Saved struct {
	Assets []v1alpha1.Asset
	// Gap says that an asset which is meant to go may be missing, and OmitsKept that one which is meant to stay is.
	Gap       string
	OmitsKept bool
}

// Save gives what fits in a status. A set that goes on from it knows if it has lost sight of anything.
func (s *Set) Save() Saved {
	all, gap := s.All()
	saved := fit(all, savedLimit)
	saved.Gap, saved.OmitsKept = cmp.Or(gap, saved.Gap), saved.OmitsKept || s.Full()
	return saved
}

// CountIn gives the number of assets and cloud resources that a record names.
func CountIn(record v1alpha1.Record) int {
	return len(record.Assets) + len(ptr.Deref(record.Cloud, v1alpha1.CloudRecord{}).Resources)
}

// Shorten drops all but a few names from a record, and notes that in it.
func Shorten(record *v1alpha1.Record, count int) {
	saved := fit(record.Assets, things.Limit{Count: count, Bytes: savedLimit.Bytes})
	record.Assets, record.Gap, record.OmitsKept = saved.Assets, cmp.Or(
		record.Gap,
		saved.Gap,
	), record.OmitsKept ||
		saved.OmitsKept
	if cloud := record.Cloud; cloud != nil {
		cloud.Resources, cloud.Omitted = nil, cloud.Omitted+int32(len(cloud.Resources))
	}
}

// byImportance has first what may still cost money.
var byImportance = []v1alpha1.AssetState{
	v1alpha1.AssetUnconfirmed, v1alpha1.AssetAwaited, v1alpha1.AssetKept, v1alpha1.AssetAssumed, v1alpha1.AssetGone,
}

func fit(all []v1alpha1.Asset, limit things.Limit) (saved Saved) {
	kept, dropped := things.Fit(all, limit,
		func(asset v1alpha1.Asset) int { return slices.Index(byImportance, asset.State) }, sizeOf)
	if slices.ContainsFunc(dropped, IsOpen) {
		saved.Gap = "there were more load balancers, volumes and snapshots than a status can hold"
	}
	saved.Assets, saved.OmitsKept = kept, slices.ContainsFunc(dropped, IsRetained)
	return saved
}

// sizeOf estimates an asset's JSON.
func sizeOf(asset v1alpha1.Asset) int {
	const fixed = 200
	return fixed + len(asset.Object) + len(asset.UID) + len(asset.Finalizer) + len(asset.Complaint) +
		len(asset.Driver) + len(strings.Join(slices.Concat(asset.IDs, asset.HeldBy), ""))
}

// IsRetained reports whether an asset is a volume or a snapshot, or has an address, that is meant to outlive its
// object.
func IsRetained(asset v1alpha1.Asset) bool {
	return asset.KeepsAddress || asset.State == v1alpha1.AssetKept && asset.Kind != v1alpha1.AssetLoadBalancer
}

// WentWhileLiving reports whether an asset's object was removed before the cluster's deletion, and is of no more concern.
func WentWhileLiving(asset v1alpha1.Asset, deletedAt *metav1.Time) bool {
	return asset.Vanished && !IsRetained(asset) && (deletedAt == nil || asset.Since.Before(deletedAt))
}

// Unconfirmed gives the assets that were meant to go with the cluster, and are not known to have gone.
func Unconfirmed(all []v1alpha1.Asset, deletedAt *metav1.Time) (unconfirmed []v1alpha1.Thing) {
	for _, asset := range all {
		if IsOpen(asset) && !WentWhileLiving(asset, deletedAt) {
			unconfirmed = append(unconfirmed, ThingOf(asset))
		}
	}
	return unconfirmed
}

// IDOf gives the address or the handle, or else the object.
func IDOf(asset v1alpha1.Asset) string { return append(slices.Clone(asset.IDs), asset.Object)[0] }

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
