package deletion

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
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
)

// Resources are the resources of a step that deletes their objects. They are watched for the whole attempt, so that
// no confirmation falls between two of the step's looks. Only the step's goroutine may call the methods.
type Resources struct {
	tracker *inventory.Tracker
	session *builtin.Session
	// failure is the error with which the watches have ended.
	failure atomic.Pointer[error]
	// Stop ends the watches, and brings the record up to date.
	Stop func()
}

// Track goes on from the step's record and the teardown's inventory. It returns once the sources have been listed.
func Track(
	ctx context.Context,
	session *builtin.Session,
	rules cloudresource.Rules,
	sources ...inventory.Source,
) (*Resources, error) {
	rules.Deleting = true
	r := &Resources{session: session}
	set := cloudresource.NewSet(rules, session.Record.Assets, session.Record.Gap)
	set.Changed = func(resource v1alpha1.Asset, why string) {
		described, state := cloudresource.Describe(resource), strings.ToLower(string(resource.State))
		if cloudresource.IsDestroyed(session.Teardown.Spec.Cluster, resource) {
			state, why = "not deleted by this step", cloudresource.WhyDestroyed
		}
		session.Narrate("%s (%s) is %s%s", described, described.Note, state, phrase.Optional(": %s", why))
	}
	r.inherit(set, sources)
	r.tracker = inventory.NewTracker(set)
	watch, err := r.tracker.List(ctx, session.Cluster, sources)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	if !session.Checking {
		watching.Go(func() { r.failure.Store(new(watch(ctx))) })
	}
	r.Stop = func() {
		cancel()
		watching.Wait()
		_ = r.Record() // the watches' error is their own end
	}
	return r, nil
}

// inherit takes what the inventory has from the time of the deletion. The final check asks only what has come back,
// and so inherits nothing.
func (r *Resources) inherit(set *cloudresource.Set, sources []inventory.Source) {
	saved, deletedAt := r.session.Teardown.Status.Inventory, r.session.Teardown.Spec.Cluster.DeletionTimestamp
	if saved == nil || deletedAt == nil || r.session.Checking {
		return
	}
	for _, resource := range saved.Assets {
		kind := strings.Replace(
			cloudresource.ObjectKindOf(resource),
			cloudresource.PersistentVolumeClaim,
			cloudresource.PersistentVolume,
			1,
		)
		if !inventory.WentBefore(deletedAt.Time)(resource) &&
			slices.ContainsFunc(sources, func(source inventory.Source) bool { return source.Resource.Kind == kind }) {
			set.Inherit(resource, time.Now())
		}
	}
}

// Record brings the step's record up to date. It gives the error of a watch that has failed.
func (r *Resources) Record() error {
	var saved cloudresource.Saved
	r.tracker.Use(func(set *cloudresource.Set, _ time.Time) { saved = set.Save() })
	record := &r.session.Record
	record.Assets, record.Gap, record.OmitsKept = saved.Assets, saved.Gap, record.OmitsKept || saved.OmitsKept
	return ptr.Deref(r.failure.Load(), nil)
}

// See is for an object that one of the step's looks has listed. sparedBecause is the step's own reason to keep its
// resource, if it has one. It reports false if the resource is not tracked.
func (r *Resources) See(seen cloudresource.Observation, sparedBecause string) (resource v1alpha1.Asset, tracked bool) {
	r.tracker.Use(func(set *cloudresource.Set, now time.Time) {
		set.SeeIfNew(seen, now)
		set.Spare(seen.UID, sparedBecause, now)
		resource, _, tracked = set.Find(seen.UID, now)
	})
	return resource, tracked
}

// Full reports whether the cluster has more resources than can be tracked.
func (r *Resources) Full() (full bool) {
	r.tracker.Use(func(set *cloudresource.Set, _ time.Time) { full = set.Full() })
	return full
}

// All gives every resource, also beyond what the record holds.
func (r *Resources) All() (all []v1alpha1.Asset) {
	r.tracker.Use(func(set *cloudresource.Set, _ time.Time) { all, _ = set.All() })
	return all
}

// AddUnlisted adds the objects that a look's batch lacks, but whose resources are still awaited.
func (r *Resources) AddUnlisted(batch *Batch) {
	listed := sets.New[types.UID]()
	for _, object := range batch.Objects {
		listed.Insert(object.UID)
	}
	for _, resource := range r.All() {
		if resource.State == v1alpha1.AssetAwaited && resource.ObjectKind == batch.Resource.Kind &&
			!listed.Has(resource.UID) &&
			!r.session.Checking {
			batch.AddVanished(resource.Object, resource.UID, cloudresource.Describe(resource))
		}
	}
}

// Settled reports whether the wait for an object is over, and gives the object its cause.
func (r *Resources) Settled(object *Object) (settled bool) {
	r.tracker.Use(func(set *cloudresource.Set, now time.Time) { settled = isSettled(set, object, now) })
	return settled
}

func isSettled(set *cloudresource.Set, object *Object, now time.Time) bool {
	resource, cause, tracked := set.Find(object.UID, now)
	// A claim that stands for a lost volume has to go like any other.
	if !tracked || resource.ObjectKind == cloudresource.PersistentVolumeClaim {
		return object.Gone
	}
	object.Cause = cause
	return resource.State != v1alpha1.AssetAwaited && (object.Gone || set.HasObject(object.UID))
}

// Leftovers gives the unconfirmed resources, and lists their IDs. One leftover stands for whatever was missed.
func (r *Resources) Leftovers() (resources []v1alpha1.Thing, list string) {
	var all []v1alpha1.Asset
	var gap string
	r.tracker.Use(func(set *cloudresource.Set, _ time.Time) { all, gap = set.All() })
	var ids []string
	gap = cmp.Or(gap, inventory.GapOf(r.session.Teardown))
	if gap != "" {
		resources = append(resources, v1alpha1.Thing{Kind: "Inventory", ID: "gap", Note: gap})
		ids = append(ids, "whatever the inventory has missed")
	}
	for _, resource := range all {
		if resource.State == v1alpha1.AssetUnconfirmed {
			described := cloudresource.Describe(resource)
			resources, ids = append(resources, described), append(ids, described.ID)
		}
	}
	return resources, phrase.List(ids)
}
