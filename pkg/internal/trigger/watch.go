package trigger

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const (
	discoveryInterval = 2 * time.Second
	// progressDelay lets a running teardown's quick changes reach its holder as one.
	progressDelay = 3 * time.Second
)

type requests = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Teardowns wakes the holders of one kind when their Teardowns come, go or have something new to say.
func Teardowns(mgr manager.Manager, holderKind string) source.Source {
	wake := func(queue requests, object client.Object, delay time.Duration) {
		if holder := object.(*v1alpha1.Teardown).Spec.Holder; holder.Kind == holderKind && !holder.Released {
			key := client.ObjectKey{Namespace: holder.Namespace, Name: holder.Name}
			queue.AddAfter(reconcile.Request{NamespacedName: key}, delay)
		}
	}
	return source.Kind[client.Object](mgr.GetCache(), &v1alpha1.Teardown{}, handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, queue requests) { wake(queue, e.Object, 0) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, queue requests) { wake(queue, e.Object, 0) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, queue requests) {
			switch before, now := e.ObjectOld.(*v1alpha1.Teardown).Status, e.ObjectNew.(*v1alpha1.Teardown).Status; {
			case !before.FirstStageFinishedAt.Equal(now.FirstStageFinishedAt):
				wake(queue, e.ObjectNew, 0)
			case before.Phase == now.Phase && before.Message == now.Message &&
				len(before.AppliedPolicies) == len(now.AppliedPolicies):
			case now.Phase == v1alpha1.PhaseRunning:
				wake(queue, e.ObjectNew, progressDelay)
			default:
				wake(queue, e.ObjectNew, 0)
			}
		},
	})
}

// Metadata gives an empty object of a kind, of which a client reads and caches only the metadata.
func Metadata(kind schema.GroupVersionKind) *metav1.PartialObjectMetadata {
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(kind)
	return object
}

// MetadataList is Metadata for a list.
func MetadataList(kind schema.GroupVersionKind) *metav1.PartialObjectMetadataList {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	return list
}

// WhenServed calls add once the API server serves all of the kinds. Their CRDs may come at any time,
// and nothing else waits for them.
func WhenServed(mgr manager.Manager, add func() error, kinds ...schema.GroupVersionKind) error {
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		for _, kind := range kinds {
			var last string
			if wait.PollUntilContextCancel(ctx, discoveryInterval, true, func(context.Context) (bool, error) {
				_, err := mgr.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
				if err != nil && err.Error() != last {
					last = err.Error()
					mgr.GetLogger().Info("Waiting for a kind to be served", "kind", kind.String(), "cause", last)
				}
				return err == nil, nil
			}) != nil {
				return nil //nolint:nilerr // The manager is stopping.
			}
		}
		return add()
	}))
}

// RetryConflicts retries soon, and without an error in the log, when a write was based on a stale read.
func RetryConflicts(do reconcile.Func) reconcile.Func {
	return func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		result, err := do(ctx, request)
		if apierrors.IsConflict(err) {
			return reconcile.Result{RequeueAfter: 20 * time.Millisecond}, nil
		}
		return result, err
	}
}
