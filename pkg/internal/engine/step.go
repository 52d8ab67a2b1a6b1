package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// MaxHistory is how many attempts of a step are kept: the first, and the latest ones.
const MaxHistory = 5

// state is where a step stands.
type state struct {
	phase   v1alpha1.StepPhase
	message string
	// blocked is the reason why the step needs an operator, if it does.
	blocked string
	// inLine means that only a slot or a suspension keeps the next attempt from starting.
	inLine bool
}

// advanceSteps takes each step after those that it depends on, so that one's end is the next one's start.
func (d *decider) advanceSteps() {
	statuses := map[plan.StepID]*v1alpha1.StepStatus{}
	for i, status := range d.Status.Steps {
		statuses[plan.IDOf(status)] = &d.Status.Steps[i]
	}
	visited := map[plan.StepID]bool{}
	var visit func(id plan.StepID) (ended bool)
	visit = func(id plan.StepID) bool {
		status := statuses[id]
		if status != nil && !visited[id] {
			step := d.planned(id)
			visited[id], step.ID = true, id
			earlier := d.predecessors
			if d.isRerun() && isOpen(*status) {
				earlier = d.allPredecessors
			}
			awaited := slices.DeleteFunc(earlier(*status), visit)
			d.awaited[id] = len(awaited)
			d.apply(status, d.advance(status, step, awaited))
		}
		return status != nil && status.Phase.Ended()
	}
	for _, status := range d.Status.Steps {
		visit(plan.IDOf(status))
	}
}

// predecessors are a step's dependencies, and the approvals that hold every step. A rerun has no hold between the
// stages, so they also keep the order of those.
func (d *decider) predecessors(step v1alpha1.StepStatus) []plan.StepID {
	ids := slices.Clone(d.planned(plan.IDOf(step)).DependsOn)
	for _, other := range d.Status.Steps {
		holds := other.HoldsAll && !step.HoldsAll && other.Stage == step.Stage
		isEarlier := d.isRerun() && plan.IsLate(step.Stage) && !plan.IsLate(other.Stage)
		if (holds || isEarlier) && !slices.Contains(ids, plan.IDOf(other)) {
			ids = append(ids, plan.IDOf(other))
		}
	}
	return ids
}

func (d *decider) apply(status *v1alpha1.StepStatus, next state) {
	status.Phase, status.Message = next.phase, d.fitMessage(next.message)
	status.AwaitsApproval = IsApprovalReason(next.blocked)
	if next.phase != v1alpha1.StepBackingOff {
		status.NextAttemptAt = nil
	}
	status.QueuedAt = cmp.Or(status.QueuedAt, new(d.micros()))
	if !next.inLine {
		status.QueuedAt = nil
	}
	if next.blocked != "" {
		d.blockers = append(d.blockers, blockage{v1alpha1.Cause{Reason: next.blocked, Message: status.Message}, status})
	}
}

// advance neither ends a step nor starts an attempt until the last one is confirmed to have no pod left.
func (d *decider) advance(status *v1alpha1.StepStatus, step plan.Step, awaited []plan.StepID) state {
	switch attempt, skip := Latest(*status), d.skipped(step.ID); {
	case status.Phase.Ended() && status.Phase != v1alpha1.StepIncomplete:
		return state{phase: status.Phase, message: status.Message}
	case attempt != nil && attempt.Result == nil:
		return d.running(*status)
	case attempt != nil && !isDone(attempt.Cleaning):
		return d.cleaning(*status)
	case skip != nil && len(awaited) == 0:
		return state{
			phase:   v1alpha1.StepSkipped,
			message: fmt.Sprintf("%s was skipped %s", step.ID, describeDecision(skip.Override)),
		}
	case finished(*status):
		return finishedState(*status)
	case d.abandoned() != nil:
		attempts := text.Count(int(AttemptCount(*status)), "attempt")
		return state{phase: v1alpha1.StepAbandoned, message: fmt.Sprintf("%s was abandoned after %s", step.ID, attempts)}
	case len(awaited) > 0:
		// Even a skipped step waits, or its dependents would overtake its dependencies.
		return state{phase: v1alpha1.StepPending, message: fmt.Sprintf("%s waits for %s", step.ID, text.List(awaited))}
	}
	if step.Hold = cmp.Or(d.replaced(), d.Unverified, step.Hold); step.Hold == nil {
		step.Hold = d.evaluateWhen(status, step)
	}
	if finished(*status) {
		return finishedState(*status)
	}
	if waiting, early := d.awaitStage(*status); early {
		return waiting
	}
	return d.advanceReady(status, step)
}

