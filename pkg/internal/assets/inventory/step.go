package inventory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// StepAssets are the assets of a step that deletes their objects. They are watched for the whole attempt, so that
// no confirmation falls between two of the step's looks. Only the step's goroutine may call the methods.
type StepAssets struct {
	tracker

	session *builtin.Session
	// failure is the error with which the watches have ended.
	failure atomic.Pointer[error]
	// Stop ends the watches, and brings the record up to date.
	Stop func()
}

// Track goes on from the step's record and the teardown's inventory. It returns once the sources have been listed.
func Track(
	ctx context.Context, session *builtin.Session, cluster *clusteraccess.Cluster, rules assets.Rules, sources ...Source,
) (*StepAssets, error) {
	rules.Deleting = true
	a := &StepAssets{
		session: session, tracker: tracker{set: assets.NewSet(rules, session.Record.Assets, session.Record.Gap)},
	}
	a.set.Changed = func(asset v1alpha1.Asset, why string) {
		thing := assets.ThingOf(asset)
		session.Narrate("%s (%s) is %s", thing, thing.Note,
			strings.TrimSuffix(strings.ToLower(string(asset.State))+": "+why, ": "))
	}
	watch, err := a.list(ctx, cluster, sources, a.inherit(sources))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	if !session.Checking {
		watching.Go(func() { a.failure.Store(new(watch(ctx))) })
	}
	a.Stop = func() {
		cancel()
		watching.Wait()
		_ = a.Record() // the watches' error is their own end
	}
	return a, nil
}

// inherit takes what the inventory has from the time of the deletion. It gives the test for what is not judged
// if the first list lacks it. The final check asks only what has come back, and so inherits nothing.
func (a *StepAssets) inherit(sources []Source) func(v1alpha1.Asset) bool {
	inventory, deletedAt := a.session.Teardown.Status.Inventory, a.session.Teardown.Spec.Cluster.DeletionTimestamp
	if inventory == nil || deletedAt == nil || a.session.Checking {
		return nil
	}
	for _, asset := range inventory.Assets {
		kind := strings.Replace(assets.ObjectKindOf(asset), assets.PersistentVolumeClaim, assets.PersistentVolume, 1)
		if !wentBefore(deletedAt.Time)(asset) &&
			slices.ContainsFunc(sources, func(source Source) bool { return source.Resource.Kind == kind }) {
			a.set.Inherit(asset, time.Now())
		}
	}
	lived := wentInLastInterval(*inventory, deletedAt.Time, time.Now())
	return func(asset v1alpha1.Asset) bool { return asset.Vanished && lived(asset) }
}

// Record brings the step's record up to date. It gives the error of a watch that has failed.
func (a *StepAssets) Record() error {
	a.read(func(set *assets.Set, _ time.Time) { a.session.Record.Assets, a.session.Record.Gap = set.Save() })
	return ptr.Deref(a.failure.Load(), nil)
}

// See is for an object that one of the step's looks has listed. sparedBecause is the step's own reason to keep its
// asset, if it has one. It reports false if the asset is not tracked.
func (a *StepAssets) See(seen assets.Observation, sparedBecause string) (asset v1alpha1.Asset, tracked bool) {
	a.read(func(set *assets.Set, now time.Time) {
		set.SeeIfNew(seen, now)
		set.Spare(seen.UID, sparedBecause, now)
		asset, _, tracked = set.Find(seen.UID, now)
	})
	return asset, tracked
}

// Full reports whether the cluster has more assets than can be tracked.
func (a *StepAssets) Full() (full bool) {
	a.read(func(set *assets.Set, _ time.Time) { full = set.Full() })
	return full
}

// All gives every asset, also beyond what the record holds.
func (a *StepAssets) All() (all []v1alpha1.Asset) {
	a.read(func(set *assets.Set, _ time.Time) { all, _ = set.All() })
	return all
}

// Unlisted gives the objects that a look lacks, but whose assets are still awaited.
func (a *StepAssets) Unlisted(
	resource *clusteraccess.Resource, listed []*deletion.Object,
) (objects []*deletion.Object) {
	known := sets.New[types.UID]()
	for _, object := range listed {
		known.Insert(object.UID)
	}
	for _, asset := range a.All() {
		if asset.State == v1alpha1.AssetAwaited && asset.ObjectKind == resource.Kind && !known.Has(asset.UID) &&
			!a.session.Checking {
			objects = append(objects, deletion.Vanished(resource, asset.Object, asset.UID, assets.ThingOf(asset)))
		}
	}
	return objects
}

// Settled reports whether the wait for an object is over, and gives the object its cause.
func (a *StepAssets) Settled(object *deletion.Object) (settled bool) {
	a.read(func(set *assets.Set, now time.Time) {
		asset, cause, tracked := set.Find(object.UID, now)
		// A claim that stands for a lost volume has to go like any other.
		settled = object.Gone
		if tracked && asset.ObjectKind != assets.PersistentVolumeClaim {
			object.Cause = cause
			settled = asset.State != v1alpha1.AssetAwaited && (object.Gone || set.HasObject(object.UID))
		}
	})
	return settled
}

// Leftovers gives the unconfirmed assets, and lists their IDs. One leftover stands for whatever was missed.
func (a *StepAssets) Leftovers() (things []v1alpha1.Thing, list string) {
	var all []v1alpha1.Asset
	var gap string
	a.read(func(set *assets.Set, _ time.Time) { all, gap = set.All() })
	var ids []string
	gap = cmp.Or(gap, gapOf(a.session.Teardown))
	if gap != "" {
		things, ids = []v1alpha1.Thing{
			{Kind: "Inventory", ID: "gap", Note: gap},
		}, []string{
			"whatever the inventory has missed",
		}
	}
	for _, asset := range all {
		if asset.State == v1alpha1.AssetUnconfirmed {
			things, ids = append(things, assets.ThingOf(asset)), append(ids, assets.ThingOf(asset).ID)
		}
	}
	return things, text.List(ids)
}
