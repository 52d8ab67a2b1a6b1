package resource

import (
	"context"

	"github.com/gardener/gardener/pkg/controllerutils"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// release removes the finalizer, which lets the cluster go.
func (r *Reconciler) release(ctx context.Context, object client.Object) error {
	if !isHeld(object) {
		return nil
	}
	return controllerutils.RemoveFinalizers(ctx, r.Client, object, v1alpha1.Finalizer)
}

func isHeld(object client.Object) bool {
	return controllerutil.ContainsFinalizer(object, v1alpha1.Finalizer)
}

func isReleased(object client.Object) bool {
	return object.GetDeletionTimestamp() != nil && !isHeld(object)
}
