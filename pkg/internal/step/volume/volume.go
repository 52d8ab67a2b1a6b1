// Package volume is the step that deletes PersistentVolumeClaims and the pods that use them, and waits for the
// volumes to be reclaimed. It never deletes a PersistentVolume, because that can leave the disk behind. It names
// the snapshots that are meant to go, and deletes them if the policy asks for that.
package volume

import (
	"cmp"
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

// patience is for a claim, and for a pod after its grace period.
const patience = 10 * time.Second

type remover struct {
	deletion.Deleter

	settings  v1alpha1.VolumesStep
	resources *deletion.Resources
	looks     int
	// snapshotsLeft are from the latest look.
	snapshotsLeft []v1alpha1.Thing
	// slow holds the claims and pods that have been slow enough to cause another look.
	slow sets.Set[types.UID]
}

// work saves the handles before it deletes anything.
func work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	tracked, err := deletion.Track(ctx, session, cloudresource.Rules{}, inventory.Volumes, inventory.Snapshots)
	if err != nil {
		return builtin.Done{}, err
	}
	defer tracked.Stop()
	r := &remover{settings: *session.Definition.Volumes, resources: tracked, slow: sets.New[types.UID]()}
	r.Deleter = deletion.Deleter{
		Session: session, Settings: r.settings.Removal, Look: r.look, Settled: tracked.Settled, Attend: r.attend,
	}
	err = r.Run(ctx)
	for _, snapshot := range r.snapshotsLeft {
		session.Logf("leave %s: %s", snapshot, snapshot.Note)
	}
	// The final check asks only what has come back, not what was left over all along.
	if err != nil || session.Checking {
		return r.Done(), err
	}
	return r.done(), nil
}

// look lets the first pods stop while their claims are whole. What replaces them goes along with the
// claims, after which the scheduler places no more.
func (r *remover) look(ctx context.Context) (findings deletion.Findings, _ error) {
	found, err := r.listVolumes(ctx)
	if err != nil {
		return findings, err
	}
	snapshots, err := r.listSnapshots(ctx)
	if err != nil {
		return findings, err
	}
	r.Keep(append(found.kept, snapshots.kept...))
	r.snapshotsLeft = snapshots.left

	r.looks++
	if r.looks == 1 && len(found.pods.Objects) > 0 {
		findings.Now = []deletion.Batch{found.pods}
		findings.Later = append([]deletion.Batch{found.claims, found.volumes}, snapshots.batches...)
	} else {
		findings.Now = append([]deletion.Batch{found.claims, found.pods, found.volumes}, snapshots.batches...)
	}
	return findings, r.resources.Record()
}

// addObject puts an object in a batch, or else gives the resource that is kept.
func (r *remover) addObject(
	batch *deletion.Batch, object metav1.Object, seen cloudresource.Observation, sparedBecause string,
) []v1alpha1.Thing {
	r.resources.See(seen, sparedBecause)
	resource := v1alpha1.Asset{
		Kind:       seen.Kind,
		ObjectKind: seen.ObjectKind,
		Object:     seen.Object,
		IDs:        seen.IDs,
		Driver:     seen.Driver,
	}
	described := cloudresource.Describe(resource)
	if why := cmp.Or(seen.KeptBecause, sparedBecause); why != "" {
		if cloudresource.GoesWithInfrastructure(r.Teardown.Spec.Cluster, resource) {
			return nil // the receipt names it as destroyed
		}
		return []v1alpha1.Thing{deletion.Thing(described.Kind, described.ID, seen.ObjectKind+" "+seen.Object+": "+why)}
	}
	awaited := batch.Add(object)
	awaited.Asset, awaited.Cause = &described, seen.Status
	return nil
}

// attend looks again for a slow claim, which a pod may hold that was scheduled just after the list. It
// does so for a slow pod too, which must not keep the other pods' claims from going.
func (r *remover) attend(_ context.Context, awaited []*deletion.Object) error {
	for _, object := range awaited {
		if object.Asset == nil && object.Terminating() && time.Since(object.TerminatingSince) > patience &&
			!r.slow.Has(object.UID) {
			r.slow.Insert(object.UID)
			r.LookAgain()
		}
	}
	return r.resources.Record()
}

func (r *remover) done() builtin.Done {
	var reclaimed, left []string
	for _, resource := range r.resources.All() {
		if resource.State == v1alpha1.AssetGone {
			reclaimed = append(reclaimed, cloudresource.Describe(resource).ID)
		}
	}
	for _, snapshot := range r.snapshotsLeft {
		left = append(left, snapshot.ID)
	}
	unconfirmed, list := r.resources.Leftovers()
	why, outcome := reason.Clean, ", and no volume had to be reclaimed"
	switch {
	case len(unconfirmed) > 0:
		why, outcome = reason.VolumesUnconfirmed, ", but this was not seen to be reclaimed: "+list
	case len(left) > 0:
		why, outcome = reason.SnapshotsLeft, ", but the step is not asked to delete these snapshots: "+phrase.List(left)
	case len(reclaimed) > 0:
		outcome = "; reclaimed: " + phrase.List(reclaimed)
	}
	done := r.Done("no PersistentVolumeClaim is left" + outcome)
	done.Reason, done.Leftovers = why, slices.Concat(unconfirmed, r.snapshotsLeft)
	return done
}
