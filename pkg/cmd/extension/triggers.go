package extension

import (
	"context"
	"errors"

	"github.com/gardener/gardener/extensions/pkg/controller/heartbeat"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/catalog"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/clusterapi"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/resource"
)

func clusterAPIKind(version string) resource.Kind {
	return resource.Kind{
		Group: clusterapi.Group, Version: version, Kind: clusterapi.Kind, Resource: clusterapi.Resource,
		Kubeconfig: resource.Kubeconfig{InitializedField: clusterapi.InitializedField(version)},
		Markers:    resource.Markers{Annotations: []string{clusterapi.PausedAnnotation, clusterapi.MoveAnnotation}, Fields: []string{clusterapi.PausedField}},
	}
}

func newRoutes(mgr manager.Manager, o *options, store inputs.Store) reach.Routes {
	routes := reach.Routes{}
	if o.gardenerTrigger {
		routes[gardener.HolderKind] = gardener.Route{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader()}
	}
	for _, kind := range o.kinds {
		routes[kind.String()] = resource.Route{TokenIssuer: reach.TokenIssuer{Client: mgr.GetClient()}, Kubeconfig: kind.Kubeconfig, Inputs: store}
	}
	return routes
}

func addTriggers(ctx context.Context, mgr manager.Manager, o *options, policies *catalog.Catalog) error {
	for _, kind := range o.kinds {
		held := &resource.Reconciler{
			Kind: kind, Rules: resource.NoRules{},
			Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Recorder: mgr.GetEventRecorder(name), Catalog: policies, Ledger: o.ledger,
		}
		if o.clusterAPI.version != "" && kind.String() == clusterAPIKind("").String() {
			if err := addClusterAPI(mgr, o, held); err != nil {
				return err
			}
		}
		if err := held.AddToManager(mgr, o.controllerOptions()); err != nil {
			return err
		}
	}
	if !o.gardenerTrigger {
		return nil
	}
	return o.switches.Completed().AddToManager(ctx, mgr)
}

// addClusterAPI serves the hook. The server reloads its certificate when the files change.
func addClusterAPI(mgr manager.Manager, o *options, held *resource.Reconciler) error {
	held.Rules = &clusterapi.Rules{APIReader: mgr.GetAPIReader(), Version: o.clusterAPI.version}
	server := webhook.NewServer(webhook.Options{Port: o.clusterAPI.port, CertDir: o.clusterAPI.certDir})
	clusterapi.Register(server, held.Ask)
	return errors.Join(mgr.Add(server), mgr.AddReadyzCheck("cluster-api-hook", server.StartedChecker()))
}

func (o *options) addExtension(_ context.Context, mgr manager.Manager) error {
	return gardener.AddToManager(mgr, o.ledger, gardener.Options{
		Controller:                o.controllerOptions(),
		IgnoreOperationAnnotation: o.reconciler.IgnoreOperationAnnotation,
		ExtensionClasses:          o.general.Completed().ExtensionClasses,
	})
}

func (o *options) addHeartbeat(_ context.Context, mgr manager.Manager) error {
	return heartbeat.Add(mgr, heartbeat.AddArgs{
		ExtensionName: o.heartbeat.ExtensionName, Namespace: o.heartbeat.Namespace, RenewIntervalSeconds: o.heartbeat.RenewIntervalSeconds, Clock: clock.RealClock{},
	})
}
