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

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

// tracker feeds a set of assets from a cluster's lists and watches. It is safe for concurrent use.
type tracker struct {
	mu  sync.Mutex
	set *assets.Set
	// news, if it is set, gets a value after each change, unless it has one.
	news chan struct{}
}

func (t *tracker) change(do func(set *assets.Set, now time.Time)) {
	t.read(do)
	select {
	case t.news <- struct{}{}:
	default:
	}
}

func (t *tracker) read(do func(set *assets.Set, now time.Time)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do(t.set, time.Now())
}

func (t *tracker) list(ctx context.Context, cluster *clusteraccess.Cluster, sources []Source) (watchFunc, error) {
	served, err := Served(ctx, cluster, sources...)
	if err != nil {
		return nil, err
	}
	var watches []watchFunc
	for _, source := range sources {
		i := slices.IndexFunc(served, func(other Source) bool { return other.Resource.Kind == source.Resource.Kind })
		if i < 0 {
			t.endList(assets.List{ObjectKind: source.Resource.Kind})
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

// watchFunc goes on from a list, and returns only with an error or when there is no more to watch.
type watchFunc func(context.Context) error

func watchAll(watches []watchFunc) watchFunc {
	return func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, watch := range watches {
			group.Go(func() error { return watch(ctx) })
		}
		return group.Wait()
	}
}

func (t *tracker) listObjects(ctx context.Context, cluster *clusteraccess.Cluster, source Source) (string, error) {
	list := assets.List{ObjectKind: source.Resource.Kind, UIDs: sets.New[types.UID]()}
	version, err := source.List(ctx, cluster, func(_ metav1.Object, seen assets.Observation) {
		list.UIDs.Insert(seen.UID)
		t.read(func(set *assets.Set, now time.Time) { set.See(seen, now) })
	})
	if err == nil && list.ObjectKind == assets.PersistentVolume {
		list.Claims, err = listClaims(ctx, cluster)
	}
	if err == nil {
		t.endList(list)
	}
	return version, err
}

func (t *tracker) endList(list assets.List) {
	t.change(func(set *assets.Set, now time.Time) { set.EndList(list, now) })
}

func listClaims(ctx context.Context, cluster *clusteraccess.Cluster) (claims []assets.Claim, _ error) {
	_, err := deletion.ListPages(ctx, cluster.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll), metav1.ListOptions{},
		func(claim *corev1.PersistentVolumeClaim) {
			claims = append(claims, assets.Claim{
				Object: claim.Namespace + "/" + claim.Name,
				UID:    claim.UID,
				Volume: claim.Spec.VolumeName,
				Lost:   claim.Status.Phase == corev1.ClaimLost,
			})
		})
	if err != nil {
		return nil, fmt.Errorf("persistentvolumeclaims cannot be listed: %w", err)
	}
	return claims, nil
}

// watchObjects returns nil if the resource's CRD has been deleted.
func (t *tracker) watchObjects(
	ctx context.Context, cluster *clusteraccess.Cluster, source Source, version string,
) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	visit := func(change watch.EventType, object *unstructured.Unstructured) {
		seen, isAsset, err := source.observe(object)
		if err != nil {
			cancel(err)
			return
		}
		t.change(func(set *assets.Set, now time.Time) { takeChange(set, seen, isAsset, change == watch.Deleted, now) })
	}
	for err == nil && version != "" {
		err = deletion.Watch(ctx, source.client(cluster), metav1.ListOptions{ResourceVersion: version}, visit)
		if deletion.IsExpired(err) || apierrors.IsNotFound(err) {
			version, err = t.listObjects(ctx, cluster, source)
		}
	}
	if err != nil {
		return fmt.Errorf("watching %s: %w", source.Resource.GroupResource(), cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

func takeChange(set *assets.Set, seen assets.Observation, isAsset, removed bool, now time.Time) {
	// An object without finalizers goes without a deletionTimestamp.
	seen.Wanted = seen.Wanted && !removed
	if isAsset {
		set.See(seen, now)
	}
	if !isAsset || removed {
		set.Lose(seen.UID, now)
	}
}

// listEvents learns of the events about one kind of object. The function that it gives learns of those after them.
func (t *tracker) listEvents(
	ctx context.Context, cluster *clusteraccess.Cluster, kind string,
) (watchFunc, error) {
	source := cluster.CoreV1().Events(metav1.NamespaceAll)
	selector := metav1.ListOptions{FieldSelector: "involvedObject.kind=" + kind}
	version, err := deletion.ListPages(ctx, source, selector, t.hear)
	if err != nil {
		return nil, fmt.Errorf("events cannot be listed: %w", err)
	}
	return func(ctx context.Context) (err error) {
		for options := selector; err == nil; {
			options.ResourceVersion = version
			err = deletion.Watch(ctx, source, options, func(_ watch.EventType, event *corev1.Event) { t.hear(event) })
			if deletion.IsExpired(err) {
				version, err = deletion.ListPages(ctx, source, selector, t.hear)
			}
		}
		return fmt.Errorf("watching events: %w", err)
	}, nil
}

func (t *tracker) hear(event *corev1.Event) {
	heard := assets.Event{UID: event.InvolvedObject.UID, Reason: event.Reason, Message: event.Message}
	heard.At = assets.Later(event.CreationTimestamp.Time, event.LastTimestamp.Time)
	if event.Series != nil {
		heard.At = assets.Later(heard.At, event.Series.LastObservedTime.Time)
	}
	t.change(func(set *assets.Set, now time.Time) { set.Hear(heard, now) })
}
