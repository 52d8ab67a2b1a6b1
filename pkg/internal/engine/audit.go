package engine

import (
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// The kinds of leftover that stand for work which was not done. What that work had to remove is unknown.
const (
	kindStep   = "Step"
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
	if status.Phase == v1alpha1.PhaseSucceeded || !status.Phase.Ended() && !plan.IsRerun(status) || livesOn(teardown) {
		return nil
	}
	overrides := plan.AcceptedOverrides(teardown)
	add := func(leftover Leftover, foundAt time.Time) {
		if !wasDeleted(teardown) {
			leftover.Note = text.Join("the cluster may be alive", leftover.Note)
		}
		if !slices.ContainsFunc(overrides, func(override plan.AcceptedOverride) bool {
			return override.Action == v1alpha1.ActionResolve && !override.At.Before(foundAt) &&
				(override.Leftover == nil || override.Leftover.Is(leftover.Thing))
		}) {
			open = append(open, leftover)
		}
	}
	for _, step := range status.Steps {
		id, foundAt := plan.IDOf(step).String(), time.Time{}
		if attempt := LastEnded(step); attempt != nil {
			foundAt = attempt.Result.FinishedAt.Time
		}
		for _, thing := range Leftovers(step) {
			add(Leftover{Thing: thing, Step: id}, foundAt)
		}
		if step.Phase != v1alpha1.StepSucceeded && step.Phase != v1alpha1.StepIncomplete {
			add(Leftover{Thing: v1alpha1.Thing{Kind: kindStep, ID: id, Note: step.Message}, Step: id}, foundAt)
		}
	}
	for _, policy := range status.AppliedPolicies {
		note := "it stopped applying just before the deletion, and was not run"
		add(Leftover{Thing: v1alpha1.Thing{Kind: kindPolicy, ID: policy.Name, Note: note}}, time.Time{})
	}
	return open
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
