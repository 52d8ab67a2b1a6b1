package gardener

import (
	"context"
	"errors"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// Trigger holds Shoots, through their Extensions. Most fields are Gardener's standard options.
type Trigger struct {
	// ReportReadiness shows a teardown that would fail as a condition of its Shoot.
	ReportReadiness           bool
	IgnoreOperationAnnotation bool
	// ExtensionClasses is called once the options are complete.
	ExtensionClasses func() []extensionsv1alpha1.ExtensionClass
	// Switches lets Gardener's flags decide which controllers run. It calls addExtension if they want that one.
	Switches func(ctx context.Context, mgr manager.Manager, addExtension func() error) error
}

// ClusterKind implements trigger.Trigger.
func (Trigger) ClusterKind() string { return shootKind }

// Holder is the Extension. Both types have the same finalizer.
func (Trigger) Holder() (schema.GroupVersionKind, []string) {
	return extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ExtensionResource), []string{Finalizer}
}

// IsDeleting asks the Cluster resource, because gardenlet deletes the Extension late.
func (Trigger) IsDeleting(
	ctx context.Context, reader client.Reader, holder *metav1.PartialObjectMetadata,
) (bool, error) {
	if holder.DeletionTimestamp != nil {
		return true, nil
	}
	shoot, err := shootOf(ctx, reader, holder.Namespace)
	if errors.Is(err, errNoShoot) {
		return false, nil
	}
	return err == nil && shoot.DeletionTimestamp != nil, err
}

// Route implements trigger.Trigger.
func (Trigger) Route(environment trigger.Environment) clusteraccess.Route {
	return Route{Client: environment.Client, APIReader: environment.APIReader}
}

// Namespace is Gardener's own on a seed. No sweep may delete it, even while the trigger is off.
const Namespace = v1beta1constants.GardenNamespace

// RoutesWhileOff find the pods from the time when the trigger was on, which are in control planes.
func RoutesWhileOff() clusteraccess.Routes {
	return clusteraccess.Routes{HolderKind: clusteraccess.Off{Placement: Route{}}}
}

// Trim is the cache's transform. It drops what is large and never read.
func Trim(object any) (any, error) {
	if cluster, ok := object.(*extensionsv1alpha1.Cluster); ok {
		cluster.Spec.CloudProfile, cluster.Spec.Seed = runtime.RawExtension{}, nil
	}
	return cache.TransformStripManagedFields()(object)
}
