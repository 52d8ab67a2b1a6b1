package gardenlet

import (
	"context"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	appsv1 "k8s.io/api/apps/v1"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// WithSecondHold switches the second extension on.
func WithSecondHold(s *Shoot) {
	s.Spec.Extensions = append(s.Spec.Extensions, gardencorev1beta1.Extension{Type: v1alpha1.ExtensionTypeFinal})
}

// FinalExtension names the second Extension.
func (s *Shoot) FinalExtension() *extensionsv1alpha1.Extension {
	return &extensionsv1alpha1.Extension{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Status.TechnicalID, Name: v1alpha1.ExtensionTypeFinal},
	}
}

// Infrastructure is the Shoot's. The test plays its provider, and creates and deletes it.
func (s *Shoot) Infrastructure() *extensionsv1alpha1.Infrastructure {
	return &extensionsv1alpha1.Infrastructure{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Status.TechnicalID, Name: s.Name},
		Spec: extensionsv1alpha1.InfrastructureSpec{
			DefaultSpec: extensionsv1alpha1.DefaultSpec{Type: s.Spec.Provider.Type}, Region: s.Spec.Region,
		},
	}
}

// DeleteControlPlane is the part of the flow that follows the first Extension. It deletes the API server and the second
// Extension, and does not wait.
func (s *Shoot) DeleteControlPlane(ctx context.Context) error {
	return s.flow(ctx, gardencorev1beta1.LastOperationTypeDelete, func(ctx context.Context) error {
		return client.IgnoreNotFound(s.seed.Delete(ctx, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Status.TechnicalID, Name: v1beta1constants.DeploymentNameKubeAPIServer,
		}}))
	}, s.Extensions().DestroyAfterKubeAPIServer)
}

// ForceDelete deletes every extension object at once, as gardenlet does for a Shoot that has the annotation.
func (s *Shoot) ForceDelete(ctx context.Context) error {
	if s.DeletionTimestamp == nil {
		s.DeletionTimestamp = new(metav1.Now())
	}
	return s.flow(ctx, gardencorev1beta1.LastOperationTypeDelete, func(ctx context.Context) error {
		return client.IgnoreNotFound(s.seed.Delete(ctx, s.Infrastructure()))
	}, s.Extensions().Destroy)
}
