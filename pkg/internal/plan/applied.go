package plan

import (
	"cmp"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// AppliedAtDeletion gives the policies that applied when the cluster was deleted, for a teardown that has yet to
// start. A withdrawal in the same second counts as later, unless it is known to have come first.
func AppliedAtDeletion(teardown *v1alpha1.Teardown) []v1alpha1.AppliedPolicy {
	if teardown.Alive() || teardown.Status.StartedAt != nil {
		return nil
	}
	deleted := teardown.Spec.Cluster.DeletionTimestamp
	return slices.DeleteFunc(slices.Clone(teardown.Status.AppliedPolicies), func(policy v1alpha1.AppliedPolicy) bool {
		return policy.WithdrawnAt != nil && (policy.BeforeDeletion || deleted == nil || policy.WithdrawnAt.Before(deleted))
	})
}

// candidates gives the policies that exist, and those that applied at the deletion and have been deleted since.
func (b *builder) candidates() []Policy {
	policies := slices.Clone(b.library.Live)
	for _, applied := range AppliedAtDeletion(b.teardown) {
		_, exists := find(b.library.Live, applied.Name)
		if snapshot, saved := b.library.Snapshots[applied.Revision]; saved && !exists {
			policies = append(policies, snapshot)
		}
	}
	slices.SortFunc(policies, func(a, b Policy) int { return cmp.Compare(a.Name, b.Name) })
	return policies
}

// applies is for a teardown that has yet to start.
func (b *builder) applies(policy Policy) bool {
	if _, exists := find(b.library.Live, policy.Name); exists && policy.Matches(b.teardown.Spec) {
		return true
	}
	// An owner who has opted out has taken the parameters along, and a default might name something else.
	_, chosen := policy.choice(b.teardown.Spec)
	lostParameters := policy.Spec.OptIn && !chosen && len(policy.Spec.Parameters) > 0
	return !lostParameters && DidApply(b.teardown, policy)
}

// DidApply reports whether a policy is among those of AppliedAtDeletion.
func DidApply(teardown *v1alpha1.Teardown, policy Policy) bool {
	return slices.ContainsFunc(AppliedAtDeletion(teardown),
		func(applied v1alpha1.AppliedPolicy) bool { return applied.Name == policy.Name })
}
