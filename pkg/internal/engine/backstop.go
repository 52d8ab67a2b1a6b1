package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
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
	if earliest := d.ResumedAt.Add(resumeGrace); deadline.Before(earliest) && d.Status.StartedAt.Time.Before(d.ResumedAt) {
		deadline = earliest
	}
	d.wakeAt(deadline)
	return !d.Now.Before(deadline)
}

// enforceDeadlines is for the task that a step's latest attempt calls for.
func (d *decider) enforceDeadlines(status *v1alpha1.StepStatus) {
	attempt, definition := Latest(*status), d.definitionOf(plan.IDOf(*status))
	switch {
	case attempt == nil:
	case attempt.Result == nil:
		d.enforceAttemptDeadline(status, definition)
	case !isDone(attempt.Cleaning):
		d.enforceCleaningDeadline(attempt.Cleaning, plan.CleaningTimeout(definition))
	case isChecking(attempt) && !d.Status.Phase.Ended():
		d.enforceCheckDeadline(status)
	}
}

func (d *decider) enforceAttemptDeadline(status *v1alpha1.StepStatus, definition v1alpha1.Step) {
	id, attempt := plan.IDOf(*status), Latest(*status)
	// An attempt that an earlier release has started has no deadline in its status.
	attempt.Deadline = cmp.Or(attempt.Deadline, new(metav1.NewMicroTime(attempt.StartedAt.Add(plan.Timeout(definition)))))
	stuck := d.Reports[Task{Activity: Run, Step: id, Attempt: attempt.Number}].Stuck
	if attempt.Overdue || stuck && d.hasPassed(attempt.Deadline.Time) || d.outlasts(attempt.Deadline.Time, definition) {
		attempt.Overdue = true
	}
	if !d.mustStop(id, *attempt) {
		attempt.StopRequestedAt = nil
		return
	}
	attempt.StopRequestedAt = cmp.Or(attempt.StopRequestedAt, new(d.micros()))
	toldAt := attempt.StopRequestedAt.Time
	if (stuck || attempt.Overdue) && d.hasPassed(toldAt.Add(stuckPatience)) || d.outlasts(toldAt, definition) {
		// The cleaning that follows removes its pods, so no other attempt can meet them.
		message := "it did not end when it was told to, so its logs may be missing: " + cmp.Or(attempt.Progress,
			"no progress is known")
		d.absorbRun(attempt,
			Report{Result: &v1alpha1.Result{Outcome: v1alpha1.OutcomeInterrupted, Reason: reason.Stopped, Message: message}})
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
	began := Latest(*status).Check.StartedAt.Time
	// A check keeps nothing, so a new leader begins it again.
	if began.Before(d.ResumedAt) {
		began = d.ResumedAt
	}
	if d.hasPassed(began.Add(plan.CheckTimeout + reportMargin)) {
		message := fmt.Sprintf("it gave no answer within %s", plan.CheckTimeout)
		d.absorbCheck(status,
			Report{Result: &v1alpha1.Result{Outcome: v1alpha1.OutcomeTimedOut, Reason: reason.Overdue, Message: message}})
	}
}

func (d *decider) finalCleaningTimeout() (longest time.Duration) {
	for _, step := range d.Plan.Steps {
		longest = max(longest, plan.CleaningTimeout(step.Definition))
	}
	return cmp.Or(longest, plan.CleaningTimeout(v1alpha1.Step{}))
}

// definitionOf is empty for a step that the plan lacks.
func (d *decider) definitionOf(id plan.StepID) v1alpha1.Step {
	if i := slices.IndexFunc(d.Plan.Steps, func(step plan.Step) bool { return step.ID == id }); i >= 0 {
		return d.Plan.Steps[i].Definition
	}
	return v1alpha1.Step{}
}
