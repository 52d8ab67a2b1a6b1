// Package inventory records what a cluster has in the cloud before anything deletes it, and what is
// confirmed as gone afterwards.
package inventory

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/sleep"
)

const (
	// parallelLists is for living clusters. One that is being deleted never waits.
	parallelLists = 8
	// After a failure.
	livingRetry, dyingRetry = time.Minute, 2 * time.Second
)

// Recorder keeps inventories. It is safe for concurrent use.
type Recorder struct {
	routes   clusteraccess.Routes
	interval time.Duration
	slots    *semaphore.Weighted
}

// NewRecorder lists a living cluster once in each interval.
func NewRecorder(routes clusteraccess.Routes, interval time.Duration) *Recorder {
	return &Recorder{routes: routes, interval: interval, slots: semaphore.NewWeighted(parallelLists)}
}

// Keep goes on from a Teardown's saved inventory and reports each change, until the context ends. It
// has to be started again when the cluster's deletion is seen.
func (r *Recorder) Keep(ctx context.Context, teardown *v1alpha1.Teardown, report func(v1alpha1.Inventory)) error {
	k := &keeper{
		Recorder: r,
		teardown: teardown,
		report:   report,
		reported: ptr.Deref(teardown.Status.Inventory, v1alpha1.Inventory{}),
	}
	k.draft = *k.reported.DeepCopy()
	k.Tracker = Tracker{
		set:  cloudresource.NewSet(cloudresource.Rules{}, k.draft.Assets, k.draft.Gap),
		news: make(chan struct{}, 1),
	}
	if deleted := teardown.Spec.Cluster.DeletionTimestamp; deleted != nil {
		k.deletedAt = deleted.Time
		return k.repeat(ctx, 0, dyingRetry)
	}
	return k.repeat(ctx, time.Until(ptr.Deref(k.draft.TakenAt, metav1.Time{}).Add(r.interval)),
		min(r.interval, livingRetry))
}

type keeper struct {
	*Recorder
	Tracker

	teardown *v1alpha1.Teardown
	report   func(v1alpha1.Inventory)
	// deletedAt is zero while the cluster lives.
	deletedAt time.Time
	// late is the gap of an inventory that came too late.
	late            string
	draft, reported v1alpha1.Inventory
}

func (k *keeper) repeat(ctx context.Context, delay, retry time.Duration) error {
	for {
		if err := sleep.For(ctx, delay); err != nil {
			return err
		}
		err := k.visit(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		delay = wait.Jitter(k.interval, 0.1)
		if err != nil {
			delay = wait.Jitter(retry, 0.1)
			k.draft.Problem = printable.SteadyLine("the cluster cannot be listed: "+err.Error(), 300)
			k.draft.FailingSince = cmp.Or(k.draft.FailingSince, new(cloudresource.Seconds(time.Now())))
			k.publish()
		}
	}
}

// visit lists the cluster. If that is being deleted, it then watches until something fails.
func (k *keeper) visit(ctx context.Context) error {
	living := k.deletedAt.IsZero()
	if living {
		if err := k.slots.Acquire(ctx, 1); err != nil {
			return err
		}
		defer k.slots.Release(1)
	}
	k.listDNSNames(ctx, living)
	known := k.draft.KubeSystemUID
	if living {
		known = "" // a living cluster may have been rebuilt
	}
	cluster, identity, err := connect(ctx, k.routes, k.teardown, known)
	if err != nil {
		return err
	}
	defer cluster.Close()
	k.draft.KubeSystemUID = identity
	watch, err := k.listAll(ctx, cluster)
	if err != nil || living {
		return err
	}
	failed := make(chan error)
	go func() { failed <- watch(ctx) }()
	for {
		select {
		case <-k.news:
			k.copyResources()
			k.publish()
		case err := <-failed:
			k.copyResources()
			k.draft.WatchedUntil = new(cloudresource.Seconds(time.Now()))
			return err
		}
	}
}

// listAll reports nothing of half a list.
func (k *keeper) listAll(
	ctx context.Context, cluster *clusteraccess.Cluster,
) (watch WatchFunc, err error) {
	now, living := time.Now(), k.deletedAt.IsZero()
	if living {
		k.set = cloudresource.NewSet(cloudresource.Rules{}, k.draft.Assets, "")
	}
	// What a list has found gone stays until the next one, in case the deletion had begun and was not known yet.
	// A retained disk stays for good: nothing else tells it from a leaked one.
	wentEarlier := WentBefore(cmp.Or(k.deletedAt, now))
	k.set.Forget(func(resource v1alpha1.Asset) bool {
		return wentEarlier(resource) && !cloudresource.IsRetained(resource)
	})
	if watch, err = k.listEverything(ctx, cluster); err != nil {
		return nil, err
	}
	if !living && k.draft.WatchedSince == nil {
		k.late, k.draft.WatchedSince = lateness(k.draft, k.deletedAt, now), new(cloudresource.Seconds(now))
	}
	k.copyResources()
	// A list of a living cluster that shows nothing new is not worth a write.
	if !living || k.draft.TakenAt == nil || k.draft.FailingSince != nil {
		k.draft.TakenAt = new(cloudresource.Seconds(now))
	}
	k.draft.Problem, k.draft.FailingSince = "", nil
	k.publish()
	return watch, nil
}

func (k *keeper) copyResources() {
	k.Use(func(set *cloudresource.Set, now time.Time) {
		saved := set.Save()
		if !equality.Semantic.DeepEqual(saved.Assets, k.draft.Assets) {
			k.draft.TakenAt = new(cloudresource.Seconds(now))
		}
		k.draft.Assets, k.draft.Gap = saved.Assets, cmp.Or(k.late, saved.Gap)
		k.draft.OmitsKept = k.draft.OmitsKept || saved.OmitsKept
	})
}

func (k *keeper) publish() {
	if !equality.Semantic.DeepEqual(k.draft, k.reported) {
		k.draft.Revision++
		k.reported = *k.draft.DeepCopy()
		k.report(k.reported)
	}
}
