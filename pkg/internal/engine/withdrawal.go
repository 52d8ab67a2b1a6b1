package engine

import (
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// withdrawalWindow is how long a policy that has stopped applying is remembered. One commit that removes a cluster
// and its policy may reach the API server in either order.
const withdrawalWindow = time.Minute

// rememberPolicies keeps status.appliedPolicies. At the start it leaves only those that are missed.
func (d *decider) rememberPolicies() {
	var applied []v1alpha1.AppliedPolicy
	for _, policy := range d.Plan.Policies {
		if !d.started {
			applied = append(applied, v1alpha1.AppliedPolicy{Name: policy.Name, Revision: policy.Revision})
		}
	}
	for _, policy := range d.Status.AppliedPolicies {
		if plan.HasPolicy(d.Plan.Policies, policy.Name) {
			continue
		}
		if policy.WithdrawnAt == nil {
			policy.WithdrawnAt = d.seconds()
			policy.BeforeDeletion = d.Teardown.Alive() && slices.Contains(d.Plan.Unmatched, policy.Revision)
		}
		if !d.isForgotten(policy.WithdrawnAt.Add(withdrawalWindow)) {
			applied = append(applied, policy)
		}
	}
	d.Status.AppliedPolicies = applied
}

func (d *decider) isForgotten(expiry time.Time) bool {
	if deleted := d.Teardown.Spec.Cluster.DeletionTimestamp; deleted != nil {
		return expiry.Before(deleted.Time)
	} else if !d.Teardown.Alive() || d.started {
		return false
	}
	// After a restart, the trigger may have yet to tell of a deletion.
	return d.isDue(cloudresource.Later(expiry, d.ResumedAt.Add(resumeGrace)))
}

// listWithdrawn names the policies that are remembered, and no longer apply.
func (d *decider) listWithdrawn() string {
	var names []string
	for _, policy := range d.Status.AppliedPolicies {
		if policy.WithdrawnAt != nil {
			names = append(names, policy.Name)
		}
	}
	return phrase.List(names)
}
