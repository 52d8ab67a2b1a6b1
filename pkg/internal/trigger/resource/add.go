package resource

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// AddToManager adds the controller, which starts once the kind is served.
func (t Trigger) AddToManager(_ context.Context, mgr manager.Manager, environment trigger.Environment) error {
	r := &Reconciler{Environment: environment, Kind: t.Kind, Rules: NoRules{}}
	if t.Extend != nil {
		if err := t.Extend(mgr, r); err != nil {
			return err
		}
	}

	r.Controller.ReconciliationTimeout = time.Minute
	r.TeardownStore.OnRecheck(r.Kind.String(), r.recheck)
	r.TeardownStore.OnRerun(r.Kind.String(), func(holder v1alpha1.Holder) *metav1.PartialObjectMetadata {
		object := trigger.Metadata(r.Kind.GVK())
		object.Namespace, object.Name = holder.Namespace, holder.Name
		return object
	})
	return trigger.WhenServed(mgr, func() error {
		return builder.ControllerManagedBy(mgr).
			Named("trigger-"+r.Kind.String()).
			WithOptions(r.Controller).
			For(trigger.Metadata(r.Kind.GVK()), builder.WithPredicates(predicate.Funcs{DeleteFunc: r.noteGone})).
			Watches(&v1alpha1.TeardownPolicy{}, handler.EnqueueRequestsFromMapFunc(r.all),
				builder.WithPredicates(policystore.Changed)).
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

func (r *Reconciler) all(ctx context.Context, _ client.Object) (requests []reconcile.Request) {
	list := trigger.MetadataList(r.Kind.GVK())
	if err := r.Client.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
		logf.FromContext(ctx).Error(err, "Cannot list clusters after a policy changed", "kind", r.Kind.String())
	}
	for _, object := range list.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&object)})
	}
	return requests
}
