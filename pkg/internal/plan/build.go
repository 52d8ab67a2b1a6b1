package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// MayRun reports whether a teardown has started, or has an unanswered override that may start it.
func MayRun(teardown *v1alpha1.Teardown) bool {
	return teardown.Started() || len(teardown.Spec.Overrides) > len(teardown.Status.Overrides)
}

// Build takes the policies that match until the teardown starts, and from then on those that its
// status has fixed.
func Build(teardown *v1alpha1.Teardown, library Library) Plan {
	b := builder{teardown: teardown, library: library, after: map[string][]string{}}
	for _, fixed := range teardown.Status.Policies {
		if !fixed.Provisional {
			b.after[fixed.Name] = library.Snapshots[fixed.Revision].Spec.After
			b.fixedSteps += len(library.Snapshots[fixed.Revision].Spec.Steps)
		}
	}
	b.policies = b.candidates()
	for _, policy := range b.policies {
		switch {
		case teardown.Status.StartedAt != nil:
		case b.applies(policy):
			b.admit(policy)
		default:
			b.plan.Unmatched = append(b.plan.Unmatched, policy.Revision)
		}
	}
	for _, fixed := range teardown.Status.Policies {
		b.resume(fixed)
	}
	b.orderPolicies()
	b.applyFleetLimits()
	b.plan.Warning = b.warning()
	return b.plan
}

type builder struct {
	teardown *v1alpha1.Teardown
	library  Library
	// policies are those that others can name in after.
	policies []Policy
	plan     Plan
	// after and fixedSteps cover the policies that are not provisional.
	after      map[string][]string
	fixedSteps int
}

func (b *builder) admit(policy Policy) {
	hold := b.inadmissible(policy)
	b.plan.Policies = append(b.plan.Policies,
		v1alpha1.PolicySnapshot{Name: policy.Name, Revision: policy.Revision, Provisional: hold != nil})
	if hold == nil {
		b.after[policy.Name] = policy.Spec.After
		b.fixedSteps += len(policy.Spec.Steps)
	}
	for _, definition := range policy.Spec.Steps {
		step := b.step(policy, definition, hold)
		// A provisional policy's order may be a cycle, in which no step could even be skipped.
		if hold == nil {
			step.DependsOn = dependencies(policy.Name, definition)
		}
		b.plan.Steps = append(b.plan.Steps, step)
	}
}

func (b *builder) resume(fixed v1alpha1.PolicySnapshot) {
	live, exists := find(b.library.Live, fixed.Name)
	if fixed.Provisional && exists {
		if live.Matches(b.teardown.Spec) {
			b.admit(live)
		}
		return
	}
	b.plan.Policies = append(b.plan.Policies, fixed)
	snapshot, readable := b.library.Snapshots[fixed.Revision]
	switch {
	case fixed.Provisional:
		b.holdAll(fixed.Name, reason.InvalidPolicy,
			"policy "+fixed.Name+" could not be used, and has been deleted; create it again")
	case !readable:
		b.holdAll(fixed.Name, reason.SnapshotUnavailable,
			fmt.Sprintf("the snapshot of policy %s cannot be read: %v", fixed.Name, b.library.Unavailable[fixed.Revision]))
	default:
		for _, original := range snapshot.Spec.Steps {
			step := b.newest(original, snapshot, live)
			step.DependsOn = dependencies(fixed.Name, original)
			b.plan.Steps = append(b.plan.Steps, step)
		}
	}
}

// newest prefers the live definition, so that one fix reaches every teardown that waits for it. An invalid
// policy holds even the steps that it lacks: it may be a stand-in, without the real one's suspension.
func (b *builder) newest(original v1alpha1.Step, snapshot, live Policy) Step {
	if definition, found := live.Step(original.Name); found && KindOf(definition) == KindOf(original) {
		return b.step(live, definition, b.unusable(live, live.Problem))
	}
	if live.Problem != "" {
		return b.step(snapshot, original, b.unusable(live, live.Problem))
	}
	return b.step(snapshot, original, nil)
}

func (b *builder) holdAll(policy, reason, message string) {
	for _, status := range b.teardown.Status.Steps {
		if status.Policy == policy {
			b.plan.Steps = append(b.plan.Steps, Step{ID: IDOf(status), Hold: &v1alpha1.Cause{Reason: reason, Message: message}})
		}
	}
}

