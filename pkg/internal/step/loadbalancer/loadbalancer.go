// Package loadbalancer is the step that deletes the Services, Ingresses and Gateways that have a load balancer,
// and waits until their controllers have confirmed that the load balancers are gone.
package loadbalancer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inventory"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/builtin"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/deletion"
)

const defaultConfirmWithin = 2 * time.Hour

type remover struct {
	deletion.Deleter

	settings  v1alpha1.LoadBalancersStep
	sources   []inventory.Source
	resources *deletion.Resources
	// unguarded names the Services of the latest look that have no cleanup finalizer.
	unguarded []string
}

// work saves each load balancer before it deletes its object, after which nothing else knows of it.
func work(ctx context.Context, session *builtin.Session) (_ builtin.Done, err error) {
	settings, teardown := *session.Definition.LoadBalancers, session.Teardown
	r := &remover{settings: settings, sources: inventory.LoadBalancers(settings.Finalizers)}
	rules := cloudresource.Rules{
		Assume:           settings.Confirmation == v1alpha1.ConfirmationNone,
		ConfirmWithin:    plan.DurationOr(settings.ConfirmWithin, defaultConfirmWithin),
		ClusterDeletedAt: cmp.Or(teardown.Spec.Cluster.DeletionTimestamp, teardown.Status.StartedAt, new(metav1.Now())).Time,
	}
	if r.resources, err = deletion.Track(ctx, session, rules, r.sources...); err != nil {
		return builtin.Done{}, err
	}
	defer r.resources.Stop()
	r.Deleter = deletion.Deleter{
		Session: session, Settings: settings.Removal, Look: r.look, Settled: r.resources.Settled,
		Attend: func(context.Context, []*deletion.Object) error { return r.resources.Record() },
	}
	switch err := r.Run(ctx); {
	case err == nil && session.Rehearsing():
		return r.Done(), r.foreseeWait()
	// The final check asks only what has come back, not what was left over all along.
	case err != nil || session.Checking:
		return r.Done(), err
	}
	return r.done(), nil
}

// look finds the load balancers that are awaited, whether they still have an object or not.
func (r *remover) look(ctx context.Context) (findings deletion.Findings, _ error) {
	sources, err := inventory.Served(ctx, r.Cluster, r.sources...)
	if err != nil {
		return findings, err
	}
	var kept []v1alpha1.Thing
	r.unguarded = nil
	for _, source := range sources {
		batch := deletion.Batch{Resource: source.Resource}
		batch.Version, err = source.List(ctx, r.Cluster, func(object metav1.Object, seen cloudresource.Observation) {
			switch resource, tracked := r.resources.See(seen, ""); {
			case seen.KeptBecause != "":
				kept = append(kept, deletion.NewObject(source.Resource, object).Thing(seen.KeptBecause))
			// The watch may be behind the list.
			case tracked && (resource.State == v1alpha1.AssetAwaited || seen.Wanted):
				batch.Add(object).Asset = new(cloudresource.Describe(resource))
				if seen.CleanupFinalizer == "" {
					r.unguarded = append(r.unguarded, "Service "+seen.Object)
				}
			}
		})
		if err != nil {
			return findings, err
		}
		r.resources.AddUnlisted(&batch)
		findings.Now = append(findings.Now, batch)
	}
	r.Keep(kept)
	if r.resources.Full() {
		findings.Problem = step.Block(reason.TooManyLoadBalancers,
			"the cluster has more than %d load balancers, and no more can be tracked", cloudresource.MaxTracked)
	}
	return findings, r.resources.Record()
}

// foreseeWait fails a rehearsal that would wait for an event, unless the policy shows that its author knows.
func (r *remover) foreseeWait() error {
	if len(r.unguarded) == 0 || r.settings.Confirmation != "" || r.settings.ConfirmWithin != nil {
		return nil
	}
	return step.Fail(reason.LoadBalancersUnconfirmable,
		"there is no cleanup finalizer on %s, so the step would wait up to 2h for a %s event; "+
			"set confirmation: None if the controller sends none, as MetalLB does not, or confirmation: Required if it does",
		phrase.List(r.unguarded), cloudresource.DeletedEvent)
}

func (r *remover) done() builtin.Done {
	all := slices.DeleteFunc(
		r.resources.All(),
		func(resource v1alpha1.Asset) bool { return resource.State == v1alpha1.AssetKept },
	)
	if leftovers, list := r.resources.Leftovers(); len(leftovers) > 0 {
		done := r.Done("this removal was not confirmed: "+list, describeHeld(all))
		done.Reason, done.Leftovers = reason.LoadBalancersUnconfirmed, leftovers
		return done
	}
	how := " removed, and confirmed by the cloud controller"
	if slices.ContainsFunc(all, func(resource v1alpha1.Asset) bool { return resource.State == v1alpha1.AssetAssumed }) {
		how = " taken to be removed, because the policy asks for no confirmation"
	} else if len(all) == 0 {
		how = " had to be removed"
	}
	return r.Done(phrase.Count(max(len(all), int(r.Record.Removed)), "load balancer") + how)
}

// describeHeld names the finalizers whose release did not come, or did not count.
func describeHeld(all []v1alpha1.Asset) string {
	var held []string
	for _, resource := range all {
		finalizers := cmp.Or(phrase.List(resource.HeldBy), resource.Finalizer)
		if resource.State == v1alpha1.AssetUnconfirmed && finalizers != "" {
			held = append(held, fmt.Sprintf("%s %s (finalizer %s)", resource.ObjectKind, resource.Object, finalizers))
		}
	}
	return phrase.Optional("last held: %s", phrase.List(held))
}
