package engine

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// The kinds of leftover that stand for work which was not done. What that work had to remove is unknown.
const (
	KindStep   = "Step"
	kindPolicy = "Policy"
)

// Leftover is something that a teardown has left behind. Step is empty if no step has found it.
type Leftover struct {
	v1alpha1.Thing

	Step string
}

// OpenLeftovers gives what a teardown has left behind, less what an operator has resolved since. It is empty until
// the teardown has ended once.
func OpenLeftovers(teardown *v1alpha1.Teardown) (open []Leftover) {
	status := teardown.Status
	if !status.Phase.Ended() && !plan.IsRerun(status) || livesOn(teardown) {
		return nil
	}
	overrides := plan.AcceptedOverrides(teardown)
	add := func(resource v1alpha1.Thing, step v1alpha1.StepStatus, source string) {
		if !WasDeleted(teardown) {
			resource.Note = phrase.Join("the cluster may be alive", resource.Note)
		}
		if !isResolved(overrides, resource, step) {
			open = append(open, Leftover{Thing: resource, Step: source})
		}
	}
	for _, step := range status.Steps {
		for _, resource := range leftBy(step) {
			add(resource, step, plan.IDOf(step).String())
		}
	}
	for _, policy := range status.AppliedPolicies {
		note := "it stopped applying just before the deletion, and was not run"
		add(v1alpha1.Thing{Kind: kindPolicy, ID: policy.Name, Note: note}, v1alpha1.StepStatus{}, "")
	}
	return open
}

// leftBy gives all that a step has left, or has not shown to be gone.
func leftBy(step v1alpha1.StepStatus) []v1alpha1.Thing {
	left := Leftovers(step)
	for _, resource := range ptr.Deref(step.Record, v1alpha1.Record{}).Stripped {
		resource.Note = phrase.Join("its finalizers were removed by force, so what they guarded may be left", resource.Note)
		left = append(left, resource)
	}
	if step.Phase != v1alpha1.StepSucceeded && step.Phase != v1alpha1.StepIncomplete ||
		finished(step) && Latest(step).Result.Reason == reason.NeverSeen {
		left = append(left, stepLeftover(step))
	}
	return left
}

// stepLeftover stands for a step's work.
func stepLeftover(step v1alpha1.StepStatus) v1alpha1.Thing {
	return v1alpha1.Thing{Kind: KindStep, ID: plan.IDOf(step).String(), Note: step.Message}
}

// isResolved reports whether an operator has resolved a leftover since its step last found it.
func isResolved(accepted []plan.AcceptedOverride, leftover v1alpha1.Thing, step v1alpha1.StepStatus) bool {
	var foundAt time.Time
	if attempt := LastEnded(step); attempt != nil {
		foundAt = attempt.Result.FinishedAt.Time
	}
	return slices.ContainsFunc(accepted, func(override plan.AcceptedOverride) bool {
		return override.Action == v1alpha1.ActionResolve && !override.At.Before(foundAt) &&
			(override.Leftover == nil || override.Leftover.Is(leftover))
	})
}

func hasResolvedLeftover(accepted []plan.AcceptedOverride, step v1alpha1.StepStatus) bool {
	return slices.ContainsFunc(
		leftBy(step),
		func(resource v1alpha1.Thing) bool { return isResolved(accepted, resource, step) },
	)
}

func (d *decider) refuseResolve(override v1alpha1.Override) string {
	answered := *d.Teardown
	answered.Status = d.Status
	switch open := OpenLeftovers(&answered); {
	case !d.Status.Phase.Ended():
		return "the teardown has not ended"
	case len(open) == 0:
		return "no leftover is open"
	case override.Leftover != nil &&
		!slices.ContainsFunc(open, func(leftover Leftover) bool { return leftover.Is(*override.Leftover) }):
		return "no open leftover has that kind and ID"
	}
	return ""
}
