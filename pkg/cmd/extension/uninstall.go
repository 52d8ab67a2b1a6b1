package extension

import (
	"context"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/uninstall"
)

func prepareUninstall(ctx context.Context, o *options) error {
	config, options, err := prepareClients(o)
	if err != nil {
		return err
	}
	uncached, err := client.New(config, client.Options{Scheme: options.Scheme})
	if err != nil {
		return err
	}
	finalizers := map[schema.GroupVersionKind]string{}
	for _, kind := range o.kinds {
		finalizers[kind.GVK()] = v1alpha1.Finalizer
	}
	if o.gardenerTrigger {
		finalizers[extensionsv1alpha1.SchemeGroupVersion.WithKind(extensionsv1alpha1.ExtensionResource)] = gardener.Finalizer
	}
	return uninstall.Uninstaller{
		Client:     uncached,
		Ledger:     trigger.UncachedLedger(uncached, inputs.Store{Client: uncached, APIReader: uncached, Namespace: o.workNamespace}),
		Controller: client.ObjectKey{Namespace: o.manager.LeaderElectionNamespace, Name: name},
		Finalizers: finalizers,
		Dying: func(ctx context.Context, holder *metav1.PartialObjectMetadata) (bool, error) {
			if holder.DeletionTimestamp != nil || finalizers[holder.GroupVersionKind()] != gardener.Finalizer {
				return holder.DeletionTimestamp != nil, nil
			}
			return gardener.IsDying(ctx, uncached, holder.Namespace)
		},
	}.Run(ctx)
}
