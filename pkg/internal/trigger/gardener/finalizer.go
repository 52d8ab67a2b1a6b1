package gardener

import (
	"context"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	extensioncontroller "github.com/gardener/gardener/extensions/pkg/controller/extension"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/controllerutils"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// Finalizer is the one that Gardener's reconciler puts on an Extension.
const Finalizer = extensioncontroller.FinalizerPrefix + "/" + v1alpha1.ExtensionType

func isHeld(extension *extensionsv1alpha1.Extension) bool {
	return controllerutil.ContainsFinalizer(extension, Finalizer)
}

// mayGo spares a confirmed deletion the two status writes with which Gardener's reconciler would end it.
func mayGo(extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot, teardown *v1alpha1.Teardown) bool {
	return extension.DeletionTimestamp != nil && teardown != nil && trigger.FirstHoldMayGo(teardown) &&
		(teardown.Spec.DeletionConfirmedAt != nil && len(extension.Finalizers) == 1 || extensionscontroller.IsShootFailed(shoot))
}

// release removes the finalizer, which lets gardenlet go on. Gardener's reconciler does so too, once the actuator's
// Delete has returned nil.
func (r *reconciler) release(ctx context.Context, extension *extensionsv1alpha1.Extension) error {
	return controllerutils.RemoveFinalizers(ctx, r.Client, extension, Finalizer)
}
