// Package loadbalancer is the step that deletes LoadBalancer Services, and waits until the cloud
// controller has confirmed that their load balancers are gone.
package loadbalancer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	defaultConfirmWithin = 2 * time.Hour

	reasonTooMany     = "TooManyLoadBalancers"
	reasonUnconfirmed = "LoadBalancersUnconfirmed"
)

var services = &reach.Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("services"), Kind: "Service", Verbs: []string{"watch"}}

type remover struct {
	reap.Reaper

	ledger ledger
	events inventory.Events
}

// Work saves each load balancer before it deletes its Service, after which nothing else knows of it.
func Work(ctx context.Context, session *builtin.Session) (builtin.Done, error) {
	cluster, err := session.Dying(ctx)
	if err != nil {
		return builtin.Done{}, err
	}
	defer cluster.Close()
	settings, teardown := *session.Definition.LoadBalancers, session.Teardown
	r := &remover{ledger: ledger{
		record:     &session.Record,
		log:        session.Narrate,
		finalizers: append([]string{inventory.CleanupFinalizer}, settings.Finalizers...),
		assume:     settings.Confirmation == v1alpha1.ConfirmationNone,
		deletedAt:  cmp.Or(teardown.Spec.Cluster.DeletionTimestamp, teardown.Status.StartedAt, new(metav1.Now())).Time,
		within:     cmp.Or(plan.Duration(settings.ConfirmWithin), defaultConfirmWithin),
	}}
	r.Reaper = reap.Reaper{
		Session: session, Cluster: cluster, Settings: settings.Removal, Look: r.look,
		Settled: func(service *reap.Object) bool {
			return r.ledger.review(service, r.events.Latest(service.UID), time.Now())
		},
	}
	if !r.ledger.assume && !session.Checking {
		stop, err := r.followEvents(ctx)
		if err != nil {
			return builtin.Done{}, err
		}
		defer stop()
	}
	// The final check asks only what has come back, not what was left over all along.
	if err := r.Run(ctx); err != nil || session.Checking {
		return r.Done(), err
	}
	return r.done(), nil
}

// followEvents returns once the events that exist are known. If it fails later, so does the wait.
func (r *remover) followEvents(ctx context.Context) (stop func(), _ error) {
	follow, err := r.events.List(ctx, r.Cluster)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var following sync.WaitGroup
	following.Go(func() { cancel(follow(ctx)) })
	r.Attend = func(context.Context, []*reap.Object) error { return context.Cause(ctx) }
	return func() {
		cancel(nil)
		following.Wait()
	}, nil
}

// look finds the load balancers that are awaited, whether they still have a Service or not.
func (r *remover) look(ctx context.Context) (findings reap.Findings, err error) {
	now, later, listed := reap.Batch{Resource: services}, reap.Batch{Resource: services}, sets.New[types.UID]()
	var kept []v1alpha1.Thing
	now.Version, err = reap.Each(ctx, r.Cluster.CoreV1().Services(metav1.NamespaceAll), metav1.ListOptions{}, func(service *corev1.Service) {
		if service.Spec.Type != corev1.ServiceTypeLoadBalancer && r.ledger.finalizerOf(service.Finalizers) == "" {
			return
		}
		listed.Insert(service.UID)
		if reap.IsNoCleanup(service) && service.DeletionTimestamp == nil {
			kept = append(kept, reap.NewObject(services, service).Thing(reap.ReasonNoCleanup))
			r.ledger.keep(service.UID, time.Now())
			return
		}
		switch asset := r.ledger.enter(service, r.events.Latest(service.UID), time.Now()); {
		case asset == nil:
			later.Add(service)
		case asset.State == v1alpha1.AssetAwaited:
			now.Add(service).Asset = new(inventory.ThingOf(*asset))
		}
	})
	if err != nil {
		return findings, fmt.Errorf("the Services cannot be listed: %w", err)
	}
	for _, asset := range inventory.Missing(r.Session.Teardown, v1alpha1.AssetLoadBalancer, r.Session.Record.Assets, listed) {
		r.ledger.inherit(asset, time.Now())
	}
	for _, asset := range r.Session.Record.Assets {
		if asset.State == v1alpha1.AssetAwaited && !listed.Has(asset.UID) {
			now.Objects = append(now.Objects, reap.Vanished(services, asset.Object, asset.UID, inventory.ThingOf(asset)))
		}
	}
	r.Keep(kept)
	if len(now.Objects) == 0 && len(later.Objects) > 0 {
		findings.Problem = step.Block(reasonTooMany, "%d load balancers are unconfirmed, and no more can be recorded", inventory.MaxAssets)
	}
	findings.Now, findings.Later = []reap.Batch{now}, []reap.Batch{later}
	return findings, nil
}

func (r *remover) done() builtin.Done {
	assets := slices.DeleteFunc(slices.Clone(r.Session.Record.Assets), func(asset v1alpha1.Asset) bool { return asset.State == v1alpha1.AssetKept })
	if leftovers, list := inventory.Unconfirmed(r.Session.Teardown, assets); len(leftovers) > 0 {
		done := r.Done("this removal was not confirmed: "+list, r.ledger.describeHeld())
		done.Reason, done.Leftovers = reasonUnconfirmed, leftovers
		return done
	}
	how := " removed, and confirmed by the cloud controller"
	if slices.ContainsFunc(assets, func(asset v1alpha1.Asset) bool { return asset.State == v1alpha1.AssetAssumed }) {
		how = " taken to be removed, because the policy asks for no confirmation"
	} else if len(assets) == 0 {
		how = " had to be removed"
	}
	return r.Done(text.Count(max(len(assets), int(r.Session.Record.Removed)), "load balancer") + how)
}
