package resource

import (
	"context"
	"slices"

	"github.com/gardener/gardener/pkg/controllerutils"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// finalizers are the first hold and the second.
var finalizers = []string{v1alpha1.Finalizer, v1alpha1.FinalizerFinal}

func isOurs(finalizer string) bool { return slices.Contains(finalizers, finalizer) }

// hold adds the finalizers that the object lacks. None can be added once it is being deleted.
func (r *Reconciler) hold(ctx context.Context, object client.Object, wanted ...string) error {
	if !slices.ContainsFunc(wanted, func(finalizer string) bool { return !has(object, finalizer) }) {
		return nil
	}
	return controllerutils.AddFinalizers(ctx, r.Client, object, wanted...)
}

// release removes finalizers, which lets the deletion go on.
func (r *Reconciler) release(ctx context.Context, object client.Object, held ...string) error {
	if !slices.ContainsFunc(held, func(finalizer string) bool { return has(object, finalizer) }) {
		return nil
	}
	return controllerutils.RemoveFinalizers(ctx, r.Client, object, held...)
}

func has(object metav1.Object, finalizer string) bool {
	return slices.Contains(object.GetFinalizers(), finalizer)
}

func isHeld(object metav1.Object) bool { return slices.ContainsFunc(object.GetFinalizers(), isOurs) }

func isReleased(object metav1.Object) bool {
	return object.GetDeletionTimestamp() != nil && !isHeld(object)
}
