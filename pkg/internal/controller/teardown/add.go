package teardown

import (
	"context"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown/queue"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown/supervisor"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
)

// underWay is the priority of a teardown whose tasks have news. In a wave of deletions it ends before another
// starts, so few have to be saved as queued.
const underWay = 1

type requests = workqueue.TypedRateLimitingInterface[reconcile.Request]

// AddToManager adds the controller and its supervisor.
func (r *Reconciler) AddToManager(mgr manager.Manager, options controller.Options) error {
	// Only a reconcile starts a task, so the work queue exists before there is any news.
	var started atomic.Pointer[priorityqueue.PriorityQueue[reconcile.Request]]
	news := source.Func(func(_ context.Context, q requests) error {
		started.Store(new(q.(priorityqueue.PriorityQueue[reconcile.Request])))
		return nil
	})
	wake := func(name string, after time.Duration) {
		(*started.Load()).AddWithOpts(priorityqueue.AddOpts{After: after, Priority: new(underWay)}, requestFor(name))
	}
	r.supervisor, r.queue = supervisor.New(wake), queue.New(r.MaxConcurrent, func(name string) { wake(name, 0) })
	if err := mgr.Add(r.supervisor); err != nil {
		return err
	}
	options.ReconciliationTimeout = time.Minute
	return builder.ControllerManagedBy(mgr).
		Named("teardown").
		WithOptions(options).
		For(&v1alpha1.Teardown{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1alpha1.TeardownPolicy{}, handler.EnqueueRequestsFromMapFunc(r.Unended),
			builder.WithPredicates(policystore.Changed)).
		Owns(&corev1.Pod{}, builder.MatchEveryOwner, builder.WithPredicates(created)).
		WatchesRawSource(news).
		Complete(r)
}

// Unended gives the Teardowns that the change of a policy may concern.
func (r *Reconciler) Unended(ctx context.Context, _ client.Object) (requests []reconcile.Request) {
	var teardowns v1alpha1.TeardownList
	if err := r.Client.List(ctx, &teardowns, client.UnsafeDisableDeepCopy); err != nil {
		logf.FromContext(ctx).Error(err, "Cannot list Teardowns after a policy changed")
	}
	for _, teardown := range teardowns.Items {
		if !teardown.Status.Phase.Ended() {
			requests = append(requests, requestFor(teardown.Name))
		}
	}
	return requests
}

func requestFor(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Name: name}}
}
