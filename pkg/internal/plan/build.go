package plan

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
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
			b.fix(fixed.Name, library.Snapshots[fixed.Revision].Spec)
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
	b.orderAndLimit()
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

// fix counts in a policy that is not provisional.
func (b *builder) fix(name string, spec v1alpha1.TeardownPolicySpec) {
	b.after[name] = spec.After
	b.fixedSteps += len(spec.Steps)
}

func (b *builder) admit(policy Policy) {
	hold := b.inadmissible(policy)
	b.plan.Policies = append(b.plan.Policies,
		v1alpha1.PolicySnapshot{Name: policy.Name, Revision: policy.Revision, Provisional: hold != nil})
	if hold == nil {
		b.fix(policy.Name, policy.Spec)
	}
	for _, definition := range policy.Spec.Steps {
		step := b.step(policy, definition, hold)
		// A provisional policy's order may be a cycle, in which no step could even be skipped.
		if hold == nil {
			step.DependsOn, step.Stage = dependencies(policy.Name, definition), stageOf(definition)
		}
		step.HoldsAll = holdsAll(definition) && step.Stage == stageOf(definition) && !step.Observes
		b.plan.Steps = append(b.plan.Steps, step)
	}
}

func (b *builder) resume(fixed v1alpha1.PolicySnapshot) {
	live, exists := find(b.library.Live, fixed.Name)
	if fixed.Provisional && exists {
		if live.Matches(b.teardown.Spec) {
			b.admit(live)
			return
		}
		// A receipt keeps the steps that were not done.
		if status := b.teardown.Status; status.FinishedAt == nil && !IsRerun(status) {
			return
		}
	}
	switch snapshot, readable := b.library.Snapshots[fixed.Revision]; {
	case fixed.Provisional:
		b.holdAll(fixed.Name, Causef(reason.InvalidPolicy,
			"policy %s could not be used, and has been deleted or no longer applies; create it again", fixed.Name))
	case !readable:
		b.holdAll(fixed.Name, Causef(reason.SnapshotUnavailable, "the snapshot of policy %s cannot be read: %v",
			fixed.Name, b.library.Unavailable[fixed.Revision]))
	default:
		fixed.Revision = b.follow(snapshot, live)
	}
	b.plan.Policies = append(b.plan.Policies, fixed)
}

// follow adds the steps of one version of a policy, and gives its revision. That is the live one if the whole edit can
// be taken, so that one fix reaches every teardown that waits for it. An invalid policy holds every step: it may be a
// stand-in, without the real one's suspension.
func (b *builder) follow(taken, live Policy) (revision string) {
	hold, notTaken := b.unusable(live, live.Problem), ""
	if live.Name != "" && hold == nil && live.Revision != taken.Revision {
		if notTaken = whyEditCannotBeTaken(taken, live, b.teardown.Status); notTaken == "" {
			taken = live
		}
	}
	for _, definition := range taken.Spec.Steps {
		step := b.step(taken, definition, hold)
		step.DependsOn, step.Stage = dependencies(taken.Name, definition), stageOf(definition)
		step.HoldsAll, step.EditNotTaken = holdsAll(definition), notTaken
		b.plan.Steps = append(b.plan.Steps, step)
	}
	return taken.Revision
}

func (b *builder) holdAll(policy string, hold *v1alpha1.Cause) {
	for _, status := range b.teardown.Status.Steps {
		if status.Policy == policy {
			b.plan.Steps = append(b.plan.Steps,
				Step{ID: IDOf(status), Stage: status.Stage, HoldsAll: status.HoldsAll, Observes: status.Observes, Hold: hold})
		}
	}
}

// inadmissible says why a policy's steps cannot be fixed yet.
func (b *builder) inadmissible(policy Policy) *v1alpha1.Cause {
	if hold := b.unusable(policy, policy.ProblemAmong(b.policies)); hold != nil {
		return hold
	}
	if cycle := cycleThrough(policy.Name, policy.Spec.After, b.after); cycle != nil {
		return b.unusable(policy,
			"spec.after: with the policies as they were at the start, this is a cycle: "+strings.Join(cycle, " -> "))
	}
	if b.fixedSteps+len(policy.Spec.Steps) > maxSteps {
		return Causef(reason.InvalidPolicy, "with policy %s the cluster would have more than %d steps", policy.Name, maxSteps)
	}
	if unreadable := b.teardown.Spec.ConfigError; unreadable != "" && policy.Spec.OptIn {
		return Causef(reason.InvalidConfig, "it is unknown whether the cluster has opted into policy %s: %s",
			policy.Name, unreadable)
	}
	return nil
}

