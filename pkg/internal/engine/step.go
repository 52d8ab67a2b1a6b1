package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// MaxHistory is how many attempts of a step are kept: the first, and the latest ones.
const MaxHistory = 5

// state is where a step stands.
type state struct {
	phase   v1alpha1.StepPhase
	message string
	// reason is why the step needs an operator, or why it has ended without doing its work.
	reason string
	// inLine means that only a slot or a suspension keeps the next attempt from starting.
	inLine bool
}

// advanceSteps takes each step after those before it, so that one's end is the next one's start.
func (d *decider) advanceSteps() {
	steps := d.Status.Steps
	// passed holds, for each step that has been advanced, how it and those before it stand.
	passed := make([]*earlier, len(steps))
	var visit func(i int) earlier
	visit = func(i int) earlier {
		if passed[i] != nil {
			return *passed[i]
		}
		status, before := &steps[i], earlier{}
		passed[i] = &before
		for j := range steps {
			if follows(status, &steps[j]) {
				other := visit(j)
				before.undone = cmp.Or(before.undone, other.undone)
				for _, id := range other.open {
					if !slices.Contains(before.open, id) {
						before.open = append(before.open, id)
					}
				}
			} else if isInLaterStage(status, &steps[j]) || looksAfter(status, &steps[j]) {
				visit(j)
			}
		}
		step := d.planned(plan.IDOf(*status))
		step.ID, d.awaited[plan.IDOf(*status)] = plan.IDOf(*status), len(before.open)
		d.apply(status, step, d.advance(status, step, before))
		if isOpen(*status) {
			before.open = []plan.StepID{step.ID}
		} else if before.undone == nil && !d.opensGate(*status) {
			before.undone = status
		}
		return before
	}
	for i := range steps {
		visit(i)
	}
}

func (d *decider) apply(status *v1alpha1.StepStatus, step plan.Step, next state) {
	d.noteNotChecked(status, step, &next)
	isBlocked := next.reason != "" && !next.phase.Ended()
	if isBlocked && step.EditNotTaken != "" {
		next.message += fmt.Sprintf(
			"; this teardown does not take the edit of policy %s, which %s",
			step.ID.Policy,
			step.EditNotTaken,
		)
	}
	status.Phase, status.Reason, status.Message = next.phase, next.reason, d.fitMessage(next.message)
	status.AwaitsApproval = isBlocked && IsApprovalReason(next.reason)
	if next.phase != v1alpha1.StepBackingOff {
		status.NextAttemptAt = nil
	}
	status.QueuedAt = cmp.Or(status.QueuedAt, new(d.micros()))
	if !next.inLine {
		status.QueuedAt = nil
	}
	if isBlocked {
		d.blockers = append(d.blockers, blockage{v1alpha1.Cause{Reason: next.reason, Message: status.Message}, status})
	}
}

// advance neither ends a step nor starts an attempt until the last one is confirmed to have no pod left.
func (d *decider) advance(status *v1alpha1.StepStatus, step plan.Step, before earlier) state {
	switch attempt, skip := Latest(*status), skipOf(d.overrides, step.ID); {
	case status.Phase.Ended() && status.Phase != v1alpha1.StepIncomplete:
		return state{phase: status.Phase, reason: status.Reason, message: status.Message}
	case attempt != nil && attempt.Result == nil:
		return d.running(*status)
	case attempt != nil && !isDone(attempt.Cleaning):
		return d.cleaning(*status)
	case skip != nil && len(before.open) == 0:
		return state{
			phase:   v1alpha1.StepSkipped,
			message: fmt.Sprintf("%s was skipped %s", step.ID, describeDecision(skip.Override)),
		}
	case finished(*status):
		return finishedState(*status)
	case d.abandoned() != nil:
		attempts := phrase.Count(int(AttemptCount(*status)), "attempt")
		return state{phase: v1alpha1.StepAbandoned, message: fmt.Sprintf("%s was abandoned after %s", step.ID, attempts)}
	}
	if shut := d.gate(status, step, before); shut != nil {
		return *shut
	}
	return d.startWhenDue(status, step)
}

// failedInThisRun is for a step that is not finished, and has no pods.
func failedInThisRun(status v1alpha1.StepStatus) *v1alpha1.Attempt {
	if attempt := Latest(status); attempt != nil && !attempt.Superseded {
		return attempt
	}
	return nil
}

