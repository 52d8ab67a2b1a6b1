// Package gardenlet plays gardenlet's part for one Shoot, with gardenlet's own code for the Cluster
// and the Extension. It needs no garden: the Shoot may exist only inside its Cluster resource.
package gardenlet

import (
	"context"
	"errors"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/component/extensions/extension"
	"github.com/gardener/gardener/pkg/extensions"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Shoot is changed freely. The seed learns of a change with the next operation.
type Shoot struct {
	gardencorev1beta1.Shoot

	// Patience is how long one wait lasts. gardenlet's is three minutes.
	Patience time.Duration
	// Lifecycle is the registration's for the first type, and FinalLifecycle for the second.
	Lifecycle, FinalLifecycle *gardencorev1beta1.ControllerResourceLifecycle
	// AutoEnabled are the types that the registration switches on, although the Shoot does not name them.
	AutoEnabled []string
	// CloudProfile and Seed go into the Cluster resource.
	CloudProfile gardencorev1beta1.CloudProfile
	Seed         gardencorev1beta1.Seed

	seed client.Client
}

// NewShoot returns a Shoot of the project "dev" that has the extension switched on.
func NewShoot(seed client.Client, name string, labels map[string]string) *Shoot {
	before := new(gardencorev1beta1.BeforeKubeAPIServer)
	lifecycle := &gardencorev1beta1.ControllerResourceLifecycle{Reconcile: before, Delete: before, Migrate: before}
	final := lifecycle.DeepCopy()
	final.Delete = new(gardencorev1beta1.AfterKubeAPIServer)
	return &Shoot{
		seed:           seed,
		Lifecycle:      lifecycle,
		FinalLifecycle: final,
		Patience:       extension.DefaultTimeout,
		Shoot: gardencorev1beta1.Shoot{
			ObjectMeta: metav1.ObjectMeta{
				Namespace:         "garden-dev",
				Name:              name,
				UID:               uuid.NewUUID(),
				Labels:            labels,
				CreationTimestamp: metav1.Now(),
			},
			Spec: gardencorev1beta1.ShootSpec{
				Provider:   gardencorev1beta1.Provider{Type: "local", Workers: []gardencorev1beta1.Worker{{Name: "pool"}}},
				Region:     "north",
				Extensions: []gardencorev1beta1.Extension{{Type: v1alpha1.ExtensionType}},
			},
			Status: gardencorev1beta1.ShootStatus{TechnicalID: "shoot--dev--" + name},
		},
	}
}

// Sync copies the Shoot to the seed, with this as its last operation.
func (s *Shoot) Sync(
	ctx context.Context, operation gardencorev1beta1.LastOperationType, state gardencorev1beta1.LastOperationState,
) error {
	s.Status.LastOperation = &gardencorev1beta1.LastOperation{Type: operation, State: state, LastUpdateTime: metav1.Now()}
	return extensions.SyncClusterResourceToSeed(ctx, s.seed, s.Status.TechnicalID, &s.Shoot, &s.CloudProfile, &s.Seed)
}

// Reconcile deploys the Extension or, if the Shoot no longer wants it, deletes it.
func (s *Shoot) Reconcile(ctx context.Context) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: s.Status.TechnicalID, Labels: map[string]string{v1beta1constants.GardenRole: v1beta1constants.GardenRoleShoot},
	}}
	if err := client.IgnoreAlreadyExists(s.seed.Create(ctx, namespace)); err != nil {
		return err
	}
	component := s.Extensions()
	return s.flow(ctx, gardencorev1beta1.LastOperationTypeReconcile, component.DeployBeforeKubeAPIServer,
		component.WaitBeforeKubeAPIServer, component.DeleteStaleResources, component.WaitCleanupStaleResources)
}

// Migrate prepares the move to another seed, and deletes the Extension.
func (s *Shoot) Migrate(ctx context.Context) error {
	component := s.Extensions()
	return s.flow(ctx, gardencorev1beta1.LastOperationTypeMigrate, component.MigrateBeforeKubeAPIServer,
		component.WaitMigrateBeforeKubeAPIServer, component.Destroy, component.WaitCleanup)
}

// Restore deploys the Extension as the new seed does.
func (s *Shoot) Restore(ctx context.Context) error {
	component := s.Extensions()
	restore := func(ctx context.Context) error {
		return component.RestoreBeforeKubeAPIServer(ctx, &gardencorev1beta1.ShootState{})
	}
	return s.flow(ctx, gardencorev1beta1.LastOperationTypeRestore, restore, component.WaitBeforeKubeAPIServer)
}

// Delete marks the Shoot for deletion and deletes the Extension. It does not wait.
func (s *Shoot) Delete(ctx context.Context) error {
	if s.DeletionTimestamp == nil {
		s.DeletionTimestamp = new(metav1.Now())
	}
	component := s.Extensions()
	return s.flow(ctx, gardencorev1beta1.LastOperationTypeDelete, component.DestroyBeforeKubeAPIServer,
		component.DeleteStaleResources)
}

// AwaitRelease waits until the Extension is gone. Its error is what the Shoot's owner would read.
func (s *Shoot) AwaitRelease(ctx context.Context) error { return s.Extensions().WaitCleanup(ctx) }

// RemoveFromSeed deletes the control-plane namespace and the Cluster.
func (s *Shoot) RemoveFromSeed(ctx context.Context) error {
	meta := metav1.ObjectMeta{Name: s.Status.TechnicalID}
	return errors.Join(client.IgnoreNotFound(s.seed.Delete(ctx, &corev1.Namespace{ObjectMeta: meta})),
		client.IgnoreNotFound(s.seed.Delete(ctx, &extensionsv1alpha1.Cluster{ObjectMeta: meta})))
}

// Extensions is gardenlet's component for the extensions that the Shoot wants now.
func (s *Shoot) Extensions() extension.Interface {
	wanted := map[string]extension.Extension{}
	var entries []gardencorev1beta1.Extension
	for _, extensionType := range s.AutoEnabled {
		entries = append(entries, gardencorev1beta1.Extension{Type: extensionType})
	}
	for _, entry := range append(entries, s.Spec.Extensions...) {
		if ptr.Deref(entry.Disabled, false) {
			continue
		}
		lifecycle := s.Lifecycle
		if entry.Type == v1alpha1.ExtensionTypeFinal {
			lifecycle = s.FinalLifecycle
		}
		wanted[entry.Type] = extension.Extension{
			Extension: extensionsv1alpha1.Extension{
				ObjectMeta: metav1.ObjectMeta{Name: entry.Type},
				Spec: extensionsv1alpha1.ExtensionSpec{
					DefaultSpec: extensionsv1alpha1.DefaultSpec{Type: entry.Type, ProviderConfig: entry.ProviderConfig},
				},
			},
			Timeout:   s.Patience,
			Lifecycle: lifecycle,
		}
	}
	values := &extension.Values{Namespace: s.Status.TechnicalID, Extensions: wanted}
	return extension.New(logr.Discard(), s.seed, values, 200*time.Millisecond, s.Patience, s.Patience)
}

func (s *Shoot) flow(
	ctx context.Context, operation gardencorev1beta1.LastOperationType, tasks ...func(context.Context) error,
) error {
	if err := s.Sync(ctx, operation, gardencorev1beta1.LastOperationStateProcessing); err != nil {
		return err
	}
	for _, task := range tasks {
		if err := task(ctx); err != nil {
			return err
		}
	}
	return nil
}