func (b *builder) unusable(policy Policy, problem string) *v1alpha1.Cause {
	if problem != "" {
		return Causef(reason.InvalidPolicy, "policy %s is invalid: %s", policy.Name, problem)
	}
	if err := b.library.Unavailable[policy.Revision]; err != nil {
		return Causef(reason.SnapshotUnavailable, "the snapshot of policy %s cannot be saved: %v", policy.Name, err)
	}
	return nil
}

func (b *builder) step(policy Policy, definition v1alpha1.Step, hold *v1alpha1.Cause) Step {
	b.plan.Inventory = b.plan.Inventory || policy.Spec.Inventory || DefinitionOf(definition).NeedsInventory()
	step := Step{
		ID:                 StepID{Policy: policy.Name, Name: definition.Name},
		Definition:         definition,
		Revision:           policy.Revision,
		Observes:           observes(policy.Spec),
		MaxConcurrent:      policy.Spec.MaxConcurrent,
		MaxClustersPerHour: policy.Spec.MaxClustersPerHour,
		Hold:               hold,
	}
	if hold != nil {
		return step
	}
	var err error
	step.ParametersAtDeletion, err = policy.parametersAtDeletion(b.teardown.Spec)
	// An approval has only its when, and goes on waiting whatever the owner does to the config.
	if !DefinitionOf(definition).IsApproval() {
		step.Parameters, err = policy.parameters(b.teardown.Spec)
	}
	if err != nil {
		step.Hold = Causef(reason.InvalidConfig, "%v", err)
	}
	return step
}

func holdsAll(step v1alpha1.Step) bool {
	return len(step.DependsOn) == 0 && DefinitionOf(step).IsApproval()
}

func dependencies(policy string, step v1alpha1.Step) (ids []StepID) {
	for _, name := range step.DependsOn {
		ids = append(ids, StepID{Policy: policy, Name: name})
	}
	return ids
}

// orderAndLimit makes a policy's first steps of each stage depend on that stage's steps of the policies before it. An
// approval that holds every step comes first all the same. It takes the fleet's limits from the live policy, whichever version a step runs.
func (b *builder) orderAndLimit() {
	for i := range b.plan.Steps {
		step := &b.plan.Steps[i]
		if len(b.after[step.ID.Policy]) > 0 && !step.HoldsAll && b.isFirstOfStage(*step) {
			step.DependsOn = append(step.DependsOn, b.stepsBefore(step.ID.Policy, step.Stage)...)
		}
		if live, exists := find(b.library.Live, step.ID.Policy); exists {
			step.MaxConcurrent, step.Suspended = live.Spec.MaxConcurrent, live.Spec.Suspend
			step.MaxClustersPerHour = live.Spec.MaxClustersPerHour
		}
	}
}

// stepsBefore looks past a policy that has no step in the stage, to the policies before that one. No step
// waits for another policy that observes.
func (b *builder) stepsBefore(policy string, stage v1alpha1.Stage) (ids []StepID) {
	earlier := sets.New[string]()
	for queue := slices.Clone(b.after[policy]); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		inStage := func(step Step) bool {
			return step.ID.Policy == name && step.Stage == stage && !step.HoldsAll && !step.Observes
		}
		if !earlier.Has(name) && !slices.ContainsFunc(b.plan.Steps, inStage) {
			queue = append(queue, b.after[name]...)
		}
		earlier.Insert(name)
	}
	for _, other := range b.plan.Steps {
		if earlier.Has(other.ID.Policy) && other.Stage == stage && !other.Observes {
			ids = append(ids, other.ID)
		}
	}
	return ids
}

func (b *builder) isFirstOfStage(step Step) bool {
	return !slices.ContainsFunc(b.plan.Steps,
		func(other Step) bool {
			return other.Stage == step.Stage && !other.HoldsAll && slices.Contains(step.DependsOn, other.ID)
		})
}

func (b *builder) warning() string {
	var unknown []string
	for _, choice := range b.teardown.Spec.Choices {
		if !HasPolicy(b.plan.Policies, choice.Name) {
			unknown = append(unknown, choice.Name)
		}
	}
	if len(unknown) > 0 {
		return "the config names " + phrase.List(unknown) + ", but no such policy applies"
	}
	return b.teardown.Spec.ConfigError
}
