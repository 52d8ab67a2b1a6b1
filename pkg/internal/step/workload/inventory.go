package workload

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

// maxInventoryBytes leaves room for the template's own among a pod's 256 KiB of annotations.
const maxInventoryBytes = 160 << 10

// inventoryFile is /teardown/inventory.json.
type inventoryFile struct {
	TakenAt      *metav1.Time     `json:"takenAt"`
	AgeSeconds   *int64           `json:"ageSeconds"`
	WatchedSince *metav1.Time     `json:"watchedSince,omitempty"`
	Problem      string           `json:"problem,omitempty"`
	OmitsKept    bool             `json:"omitsKept,omitempty"`
	Resources    []inventoryEntry `json:"things"`
}

type inventoryEntry struct {
	Kind v1alpha1.AssetKind `json:"kind"`
	// ID is the one that a report has to name as resolved.
	ID           string              `json:"id"`
	State        v1alpha1.AssetState `json:"state"`
	Object       string              `json:"object"`
	UID          types.UID           `json:"uid"`
	Addresses    []string            `json:"addresses,omitempty"`
	Driver       string              `json:"driver,omitempty"`
	ObjectKind   string              `json:"objectKind"`
	HeldBy       []string            `json:"heldBy,omitempty"`
	Unwatched    bool                `json:"unwatched,omitempty"`
	KeepsAddress bool                `json:"keepsAddress,omitempty"`
}

// describeInventory puts first what is not known to be gone, since not all may fit.
func describeInventory(teardown *v1alpha1.Teardown, now time.Time) inventoryFile {
	inventory := teardown.Status.Inventory
	file := inventoryFile{
		TakenAt:      inventory.TakenAt,
		WatchedSince: inventory.WatchedSince,
		Problem:      cmp.Or(inventory.Gap, inventory.Problem),
		OmitsKept:    inventory.OmitsKept,
		Resources:    []inventoryEntry{},
	}
	if inventory.TakenAt != nil {
		file.AgeSeconds = new(int64(max(0, now.Sub(inventory.TakenAt.Time).Seconds())))
	}
	var entries []inventoryEntry
	for _, resource := range inventory.Assets {
		if cloudresource.WentWhileLiving(resource, teardown.Spec.Cluster.DeletionTimestamp) {
			continue
		}
		entry := inventoryEntry{
			Kind:   resource.Kind,
			ID:     cloudresource.IDOf(resource),
			State:  resource.State,
			Object: resource.Object,
			UID:    resource.UID,
		}
		entry.ObjectKind, entry.HeldBy, entry.Driver = cloudresource.ObjectKindOf(resource), resource.HeldBy, resource.Driver
		entry.Unwatched, entry.KeepsAddress = resource.Unwatched, resource.KeepsAddress
		if resource.Kind == v1alpha1.AssetLoadBalancer {
			entry.Addresses = resource.IDs
		}
		entries = append(entries, entry)
	}
	order := []v1alpha1.AssetState{
		v1alpha1.AssetUnconfirmed, v1alpha1.AssetAwaited, v1alpha1.AssetKept, v1alpha1.AssetGone,
	}
	rank := func(entry inventoryEntry) int { return slices.Index(order, entry.State) }
	slices.SortStableFunc(entries, func(a, b inventoryEntry) int { return cmp.Compare(rank(a), rank(b)) })
	kept, dropped := statuslist.Fit(
		entries,
		statuslist.Limit{Count: len(entries), Bytes: maxInventoryBytes},
		rank,
		statuslist.EncodedSize,
	)
	file.Resources = append(file.Resources, kept...)
	for _, entry := range dropped {
		file.Problem = "not all of the inventory fits in this file"
		file.OmitsKept = file.OmitsKept || entry.State == v1alpha1.AssetKept || entry.KeepsAddress
	}
	return file
}
