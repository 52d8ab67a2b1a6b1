package extension

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/uninstall"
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
	return uninstall.Uninstaller{
		Client: uncached,
		TeardownStore: trigger.UncachedTeardownStore(uncached,
			inputs.Store{Client: uncached, APIReader: uncached, Namespace: o.workNamespace}),
		Controller: client.ObjectKey{Namespace: o.manager.LeaderElectionNamespace, Name: name},
		Triggers:   o.triggers,
	}.Run(ctx)
}
