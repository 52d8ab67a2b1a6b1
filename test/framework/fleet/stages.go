package fleet

import (
	"context"
	"errors"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardener/gardener/pkg/controllerutils"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
)

const infrastructureFinalizer = "example.com/infrastructure"

// WithInfrastructure gives a member that has yet to be created an infrastructure, and the second hold.
func (m *Member) WithInfrastructure() *Member {
	if m.Staged = true; m.Shoot != nil {
		gardenlet.WithSecondHold(m.Shoot)
	} else {
		m.Holder.SetFinalizers([]string{infrastructureFinalizer})
	}
	return m
}

// FirstHoldIsGone reports whether the platform may go on.
func (m *Member) FirstHoldIsGone(ctx context.Context) (bool, error) {
	err := m.client.Get(ctx, client.ObjectKeyFromObject(m.Holder), m.Holder)
	if m.Shoot != nil {
		return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
	}
	return !slices.Contains(m.Holder.GetFinalizers(), v1alpha1.Finalizer), err
}

// DeleteInfrastructure is all that the platform does between the stages.
func (m *Member) DeleteInfrastructure(ctx context.Context) error {
	if m.Shoot != nil {
		return errors.Join(m.Shoot.DeleteControlPlane(ctx), m.client.Delete(ctx, m.Shoot.Infrastructure()))
	}
	return controllerutils.RemoveFinalizers(ctx, m.client, m.Holder, infrastructureFinalizer)
}
