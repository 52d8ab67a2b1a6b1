package cloudresource

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

// savedLimit is what a status holds of one set.
var savedLimit = statuslist.Limit{Count: 500, Bytes: 200 << 10}

// All gives every resource in the order in which they were found, and says what the set has missed, if anything.
func (s *Set) All() (all []v1alpha1.Asset, gap string) {
	for _, e := range s.entries {
		all = append(all, *e.DeepCopy())
	}
	return all, s.gap
}

// Saved is what fits in a status.
type Saved struct {
	Assets []v1alpha1.Asset
	// Gap says why Assets may lack a resource that is meant to go. OmitsKept means that it lacks one that is meant to
	// stay.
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

// CountIn gives the number of resources and cloud resources that a record names.
func CountIn(record v1alpha1.Record) int {
	return len(record.Assets) + len(ptr.Deref(record.Cloud, v1alpha1.CloudRecord{}).Resources)
}

// Shorten drops all but a few names from a record, and notes that in it.
func Shorten(record *v1alpha1.Record, count int) {
	saved := fit(record.Assets, statuslist.Limit{Count: count, Bytes: savedLimit.Bytes})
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

func fit(all []v1alpha1.Asset, limit statuslist.Limit) (saved Saved) {
	kept, dropped := statuslist.Fit(all, limit,
		func(resource v1alpha1.Asset) int { return slices.Index(byImportance, resource.State) }, sizeOf)
	if slices.ContainsFunc(dropped, IsOpen) {
		saved.Gap = "there were more load balancers, volumes and snapshots than a status can hold"
	}
	saved.Assets, saved.OmitsKept = kept, slices.ContainsFunc(dropped, IsRetained)
	return saved
}

// sizeOf estimates a resource's JSON.
func sizeOf(resource v1alpha1.Asset) int {
	const fixed = 200
	return fixed + len(resource.Object) + len(resource.UID) + len(resource.Finalizer) + len(resource.Complaint) +
		len(resource.Driver) + len(strings.Join(slices.Concat(resource.IDs, resource.HeldBy), ""))
}

// IsRetained reports whether a resource is a volume or a snapshot, or has an address, that is meant to outlive its
// object.
func IsRetained(resource v1alpha1.Asset) bool {
	return resource.KeepsAddress || resource.State == v1alpha1.AssetKept && resource.Kind != v1alpha1.AssetLoadBalancer
}

// WentWhileLiving reports whether a resource's object was removed before the cluster's deletion, and is of no more concern.
func WentWhileLiving(resource v1alpha1.Asset, deletedAt *metav1.Time) bool {
	return resource.Vanished && !IsRetained(resource) && (deletedAt == nil || resource.Since.Before(deletedAt))
}

// Unconfirmed gives the resources that were meant to go with the cluster, and are not known to have gone.
func Unconfirmed(all []v1alpha1.Asset, deletedAt *metav1.Time) (unconfirmed []v1alpha1.Thing) {
	for _, resource := range all {
		if IsOpen(resource) && !WentWhileLiving(resource, deletedAt) {
			unconfirmed = append(unconfirmed, Describe(resource))
		}
	}
	return unconfirmed
}

// IDOf gives the address or the handle, or else the object.
func IDOf(resource v1alpha1.Asset) string {
	return append(slices.Clone(resource.IDs), resource.Object)[0]
}

// IsOpen reports whether a resource is meant to go, and may still exist.
func IsOpen(resource v1alpha1.Asset) bool {
	return resource.State == v1alpha1.AssetAwaited || resource.State == v1alpha1.AssetUnconfirmed
}

// ObjectKindOf also reads a resource that was saved without one.
func ObjectKindOf(resource v1alpha1.Asset) string {
	switch {
	case resource.ObjectKind != "":
		return resource.ObjectKind
	case resource.Kind == v1alpha1.AssetVolume:
		return PersistentVolume
	}
	return Service
}

// Describe goes by the address or the handle, which is what a cloud's own tools can find.
func Describe(resource v1alpha1.Asset) v1alpha1.Thing {
	const limit = 300
	id, note := resource.Object, "its "+ObjectKindOf(resource)+" had no address or handle"
	if len(resource.IDs) > 0 {
		id, note = resource.IDs[0], ObjectKindOf(resource)+" "+resource.Object
	}
	if resource.ObjectKind == PersistentVolumeClaim {
		note += " had lost its PersistentVolume, so the handle is unknown"
	}
	if len(resource.HeldBy) > 0 {
		note += ", held by finalizer " + phrase.List(resource.HeldBy)
	}
	return v1alpha1.Thing{
		Kind: string(resource.Kind),
		ID:   printable.Line(id, limit),
		Note: printable.Line(phrase.Join(note, resource.Complaint), 2*limit),
	}
}
