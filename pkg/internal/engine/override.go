package engine

import (
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// describeDecision says who decided, and why.
func describeDecision(override v1alpha1.Override) string {
	return fmt.Sprintf("by %s: %s", override.By, override.Reason)
}

// answerOverrides accepts or refuses each new override, once. An approval and a rerun change the status at that
// moment. What the others do follows from the record alone.
func (d *decider) answerOverrides() {
	for i, override := range d.Teardown.Spec.Overrides {
		isNew := i == len(d.Status.Overrides)
		if isNew {
			if !d.started && d.Unverified != nil {
				return // it might start the steps against a namesake
			}
			d.Status.Overrides = append(d.Status.Overrides,
				v1alpha1.OverrideStatus{SeenAt: d.micros(), Refusal: d.refusal(override)})
		}
		answer := d.Status.Overrides[i]
		if answer.Refusal != "" {
			continue
		}
		switch {
		case !d.started:
			d.started = true
			d.adoptPlan()
		case isNew && override.Action == v1alpha1.ActionApprove:
			d.approve(override)
		case isNew && override.Action == v1alpha1.ActionRerun:
			d.beginRerun(override)
		}
		d.overrides = append(d.overrides, plan.AcceptedOverride{Override: override, At: answer.SeenAt.Time})
	}
}

func (d *decider) refusal(override v1alpha1.Override) string {
	switch {
	case override.Action == v1alpha1.ActionRerun:
		return d.refuseRerun(override)
	case override.Action == v1alpha1.ActionResolve:
		return d.refuseResolve(override)
	case d.Status.Phase.Ended() || d.abandoned() != nil:
		return "the teardown has already ended or been released"
	case !d.started:
		return RefusalWhileArmed(override.Action, d.Teardown.Spec.Doubt)
	case override.Action == v1alpha1.ActionStart:
		return "the teardown has already started"
	case override.Action == v1alpha1.ActionRelease:
		return ""
	case override.Action == v1alpha1.ActionApprove:
		return RefusalOfApproval(override, d.Status, d.overrides)
	case override.Action == v1alpha1.ActionRetry && !d.holdsDeletion():
		return "in a rerun each step gets one attempt; wait for its end, and run it again"
	case override.Step != "":
		return d.refuseForStep(override)
	case !slices.ContainsFunc(d.Status.Steps, IsRetriable):
		return "no step is waiting to be tried again"
	}
	return ""
}

func (d *decider) refuseForStep(override v1alpha1.Override) string {
	for _, step := range d.Status.Steps {
		switch {
		case plan.IDOf(step).String() != override.Step:
			continue
		case step.Phase.Ended() || finished(step):
			return "step " + override.Step + " has already ended"
		case override.Action == v1alpha1.ActionRetry && len(step.Attempts) == 0:
			return "step " + override.Step + " has not been tried yet"
		}
		return ""
	}
	return "there is no step " + override.Step
}

// IsRetriable reports whether a step is waiting for its next attempt.
func IsRetriable(step v1alpha1.StepStatus) bool {
	return isOpen(step) && lastFailure(step) != nil && Latest(step).Result != nil
}

// RefusalWhileArmed says why an action does not apply to a teardown that has not started, if it does not.
func RefusalWhileArmed(action v1alpha1.Action, doubt *v1alpha1.Cause) string {
	switch {
	case doubt == nil:
		return "the cluster is alive"
	case action == v1alpha1.ActionRelease:
		return ""
	case action != v1alpha1.ActionStart:
		return "the teardown has not started"
	case doubt.Reason == reason.ClusterReplaced || doubt.Reason == reason.ClusterUnidentified:
		return doubt.Message
	}
	return ""
}

// skipOf gives the skip that stands for a step, or nil. Only a rerun that names the step takes it back.
func skipOf(accepted []plan.AcceptedOverride, step plan.StepID) (skip *plan.AcceptedOverride) {
	for i, override := range accepted {
		switch {
		case override.Action != v1alpha1.ActionSkip && override.Action != v1alpha1.ActionRerun,
			override.Step != step.String():
		case override.Action == v1alpha1.ActionRerun:
			skip = nil
		case skip == nil:
			skip = &accepted[i]
		}
	}
	return skip
}

// retried reports whether an operator has asked for the attempt after this one. Only a retry that names its step
// reaches an attempt that was running.
func (d *decider) retried(step plan.StepID, attempt v1alpha1.Attempt) bool {
	return slices.ContainsFunc(d.overrides, func(override plan.AcceptedOverride) bool {
		hadEnded := attempt.Result != nil && !attempt.Result.FinishedAt.After(override.At)
		return override.Action == v1alpha1.ActionRetry && attempt.StartedAt.Time.Before(override.At) &&
			(override.Step == "" || override.Step == step.String()) && (hadEnded || override.Step != "" && !override.KeepRunning)
	})
}
