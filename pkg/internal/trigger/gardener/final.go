package gardener

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// infrastructurePoll spares the controller a cache of every Shoot's Infrastructure.
const infrastructurePoll = 3 * time.Second

// finalActuator is for Gardener's reconciler, which adds the finalizer to the second Extension and removes it in a
// migration. reconcileFinal handles a deletion itself.
type finalActuator struct{}

func (finalActuator) Reconcile(context.Context, logr.Logger, *extensionsv1alpha1.Extension) error {
	return nil
}

func (finalActuator) Restore(context.Context, logr.Logger, *extensionsv1alpha1.Extension) error {
	return nil
}

func (finalActuator) Migrate(context.Context, logr.Logger, *extensionsv1alpha1.Extension) error {
	return nil
}

func (finalActuator) ForceDelete(context.Context, logr.Logger, *extensionsv1alpha1.Extension) error {
	return nil
}

func (finalActuator) Delete(context.Context, logr.Logger, *extensionsv1alpha1.Extension) error {
	return waiting("the deletion has only just been seen")
}

// extensionOfType is nil unless the Extension holds, or is about to. gardenlet names each after its type.
func (a *actuator) extensionOfType(ctx context.Context, namespace, name string) (*extensionsv1alpha1.Extension, error) {
	extension := &extensionsv1alpha1.Extension{}
	err := a.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, extension)
	if err != nil || extension.Spec.Type != name || extension.DeletionTimestamp != nil && !isHeld(extension) {
		return nil, client.IgnoreNotFound(err)
	}
	return extension, nil
}

// secondHold says whether an Extension of the second type holds the Shoot, which may be nil.
func (a *actuator) secondHold(
	ctx context.Context, namespace string, shoot *gardencorev1beta1.Shoot,
) (*v1alpha1.SecondHold, error) {
	final, err := a.extensionOfType(ctx, namespace, v1alpha1.ExtensionTypeFinal)
	hold := &v1alpha1.SecondHold{Declared: shoot != nil && declares(shoot, v1alpha1.ExtensionTypeFinal)}
	if final == nil {
		hold.Missing = "the Shoot has no Extension of type " + v1alpha1.ExtensionTypeFinal +
			", which has to be registered and switched on beside " + v1alpha1.ExtensionType
	}
	return hold, err
}

// followInfrastructure is for a teardown that is past its first stage. The Shoot was read past the cache, or is nil.
func (r *reconciler) followInfrastructure(
	ctx context.Context, teardown *v1alpha1.Teardown, shoot *gardencorev1beta1.Shoot,
) error {
	if shoot != nil && v1beta1helper.ShootNeedsForceDeletion(shoot) {
		return r.TeardownStore.Abandon(ctx, teardown, forceDeleted)
	}
	namespace, hold := teardown.Spec.Holder.Namespace, *teardown.Spec.SecondHold
	final, err := r.extensionOfType(ctx, namespace, v1alpha1.ExtensionTypeFinal)
	if err != nil || hold.InfrastructureGoneAt != nil {
		return err
	}
	switchedOff, err := r.isSwitchedOff(ctx, final, shoot, hold)
	switch {
	case err != nil:
		return err
	case switchedOff:
		hold.Missing = "the Shoot lost its Extension of type " + v1alpha1.ExtensionTypeFinal +
			" before its infrastructure was gone"
	case shoot == nil:
		hold.WaitingFor = "there is no Cluster resource " + namespace + ", so it is unknown whether the deletion is forced"
	case final.DeletionTimestamp == nil:
		hold.WaitingFor = "Gardener is deleting the control plane"
	default:
		if hold.WaitingFor = r.describeInfrastructure(ctx, namespace); hold.WaitingFor != "" {
			break
		}
		// A force deletion may have begun since the Shoot was read. It removes the Infrastructure, and leaves the cloud.
		if shoot, err = shootOf(ctx, r.APIReader, namespace); err != nil {
			return err
		} else if v1beta1helper.ShootNeedsForceDeletion(shoot) {
			return r.TeardownStore.Abandon(ctx, teardown, forceDeleted)
		}
		hold.InfrastructureGoneAt = new(metav1.Now())
	}
	return r.TeardownStore.SaveSecondHold(ctx, teardown, hold)
}

