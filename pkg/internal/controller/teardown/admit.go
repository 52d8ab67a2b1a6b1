package teardown

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

// decide asks the engine which steps are ready, and asks it again if the queue has slots for them. A
// step that need not wait is never saved as queued.
func (r *Reconciler) decide(facts engine.Facts) engine.Decision {
	decision := engine.Decide(facts)
	limits := map[string]int32{}
	for _, step := range facts.Plan.Steps {
		limits[step.ID.Policy] = step.MaxConcurrent
	}
	if facts.Admitted = r.queue.Admit(facts.Teardown.Name, decision.Status, limits); len(facts.Admitted) == 0 {
		return decision
	}
	return engine.Decide(facts)
}

// restoreQueue tells a new leader's queue what is running and who came first.
func (r *Reconciler) restoreQueue(ctx context.Context) error {
	r.restoring.Lock()
	defer r.restoring.Unlock()
	if r.restored {
		return nil
	}
	policies, err := r.Catalog.Policies(ctx)
	if err != nil {
		return err
	}
	limits := map[string]int32{}
	for _, policy := range policies {
		limits[policy.Name] = policy.Spec.MaxConcurrent
	}
	var teardowns v1alpha1.TeardownList
	if err := r.Client.List(ctx, &teardowns, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for _, teardown := range teardowns.Items {
		r.queue.Note(teardown.Name, teardown.Status, limits)
	}
	r.restored = true
	return nil
}
