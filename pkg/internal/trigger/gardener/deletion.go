package gardener

import (
	"context"
	"errors"
	"time"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	reconcilerutils "github.com/gardener/gardener/pkg/controllerutils/reconciler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// isOrdinaryDeletion reports whether Gardener's reconciler would do nothing but call the actuator's Delete, between
// two writes of the Extension's status.
func isOrdinaryDeletion(extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot) bool {
	return extension.DeletionTimestamp != nil && extension.Annotations[v1beta1constants.GardenerOperation] == "" &&
		lastOperationOf(extension) != gardencorev1beta1.LastOperationTypeMigrate && shoot.DeletionTimestamp != nil &&
		!extensionscontroller.IsShootFailed(shoot) && !v1beta1helper.ShootNeedsForceDeletion(shoot)
}

func lastOperationOf(extension *extensionsv1alpha1.Extension) gardencorev1beta1.LastOperationType {
	if extension.Status.LastOperation == nil {
		return ""
	}
	return extension.Status.LastOperation.Type
}

// isBeginning reports whether an ordinary deletion is about to start an armed teardown.
func isBeginning(
	extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot, teardown *v1alpha1.Teardown,
) bool {
	return isOrdinaryDeletion(extension, shoot) && teardown != nil && !teardown.Started() &&
		stateOf(shoot, teardown.Spec.Holder.Declared) == dying
}

// isUnderWay reports whether an ordinary deletion waits for its teardown.
func isUnderWay(
	extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot, teardown *v1alpha1.Teardown,
) bool {
	return isOrdinaryDeletion(extension, shoot) && teardown != nil && teardown.Spec.DeletionConfirmedAt != nil &&
		verdict(teardown) != nil
}

// wasMissed reports whether a Shoot's deletion has failed before its teardown began, as it does while the
// controller is down. Gardener's reconciler would ignore it, and report nothing.
func wasMissed(
	extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot, teardown *v1alpha1.Teardown,
) bool {
	return extension.DeletionTimestamp != nil && !extensionscontroller.IsMigrated(extension) &&
		shoot.DeletionTimestamp != nil && extensionscontroller.IsShootFailed(shoot) && !v1beta1helper.ShootNeedsForceDeletion(shoot) &&
		(teardown == nil || !teardown.Started())
}

// begin leaves the Extension's status to relay. Any outcome but a wait is for Gardener's reconciler to report.
func (r *reconciler) begin(
	ctx context.Context, request reconcile.Request, extension *extensionsv1alpha1.Extension,
) (reconcile.Result, error) {
	if _, waits := errors.AsType[*reconcilerutils.RequeueAfterError](r.delete(ctx, extension, nil)); waits {
		return reconcile.Result{RequeueAfter: trigger.QuickTeardown}, nil
	}
	return r.gardeners.Reconcile(ctx, request)
}

// relay passes the Shoot's config on to its running Teardown, and that one's message back.
func (r *reconciler) relay(
	ctx context.Context, extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot,
) error {
	teardown, err := r.TeardownStore.Record(ctx, describe(extension, shoot))
	if err != nil || verdict(teardown) == nil {
		return err // its end is on the way through the watch
	}
	delay := trigger.UntilOwnerIsTold(teardown, time.Now())
	if delay > 0 && lastOperationOf(extension) != gardencorev1beta1.LastOperationTypeDelete {
		return &reconcilerutils.RequeueAfterError{RequeueAfter: delay}
	}
	return r.report(ctx, extension, gardencorev1beta1.LastOperationTypeDelete, verdict(teardown))
}
