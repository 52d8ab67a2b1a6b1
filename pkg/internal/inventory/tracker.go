package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
)

// Tracker feeds a set of resources from a cluster's lists and watches. It is safe for concurrent use.
type Tracker struct {
	mu  sync.Mutex
	set *cloudresource.Set
	// news, if it is set, is signalled after each change. Sending never blocks, so signals may merge.
	news chan struct{}
}

// NewTracker goes on from a set, which only the Tracker may use from then on.
func NewTracker(set *cloudresource.Set) *Tracker { return &Tracker{set: set} }

func (t *Tracker) change(do func(set *cloudresource.Set, now time.Time)) {
	t.Use(do)
	select {
	case t.news <- struct{}{}:
	default:
	}
}

// Use lends the set out, for the time of a call.
func (t *Tracker) Use(do func(set *cloudresource.Set, now time.Time)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do(t.set, time.Now())
}

// List learns of the sources' objects. The function that it gives learns of their changes.
func (t *Tracker) List(ctx context.Context, cluster *clusteraccess.Cluster, sources []Source) (WatchFunc, error) {
	served, err := Served(ctx, cluster, sources...)
	if err != nil {
		return nil, err
	}
	var watches []WatchFunc
	for _, source := range sources {
		i := slices.IndexFunc(served, func(other Source) bool { return other.Resource.Kind == source.Resource.Kind })
		if i < 0 {
			t.endList(cloudresource.List{ObjectKind: source.Resource.Kind})
			continue
		}
		// Events come first, so that an object which is missing is judged with them.
		if source.hasEvents {
			watchEvents, err := t.listEvents(ctx, cluster, source.Resource.Kind)
			if err != nil {
				return nil, err
			}
			watches = append(watches, watchEvents)
		}
		version, err := t.listObjects(ctx, cluster, served[i])
		if err != nil {
			return nil, err
		}
		watches = append(watches, func(ctx context.Context) error { return t.watchObjects(ctx, cluster, served[i], version) })
	}
	return watchAll(watches), nil
}

// WatchFunc goes on from a list, and returns only with an error or when there is no more to watch.
type WatchFunc func(context.Context) error

func watchAll(watches []WatchFunc) WatchFunc {
	return func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, watch := range watches {
			group.Go(func() error { return watch(ctx) })
		}
		return group.Wait()
	}
}

func (t *Tracker) listObjects(ctx context.Context, cluster *clusteraccess.Cluster, source Source) (string, error) {
	list := cloudresource.List{ObjectKind: source.Resource.Kind, UIDs: sets.New[types.UID]()}
	version, err := source.List(ctx, cluster, func(_ metav1.Object, seen cloudresource.Observation) {
		list.UIDs.Insert(seen.UID)
		t.Use(func(set *cloudresource.Set, now time.Time) { set.See(seen, now) })
	})
	if err == nil && list.ObjectKind == cloudresource.PersistentVolume {
		list.Claims, err = listClaims(ctx, cluster)
	}
	if err == nil {
		t.endList(list)
	}
	return version, err
}

func (t *Tracker) endList(list cloudresource.List) {
	t.change(func(set *cloudresource.Set, now time.Time) { set.EndList(list, now) })
}

func listClaims(ctx context.Context, cluster *clusteraccess.Cluster) (claims []cloudresource.Claim, _ error) {
	_, err := clusteraccess.ListPages(
		ctx,
		cluster.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll),
		metav1.ListOptions{},
		func(claim *corev1.PersistentVolumeClaim) {
			claims = append(claims, cloudresource.Claim{
				Object: claim.Namespace + "/" + claim.Name,
				UID:    claim.UID,
				Volume: claim.Spec.VolumeName,
				Lost:   claim.Status.Phase == corev1.ClaimLost,
			})
		},
	)
	if err != nil {
		return nil, fmt.Errorf("persistentvolumeclaims cannot be listed: %w", err)
	}
	return claims, nil
}

// watchObjects returns nil if the resource's CRD has been deleted.
func (t *Tracker) watchObjects(
	ctx context.Context, cluster *clusteraccess.Cluster, source Source, version string,
) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	visit := func(change watch.EventType, object *unstructured.Unstructured) {
		seen, isResource, err := source.observe(object)
		if err != nil {
			cancel(err)
			return
		}
		t.change(func(set *cloudresource.Set, now time.Time) {
			takeChange(set, seen, isResource, change == watch.Deleted, now)
		})
	}
	for err == nil && version != "" {
		err = clusteraccess.Watch(ctx, source.client(cluster), metav1.ListOptions{ResourceVersion: version}, visit)
		if clusteraccess.IsExpired(err) || apierrors.IsNotFound(err) {
			version, err = t.listObjects(ctx, cluster, source)
		}
	}
	if err != nil {
		return fmt.Errorf("watching %s: %w", source.Resource.GroupResource(), cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

func takeChange(set *cloudresource.Set, seen cloudresource.Observation, isResource, removed bool, now time.Time) {
	// An object without finalizers goes without a deletionTimestamp.
	seen.Wanted = seen.Wanted && !removed
	if isResource {
		set.See(seen, now)
	}
	if !isResource || removed {
		set.Lose(seen.UID, now)
	}
}

// listEvents learns of the events about one kind of object. The function that it gives learns of those after them.
func (t *Tracker) listEvents(
	ctx context.Context, cluster *clusteraccess.Cluster, kind string,
) (WatchFunc, error) {
	source := cluster.CoreV1().Events(metav1.NamespaceAll)
	selector := metav1.ListOptions{FieldSelector: "involvedObject.kind=" + kind}
	version, err := clusteraccess.ListPages(ctx, source, selector, t.hear)
	if err != nil {
		return nil, fmt.Errorf("events cannot be listed: %w", err)
	}
	return func(ctx context.Context) (err error) {
		for options := selector; err == nil; {
			options.ResourceVersion = version
			err = clusteraccess.Watch(ctx, source, options, func(_ watch.EventType, event *corev1.Event) { t.hear(event) })
			if clusteraccess.IsExpired(err) {
				version, err = clusteraccess.ListPages(ctx, source, selector, t.hear)
			}
		}
		return fmt.Errorf("watching events: %w", err)
	}, nil
}

func (t *Tracker) hear(event *corev1.Event) {
	heard := cloudresource.Event{UID: event.InvolvedObject.UID, Reason: event.Reason, Message: event.Message}
	heard.At = cloudresource.Later(event.CreationTimestamp.Time, event.LastTimestamp.Time)
	if event.Series != nil {
		heard.At = cloudresource.Later(heard.At, event.Series.LastObservedTime.Time)
	}
	t.change(func(set *cloudresource.Set, now time.Time) { set.Hear(heard, now) })
}