// inadmissible says why a policy's steps cannot be fixed yet.
func (b *builder) inadmissible(policy Policy) *v1alpha1.Cause {
	if hold := b.unusable(policy, policy.ProblemAmong(b.policies)); hold != nil {
		return hold
	}
	if cycle := cycleThrough(policy.Name, policy.Spec.After,
		func(name string) []string { return b.after[name] }); cycle != nil {
		return b.unusable(policy,
			"spec.after: with the policies as they were at the start, this is a cycle: "+strings.Join(cycle, " -> "))
	}
	if b.fixedSteps+len(policy.Spec.Steps) > maxSteps {
		return &v1alpha1.Cause{
			Reason:  reason.InvalidPolicy,
			Message: fmt.Sprintf("with policy %s the cluster would have more than %d steps", policy.Name, maxSteps),
		}
	}
	if unreadable := b.teardown.Spec.ConfigError; unreadable != "" && policy.Spec.OptIn {
		return &v1alpha1.Cause{
			Reason:  reason.InvalidConfig,
			Message: "it is unknown whether the cluster has opted into policy " + policy.Name + ": " + unreadable,
		}
	}
	return nil
}

func (b *builder) unusable(policy Policy, problem string) *v1alpha1.Cause {
	if problem != "" {
		return &v1alpha1.Cause{Reason: reason.InvalidPolicy, Message: "policy " + policy.Name + " is invalid: " + problem}
	}
	if err := b.library.Unavailable[policy.Revision]; err != nil {
		return &v1alpha1.Cause{
			Reason:  reason.SnapshotUnavailable,
			Message: fmt.Sprintf("the snapshot of policy %s cannot be saved: %v", policy.Name, err),
		}
	}
	return nil
}

func (b *builder) step(policy Policy, definition v1alpha1.Step, hold *v1alpha1.Cause) Step {
	step := Step{
		ID:         StepID{Policy: policy.Name, Name: definition.Name},
		Definition: definition,
		Revision:   policy.Revision,
		Hold:       hold,
	}
	step.MaxConcurrent = policy.Spec.MaxConcurrent
	b.plan.Inventory = b.plan.Inventory || policy.Spec.Inventory || DefinitionOf(definition).NeedsInventory()
	if hold != nil {
		return step
	}
	var err error
	if step.Parameters, err = policy.parameters(b.teardown.Spec); err != nil {
		step.Hold = &v1alpha1.Cause{Reason: reason.InvalidConfig, Message: err.Error()}
	}
	return step
}

func dependencies(policy string, step v1alpha1.Step) (ids []StepID) {
	for _, name := range step.DependsOn {
		ids = append(ids, StepID{Policy: policy, Name: name})
	}
	return ids
}

// orderPolicies makes a policy's first steps depend on all steps of the policies before it.
func (b *builder) orderPolicies() {
	for i := range b.plan.Steps {
		step := &b.plan.Steps[i]
		if after := b.after[step.ID.Policy]; len(after) > 0 && len(step.DependsOn) == 0 {
			for _, other := range b.plan.Steps {
				if slices.Contains(after, other.ID.Policy) {
					step.DependsOn = append(step.DependsOn, other.ID)
				}
			}
		}
	}
}

// applyFleetLimits takes them from the live policy, whichever version a step runs.
func (b *builder) applyFleetLimits() {
	for i := range b.plan.Steps {
		step := &b.plan.Steps[i]
		if live, exists := find(b.library.Live, step.ID.Policy); exists {
			step.MaxConcurrent, step.Suspended = live.Spec.MaxConcurrent, live.Spec.Suspend
		}
	}
}

func (b *builder) warning() string {
	var unknown []string
	for _, choice := range b.teardown.Spec.Choices {
		if !slices.ContainsFunc(b.plan.Policies, func(p v1alpha1.PolicySnapshot) bool { return p.Name == choice.Name }) {
			unknown = append(unknown, choice.Name)
		}
	}
	if len(unknown) > 0 {
		return "the config names " + text.List(unknown) + ", but no such policy applies"
	}
	return b.teardown.Spec.ConfigError
}
