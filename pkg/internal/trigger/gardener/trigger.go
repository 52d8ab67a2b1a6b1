package gardener

import (
	"context"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// Trigger holds Shoots, through their Extensions. Its fields are Gardener's standard options.
type Trigger struct {
	IgnoreOperationAnnotation bool
	// ExtensionClasses is called once the options are complete.
	ExtensionClasses func() []extensionsv1alpha1.ExtensionClass
	// Switches lets Gardener's flags decide which controllers run. It calls addExtension if they want that one.
	Switches func(ctx context.Context, mgr manager.Manager, addExtension func() error) error
}

// ClusterKind implements trigger.Trigger.
func (Trigger) ClusterKind() string { return "Shoot.core.gardener.cloud" }

// Holder is the Extension.
func (Trigger) Holder() (schema.GroupVersionKind, string) {
	return extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ExtensionResource), Finalizer
}

// IsDeleting asks the Cluster resource, because gardenlet deletes the Extension late.
func (Trigger) IsDeleting(
	ctx context.Context, reader client.Reader, holder *metav1.PartialObjectMetadata,
) (bool, error) {
	if holder.DeletionTimestamp != nil {
		return true, nil
	}
	return isDying(ctx, reader, holder.Namespace)
}

// Route implements trigger.Trigger.
func (Trigger) Route(environment trigger.Environment) clusteraccess.Route {
	return Route{Client: environment.Client, APIReader: environment.APIReader}
}

// AddToManager implements trigger.Trigger.
func (t Trigger) AddToManager(ctx context.Context, mgr manager.Manager, environment trigger.Environment) error {
	return t.Switches(ctx, mgr,
		func() error { return t.addController(mgr, environment.TeardownStore, environment.Controller) })
}
