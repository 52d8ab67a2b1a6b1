package gardener

import (
	"context"
	"slices"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// readinessCondition is one of the four types that gardenlet copies from an Extension to its Shoot. While an Extension
// reports one, gardenlet skips its own checks for that type. This type hides the least.
const readinessCondition = gardencorev1beta1.ShootObservabilityComponentsHealthy

// readinessReporter tells the owner of a living Shoot that its teardown would fail.
type readinessReporter struct {
	trigger.Environment

	// enabled is false if the reporter only removes what it has reported earlier.
	enabled bool
}

func (r readinessReporter) addToManager(mgr manager.Manager, ours predicate.Predicate) error {
	return builder.ControllerManagedBy(mgr).
		Named("trigger-gardener-readiness").
		For(&extensionsv1alpha1.Extension{}, builder.WithPredicates(ours)).
		Watches(&v1alpha1.Teardown{}, handler.EnqueueRequestsFromMapFunc(extensionOfLiving)).
		Complete(trigger.RetryConflicts(reconcile.AsReconciler(r.Client, r).Reconcile))
}

func extensionOfLiving(_ context.Context, object client.Object) []reconcile.Request {
	teardown := object.(*v1alpha1.Teardown)
	if holder := teardown.Spec.Holder; holder.Kind == HolderKind && teardown.Alive() {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: holder.Namespace, Name: holder.Name}}}
	}
	return nil
}

// Reconcile writes only a change, and nothing once the Shoot is being deleted.
func (r readinessReporter) Reconcile(
	ctx context.Context, extension *extensionsv1alpha1.Extension,
) (reconcile.Result, error) {
	teardowns, err := r.TeardownStore.HeldBy(ctx, holderOf(client.ObjectKeyFromObject(extension)))
	living := slices.IndexFunc(teardowns, func(teardown v1alpha1.Teardown) bool { return teardown.Alive() })
	if err != nil || living < 0 || extension.DeletionTimestamp != nil {
		return reconcile.Result{}, err
	}
	var ready *metav1.Condition
	if r.enabled {
		ready = meta.FindStatusCondition(teardowns[living].Status.Conditions, v1alpha1.ConditionReady)
	}
	before := extension.DeepCopy()
	extension.Status.Conditions = withReadiness(clock.RealClock{}, before.Status.Conditions, ready)
	if equality.Semantic.DeepEqual(before.Status.Conditions, extension.Status.Conditions) {
		return reconcile.Result{}, nil
	}
	patch := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
	return reconcile.Result{}, client.IgnoreNotFound(r.Client.Status().Patch(ctx, extension, patch))
}

// withReadiness gives an Extension's conditions for the Teardown's Ready condition, which may be nil.
//
// Progressing is the only status that gardenlet shows without making the Shoot unhealthy. A Shoot that is ready gets
// no condition: gardenlet would not show True, but would turn it into Unknown whenever the heartbeat is late.
func withReadiness(
	now clock.Clock, conditions []gardencorev1beta1.Condition, ready *metav1.Condition,
) []gardencorev1beta1.Condition {
	if ready == nil || ready.Status != metav1.ConditionFalse {
		return v1beta1helper.RemoveConditions(conditions, readinessCondition)
	}
	return v1beta1helper.MergeConditions(conditions, v1beta1helper.UpdatedConditionWithClock(now,
		v1beta1helper.GetOrInitConditionWithClock(now, conditions, readinessCondition),
		gardencorev1beta1.ConditionProgressing, reason.TeardownNotReady,
		"If this Shoot were deleted now, its teardown would not succeed: "+ready.Message))
}