// advanceReady is for a step that has not ended, has no pods, and waits for no other.
func (d *decider) advanceReady(status *v1alpha1.StepStatus, step plan.Step) state {
	failed := Latest(*status)
	if failed != nil && failed.Superseded {
		failed = nil
	}
	if step.Hold == nil {
		step.Hold = cmp.Or(d.refuseInRerun(*status), d.missingOutput(step))
	}
	switch {
	case failed != nil && d.isRerun():
		return givenUp(step.ID, *failed)
	case step.Hold != nil && d.isRerun():
		return state{phase: v1alpha1.StepNotRun, message: fmt.Sprintf("%s was not run: %s", step.ID, step.Hold.Message)}
	case step.Hold != nil:
		if step.Hold.Reason == reason.SnapshotUnavailable {
			d.wakeAt(d.Now.Add(d.Backoff.Delay))
		}
		message := fmt.Sprintf("%s cannot start: %s", step.ID, step.Hold.Message)
		return state{phase: v1alpha1.StepPending, message: message, blocked: step.Hold.Reason}
	case apiServerIsGone(*status):
		return state{phase: v1alpha1.StepNotRun, message: fmt.Sprintf("%s was not run: %s", step.ID, failed.Result.Message)}
	case d.Teardown.Spec.Unheld != "" && plan.DefinitionOf(step.Definition).InCluster() && !plan.NeverHadAPIServer(d.Teardown):
		return state{
			phase:   v1alpha1.StepNotRun,
			message: fmt.Sprintf("%s was not run, because it works inside the cluster and %s", step.ID, d.Teardown.Spec.Unheld),
		}
	case failed != nil && d.givesUp(step, *failed):
		return givenUp(step.ID, *failed)
	}
	if waiting, needed := d.awaitApproval(step); needed {
		return waiting
	}
	return d.startWhenDue(status, step, failed)
}

func givenUp(id plan.StepID, failed v1alpha1.Attempt) state {
	return state{phase: v1alpha1.StepGivenUp, message: Ending(id, failed) + "; given up"}
}

// startWhenDue is for a step that only time, a suspension or the queue can keep from its next attempt. failed may be nil.
func (d *decider) startWhenDue(status *v1alpha1.StepStatus, step plan.Step, failed *v1alpha1.Attempt) state {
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
		message := fmt.Sprintf("%s; next attempt at %s", Ending(step.ID, *failed), text.Clock(status.NextAttemptAt.Time))
		return state{phase: v1alpha1.StepBackingOff, message: message, blocked: d.failing(*status)}
	case !d.Admitted[step.ID]:
		message := fmt.Sprintf("%s is queued, because as many steps are running as its policy or the controller allows%s",
			step.ID, describeLastFailure(*status))
		return state{phase: v1alpha1.StepQueued, message: message, blocked: d.failing(*status), inLine: true}
	}
	d.start(status, step)
	d.enforceDeadlines(status)
	return d.running(*status)
}

// apiServerIsGone takes two attempts to tell, because a Secret that is being replaced is missing for a moment.
func apiServerIsGone(status v1alpha1.StepStatus) bool {
	last := len(status.Attempts) - 1
	return last > 0 && !status.Attempts[last].Superseded &&
		status.Attempts[last-1].Result.Reason == reason.APIServerGone &&
		status.Attempts[last].Result.Reason == reason.APIServerGone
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
	return state{phase: v1alpha1.StepRunning, message: message + describeLastFailure(status), blocked: blocked}
}

func (d *decider) mustStop(id plan.StepID, attempt v1alpha1.Attempt) bool {
	return d.abandoned() != nil || d.replaced() != nil || d.skipped(id) != nil || d.retried(id, attempt)
}

func (d *decider) cleaning(status v1alpha1.StepStatus) state {
	attempt := Latest(status)
	waiting, blocked := describeCleaning(*attempt.Cleaning)
	return state{
		phase:   v1alpha1.StepCleaning,
		message: Ending(plan.IDOf(status), *attempt) + "; " + waiting,
		blocked: cmp.Or(blocked, d.failing(status)),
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

// replaced is not nil while another cluster has this one's name, and so perhaps its inputs and things.
func (d *decider) replaced() *v1alpha1.Cause {
	switch doubt := d.Teardown.Spec.Doubt; {
	case d.isRerun() && d.Namesake != "":
		return &v1alpha1.Cause{Reason: reason.ClusterReplaced, Message: d.Namesake}
	case !d.isRerun() && doubt != nil && doubt.Reason == reason.ClusterReplaced:
		return doubt
	}
	return nil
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
