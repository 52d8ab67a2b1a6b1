package gardener

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	extensionsconfigv1alpha1 "github.com/gardener/gardener/extensions/pkg/apis/config/v1alpha1"
	"github.com/gardener/gardener/extensions/pkg/util"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/extensions"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	"github.com/gardener/gardener/pkg/utils/retry"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// maxTokenLifetime can be short, because the token requestor renews a token.
const maxTokenLifetime = time.Hour

// Route is the way into Shoots.
type Route struct {
	// Client must not cache Secrets.
	Client    client.Client
	APIReader client.Reader
}

// Config is Gardener's own for the Shoot.
func (r Route) Config(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error) {
	namespace := teardown.Spec.Holder.Namespace
	if err := r.requireAPIServer(ctx, namespace); err != nil {
		return nil, err
	}
	config, _, err := util.NewClientForShoot(ctx, r.Client, namespace, client.Options{},
		extensionsconfigv1alpha1.RESTOptions{Timeout: new(clusteraccess.RequestTimeout)})
	if err != nil {
		return nil, fmt.Errorf("the Shoot's kubeconfig in namespace %s: %w", namespace, err)
	}
	return config, nil
}

// requireAPIServer decides as gardenlet does, by the Deployment. In a namespace that is going, its
// absence does not show that there never was one.
func (r Route) requireAPIServer(ctx context.Context, namespace string) error {
	deployment := apiServerDeployment(namespace)
	key := client.ObjectKeyFromObject(deployment)
	err := r.APIReader.Get(ctx, key, deployment)
	if !apierrors.IsNotFound(err) {
		return err
	}
	controlPlane := &corev1.Namespace{}
	if err := r.APIReader.Get(ctx, client.ObjectKey{Name: namespace}, controlPlane); err != nil {
		return err
	} else if controlPlane.DeletionTimestamp != nil {
		return fmt.Errorf("the control plane's namespace %s is being deleted", namespace)
	}
	return clusteraccess.Absence{Detail: "there is no Deployment " + key.String(), Conclusive: true}
}

func apiServerDeployment(namespace string) *metav1.PartialObjectMetadata {
	deployment := trigger.Metadata(appsv1.SchemeGroupVersion.WithKind("Deployment"))
	deployment.Namespace, deployment.Name = namespace, v1beta1constants.DeploymentNameKubeAPIServer
	return deployment
}

// Issue has the Shoot's token requestor make the ServiceAccount and its token.
func (r Route) Issue(ctx context.Context, _ *clusteraccess.Cluster, token clusteraccess.AccessToken) error {
	access := gardenerutils.NewShootAccessSecret(token.Secret.Name, token.Secret.Namespace).
		WithServiceAccountName(token.Secret.Name).
		WithServiceAccountNamespace(clusteraccess.AccountNamespace).
		WithTokenExpirationDuration(min(token.Lifetime, maxTokenLifetime).String())
	access.Secret.ObjectMeta = *token.Secret.DeepCopy()
	return retry.Until(ctx, 500*time.Millisecond, func(ctx context.Context) (bool, error) {
		secret := &corev1.Secret{}
		err := r.Client.Get(ctx, client.ObjectKeyFromObject(access.Secret), secret)
		if apierrors.IsNotFound(err) {
			err = access.Reconcile(ctx, r.Client)
		}
		if err == nil && len(secret.Data[resourcesv1alpha1.DataKeyToken]) > 0 {
			return retry.Ok()
		}
		missing := fmt.Errorf("the Shoot's gardener-resource-manager has put no token in Secret %s", access.Secret.Name)
		return retry.MinorError(errors.Join(missing, err))
	})
}

// Mount joins the token with the kubeconfig that all of a control plane's pods share.
func (r Route) Mount(
	ctx context.Context, teardown *v1alpha1.Teardown, token clusteraccess.AccessToken,
) (clusteraccess.Mount, error) {
	cluster := &extensionsv1alpha1.Cluster{}
	// A pod that is running has to be adopted even if the Cluster has gone.
	err := r.Client.Get(ctx, client.ObjectKey{Name: teardown.Spec.Holder.Namespace}, cluster)
	if client.IgnoreNotFound(err) != nil {
		return clusteraccess.Mount{}, err
	}
	generic := extensions.GenericTokenKubeconfigSecretNameFromCluster(&extensions.Cluster{ObjectMeta: cluster.ObjectMeta})
	volume := gardenerutils.GenerateGenericKubeconfigVolume(generic, token.Secret.Name, "")
	return clusteraccess.Mount{
		Volume: volume.VolumeSource, Path: gardenerutils.VolumeMountPathGenericKubeconfig, Public: generic,
	}, nil
}
