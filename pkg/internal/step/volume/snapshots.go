package volume

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

const snapshotAdvice = "set snapshots: Delete on the step to delete it, or snapshots: Keep"

// snapshotSet is what one look has found of the VolumeSnapshots and their contents.
type snapshotSet struct {
	// batches are empty unless the step deletes snapshots.
	batches []deletion.Batch
	kept    []v1alpha1.Thing
	// left are those that are meant to go, and that the step is not asked to delete.
	left []v1alpha1.Thing
}

// listSnapshots lists the contents last, as listVolumes does. It never has a content deleted: the snapshot
// controller does that when the VolumeSnapshot goes.
func (r *remover) listSnapshots(ctx context.Context) (s snapshotSet, _ error) {
	served, err := inventory.Served(ctx, r.Cluster, inventory.Snapshots)
	if err != nil || len(served) == 0 {
		return s, err
	}
	resource := *served[0].Resource
	resource.Resource, resource.Kind = "volumesnapshots", "VolumeSnapshot"
	snapshots := deletion.Batch{Resource: &resource}
	contents := deletion.Batch{Resource: served[0].Resource, AwaitOnly: true}
	keptBecause, bound := map[types.NamespacedName]string{}, sets.New[types.NamespacedName]()

	snapshots.Version, err = clusteraccess.ListPages(ctx, r.Cluster.Objects(&resource), metav1.ListOptions{},
		func(item *metav1.PartialObjectMetadata) {
			if snapshot := snapshots.Add(item); inventory.IsNoCleanup(item) && !snapshot.Terminating() {
				keptBecause[nameOf(snapshot)] = "its VolumeSnapshot has the label " + inventory.NoCleanup
			}
		})
	if client.IgnoreNotFound(err) != nil {
		return s, fmt.Errorf("volumesnapshots cannot be listed: %w", err)
	}

	var byPolicy string
	if r.settings.Snapshots == v1alpha1.SnapshotsKeep {
		byPolicy = "the step has snapshots: Keep"
	}
	contents.Version, err = served[0].List(ctx, r.Cluster, func(content metav1.Object, seen cloudresource.Observation) {
		spared := cmp.Or(keptBecause[seen.Claim], byPolicy)
		bound.Insert(seen.Claim)
		keptBecause[seen.Claim] = cmp.Or(seen.KeptBecause, spared)
		s.kept = append(s.kept, r.addObject(&contents, content, seen, spared)...)
	})
	if err != nil {
		return s, err
	}
	snapshots.Objects = slices.DeleteFunc(snapshots.Objects,
		func(snapshot *deletion.Object) bool { return cmp.Or(keptBecause[nameOf(snapshot)], byPolicy) != "" })
	if r.settings.Snapshots == v1alpha1.SnapshotsDelete {
		r.resources.AddUnlisted(&contents)
		s.batches = []deletion.Batch{snapshots, contents}
		return s, nil
	}
	for _, content := range contents.Objects {
		s.left = append(s.left,
			deletion.Thing(content.Asset.Kind, content.Asset.ID, phrase.Join(content.Asset.Note, snapshotAdvice)))
	}
	for _, snapshot := range snapshots.Objects {
		if name := nameOf(snapshot); !bound.Has(name) {
			s.left = append(s.left,
				deletion.Thing(string(v1alpha1.AssetSnapshot), name.String(), "its VolumeSnapshot has no content; "+snapshotAdvice))
		}
	}
	return s, nil
}
