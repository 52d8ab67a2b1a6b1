// Package policystore reads policies, and keeps the snapshots of them that teardowns share.
package policystore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/freshread"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// RefusalAnnotation is on a policy that stands in for one in the chart's values, and says why the API
// server refused that.
const RefusalAnnotation = v1alpha1.GroupName + "/refused"

// Store is safe for concurrent use.
type Store struct {
	// Client reads from the cache, and APIReader past it.
	Client    client.Client
	APIReader client.Reader
	// Namespace holds the snapshots.
	Namespace string

	fresh    freshread.Shared[[]plan.Policy]
	mu       sync.Mutex
	compiled map[version]plan.Policy
}

type version struct {
	uid        types.UID
	generation int64
	refusal    string
}

// Policies gives the current policies, sorted by name.
func (c *Store) Policies(ctx context.Context) ([]plan.Policy, error) { return c.list(ctx, c.Client) }

// FreshPolicies is Policies past the cache. The caller must not change them.
func (c *Store) FreshPolicies(ctx context.Context) ([]plan.Policy, error) {
	return c.fresh.Do(ctx, func(ctx context.Context) ([]plan.Policy, error) { return c.list(ctx, c.APIReader) })
}

// Compile checks a policy by itself.
func Compile(object *v1alpha1.TeardownPolicy) plan.Policy {
	policy := plan.Compile(object.Name, object.Spec)
	if refusal := object.Annotations[RefusalAnnotation]; refusal != "" && policy.Problem != "" {
		policy.Problem = "the chart's values for it were refused: " + refusal
	}
	return policy
}

func (c *Store) list(ctx context.Context, reader client.Reader) ([]plan.Policy, error) {
	var list v1alpha1.TeardownPolicyList
	if err := reader.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing policies: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	policies, compiled := make([]plan.Policy, 0, len(list.Items)), map[version]plan.Policy{}
	for _, item := range list.Items {
		key := version{uid: item.UID, generation: item.Generation, refusal: item.Annotations[RefusalAnnotation]}
		policy, known := c.compiled[key]
		if !known || policy.Name != item.Name {
			policy = Compile(&item)
		}
		policies, compiled[key] = append(policies, policy), policy
	}
	c.compiled = compiled
	slices.SortFunc(policies, func(a, b plan.Policy) int { return cmp.Compare(a.Name, b.Name) })
	return policies, nil
}

// Plan builds a teardown's plan. Every revision that the plan lets an attempt use has been saved. That holds for an
// armed teardown too, because a policy may be deleted along with its cluster.
func (c *Store) Plan(ctx context.Context, teardown *v1alpha1.Teardown) (plan.Plan, error) {
	read := c.Policies
	if plan.MayRun(teardown) && teardown.Status.StartedAt == nil {
		// A policy that the cache has not seen yet would be missed for good.
		read = c.FreshPolicies
	}
	live, err := read(ctx)
	if err != nil {
		return plan.Plan{}, err
	}
	library := plan.Library{Live: live, Snapshots: map[string]plan.Policy{}, Unavailable: map[string]error{}}
	for _, policy := range live {
		if policy.Problem == "" && takesPart(policy, teardown) {
			library.Unavailable[policy.Revision] = c.save(ctx, policy)
		}
	}
	for _, fixed := range teardown.Status.Policies {
		if fixed.Provisional {
			continue
		}
		if snapshot, err := c.Snapshot(ctx, fixed.Name, fixed.Revision); err != nil {
			library.Unavailable[fixed.Revision] = err
		} else {
			library.Snapshots[fixed.Revision] = snapshot
		}
	}
	for _, applied := range plan.AppliedAtDeletion(teardown) {
		if applied.Revision == "" ||
			slices.ContainsFunc(live, func(policy plan.Policy) bool { return policy.Name == applied.Name }) {
			continue
		}
		// An invalid policy has no snapshot. The receipt then names it as not run.
		if snapshot, err := c.Snapshot(ctx, applied.Name, applied.Revision); err == nil {
			library.Snapshots[applied.Revision] = snapshot
		} else if !apierrors.IsNotFound(err) {
			return plan.Plan{}, fmt.Errorf("reading the snapshot of policy %s: %w", applied.Name, err)
		}
	}
	return plan.Build(teardown, library), nil
}

func takesPart(policy plan.Policy, teardown *v1alpha1.Teardown) bool {
	if teardown.Status.StartedAt == nil {
		return policy.Matches(teardown.Spec) || plan.DidApply(teardown, policy)
	}
	return plan.HasPolicy(teardown.Status.Policies, policy.Name)
}
