// Package inventory records what a cluster has in the cloud before anything deletes it, and what is
// confirmed as gone afterwards.
package inventory

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
)

const (
	// parallelLists is for living clusters. One that is being deleted never waits.
	parallelLists = 8
	// After a failure.
	livingRetry, dyingRetry = time.Minute, 2 * time.Second
)

// Recorder keeps inventories. It is safe for concurrent use.
type Recorder struct {
	routes   reach.Routes
	interval time.Duration
	slots    *semaphore.Weighted
}

// NewRecorder lists a living cluster once in each interval.
func NewRecorder(routes reach.Routes, interval time.Duration) *Recorder {
	return &Recorder{routes: routes, interval: interval, slots: semaphore.NewWeighted(parallelLists)}
}

// Keep goes on from a Teardown's saved inventory and reports each change, until the context ends. It
// has to be started again when the cluster's deletion is seen.
func (r *Recorder) Keep(ctx context.Context, teardown *v1alpha1.Teardown, report func(v1alpha1.Inventory)) error {
	k := &keeper{Recorder: r, teardown: teardown, report: report, reported: ptr.Deref(teardown.Status.Inventory, v1alpha1.Inventory{})}
	k.book.Inventory = *k.reported.DeepCopy()
	cluster := teardown.Spec.Cluster
	if cluster.DeletionTimestamp != nil {
		k.book.deletedAt = cluster.DeletionTimestamp.Time
		return k.repeat(ctx, 0, dyingRetry)
	}
	return k.repeat(ctx, time.Until(ptr.Deref(k.book.TakenAt, metav1.Time{}).Add(r.interval)), min(r.interval, livingRetry))
}

type keeper struct {
	*Recorder

	teardown *v1alpha1.Teardown
	report   func(v1alpha1.Inventory)

	mu       sync.Mutex
	book     book
	reported v1alpha1.Inventory
}

func (k *keeper) repeat(ctx context.Context, delay, retry time.Duration) error {
	for builtin.Sleep(ctx, delay) == nil {
		switch err := k.visit(ctx); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			delay = wait.Jitter(retry, 0.1)
			k.change(func(b *book, now time.Time) { b.fail(err, now) })
		case k.book.deletedAt.IsZero():
			delay = wait.Jitter(k.interval, 0.1)
		default:
			delay = 0
		}
	}
	return ctx.Err()
}

// visit lists the cluster. If that is being deleted, it then watches until something fails, or until
// a watch needs a new list.
func (k *keeper) visit(ctx context.Context) error {
	living := k.book.deletedAt.IsZero()
	if living {
		if err := k.slots.Acquire(ctx, 1); err != nil {
			return err
		}
		defer k.slots.Release(1)
	}
	cluster, err := k.routes.ConnectReadOnly(ctx, k.teardown)
	if err != nil {
		return err
	}
	defer cluster.Close()
	identity, err := cluster.Identity(ctx)
	if err != nil {
		return err
	}
	if known := k.book.KubeSystemUID; !living && known != "" && known != identity {
		return fmt.Errorf("the kubeconfig now leads to another cluster: its kube-system has UID %s, not %s", identity, known)
	}
	group, ctx := errgroup.WithContext(ctx)
	events := &Events{changed: func() { k.change(func(*book, time.Time) {}) }}
	k.book.KubeSystemUID, k.book.lastEvent = identity, events.Latest
	followEvents, err := events.List(ctx, cluster)
	if err != nil {
		return err
	}
	servicesAt, volumesAt, err := k.list(ctx, cluster)
	if err != nil || living {
		return err
	}
	group.Go(func() error { return followEvents(ctx) })
	group.Go(func() error {
		return reap.Follow(ctx, cluster.CoreV1().Services(metav1.NamespaceAll), metav1.ListOptions{ResourceVersion: servicesAt}, observe(k, (*book).seeService))
	})
	group.Go(func() error {
		return reap.Follow(ctx, cluster.CoreV1().PersistentVolumes(), metav1.ListOptions{ResourceVersion: volumesAt}, observe(k, (*book).seeVolume))
	})
	if err := group.Wait(); !reap.IsExpired(err) {
		return err
	}
	return nil
}

// list works on a copy, so that half a list changes nothing.
func (k *keeper) list(ctx context.Context, cluster *reach.Cluster) (servicesAt, volumesAt string, err error) {
	draft, listed, now := k.book, sets.New[types.UID](), time.Now()
	if draft.Inventory = *draft.DeepCopy(); draft.deletedAt.IsZero() {
		draft.Gap = ""
	}
	draft.forgetThePast(now)
	if servicesAt, err = reap.Each(ctx, cluster.CoreV1().Services(metav1.NamespaceAll), metav1.ListOptions{}, func(service *corev1.Service) {
		listed.Insert(service.UID)
		draft.seeService(service, now)
	}); err != nil {
		return "", "", err
	}
	if volumesAt, err = reap.Each(ctx, cluster.CoreV1().PersistentVolumes(), metav1.ListOptions{}, func(volume *corev1.PersistentVolume) {
		listed.Insert(volume.UID)
		draft.seeVolume(volume, now)
	}); err != nil {
		return "", "", err
	}
	draft.close(listed, now)
	draft.Problem, draft.FailingSince, draft.TakenAt = "", nil, new(Seconds(now))
	k.change(func(b *book, _ time.Time) { *b = draft })
	return servicesAt, volumesAt, nil
}

func observe[T metav1.Object](k *keeper, see func(*book, T, time.Time)) func(watch.EventType, T) {
	return func(change watch.EventType, object T) {
		k.change(func(b *book, now time.Time) {
			if see(b, object, now); change == watch.Deleted {
				b.lose(object.GetUID(), now)
			}
		})
	}
}

func (k *keeper) change(do func(*book, time.Time)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	b, now := &k.book, time.Now()
	if do(b, now); b.lastEvent != nil {
		b.confirm(now)
	}
	if !equality.Semantic.DeepEqual(b.Assets, k.reported.Assets) {
		b.TakenAt = new(Seconds(now))
	}
	if !equality.Semantic.DeepEqual(b.Inventory, k.reported) {
		b.Revision++
		k.reported = *b.DeepCopy()
		k.report(k.reported)
	}
}
