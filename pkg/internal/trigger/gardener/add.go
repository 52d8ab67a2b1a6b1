package gardener

import (
	"context"

	extensioncontroller "github.com/gardener/gardener/extensions/pkg/controller/extension"
	extensionspredicate "github.com/gardener/gardener/extensions/pkg/predicate"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/controllerutils"
	predicateutils "github.com/gardener/gardener/pkg/controllerutils/predicate"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// AddToManager adds the controller if Gardener's flags want it. It starts once Gardener's kinds are served.
func (t Trigger) AddToManager(ctx context.Context, mgr manager.Manager, environment trigger.Environment) error {
	return t.Switches(ctx, mgr, func() error { return t.addController(mgr, &actuator{environment}) })
}

func (t Trigger) addController(mgr manager.Manager, actuator *actuator) error {
	ours := predicate.And(predicateutils.HasType(v1alpha1.ExtensionType), predicateutils.HasClass(t.ExtensionClasses()...))
	r := &reconciler{
		actuator: actuator,
		gardeners: extensioncontroller.NewReconciler(mgr,
			extensioncontroller.AddArgs{Actuator: actuator, FinalizerSuffix: v1alpha1.ExtensionType}),
		isOurs: func(object client.Object) bool { return ours.Generic(event.GenericEvent{Object: object}) },

		ignoreOperationAnnotation: t.IgnoreOperationAnnotation,
	}
	r.TeardownStore.OnRecheck(HolderKind, r.recheck)

	// Gardener's ShootNotFailed predicate is left out: it would hide an Extension without a Cluster.
	comesOrGoes := predicate.Funcs{UpdateFunc: func(event.UpdateEvent) bool { return false }}
	requested := predicate.Or(
		predicate.And(extensionspredicate.DefaultControllerPredicates(t.IgnoreOperationAnnotation)...), comesOrGoes)
	r.Controller.ReconciliationTimeout = controllerutils.DefaultReconciliationTimeout
	version := extensionsv1alpha1.SchemeGroupVersion
	return trigger.WhenServed(mgr, func() error {
		return builder.ControllerManagedBy(mgr).
			Named("trigger-gardener").
			WithOptions(r.Controller).
			For(&extensionsv1alpha1.Extension{}, builder.WithPredicates(ours, requested)).
			Watches(&extensionsv1alpha1.Cluster{}, handler.EnqueueRequestsFromMapFunc(r.extensionsOf)).
			WatchesRawSource(trigger.Teardowns(mgr, HolderKind)).
			Complete(trigger.RetryConflicts(r.reconcile))
	}, version.WithKind(extensionsv1alpha1.ExtensionResource), version.WithKind(extensionsv1alpha1.ClusterResource))
}

func (r *reconciler) extensionsOf(ctx context.Context, cluster client.Object) []reconcile.Request {
	var list extensionsv1alpha1.ExtensionList
	if err := r.Client.List(ctx, &list, client.InNamespace(cluster.GetName())); err != nil {
		logf.FromContext(ctx).Error(err, "Cannot list Extensions after their Cluster changed", "cluster", cluster.GetName())
	}
	// Even without an Extension, a new Shoot matters to the Teardown of a vanished one with the same name.
	requests := []reconcile.Request{
		{NamespacedName: client.ObjectKey{Namespace: cluster.GetName(), Name: v1alpha1.ExtensionType}},
	}
	for _, extension := range list.Items {
		if r.isOurs(&extension) {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&extension)})
		}
	}
	return requests
}
