package teardown

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown/queue"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

// decide asks the engine which steps are ready, and asks it again if the queue has slots for them. A
// step that need not wait is never saved as queued.
func (r *Reconciler) decide(facts engine.Facts) engine.Decision {
	facts.WithinRate = map[string]bool{}
	decision := engine.Decide(facts)
	for len(decision.RateQuestions) > 0 {
		for policy, limit := range decision.RateQuestions {
			facts.WithinRate[policy] = r.rates.admit(policy, limit, facts.Teardown.UID, facts.Now)
		}
		decision = engine.Decide(facts)
	}
	rules := map[string]queue.Rule{}
	for _, step := range facts.Plan.Steps {
		rules[step.ID.Policy] = queue.Rule{Limit: step.MaxConcurrent, Suspended: step.Suspended || r.Suspend}
	}
	facts.Admitted = r.queue.Admit(facts.Teardown.Name, decision.Status, rules)
	facts.NoSlot = r.queue.Explain(facts.Teardown.Name)
	if len(facts.Admitted)+len(facts.NoSlot) == 0 {
		return decision
	}
	return engine.Decide(facts)
}

// restoreQueue tells a new leader's queue what is running and who came first.
func (r *Reconciler) restoreQueue(ctx context.Context) error {
	r.restoring.Lock()
	defer r.restoring.Unlock()
	if !r.resumedAt.IsZero() {
		return nil
	}
	policies, err := r.PolicyStore.Policies(ctx)
	if err != nil {
		return err
	}
	rules := map[string]queue.Rule{}
	for _, policy := range policies {
		rules[policy.Name] = queue.Rule{Limit: policy.Spec.MaxConcurrent, Suspended: policy.Spec.Suspend || r.Suspend}
	}
	var teardowns v1alpha1.TeardownList
	if err := r.Client.List(ctx, &teardowns, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for _, teardown := range teardowns.Items {
		r.queue.Note(teardown.Name, teardown.Status, rules)
		r.rates.note(&teardown)
	}
	r.resumedAt = time.Now()
	return nil
}
