// Package volume is the step that deletes claims and the pods that use them, and waits for the volumes
// to be reclaimed. It never deletes a PersistentVolume, because that can leave the disk behind.
package volume

import (
	"context"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// patience is for a claim, and for a pod after its grace period.
const patience = 10 * time.Second

type remover struct {
	reap.Reaper

	looks int
	// claimOf holds the latest look's claims, by the UIDs of their volumes.
	claimOf map[types.UID]*reap.Object
	// logged holds the volumes that the log has. doubted holds the claims and pods that have been slow
	// enough to cause another look.
	logged, doubted map[types.UID]bool
}

// Work saves the volumes' handles before it deletes anything.
func Work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	cluster, err := session.Dying(ctx)
	if err != nil {
		return builtin.Done{}, err
	}
	defer cluster.Close()
	r := &remover{logged: map[types.UID]bool{}, doubted: map[types.UID]bool{}}
	r.Reaper = reap.Reaper{Session: session, Cluster: cluster, Settings: session.Definition.Volumes.Removal, Look: r.look, Settled: r.settled, Attend: r.attend}
	// The final check asks only what has come back, not what was left over all along.
	if err := r.Run(ctx); err != nil || session.Checking {
		return r.Done(), err
	}
	if leftovers, list := inventory.Unconfirmed(session.Teardown, session.Record.Assets); len(leftovers) > 0 {
		done := r.Done("no claim is left, but this was not seen to be reclaimed: " + list)
		done.Reason, done.Leftovers = "VolumesUnconfirmed", leftovers
		return done, nil
	}
	var gone []string
	for _, asset := range session.Record.Assets {
		if asset.State == v1alpha1.AssetGone {
			gone = append(gone, asset.IDs...)
		}
	}
	if len(gone) == 0 {
		return r.Done("no claim is left, and no volume had to be reclaimed"), nil
	}
	return r.Done("no claim is left; reclaimed: " + text.List(gone)), nil
}

// look lets the first pods stop while their claims are whole. What replaces them goes along with the
// claims, after which the scheduler places no more.
func (r *remover) look(ctx context.Context) (reap.Findings, error) {
	found, err := take(ctx, r.Cluster)
	if err != nil {
		return reap.Findings{}, err
	}
	pods, claims, volumes, kept := found.sort()
	r.Keep(kept)
	r.enter(found)
	r.claimOf = found.claimsByVolume()
	if r.looks++; r.looks == 1 && len(pods.Objects) > 0 {
		return reap.Findings{Now: []reap.Batch{pods}, Later: []reap.Batch{claims, volumes}}, nil
	}
	return reap.Findings{Now: []reap.Batch{claims, pods, volumes}}, nil
}

// enter brings the record in line with the volumes that exist.
func (r *remover) enter(found *stock) {
	record, present := &r.Session.Record, sets.New[types.UID]()
	for _, volume := range found.volumes {
		present.Insert(volume.UID)
		state := v1alpha1.AssetAwaited
		if volume.kept != "" {
			state = v1alpha1.AssetKept
		}
		if !r.logged[volume.UID] {
			r.logged[volume.UID] = true
			r.Session.Narrate("%s has the handle %s, and is %s", volume.Object, volume.Asset.ID, strings.ToLower(string(state)))
		}
		if !r.mark(volume.UID, state) && len(record.Assets) < inventory.MaxAssets {
			record.Assets = append(record.Assets, v1alpha1.Asset{Kind: v1alpha1.AssetVolume, Object: text.Line(volume.Name, 253), UID: volume.UID, IDs: []string{volume.Asset.ID}})
			r.mark(volume.UID, state)
		}
		if volume.forsaken {
			r.forsake(volume.UID)
		}
	}
	for _, asset := range inventory.Missing(r.Session.Teardown, v1alpha1.AssetVolume, record.Assets, present) {
		if asset.State != v1alpha1.AssetKept && asset.Reclaiming {
			asset.State = v1alpha1.AssetGone
		} else if asset.State == v1alpha1.AssetAwaited {
			asset.State = v1alpha1.AssetUnconfirmed
		}
		r.Session.Narrate("the inventory has %s, which has vanished, and is %s", inventory.ThingOf(asset), strings.ToLower(string(asset.State)))
		record.Assets = append(record.Assets, asset)
	}
	for _, asset := range record.Assets {
		switch awaited := asset.State == v1alpha1.AssetAwaited; {
		case present.Has(asset.UID), asset.State == v1alpha1.AssetKept:
		// The inventory is as it was when the step was called, so it speaks only for the first look.
		case slices.Contains(found.lost, asset.Object), awaited && r.looks == 0 && inventory.Doubts(r.Session.Teardown, asset.UID):
			r.mark(asset.UID, v1alpha1.AssetUnconfirmed)
		case awaited:
			r.mark(asset.UID, v1alpha1.AssetGone)
		}
	}
}

// forsake notes that somebody else has deleted a volume.
func (r *remover) forsake(uid types.UID) {
	if asset := r.find(uid); asset != nil {
		asset.Vanished = true
	}
}

func (r *remover) find(uid types.UID) *v1alpha1.Asset {
	return inventory.Find(r.Session.Record.Assets, uid)
}

// mark takes the going of a volume that somebody else has deleted for no proof that its disk went too.
func (r *remover) mark(uid types.UID, state v1alpha1.AssetState) (recorded bool) {
	asset := r.find(uid)
	if asset != nil && asset.Vanished && state == v1alpha1.AssetGone {
		state = v1alpha1.AssetUnconfirmed
	}
	if asset != nil && asset.State != state {
		asset.State, asset.Since = state, inventory.Seconds(time.Now())
	}
	return asset != nil
}

func (r *remover) settled(object *reap.Object) bool {
	if object.Gone && object.Resource == persistentVolumes {
		r.mark(object.UID, v1alpha1.AssetGone)
		// Either the claim's news is late, or the claim has lost its volume.
		if claim := r.claimOf[object.UID]; claim != nil && !claim.Gone {
			r.LookAgain()
		}
	}
	return object.Gone
}

// attend looks again for a slow claim, which a pod may hold that was scheduled just after the list. It
// does so for a slow pod too, which must not keep the other pods' claims from going.
func (r *remover) attend(ctx context.Context, awaited []*reap.Object) error {
	for _, object := range awaited {
		if object.Resource != persistentVolumes && object.Terminating() && time.Since(object.TerminatingSince) > patience && !r.doubted[object.UID] {
			r.doubted[object.UID] = true
			r.LookAgain()
		}
	}
	r.explainChanged(ctx, awaited)
	return nil
}

// explainChanged reads what a watch of metadata does not show.
func (r *remover) explainChanged(ctx context.Context, awaited []*reap.Object) {
	const atOnce = 20
	changed := slices.DeleteFunc(awaited, func(object *reap.Object) bool { return object.Resource != persistentVolumes || !object.Changed })
	for _, object := range changed[:min(len(changed), atOnce)] {
		volume, err := r.Cluster.CoreV1().PersistentVolumes().Get(ctx, object.Name, metav1.GetOptions{})
		if object.Changed = false; err == nil {
			if object.Cause = explain(volume); isForsaken(volume) {
				r.forsake(volume.UID)
			}
			// Its reclaim policy may be Retain by now.
			if inventory.WhyKept(volume) != "" {
				r.LookAgain()
			}
		}
	}
}
