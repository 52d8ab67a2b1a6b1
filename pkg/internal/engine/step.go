package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// MaxHistory is how many attempts of a step are kept: the first, and the latest ones.
const MaxHistory = 5

// Why a teardown is blocked, besides a step's hold and the reason of a permanent failure.
const (
	reasonKeepsFailing     = "StepKeepsFailing"
	reasonCleaningTimedOut = "CleaningTimedOut"
)

// state is where a step stands.
type state struct {
	phase   v1alpha1.StepPhase
	message string
	// blocked is the reason why the step needs an operator, if it does.
	blocked string
}

func (d *decider) advanceSteps() {
	planned := map[plan.StepID]plan.Step{}
	for _, step := range d.Plan.Steps {
		planned[step.ID] = step
	}
	for i := range d.Status.Steps {
		status := &d.Status.Steps[i]
		step := planned[plan.IDOf(*status)]
		step.ID = plan.IDOf(*status)
		next := d.advance(status, step)
		status.Phase, status.Message = next.phase, text.Clip(next.message, maxStepMessage)
		if next.phase != v1alpha1.StepBackingOff {
			status.NextAttemptAt = nil
		}
		if next.blocked != "" {
			d.blockers = append(d.blockers, v1alpha1.Cause{Reason: next.blocked, Message: status.Message})
		}
	}
}

// advance starts an attempt only when the one before it is confirmed to have no pod left.
func (d *decider) advance(status *v1alpha1.StepStatus, step plan.Step) state {
	attempt := Latest(*status)
	switch {
	case attempt != nil && attempt.Result == nil:
		return d.running(*status)
	case attempt != nil && !isDone(attempt.Cleaning):
		return d.cleaning(*status)
	case attempt != nil && attempt.Result.Outcome == v1alpha1.OutcomeSucceeded:
		return state{phase: v1alpha1.StepSucceeded, message: Ending(step.ID, *attempt)}
	case d.abandoned() != nil:
		return state{phase: v1alpha1.StepAbandoned, message: fmt.Sprintf("%s was abandoned after %s", step.ID, text.Count(int(attemptCount(*status)), "attempt"))}
	case step.Hold != nil:
		if step.Hold.Reason == plan.ReasonSnapshotUnavailable {
			d.wakeAt(d.Now.Add(d.Backoff.Delay))
		}
		return state{phase: v1alpha1.StepPending, message: fmt.Sprintf("%s cannot start: %s", step.ID, step.Hold.Message), blocked: step.Hold.Reason}
	case attempt != nil && d.mustWait(status, step):
		d.wakeAt(status.NextAttemptAt.Time)
		message := fmt.Sprintf("%s; next attempt at %s", Ending(step.ID, *attempt), status.NextAttemptAt.UTC().Format(clockTime))
		return state{phase: v1alpha1.StepBackingOff, message: message, blocked: d.failing(*status)}
	}
	d.start(status, step)
	return d.running(*status)
}

func (d *decider) running(status v1alpha1.StepStatus) state {
	id, attempt := plan.IDOf(status), Latest(status)
	if d.abandoned() != nil {
		d.Stop[Task{Activity: Run, Step: id, Attempt: attempt.Number}] = true
	}
	message := fmt.Sprintf("%s is on attempt %d: %s", id, attempt.Number, cmp.Or(attempt.Progress, "starting"))
	if failed := lastFailure(status); failed != nil {
		message += fmt.Sprintf("; attempt %d %s: %s", failed.Number, verbs[failed.Result.Outcome], failed.Result.Message)
	}
	return state{phase: v1alpha1.StepRunning, message: message, blocked: d.failing(status)}
}

func (d *decider) cleaning(status v1alpha1.StepStatus) state {
	attempt := Latest(status)
	waiting, blocked := describeCleaning(*attempt.Cleaning)
	return state{phase: v1alpha1.StepCleaning, message: Ending(plan.IDOf(status), *attempt) + "; " + waiting, blocked: cmp.Or(blocked, d.failing(status))}
}

// mustWait saves the time of the next attempt, so that neither a restart nor new settings move it.
func (d *decider) mustWait(status *v1alpha1.StepStatus, step plan.Step) bool {
	failed := Latest(*status)
	if status.NextAttemptAt == nil {
		delay := d.Backoff.after(failed.Number, failed.Result.Permanent, jitter(d.Teardown.Spec.Cluster.UID, step.ID, failed.Number))
		status.NextAttemptAt = new(metav1.NewMicroTime(failed.Result.FinishedAt.Add(delay).Truncate(time.Microsecond)))
	}
	return d.Now.Before(status.NextAttemptAt.Time) && failed.Revision == step.Revision
}

func (d *decider) start(status *v1alpha1.StepStatus, step plan.Step) {
	number := attemptCount(*status) + 1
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
	status.Attempts = append(status.Attempts, v1alpha1.Attempt{Number: number, StartedAt: d.micros(), Revision: step.Revision, Parameters: step.Parameters})
}

// failing gives the reason why a step's failures need an operator, if they do. It holds while a
// retry runs, so that the phase does not flap.
func (d *decider) failing(status v1alpha1.StepStatus) string {
	failed := lastFailure(status)
	if failed == nil {
		return ""
	}
	if failed.Result.Permanent && failed.Revision == Latest(status).Revision {
		return failed.Result.Reason
	}
	if failed.Number < d.Backoff.QuickRetries {
		return ""
	}
	if blockedAt := status.Attempts[0].Result.FinishedAt.Add(d.Backoff.BlockedAfter); d.Now.Before(blockedAt) {
		d.wakeAt(blockedAt)
		return ""
	}
	return reasonKeepsFailing
}

// lastFailure gives the latest attempt that has ended, unless it succeeded.
func lastFailure(status v1alpha1.StepStatus) *v1alpha1.Attempt {
	for i, attempt := range slices.Backward(status.Attempts) {
		if attempt.Result != nil && attempt.Result.Outcome == v1alpha1.OutcomeSucceeded {
			return nil
		} else if attempt.Result != nil {
			return &status.Attempts[i]
		}
	}
	return nil
}

func attemptCount(status v1alpha1.StepStatus) int32 {
	if attempt := Latest(status); attempt != nil {
		return attempt.Number
	}
	return 0
}
