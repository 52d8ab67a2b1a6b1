package extension

import (
	"context"
	"errors"
	"time"

	"github.com/gardener/gardener/extensions/pkg/controller/heartbeat"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/catalog"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/policy"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/retention"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/resource"
)

func addControllers(ctx context.Context, mgr manager.Manager, o *options) error {
	environment, err := newEnvironment(ctx, mgr, o)
	if err != nil {
		return err
	}
	steps, err := newSteps(ctx, mgr, o, environment)
	if err != nil {
		return err
	}
	counters, err := metrics.New(ctrlmetrics.Registry)
	if err != nil {
		return err
	}
	policies := &catalog.Catalog{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Namespace: o.workNamespace}
	teardowns := &teardown.Reconciler{
		Settings:  o.teardowns,
		Client:    mgr.GetClient(),
		APIReader: mgr.GetAPIReader(),
		Recorder:  mgr.GetEventRecorder(name),
		Catalog:   policies,
		Inputs:    environment.Inputs,
		Metrics:   counters,
		Archive:   environment.Archive,
		Run:       steps.Run,
		Clean:     environment.Clean,
	}
	return errors.Join(
		teardowns.AddToManager(mgr, o.controllerOptions()),
		(&policy.Reconciler{Client: mgr.GetClient(), Catalog: policies}).AddToManager(mgr),
		mgr.Add(&retention.Sweeper{Client: mgr.GetClient(), Catalog: policies, Limits: o.retention}),
		addTriggers(ctx, mgr, o, policies, environment.Inputs),
	)
}

func addTriggers(ctx context.Context, mgr manager.Manager, o *options, policies *catalog.Catalog, store inputs.Store) error {
	ledger, err := trigger.NewLedger(ctx, mgr, store)
	if err != nil {
		return err
	}
	for _, kind := range o.kinds {
		held := &resource.Reconciler{
			Kind: kind, Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Recorder: mgr.GetEventRecorder(name), Catalog: policies, Ledger: ledger,
		}
		if err := held.AddToManager(mgr, o.controllerOptions()); err != nil {
			return err
		}
	}
	if !o.gardenerTrigger {
		return nil
	}
	o.ledger = ledger
	return o.switches.Completed().AddToManager(ctx, mgr)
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

// controllerOptions caps the delay after errors, so that deletions resume soon after an outage.
func (o *options) controllerOptions() controller.Options {
	options := o.controller.Completed().Options()
	options.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, 15*time.Second)
	return options
}
