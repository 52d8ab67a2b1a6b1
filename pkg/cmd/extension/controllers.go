package extension

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/catalog"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/policy"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/readiness"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/rehearsal"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/retention"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

func addControllers(ctx context.Context, mgr manager.Manager, o *options, counters *metrics.Metrics) error {
	environment, err := newEnvironment(ctx, mgr, o)
	if err != nil {
		return err
	}
	steps, err := newSteps(ctx, mgr, o, environment)
	if err != nil {
		return err
	}
	if o.ledger, err = trigger.NewLedger(ctx, mgr, environment.Inputs); err != nil {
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
		Inventory: inventory.NewRecorder(environment.Routes, o.inventoryInterval),
		Metrics:   counters,
		Archive:   environment.Archive,
		Run:       steps.Run,
		Clean:     environment.Clean,
		Recheck:   o.ledger.Recheck,
	}
	ready := &readiness.Reconciler{Settings: o.readiness, Client: mgr.GetClient(), Recorder: teardowns.Recorder, Catalog: policies, Environment: environment, Run: steps.Run}
	rehearsals := &rehearsal.Reconciler{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Catalog: policies, Archive: environment.Archive, Run: steps.Run, Clean: environment.Clean}
	return errors.Join(
		teardowns.AddToManager(mgr, o.controllerOptions()),
		ready.AddToManager(mgr, teardowns.Unended),
		rehearsals.AddToManager(mgr),
		(&policy.Reconciler{Client: mgr.GetClient(), Catalog: policies, WatchedKinds: o.watchedKinds()}).AddToManager(mgr),
		mgr.Add(&retention.Sweeper{Client: mgr.GetClient(), Catalog: policies, Limits: o.retention}),
		addTriggers(ctx, mgr, o, policies),
	)
}

func (o *options) watchedKinds() (kinds []string) {
	if o.gardenerTrigger {
		kinds = append(kinds, plan.ShootKind)
	}
	for _, kind := range o.kinds {
		kinds = append(kinds, kind.String())
	}
	return kinds
}

// controllerOptions caps the delay after errors, so that deletions resume soon after an outage.
func (o *options) controllerOptions() controller.Options {
	options := o.controller.Completed().Options()
	options.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, 15*time.Second)
	return options
}
