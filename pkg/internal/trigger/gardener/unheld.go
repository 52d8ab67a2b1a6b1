package gardener

import (
	"context"
	"errors"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// handleRemoved deals with the Teardowns of an Extension that is gone.
func (r *reconciler) handleRemoved(ctx context.Context, key client.ObjectKey) error {
	teardowns, err := r.TeardownStore.HeldBy(ctx, holderOf(key))
	if err != nil || len(teardowns) == 0 {
		return err
	}
	shoot, err := shootOf(ctx, r.APIReader, key.Namespace)
	if err != nil && !errors.Is(err, errNoShoot) {
		return err
	}
	for _, teardown := range teardowns {
		if err := r.handleUnheld(ctx, &teardown, shoot); err != nil {
			return err
		}
	}
	return nil
}

// handleNamesakes deals with the Teardowns of the Shoot's earlier namesakes, and gives its own or nil.
func (r *reconciler) handleNamesakes(
	ctx context.Context, extension *extensionsv1alpha1.Extension, shoot *gardencorev1beta1.Shoot,
) (own *v1alpha1.Teardown, err error) {
	teardowns, err := r.TeardownStore.HeldBy(ctx, holderOf(client.ObjectKeyFromObject(extension)))
	for _, teardown := range teardowns {
		if teardown.Spec.Cluster.UID == shoot.UID {
			own = &teardown
		} else if err == nil {
			err = r.handleUnheld(ctx, &teardown, shoot)
		}
	}
	if err == nil && own != nil && runsWhileAlive(own, shoot) {
		err = r.recheck(ctx, own)
	}
	return own, err
}

// handleUnheld is given the Shoot that has the Teardown's namespace now, or nil.
func (r *reconciler) handleUnheld(
	ctx context.Context, teardown *v1alpha1.Teardown, shoot *gardencorev1beta1.Shoot,
) error {
	same := shoot != nil && shoot.UID == teardown.Spec.Cluster.UID
	standIn := teardown.Spec.Cluster.Kind == HolderKind
	switch {
	case !teardown.Started() && (standIn || same && stateOf(shoot, teardown.Spec.Holder.Declared) == leaving):
		return r.TeardownStore.Disarm(ctx, teardown)
	case same && runsWhileAlive(teardown, shoot):
		return r.TeardownStore.Abandon(ctx, teardown, alive)
	case shoot != nil && !same:
		return r.TeardownStore.Unheld(ctx, teardown, trigger.Replaced)
	case trigger.IsPastFirstStage(teardown):
		return r.followInfrastructure(ctx, teardown, shoot)
	}
	return r.TeardownStore.Unheld(ctx, teardown, trigger.Vanished)
}

// recheck is a trigger.Recheck.
func (r *reconciler) recheck(ctx context.Context, teardown *v1alpha1.Teardown) error {
	switch shoot, err := shootOf(ctx, r.APIReader, teardown.Spec.Holder.Namespace); {
	case errors.Is(err, errNoShoot):
		return nil
	case err != nil:
		return err
	case shoot.UID != teardown.Spec.Cluster.UID:
		return r.TeardownStore.Unheld(ctx, teardown, trigger.Replaced)
	case runsWhileAlive(teardown, shoot):
		return r.TeardownStore.Abandon(ctx, teardown, alive)
	case !teardown.Started() && teardown.Spec.Doubt != nil && shoot.DeletionTimestamp == nil:
		return r.TeardownStore.Disarm(ctx, teardown)
	}
	return nil
}

func runsWhileAlive(teardown *v1alpha1.Teardown, own *gardencorev1beta1.Shoot) bool {
	return own.DeletionTimestamp == nil && trigger.IsRunning(teardown) && teardown.Spec.DeletionConfirmedAt == nil
}
