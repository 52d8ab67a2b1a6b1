package resource

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// release removes the finalizer, which lets the cluster go.
func (r *Reconciler) release(ctx context.Context, object *metav1.PartialObjectMetadata) error {
	return client.IgnoreNotFound(r.changeFinalizer(ctx, object, controllerutil.RemoveFinalizer))
}

func (r *Reconciler) changeFinalizer(
	ctx context.Context, object *metav1.PartialObjectMetadata, change func(client.Object, string) bool,
) error {
	patch := client.MergeFromWithOptions(object.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if !change(object, v1alpha1.Finalizer) {
		return nil
	}
	return r.Client.Patch(ctx, object, patch)
}

func isHeld(object client.Object) bool {
	return controllerutil.ContainsFinalizer(object, v1alpha1.Finalizer)
}

func isReleased(object client.Object) bool {
	return object.GetDeletionTimestamp() != nil && !isHeld(object)
}