// startWhenDue is for a step that only time, a suspension or the queue can keep from its next attempt.
func (d *decider) startWhenDue(status *v1alpha1.StepStatus, step plan.Step) state {
	failed := failedInThisRun(*status)
	switch backingOff := failed != nil && status.QueuedAt == nil && d.mustWait(status, step); {
	case d.Suspended || step.Suspended:
		why := "its policy is"
		if d.Suspended {
			why = "all teardowns are"
		}
		message := fmt.Sprintf("%s waits, because %s suspended", step.ID, why)
		return state{phase: v1alpha1.StepPending, message: message, inLine: !backingOff}
	case backingOff:
		d.wakeAt(status.NextAttemptAt.Time)
		message := fmt.Sprintf("%s; next attempt at %s", Ending(step.ID, *failed), phrase.Clock(status.NextAttemptAt.Time))
		return state{phase: v1alpha1.StepBackingOff, message: message, reason: d.failing(*status)}
	case !d.Admitted[step.ID]:
		// The slots change hands. A long queue is not written anew each time.
		d.wakeAt(d.Now.Add(max(time.Minute, d.Now.Sub(cmp.Or(status.QueuedAt, new(d.micros())).Time))))
		message := fmt.Sprintf("%s is queued, because %s%s", step.ID,
			cmp.Or(d.NoSlot[step.ID], "no slot is free"), describeLastFailure(*status))
		return state{phase: v1alpha1.StepQueued, message: message, reason: d.failing(*status), inLine: true}
	}
	d.start(status, step)
	d.enforceDeadlines(status)
	return d.running(*status)
}

func finishedState(status v1alpha1.StepStatus) state {
	message := Ending(plan.IDOf(status), *Latest(status))
	switch {
	case Latest(status).Result.Outcome == v1alpha1.OutcomeSucceeded:
	case len(status.Leftovers) > 0:
		return state{phase: v1alpha1.StepIncomplete, message: message}
	default:
		message += "; another step has resolved that since"
	}
	return state{phase: v1alpha1.StepSucceeded, message: message}
}

func (d *decider) running(status v1alpha1.StepStatus) state {
	id, attempt := plan.IDOf(status), Latest(status)
	if d.mustStop(id, *attempt) {
		d.Stop[taskOf(status, d.Status.Phase)] = true
	}
	format, blocked := "%s is on attempt %d: %s", d.failing(status)
	if attempt.Overdue {
		format, blocked = "%s is past its deadline, and attempt %d cannot end: %s", reason.Overdue
	}
	message := fmt.Sprintf(format, id, attempt.Number, cmp.Or(attempt.Progress, "starting"))
	return state{phase: v1alpha1.StepRunning, message: message + describeLastFailure(status), reason: blocked}
}

func (d *decider) mustStop(id plan.StepID, attempt v1alpha1.Attempt) bool {
	return d.abandoned() != nil || d.replaced() != nil || skipOf(d.overrides, id) != nil || d.retried(id, attempt) ||
		Find(d.Status, id).Observes && d.hasObservedFor(observeFor)
}

func (d *decider) cleaning(status v1alpha1.StepStatus) state {
	attempt := Latest(status)
	waiting, blocked := describeCleaning(*attempt.Cleaning)
	return state{
		phase:   v1alpha1.StepCleaning,
		message: Ending(plan.IDOf(status), *attempt) + "; " + waiting,
		reason:  cmp.Or(blocked, d.failing(status)),
	}
}

// start comes after the queue, so that time spent there counts against no deadline.
func (d *decider) start(status *v1alpha1.StepStatus, step plan.Step) {
	number := AttemptCount(*status) + 1
	if previous := Latest(*status); previous != nil {
		previous.Parameters = nil
	}
	// The last failure stays explained while the new attempt runs.
	for i := range max(0, len(status.Attempts)-1) {
		status.Attempts[i].Result.Details = nil
	}
	if len(status.Attempts) >= MaxHistory {
		status.Attempts = slices.Delete(status.Attempts, 1, 2)
	}
	status.Attempts = append(status.Attempts,
		v1alpha1.Attempt{Number: number, StartedAt: d.micros(), Revision: step.Revision, Parameters: step.Parameters})
}

// finished reports whether the latest attempt has done the work, or all of it that can be done.
func finished(status v1alpha1.StepStatus) bool {
	attempt := Latest(status)
	return attempt != nil && attempt.Result != nil && !Reopened(*attempt) && !attempt.Superseded &&
		(attempt.Result.Outcome == v1alpha1.OutcomeSucceeded || attempt.Result.Outcome == v1alpha1.OutcomeIncomplete)
}

// AttemptCount includes the attempts that are no longer kept.
func AttemptCount(status v1alpha1.StepStatus) int32 {
	return cmp.Or(Latest(status), &v1alpha1.Attempt{}).Number
}