// isSwitchedOff reports whether the second Extension is gone, or goes before its turn. Its turn comes after the API
// server's, so an earlier deletion means that gardenlet no longer wants it, whatever the Shoot says.
func (r *reconciler) isSwitchedOff(
	ctx context.Context, final *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot, hold v1alpha1.SecondHold,
) (bool, error) {
	switch {
	case hold.InfrastructureGoneAt != nil:
		return false, nil
	case final == nil, shoot != nil && hasOptedOut(shoot, v1alpha1.ExtensionTypeFinal, hold.Declared):
		return true, nil
	case final.DeletionTimestamp == nil:
		return false, nil
	}
	apiServer := apiServerDeployment(final.Namespace)
	err := r.APIReader.Get(ctx, client.ObjectKeyFromObject(apiServer), apiServer)
	return err == nil && apiServer.DeletionTimestamp == nil, client.IgnoreNotFound(err)
}

// describeInfrastructure is empty only if a read past the cache finds none.
func (r *reconciler) describeInfrastructure(ctx context.Context, namespace string) string {
	list := trigger.MetadataList(extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.InfrastructureResource))
	switch err := r.APIReader.List(ctx, list, client.InNamespace(namespace)); {
	case err != nil && !meta.IsNoMatchError(err):
		return printable.SteadyLine("its Infrastructure cannot be read: "+err.Error(), 300)
	case len(list.Items) > 0:
		return fmt.Sprintf("Gardener is deleting Infrastructure %s/%s", namespace, list.Items[0].Name)
	}
	return ""
}

// reconcileFinal looks after the second Extension of a control plane.
func (r *reconciler) reconcileFinal(ctx context.Context, namespace string) (reconcile.Result, error) {
	final, err := r.extensionOfType(ctx, namespace, v1alpha1.ExtensionTypeFinal)
	switch {
	case err != nil || final == nil || !r.isOurs(final, v1alpha1.ExtensionTypeFinal):
		return reconcile.Result{}, err
	case final.DeletionTimestamp != nil:
	case r.isDue(final), !isHeld(final) && !extensionscontroller.IsMigrated(final):
		return r.gardenersFinal.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(final)})
	default:
		return reconcile.Result{}, nil
	}
	wait, err := r.finalVerdict(ctx, final)
	if err != nil {
		return reconcile.Result{}, err
	} else if wait == nil {
		return reconcile.Result{}, r.release(ctx, final)
	}
	if err := r.report(ctx, final, gardencorev1beta1.LastOperationTypeDelete, wait); !errors.Is(err, wait) {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: infrastructurePoll}, nil
}

// finalVerdict gives no wait once the second Extension may go. Holding one that the Shoot has switched off would
// stop gardenlet, which waits for that before it deletes the infrastructure.
func (r *reconciler) finalVerdict(ctx context.Context, final *extensionsv1alpha1.Extension) (wait, _ error) {
	namespace := final.Namespace
	shoot, err := shootOf(ctx, r.APIReader, namespace)
	if err != nil && !errors.Is(err, errNoShoot) {
		return nil, err
	}
	teardowns, err := r.TeardownStore.HeldBy(
		ctx,
		holderOf(client.ObjectKey{Namespace: namespace, Name: v1alpha1.ExtensionType}),
	)
	if err != nil {
		return nil, err
	}
	teardown := &v1alpha1.Teardown{}
	if i := slices.IndexFunc(teardowns, func(known v1alpha1.Teardown) bool {
		return shoot == nil && trigger.IsRunning(&known) || shoot != nil && known.Spec.Cluster.UID == shoot.UID
	}); i >= 0 {
		teardown = &teardowns[i]
	}
	forced := shoot != nil && v1beta1helper.ShootNeedsForceDeletion(shoot)
	switch {
	case shoot != nil && shoot.DeletionTimestamp == nil:
		return nil, nil
	case forced && trigger.IsPastFirstStage(teardown) && teardown.Spec.Abandon == nil:
		return waiting("the force deletion has yet to be recorded"), nil
	case forced:
		return nil, nil
	}
	switchedOff, err := r.isSwitchedOff(ctx, final, shoot, ptr.Deref(teardown.Spec.SecondHold, v1alpha1.SecondHold{}))
	if err != nil || switchedOff {
		return nil, err
	}
	if trigger.NeedsSecondHold(teardown) {
		return progress(teardown), nil
	}
	// Until the steps are fixed, it is unknown whether any needs this hold.
	first, err := r.extensionOfType(ctx, namespace, v1alpha1.ExtensionType)
	if first != nil && teardown.Status.StartedAt == nil {
		return waiting("the teardown of Extension " + v1alpha1.ExtensionType + " has not started"), nil
	}
	return nil, err
}
