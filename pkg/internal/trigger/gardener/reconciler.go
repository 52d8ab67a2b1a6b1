package gardener

import (
	"cmp"
	"context"
	"errors"
	"strings"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	reconcilerutils "github.com/gardener/gardener/pkg/controllerutils/reconciler"
	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// reconciler wraps Gardener's, which gives up before the actuator when the Cluster is missing or the
// Shoot has failed, and which knows nothing of Teardowns that outlast their Extension.
type reconciler struct {
	*actuator

	// gardeners and gardenersFinal are Gardener's reconcilers for the two types of Extension.
	gardeners, gardenersFinal reconcile.Reconciler
	isOurs                    func(object client.Object, extensionType string) bool

	ignoreOperationAnnotation bool
}

// reconcile takes both of a Shoot's Extensions, under the name of the first. Neither waits for an error of the other.
func (r *reconciler) reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	first, firstErr := r.reconcileFirst(ctx, request)
	final, finalErr := r.reconcileFinal(ctx, request.Namespace)
	if err := errors.Join(firstErr, finalErr); err != nil {
		return reconcile.Result{}, err
	}
	return cmp.Or(final, first), nil // the second one's delay is the shorter
}

func (r *reconciler) reconcileFirst(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	extension := &extensionsv1alpha1.Extension{}
	if err := r.Client.Get(ctx, request.NamespacedName, extension); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	} else if apierrors.IsNotFound(err) || !r.isOurs(extension, v1alpha1.ExtensionType) ||
		extension.DeletionTimestamp != nil && !isHeld(extension) {
		return reconcile.Result{}, r.handleRemoved(ctx, request.NamespacedName)
	}

	shoot, err := shootOf(ctx, r.Client, extension.Namespace)
	if errors.Is(err, errNoShoot) {
		shoot, err = shootOf(ctx, r.APIReader, extension.Namespace)
	}
	if errors.Is(err, errNoShoot) {
		return reconcilerutils.ReconcileErr(r.withoutShoot(ctx, extension, err))
	} else if err != nil {
		return reconcile.Result{}, err
	}

	present, err := r.handleNamesakes(ctx, extension, shoot)
	switch {
	case err != nil:
	case mayGo(extension, shoot, present):
		err = r.release(ctx, extension)
	case isBeginning(extension, shoot, present):
		return r.begin(ctx, request, extension)
	case isUnderWay(extension, shoot, present):
		err = r.relay(ctx, extension, shoot)
	case wasMissed(extension, shoot, present):
		err = r.delete(ctx, extension, nil)
	// One that an uninstall has let go is held again without waiting for gardenlet.
	case r.isDue(extension), !isHeld(extension) && !extensionscontroller.IsMigrated(extension):
		return r.gardeners.Reconcile(ctx, request)
	case !extensionscontroller.IsMigrated(extension):
		// Between gardenlet's reconciliations the Teardown follows the Shoot, and the Extension is left alone.
		_, err = r.follow(ctx, extension, shoot)
	}
	return reconcilerutils.ReconcileErr(err)
}

// isDue reports whether gardenlet is waiting for an operation on the Extension.
func (r *reconciler) isDue(extension *extensionsv1alpha1.Extension) bool {
	last := extension.Status.LastOperation
	return extension.DeletionTimestamp != nil || extension.Annotations[v1beta1constants.GardenerOperation] != "" ||
		last == nil || last.State != gardencorev1beta1.LastOperationStateSucceeded ||
		r.ignoreOperationAnnotation && extension.Generation != extension.Status.ObservedGeneration
}

// withoutShoot starts nothing and says why. A teardown that has started goes on, and one that has ended
// releases.
func (r *reconciler) withoutShoot(ctx context.Context, extension *extensionsv1alpha1.Extension, cause error) error {
	if extension.DeletionTimestamp == nil {
		if !r.isDue(extension) {
			return nil
		}
		return r.report(ctx, extension, gardencorev1beta1.LastOperationTypeReconcile, waiting(cause.Error()))
	}
	holder := holderOf(client.ObjectKeyFromObject(extension))
	known, err := r.TeardownStore.HeldBy(ctx, holder)
	if err != nil {
		return err
	}
	// If no Teardown knows the Shoot, one stands in for it, so that there is something to release.
	spec := v1alpha1.TeardownSpec{
		Holder: holder, Cluster: v1alpha1.Cluster{Kind: HolderKind, Name: extension.Namespace, UID: extension.UID},
	}
	for _, teardown := range known {
		if !teardown.CreationTimestamp.Before(&extension.CreationTimestamp) {
			spec = teardown.Spec
		}
	}
	spec.Doubt = plan.Causef(reason.ClusterUnknown, "cannot decide whether the Shoot is being deleted, because %v", cause)
	if spec.Cluster.Kind == HolderKind {
		spec.Doubt.Reason = reason.ClusterUnidentified
	}
	teardown, err := r.TeardownStore.Record(ctx, spec)
	if err != nil {
		return err
	}
	if wait := verdict(teardown); wait != nil {
		return r.report(ctx, extension, gardencorev1beta1.LastOperationTypeDelete, wait)
	}
	return r.release(ctx, extension)
}

// report writes only what is new, and passes the wait on. It logs nothing, because a wait is no error.
func (r *reconciler) report(
	ctx context.Context, extension *extensionsv1alpha1.Extension, operation gardencorev1beta1.LastOperationType,
	wait error,
) error {
	cause, last := reconcilerutils.ReconcileErrCauseOrErr(wait), extension.Status.LastOperation
	if last != nil && last.Type == operation && last.State == gardencorev1beta1.LastOperationStateError &&
		extension.Status.ObservedGeneration == extension.Generation && strings.HasSuffix(last.Description, cause.Error()) {
		return wait
	}
	status := extensionscontroller.NewStatusUpdater(r.Client)
	if err := status.Error(ctx, logr.Discard(), extension, cause, operation, "Waiting"); err != nil {
		return client.IgnoreNotFound(err)
	}
	return wait
}
