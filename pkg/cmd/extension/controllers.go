package extension

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/policy"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/readiness"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/rehearsal"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/retention"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger/gardener"
)

func addControllers(ctx context.Context, mgr manager.Manager, o *options, counters *metrics.Metrics) error {
	cached, uncached := mgr.GetClient(), mgr.GetAPIReader()
	policies := &policystore.Store{Client: cached, APIReader: uncached, Namespace: o.workNamespace}
	inputStore := inputs.Store{Client: cached, APIReader: uncached, Namespace: o.workNamespace}
	teardownStore, err := trigger.NewTeardownStore(ctx, mgr, inputStore)
	if err != nil {
		return err
	}
	triggers := trigger.Environment{
		Client:        cached,
		APIReader:     uncached,
		Recorder:      mgr.GetEventRecorder(name),
		Inputs:        inputStore,
		PolicyStore:   policies,
		TeardownStore: teardownStore,
		Controller:    o.controllerOptions(),
	}

	environment, err := newStepEnvironment(ctx, mgr, o, triggers)
	if err != nil {
		return err
	}
	environment.PlatformNamespaces = []string{gardener.Namespace}
	runners, err := step.NewRunners(ctx, environment, workload.NewRunner(ctx, environment).Clean)
	if err != nil {
		return err
	}
	var watchedKinds []string
	for _, t := range o.triggers {
		if err := t.AddToManager(ctx, mgr, triggers); err != nil {
			return err
		}
		watchedKinds = append(watchedKinds, t.ClusterKind())
	}

	teardowns := &teardown.Reconciler{
		Settings:    o.teardowns,
		Client:      cached,
		APIReader:   uncached,
		Recorder:    triggers.Recorder,
		PolicyStore: policies,
		Inputs:      inputStore,
		Inventory:   inventory.NewRecorder(environment.Routes, o.inventoryInterval),
		Metrics:     counters,
		Archive:     environment.Archive,
		Runners:     runners,
		Recheck:     teardownStore.Recheck,
		NameIsInUse: teardownStore.NameIsInUse,
	}
	ready := &readiness.Reconciler{
		Settings:    o.readiness,
		Client:      cached,
		Recorder:    triggers.Recorder,
		PolicyStore: policies,
		Routes:      environment.Routes,
		Runners:     runners,
	}
	rehearsals := &rehearsal.Reconciler{
		Client: cached, APIReader: uncached, PolicyStore: policies, Archive: environment.Archive, Runners: runners,
	}
	validity := &policy.Reconciler{Client: cached, PolicyStore: policies, WatchedKinds: watchedKinds}
	return errors.Join(teardowns.AddToManager(mgr, o.controllerOptions()), ready.AddToManager(mgr, teardowns.Unended),
		rehearsals.AddToManager(mgr), validity.AddToManager(mgr), addNotifiers(mgr, o, counters),
		addSigning(mgr, o, policies),
		mgr.Add(&retention.Sweeper{Client: cached, PolicyStore: policies, Limits: o.retention}))
}

// controllerOptions caps the delay after errors, so that deletions resume soon after an outage.
func (o *options) controllerOptions() controller.Options {
	options := o.controller.Completed().Options()
	options.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond,
		15*time.Second)
	return options
}
