package gardener

import (
	"context"
	"fmt"

	extensionsconfigv1alpha1 "github.com/gardener/gardener/extensions/pkg/apis/config/v1alpha1"
	"github.com/gardener/gardener/extensions/pkg/util"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
)

// Route adds the way into Shoots. The client must not cache Secrets.
func Route(routes reach.Routes, seed client.Client, apiReader client.Reader) {
	routes[extensionKind] = func(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error) {
		namespace := teardown.Spec.Holder.Namespace
		if err := requireAPIServer(ctx, apiReader, namespace); err != nil {
			return nil, err
		}
		config, _, err := util.NewClientForShoot(ctx, seed, namespace, client.Options{}, extensionsconfigv1alpha1.RESTOptions{Timeout: new(reach.RequestTimeout)})
		if err != nil {
			return nil, fmt.Errorf("the Shoot's kubeconfig in namespace %s: %w", namespace, err)
		}
		return config, nil
	}
}

// requireAPIServer decides as gardenlet does, by the Deployment. In a namespace that is going, its
// absence does not show that there never was one.
func requireAPIServer(ctx context.Context, reader client.Reader, namespace string) error {
	deployment := &metav1.PartialObjectMetadata{}
	deployment.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("Deployment"))
	err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: v1beta1constants.DeploymentNameKubeAPIServer}, deployment)
	if !apierrors.IsNotFound(err) {
		return err
	}
	controlPlane := &corev1.Namespace{}
	if err := reader.Get(ctx, client.ObjectKey{Name: namespace}, controlPlane); err != nil {
		return err
	} else if controlPlane.DeletionTimestamp != nil {
		return fmt.Errorf("the control plane's namespace %s is being deleted", namespace)
	}
	return reach.ErrNoAPIServer
}
