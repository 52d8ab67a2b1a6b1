// Package gardener is the trigger for Gardener's Shoots: an actuator for Extensions of type teardown.
package gardener

import (
	"context"
	"errors"
	"fmt"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	reconcilerutils "github.com/gardener/gardener/pkg/controllerutils/reconciler"
	"github.com/gardener/gardener/pkg/extensions"
	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// recheckInterval is only a net: watches bring the news.
const recheckInterval = 10 * time.Minute

var (
	errNoShoot = errors.New("no Shoot is known")
	// alive ends a teardown that an operator has started while the Cluster resource was missing.
	alive = v1alpha1.Cause{Reason: reason.ShootAlive, Message: "the Shoot has turned out to be alive"}

	forceDeleted = v1alpha1.Cause{Reason: reason.ForceDeleted, Message: "the Shoot was force-deleted"}
)

// actuator never blocks. It tells the Teardown about the Shoot, and Gardener about the Teardown.
type actuator struct{ trigger.Environment }

// Reconcile arms the Teardown. The only thing that it blames on the Shoot is the Shoot's own config.
func (a *actuator) Reconcile(ctx context.Context, _ logr.Logger, extension *extensionsv1alpha1.Extension) error {
	shoot, err := shootOf(ctx, a.APIReader, extension.Namespace)
	if err != nil {
		return err
	}
	teardown, err := a.follow(ctx, extension, shoot)
	if err == nil && teardown.Spec.ConfigError != "" {
		return waiting(teardown.Spec.ConfigError, gardencorev1beta1.ErrorConfigurationProblem)
	}
	return err
}

// follow brings the Teardown of an Extension that is not being deleted up to date.
func (a *actuator) follow(
	ctx context.Context, extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot,
) (*v1alpha1.Teardown, error) {
	spec := describe(extension, shoot)
	var err error
	if spec.SecondHold, err = a.secondHold(ctx, extension.Namespace, shoot); err != nil {
		return nil, err
	}
	if shoot.DeletionTimestamp == nil {
		return a.TeardownStore.Arm(ctx, spec)
	}
	return a.TeardownStore.Record(ctx, spec)
}

// Restore arms the Teardown on the new seed. There is no state to bring along.
func (a *actuator) Restore(ctx context.Context, log logr.Logger, extension *extensionsv1alpha1.Extension) error {
	return a.Reconcile(ctx, log, extension)
}

// Migrate starts nothing, and leaves nothing armed on the old seed.
func (a *actuator) Migrate(ctx context.Context, _ logr.Logger, extension *extensionsv1alpha1.Extension) error {
	shoot, teardown, err := a.read(ctx, extension)
	if err != nil || teardown == nil {
		return err
	}
	if !teardown.Started() {
		return a.TeardownStore.Disarm(ctx, teardown)
	}
	spec := describe(extension, shoot)
	spec.Abandon = plan.Causef(reason.Migrated, "the Shoot was migrated to another seed")
	_, err = a.TeardownStore.Record(ctx, spec)
	return err
}

// Delete returns nil, and so removes the finalizer, only if the Shoot lives or its teardown has ended.
func (a *actuator) Delete(ctx context.Context, _ logr.Logger, extension *extensionsv1alpha1.Extension) error {
	return a.delete(ctx, extension, nil)
}

// ForceDelete does not wait: the controller stops the pods and keeps their logs afterwards.
func (a *actuator) ForceDelete(ctx context.Context, _ logr.Logger, extension *extensionsv1alpha1.Extension) error {
	return a.delete(ctx, extension, new(forceDeleted))
}

func (a *actuator) delete(ctx context.Context, extension *extensionsv1alpha1.Extension, abandon *v1alpha1.Cause) error {
	shoot, teardown, err := a.read(ctx, extension)
	if err != nil {
		return err
	}
	spec := describe(extension, shoot)
	if spec.SecondHold, err = a.secondHold(ctx, extension.Namespace, shoot); err != nil {
		return err
	}
	switch shootState := stateOf(shoot, teardown != nil && teardown.Spec.Holder.Declared); {
	case shootState == leaving && teardown == nil:
		return nil
	case shootState == leaving && !teardown.Started():
		return a.TeardownStore.Disarm(ctx, teardown)
	case shoot.DeletionTimestamp == nil:
		spec.Abandon = new(alive)
	case abandon != nil:
		spec.Abandon = abandon
	case shootState == dying:
		spec.DeletionConfirmedAt = new(metav1.Now())
	default:
		spec.Doubt = plan.Causef(reason.DeletionNotBegun,
			"the Shoot is marked for deletion, but its last operation is not Delete")
	}
	if teardown, err = a.TeardownStore.Record(ctx, spec); err != nil {
		return err
	}
	return verdict(teardown)
}

// read goes past the cache for both, because what follows cannot be undone. The Teardown may be nil.
func (a *actuator) read(
	ctx context.Context, extension *extensionsv1alpha1.Extension,
) (*gardencorev1beta1.Shoot, *v1alpha1.Teardown, error) {
	shoot, err := shootOf(ctx, a.APIReader, extension.Namespace)
	if err != nil {
		return nil, nil, err
	}
	teardown, err := a.TeardownStore.Fresh(ctx, v1alpha1.Cluster{Name: shoot.Name, UID: shoot.UID})
	return shoot, teardown, err
}

// verdict is nil once the first Extension may go.
func verdict(teardown *v1alpha1.Teardown) error {
	if trigger.FirstHoldMayGo(teardown) || teardown.Spec.Abandon != nil {
		return nil
	}
	return progress(teardown)
}

// progress is the wait for a teardown that has not ended. Its text reaches the tenant, so it holds no logs.
func progress(teardown *v1alpha1.Teardown) error {
	subject := "teardown " + teardown.Name
	switch {
	case !teardown.Started():
		return waiting(subject+" has started nothing: "+teardown.Spec.Doubt.Message,
			gardencorev1beta1.ErrorCleanupClusterResources)
	case teardown.Status.Phase == v1alpha1.PhaseBlocked:
		// This is the only code with which Gardener both keeps trying and allows force deletion.
		return waiting(subject+" is blocked: "+teardown.Status.Message, gardencorev1beta1.ErrorCleanupClusterResources)
	case teardown.Status.Phase == v1alpha1.PhaseRunning:
		return waiting(subject + " is running: " + teardown.Status.Message)
	}
	return waiting(subject + " is starting")
}

// waiting must not be wrapped, or Gardener's reconciler does not recognise it.
func waiting(message string, codes ...gardencorev1beta1.ErrorCode) error {
	return &reconcilerutils.RequeueAfterError{
		Cause: v1beta1helper.NewErrorWithCodes(errors.New(message), codes...), RequeueAfter: recheckInterval,
	}
}

// shootOf wraps errNoShoot unless the error is the API server's.
func shootOf(ctx context.Context, reader client.Reader, namespace string) (*gardencorev1beta1.Shoot, error) {
	cluster := &extensionsv1alpha1.Cluster{}
	if err := reader.Get(ctx, client.ObjectKey{Name: namespace}, cluster); apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("%w: there is no Cluster resource %s", errNoShoot, namespace)
	} else if err != nil {
		return nil, err
	}
	shoot, err := extensions.ShootFromCluster(cluster)
	if err != nil || shoot == nil || shoot.UID == "" {
		return nil, fmt.Errorf("%w: Cluster resource %s holds no readable Shoot with a UID", errNoShoot, namespace)
	}
	return shoot, nil
}
