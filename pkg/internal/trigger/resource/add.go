package resource

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// addController adds the controller, which starts once the kind is served.
func (r *Reconciler) addController(mgr manager.Manager, options controller.Options) error {
	options.ReconciliationTimeout = time.Minute
	r.TeardownStore.OnRecheck(r.Kind.String(), r.recheck)
	return trigger.WhenServed(mgr, func() error {
		return builder.ControllerManagedBy(mgr).
			Named("trigger-"+r.Kind.String()).
			WithOptions(options).
			For(r.metadata(), builder.WithPredicates(predicate.Funcs{DeleteFunc: r.noteGone})).
			Watches(&v1alpha1.TeardownPolicy{}, handler.EnqueueRequestsFromMapFunc(r.all),
				builder.WithPredicates(predicate.GenerationChangedPredicate{})).
			WatchesRawSource(trigger.Teardowns(mgr, r.Kind.String())).
			Complete(trigger.RetryConflicts(r.Reconcile))
	}, r.Kind.GVK())
}

// noteGone sees an object's last state, which a reconcile no longer can.
func (r *Reconciler) noteGone(gone event.DeleteEvent) bool {
	r.Rules.Forget(gone.Object.GetUID())
	if r.Rules.Leaves(gone.Object) {
		r.left.Store(client.ObjectKeyFromObject(gone.Object), gone.Object.GetUID())
	}
	return true
}

// metadata is all that is cached of a cluster.
func (r *Reconciler) metadata() *metav1.PartialObjectMetadata {
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(r.Kind.GVK())
	return object
}

func (r *Reconciler) all(ctx context.Context, _ client.Object) []reconcile.Request {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(r.Kind.GVK().GroupVersion().WithKind(r.Kind.Kind + "List"))
	if err := r.Client.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
		logf.FromContext(ctx).Error(err, "Cannot list clusters after a policy changed", "kind", r.Kind.String())
	}
	var requests []reconcile.Request
	for i := range list.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&list.Items[i])})
	}
	return requests
}
