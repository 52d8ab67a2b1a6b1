package gardener

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	ofClass := predicateutils.HasClass(t.ExtensionClasses()...)
	ours := func(extensionType string) predicate.Predicate {
		return predicate.And(predicateutils.HasType(extensionType), ofClass)
	}
	gardeners := func(actuator extensioncontroller.Actuator) reconcile.Reconciler {
		return extensioncontroller.NewReconciler(mgr,
			extensioncontroller.AddArgs{Actuator: actuator, FinalizerSuffix: v1alpha1.ExtensionType})
	}
	r := &reconciler{
		actuator:       actuator,
		gardeners:      gardeners(actuator),
		gardenersFinal: gardeners(finalActuator{}),
		isOurs: func(object client.Object, extensionType string) bool {
			return ours(extensionType).Generic(event.GenericEvent{Object: object})
		},

		ignoreOperationAnnotation: t.IgnoreOperationAnnotation,
	}
	r.TeardownStore.OnRecheck(HolderKind, r.recheck)
	r.TeardownStore.OnRerun(HolderKind, func(holder v1alpha1.Holder) *metav1.PartialObjectMetadata {
		cluster := trigger.Metadata(extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ClusterResource))
		cluster.Name = holder.Namespace
		return cluster
	})

	// Gardener's ShootNotFailed predicate is left out: it would hide an Extension without a Cluster.
	comesOrGoes := predicate.Funcs{UpdateFunc: func(event.UpdateEvent) bool { return false }}
	requested := predicate.Or(
		predicate.And(extensionspredicate.DefaultControllerPredicates(t.IgnoreOperationAnnotation)...), comesOrGoes)
	r.Controller.ReconciliationTimeout = controllerutils.DefaultReconciliationTimeout
	version := extensionsv1alpha1.SchemeGroupVersion
	return trigger.WhenServed(mgr, func() error {
		reporter := readinessReporter{Environment: actuator.Environment, enabled: t.ReportReadiness}
		if err := reporter.addToManager(mgr, ours(v1alpha1.ExtensionType)); err != nil {
			return err
		}
		return builder.ControllerManagedBy(mgr).
			Named("trigger-gardener").
			WithOptions(r.Controller).
			For(&extensionsv1alpha1.Extension{}, builder.WithPredicates(ours(v1alpha1.ExtensionType), requested)).
			Watches(&extensionsv1alpha1.Extension{}, handler.EnqueueRequestsFromMapFunc(firstBeside),
				builder.WithPredicates(ours(v1alpha1.ExtensionTypeFinal), requested)).
			Watches(&extensionsv1alpha1.Cluster{}, handler.EnqueueRequestsFromMapFunc(r.extensionsOf)).
			WatchesRawSource(trigger.Teardowns(mgr, HolderKind)).
			Complete(trigger.RetryConflicts(r.reconcile))
	}, version.WithKind(extensionsv1alpha1.ExtensionResource), version.WithKind(extensionsv1alpha1.ClusterResource))
}

func firstBeside(_ context.Context, final client.Object) []reconcile.Request {
	return []reconcile.Request{
		{NamespacedName: client.ObjectKey{Namespace: final.GetNamespace(), Name: v1alpha1.ExtensionType}},
	}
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
		if r.isOurs(&extension, v1alpha1.ExtensionType) {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&extension)})
		}
	}
	return requests
}
