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
func Track(ctx context.Context, session *builtin.Session, rules assets.Rules, sources ...Source) (*StepAssets, error) {
	rules.Deleting = true
	a := &StepAssets{session: session}
	a.set = assets.NewSet(rules, session.Record.Assets, session.Record.Gap)
	a.set.Changed = func(asset v1alpha1.Asset, why string) {
		thing, state := assets.ThingOf(asset), strings.ToLower(string(asset.State))
		if assets.IsDestroyed(session.Teardown.Spec.Cluster, asset) {
			state, why = "not deleted by this step", assets.WhyDestroyed
		}
		session.Narrate("%s (%s) is %s%s", thing, thing.Note, state, text.Optional(": %s", why))
	}
	a.inherit(sources)
	watch, err := a.list(ctx, session.Cluster, sources)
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

// inherit takes what the inventory has from the time of the deletion. The final check asks only what has come back,
// and so inherits nothing.
func (a *StepAssets) inherit(sources []Source) {
	inventory, deletedAt := a.session.Teardown.Status.Inventory, a.session.Teardown.Spec.Cluster.DeletionTimestamp
	if inventory == nil || deletedAt == nil || a.session.Checking {
		return
	}
	for _, asset := range inventory.Assets {
		kind := strings.Replace(assets.ObjectKindOf(asset), assets.PersistentVolumeClaim, assets.PersistentVolume, 1)
		if !wentBefore(deletedAt.Time)(asset) &&
			slices.ContainsFunc(sources, func(source Source) bool { return source.Resource.Kind == kind }) {
			a.set.Inherit(asset, time.Now())
		}
	}
}

// Record brings the step's record up to date. It gives the error of a watch that has failed.
func (a *StepAssets) Record() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	saved, record := a.set.Save(), &a.session.Record
	record.Assets, record.Gap, record.OmitsKept = saved.Assets, saved.Gap, record.OmitsKept || saved.OmitsKept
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
func (a *StepAssets) Full() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.set.Full()
}

// All gives every asset, also beyond what the record holds.
func (a *StepAssets) All() []v1alpha1.Asset {
	a.mu.Lock()
	defer a.mu.Unlock()
	all, _ := a.set.All()
	return all
}

// AddUnlisted adds the objects that a look's batch lacks, but whose assets are still awaited.
func (a *StepAssets) AddUnlisted(batch *deletion.Batch) {
	listed := sets.New[types.UID]()
	for _, object := range batch.Objects {
		listed.Insert(object.UID)
	}
	for _, asset := range a.All() {
		if asset.State == v1alpha1.AssetAwaited && asset.ObjectKind == batch.Resource.Kind && !listed.Has(asset.UID) &&
			!a.session.Checking {
			batch.AddVanished(asset.Object, asset.UID, assets.ThingOf(asset))
		}
	}
}

// Settled reports whether the wait for an object is over, and gives the object its cause.
func (a *StepAssets) Settled(object *deletion.Object) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	asset, cause, tracked := a.set.Find(object.UID, time.Now())
	// A claim that stands for a lost volume has to go like any other.
	if !tracked || asset.ObjectKind == assets.PersistentVolumeClaim {
		return object.Gone
	}
	object.Cause = cause
	return asset.State != v1alpha1.AssetAwaited && (object.Gone || a.set.HasObject(object.UID))
}

// Leftovers gives the unconfirmed assets, and lists their IDs. One leftover stands for whatever was missed.
func (a *StepAssets) Leftovers() (things []v1alpha1.Thing, list string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	all, gap := a.set.All()
	var ids []string
	gap = cmp.Or(gap, GapOf(a.session.Teardown))
	if gap != "" {
		things = append(things, v1alpha1.Thing{Kind: "Inventory", ID: "gap", Note: gap})
		ids = append(ids, "whatever the inventory has missed")
	}
	for _, asset := range all {
		if asset.State == v1alpha1.AssetUnconfirmed {
			thing := assets.ThingOf(asset)
			things, ids = append(things, thing), append(ids, thing.ID)
		}
	}
	return things, text.List(ids)
}
