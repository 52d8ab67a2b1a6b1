package extension

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/policy"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/readiness"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/rehearsal"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/retention"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/metrics"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

func addControllers(ctx context.Context, mgr manager.Manager, o *options, counters *metrics.Metrics) error {
	triggers, err := newTriggerEnvironment(ctx, mgr, o)
	if err != nil {
		return err
	}
	environment, err := newStepEnvironment(ctx, mgr, o, triggers)
	if err != nil {
		return err
	}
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
	policies := triggers.PolicyStore
	teardowns := &teardown.Reconciler{
		Settings:    o.teardowns,
		Client:      mgr.GetClient(),
		APIReader:   mgr.GetAPIReader(),
		Recorder:    mgr.GetEventRecorder(name),
		PolicyStore: policies,
		Inputs:      environment.Inputs,
		Inventory:   inventory.NewRecorder(environment.Routes, o.inventoryInterval),
		Metrics:     counters,
		Archive:     environment.Archive,
		Runners:     runners,
		Recheck:     triggers.TeardownStore.Recheck,
	}
	ready := &readiness.Reconciler{
		Settings:    o.readiness,
		Client:      mgr.GetClient(),
		Recorder:    teardowns.Recorder,
		PolicyStore: policies,
		Routes:      environment.Routes,
		Runners:     runners,
	}
	rehearsals := &rehearsal.Reconciler{
		Client:      mgr.GetClient(),
		APIReader:   mgr.GetAPIReader(),
		PolicyStore: policies,
		Archive:     environment.Archive,
		Runners:     runners,
	}
	return errors.Join(teardowns.AddToManager(mgr, o.controllerOptions()), ready.AddToManager(mgr, teardowns.Unended),
		rehearsals.AddToManager(mgr),
		(&policy.Reconciler{Client: mgr.GetClient(), PolicyStore: policies, WatchedKinds: watchedKinds}).AddToManager(mgr),
		mgr.Add(&retention.Sweeper{Client: mgr.GetClient(), PolicyStore: policies, Limits: o.retention}))
}

func newTriggerEnvironment(ctx context.Context, mgr manager.Manager, o *options) (trigger.Environment, error) {
	store := inputs.Store{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Namespace: o.workNamespace}
	teardownStore, err := trigger.NewTeardownStore(ctx, mgr, store)
	return trigger.Environment{
		Client:        mgr.GetClient(),
		APIReader:     mgr.GetAPIReader(),
		Recorder:      mgr.GetEventRecorder(name),
		Inputs:        store,
		PolicyStore:   &policystore.Store{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Namespace: o.workNamespace},
		TeardownStore: teardownStore,
		Controller:    o.controllerOptions(),
	}, err
}

// controllerOptions caps the delay after errors, so that deletions resume soon after an outage.
func (o *options) controllerOptions() controller.Options {
	options := o.controller.Completed().Options()
	options.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond,
		15*time.Second)
	return options
}
