package engine

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// A task keeps its own deadlines. What is in this file holds whether or not it does.
const (
	// resumeGrace lets a new leader's tasks report what happened while no controller ran.
	resumeGrace = 30 * time.Second
	// stuckPatience lets an attempt that is told to stop get past a passing obstacle, and keep its logs.
	stuckPatience = 5 * time.Second
	// reportMargin lets a cleaning or a final check report its own timeout, which says more.
	reportMargin = 10 * time.Second
)

// hasPassed reports whether a task should have answered by now. If not, the engine looks again at that time.
func (d *decider) hasPassed(deadline time.Time) bool {
	if d.Status.StartedAt.Time.Before(d.ResumedAt) {
		deadline = cloudresource.Later(deadline, d.ResumedAt.Add(resumeGrace))
	}
	return d.isDue(deadline)
}

// enforceDeadlines is for the task that a step's latest attempt calls for.
func (d *decider) enforceDeadlines(status *v1alpha1.StepStatus) {
	definition := d.planned(plan.IDOf(*status)).Definition
	switch taskOf(*status, d.Status.Phase).Activity {
	case Run:
		d.enforceAttemptDeadline(status, definition)
	case Clean:
		d.enforceCleaningDeadline(Latest(*status).Cleaning, plan.CleaningTimeout(definition))
	case Check:
		d.enforceCheckDeadline(status)
	}
}

func (d *decider) enforceAttemptDeadline(status *v1alpha1.StepStatus, definition v1alpha1.Step) {
	id, attempt := plan.IDOf(*status), Latest(*status)
	attempt.Deadline = cmp.Or(attempt.Deadline, new(metav1.NewMicroTime(attempt.StartedAt.Add(plan.Timeout(definition)))))
	stuck := d.Reports[taskOf(*status, d.Status.Phase)].Stuck
	attempt.Overdue = attempt.Overdue || stuck && d.hasPassed(attempt.Deadline.Time) ||
		d.outlasts(attempt.Deadline.Time, definition)
	if !d.mustStop(id, *attempt) {
		attempt.StopRequestedAt = nil
		return
	}
	attempt.StopRequestedAt = cmp.Or(attempt.StopRequestedAt, new(d.micros()))
	toldAt := attempt.StopRequestedAt.Time
	if (stuck || attempt.Overdue) && d.hasPassed(toldAt.Add(stuckPatience)) || d.outlasts(toldAt, definition) {
		// The cleaning that follows removes its pods, so no other attempt can meet them.
		progress := cmp.Or(attempt.Progress, "no progress is known")
		d.absorbRun(attempt, reportOfEnd(v1alpha1.OutcomeInterrupted, reason.Stopped,
			"it did not end when it was told to, so its logs may be missing: "+progress))
		d.enforceDeadlines(status)
	}
}

// outlasts reports whether an attempt has had all the time that it may need to end since then. It reads the step's
// template only once that time has come.
func (d *decider) outlasts(since time.Time, definition v1alpha1.Step) bool {
	return d.hasPassed(since) && d.hasPassed(since.Add(plan.WindDown(definition)))
}

func (d *decider) enforceCleaningDeadline(cleaning *v1alpha1.Cleaning, timeout time.Duration) {
	cleaning.TimedOut = cleaning.TimedOut || d.hasPassed(cleaning.StartedAt.Add(timeout+reportMargin))
}

// enforceCheckDeadline reopens the step, after which it is tried again and can be skipped.
func (d *decider) enforceCheckDeadline(status *v1alpha1.StepStatus) {
	// A check keeps nothing, so a new leader begins it again.
	began := cloudresource.Later(Latest(*status).Check.StartedAt.Time, d.ResumedAt)
	if d.hasPassed(began.Add(plan.CheckTimeout + reportMargin)) {
		message := fmt.Sprintf("it gave no answer within %s", plan.CheckTimeout)
		d.absorbCheck(status, reportOfEnd(v1alpha1.OutcomeTimedOut, reason.Overdue, message))
	}
}

// reportOfEnd stands in for the report of a task that has not ended by itself.
func reportOfEnd(outcome v1alpha1.Outcome, why, message string) Report {
	return Report{Result: &v1alpha1.Result{Outcome: outcome, Reason: why, Message: message}}
}

func (d *decider) finalCleaningTimeout() (longest time.Duration) {
	for _, step := range d.Plan.Steps {
		longest = max(longest, plan.CleaningTimeout(step.Definition))
	}
	return cmp.Or(longest, plan.CleaningTimeout(v1alpha1.Step{}))
}

// planned is empty for a step that the plan lacks.
func (d *decider) planned(id plan.StepID) plan.Step {
	for _, step := range d.Plan.Steps {
		if step.ID == id {
			return step
		}
	}
	return plan.Step{}
}
