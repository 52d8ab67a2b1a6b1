package engine

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// callForChecks gives the steps whose final check is outstanding. It is for when all else is over, so
// that nothing of the teardown can undo what a check has seen.
func (d *decider) callForChecks() (outstanding []plan.StepID) {
	for _, step := range d.Status.Steps {
		attempt := Latest(step)
		if step.Phase == v1alpha1.StepSkipped || !finished(step) || !attempt.Result.Recheck || !d.isCheckable(step) {
			continue
		}
		if attempt.Check == nil {
			attempt.Check = &v1alpha1.Check{StartedAt: d.micros()}
			d.wakeAt(d.Now.Add(plan.CheckTimeout + reportMargin))
		}
		if isChecking(attempt) {
			outstanding = append(outstanding, plan.IDOf(step))
		}
	}
	return outstanding
}

// withdrawChecks is for when a step is open again. What the checks saw will be old by the time it ends.
// Those of a finished first stage stay, because the cluster that they have looked at is going.
func (d *decider) withdrawChecks() {
	for _, step := range d.Status.Steps {
		if finished(step) && d.isCheckable(step) &&
			(d.Status.FirstStageFinishedAt == nil || plan.IsLate(step.Stage) || !d.holdsDeletion()) {
			Latest(step).Check = nil
		}
	}
}

func (d *decider) absorbCheck(step *v1alpha1.StepStatus, report Report) {
	if report.Result == nil || d.Status.Phase.Ended() {
		return
	}
	check := Latest(*step).Check
	check.FinishedAt = new(d.micros())
	if report.Result.Outcome != v1alpha1.OutcomeSucceeded {
		check.Objection = &v1alpha1.Cause{
			Reason:  report.Result.Reason,
			Message: printable.Line(report.Result.Message, maxCause),
		}
		step.Phase = v1alpha1.StepPending
		if details := report.Result.Details; details != nil {
			step.Leftovers = slices.Concat(step.Leftovers, details.Leftovers)
		}
	}
}

func isChecking(attempt *v1alpha1.Attempt) bool {
	return attempt.Check != nil && attempt.Check.FinishedAt == nil
}

// Reopened reports whether the final check has objected to an attempt.
func Reopened(attempt v1alpha1.Attempt) bool {
	return attempt.Check != nil && attempt.Check.Objection != nil
}
