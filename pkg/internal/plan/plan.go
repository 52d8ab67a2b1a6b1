package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// Why a step cannot start an attempt.
const (
	ReasonInvalidPolicy       = "InvalidPolicy"
	ReasonInvalidConfig       = "InvalidConfig"
	ReasonSnapshotUnavailable = "SnapshotUnavailable"
)

// StepID names a step within a teardown.
type StepID struct{ Policy, Name string }

// String gives policy/step.
func (id StepID) String() string { return id.Policy + "/" + id.Name }

// IDOf names the step that a status is about.
func IDOf(status v1alpha1.StepStatus) StepID { return StepID{Policy: status.Policy, Name: status.Name} }

// Step is a step as its next attempt would run it.
type Step struct {
	ID         StepID
	Definition v1alpha1.Step
	Revision   string
	Parameters map[string]string
	// Hold says why no attempt may start.
	Hold *v1alpha1.Cause
}

// Plan is the work of one teardown.
type Plan struct {
	Policies []v1alpha1.PolicySnapshot
	Steps    []Step
	// Warning says what is wrong with the tenant's config, if that holds no step.
	Warning string
}

// Library is what a plan is built from.
type Library struct {
	// Live holds the current policies, sorted by name.
	Live []Policy
	// Snapshots holds, by revision, those of the teardown's policies that could be read.
	Snapshots map[string]Policy
	// Unavailable says, by revision, why a snapshot could not be read or saved.
	Unavailable map[string]error
}

func (l Library) live(name string) (Policy, bool) {
	i, found := slices.BinarySearchFunc(l.Live, name, func(p Policy, name string) int { return cmp.Compare(p.Name, name) })
	if !found {
		return Policy{}, false
	}
	return l.Live[i], true
}

// Build takes the policies that match until the teardown starts, and from then on those that its
// status has fixed.
func Build(teardown *v1alpha1.Teardown, library Library) Plan {
	b := builder{teardown: teardown, library: library}
	if teardown.Status.StartedAt == nil {
		for _, policy := range library.Live {
			b.admit(policy)
		}
	}
	for _, fixed := range teardown.Status.Policies {
		b.resume(fixed)
	}
	b.plan.Warning = b.warning()
	return b.plan
}

type builder struct {
	teardown *v1alpha1.Teardown
	library  Library
	plan     Plan
}

func (b *builder) admit(policy Policy) {
	if !policy.Matches(b.teardown.Spec) {
		return
	}
	hold := b.unusable(policy)
	b.plan.Policies = append(b.plan.Policies, v1alpha1.PolicySnapshot{Name: policy.Name, Revision: policy.Revision, Provisional: hold != nil})
	for _, definition := range policy.Spec.Steps {
		b.plan.Steps = append(b.plan.Steps, b.step(policy, definition, hold))
	}
}

func (b *builder) resume(fixed v1alpha1.PolicySnapshot) {
	live, exists := b.library.live(fixed.Name)
	if fixed.Provisional && exists {
		b.admit(live)
		return
	}
	b.plan.Policies = append(b.plan.Policies, fixed)
	snapshot, readable := b.library.Snapshots[fixed.Revision]
	switch {
	case fixed.Provisional:
		b.holdAll(fixed.Name, ReasonInvalidPolicy, "policy "+fixed.Name+" could not be used, and has been deleted; create it again")
	case !readable:
		b.holdAll(fixed.Name, ReasonSnapshotUnavailable, fmt.Sprintf("the snapshot of policy %s cannot be read: %v", fixed.Name, b.library.Unavailable[fixed.Revision]))
	default:
		for _, original := range snapshot.Spec.Steps {
			b.plan.Steps = append(b.plan.Steps, b.newest(original, snapshot, live))
		}
	}
}

// newest prefers the live definition, so that one fix reaches every teardown that waits for it.
func (b *builder) newest(original v1alpha1.Step, snapshot, live Policy) Step {
	if definition, found := live.Step(original.Name); found {
		return b.step(live, definition, b.unusable(live))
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

func (b *builder) unusable(policy Policy) *v1alpha1.Cause {
	if policy.Problem != "" {
		return &v1alpha1.Cause{Reason: ReasonInvalidPolicy, Message: "policy " + policy.Name + " is invalid: " + policy.Problem}
	}
	if err := b.library.Unavailable[policy.Revision]; err != nil {
		return &v1alpha1.Cause{Reason: ReasonSnapshotUnavailable, Message: fmt.Sprintf("the snapshot of policy %s cannot be saved: %v", policy.Name, err)}
	}
	return nil
}

func (b *builder) step(policy Policy, definition v1alpha1.Step, hold *v1alpha1.Cause) Step {
	step := Step{ID: StepID{Policy: policy.Name, Name: definition.Name}, Definition: definition, Revision: policy.Revision, Hold: hold}
	if hold != nil {
		return step
	}
	var err error
	if step.Parameters, err = policy.parameters(b.teardown.Spec); err != nil {
		step.Hold = &v1alpha1.Cause{Reason: ReasonInvalidConfig, Message: err.Error()}
	}
	return step
}

func (b *builder) warning() string {
	var strays []string
	for _, choice := range b.teardown.Spec.Choices {
		if !slices.ContainsFunc(b.plan.Policies, func(p v1alpha1.PolicySnapshot) bool { return p.Name == choice.Name }) {
			strays = append(strays, choice.Name)
		}
	}
	if len(strays) > 0 {
		return "the config names " + text.List(strays) + ", but no such policy applies"
	}
	return b.teardown.Spec.ConfigError
}

// Duration is zero for a timeout that is not set, which leaves the default to the pod runner.
func Duration(timeout *metav1.Duration) time.Duration {
	if timeout == nil {
		return 0
	}
	return timeout.Duration
}
