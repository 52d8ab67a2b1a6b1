package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/celcondition"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// earlier is how the steps before one stand.
type earlier struct {
	// open have not ended.
	open []plan.StepID
	// undone has ended without opening its gate. It is nil if there is none.
	undone *v1alpha1.StepStatus
}

// gate is the only place that says whether a step may start. A first run, a retry, a rerun, a later stage and an edited
// policy all come here before each attempt. It gives nil if every gate is open, and otherwise the step's state.
func (d *decider) gate(status *v1alpha1.StepStatus, step plan.Step, before earlier) *state {
	gates := []func() *state{
		func() *state { return d.dependencyGate(*status, before) },
		func() *state { return d.observationGate(*status) },
		func() *state { return d.block(step, cmp.Or(d.replaced(), d.Unverified, step.Hold)) },
		func() *state { return d.conditionGate(status, step, before) },
		func() *state { return d.stageGate(*status) },
		func() *state { return d.outputGate(*status, step) },
		func() *state { return d.clusterGate(*status) },
		func() *state { return d.attemptGate(*status, step) },
		func() *state { return d.approvalGate(*status, step) },
	}
	for _, gate := range gates {
		if shut := gate(); shut != nil {
			return shut
		}
	}
	return nil
}

// opensGate reports whether a step that has ended lets those after it start.
func (d *decider) opensGate(step v1alpha1.StepStatus) bool {
	switch {
	case step.Phase == v1alpha1.StepSucceeded, step.Phase == v1alpha1.StepIncomplete,
		skipOf(d.overrides, plan.IDOf(step)) != nil:
		return true
	case step.Approval:
		return false
	case step.Phase == v1alpha1.StepGivenUp && (step.Optional || step.Reason == reason.NotApplicable):
		return true
	case step.InCluster && step.Optional && step.Reason != reason.DependencyNotDone:
		return true
	}
	return isResolved(d.overrides, stepLeftover(step), step)
}

// dependencyGate lets an approval be asked for all the same while it holds the deletion, which would go on without it.
func (d *decider) dependencyGate(status v1alpha1.StepStatus, before earlier) *state {
	switch id := plan.IDOf(status); {
	case len(before.open) > 0:
		return pending("%s waits for %s", id, phrase.List(before.open))
	case before.undone != nil && (!status.Approval || !d.holdsDeletion()):
		return notRun(id, reason.DependencyNotDone, describeUndone(*before.undone))
	}
	return nil
}

func describeUndone(step v1alpha1.StepStatus) string {
	if step.Approval {
		return fmt.Sprintf("%s was not approved", plan.IDOf(step))
	}
	return fmt.Sprintf("%s comes before it, and has ended %s", plan.IDOf(step), step.Phase)
}

// conditionGate asks a condition no more once it has been true. An approval whose condition has no answer is asked for.
func (d *decider) conditionGate(status *v1alpha1.StepStatus, step plan.Step, before earlier) *state {
	if step.Definition.When == status.When || before.undone != nil {
		return nil
	}
	applies, err := step.Applies(d.Teardown.Spec.Cluster, d.Status.Steps)
	switch isUnknown := errors.Is(err, celcondition.ErrUnknown); {
	case applies || isUnknown && status.Approval:
		status.When = step.Definition.When
		return nil
	case isUnknown:
		return notRun(step.ID, reason.DependencyNotDone, err.Error())
	case err != nil:
		return d.block(step, plan.Causef(reason.WhenFailed, "%v", err))
	case wasTried(*status):
		// It has applied, and may have left its work half done.
		message := fmt.Sprintf("%s was given up, because its when has become false%s", step.ID, describeLastFailure(*status))
		return &state{phase: v1alpha1.StepGivenUp, reason: reason.NotApplicable, message: message}
	}
	var unset []plan.OutputReference
	for _, read := range plan.OutputsInCondition(step.Definition) {
		if read.Key != "" && !d.outputsBefore(*status).Has(read) && !slices.Contains(unset, read) {
			unset = append(unset, read)
		}
	}
	d.endAtOnce(status, step, reason.NotApplicable,
		"not applicable, because its when is false"+phrase.Optional("; not set: %s", phrase.List(unset)))
	return new(finishedState(*status))
}

func (d *decider) outputGate(status v1alpha1.StepStatus, step plan.Step) *state {
	if len(status.DependsOn) == 0 {
		return nil
	}
	outputs := d.outputsBefore(status)
	for _, needed := range plan.OutputsNeededBy(step.Definition, slices.Collect(maps.Keys(outputs))) {
		switch source := Find(d.Status, plan.StepID{Policy: step.ID.Policy, Name: needed.Step}); {
		case outputs.Has(needed):
		case source.Phase != v1alpha1.StepSucceeded:
			return notRun(step.ID, reason.DependencyNotDone,
				fmt.Sprintf("it needs %s, and step %s has ended %s", needed, needed.Step, source.Phase))
		default:
			return d.block(step,
				plan.Causef(reason.OutputMissing, "it needs %s, and step %s has set no output %s", needed, needed.Step, needed.Key))
		}
	}
	return nil
}

// outputsBefore gives the outputs that a step may read.
func (d *decider) outputsBefore(status v1alpha1.StepStatus) plan.Outputs {
	outputs := plan.Outputs{}
	dependsOn := func(step, other *v1alpha1.StepStatus) bool {
		return other.Policy == step.Policy && slices.Contains(step.DependsOn, other.Name)
	}
	for _, other := range reachable(d.Status.Steps, []v1alpha1.StepStatus{status}, dependsOn) {
		outputs[other.Name] = plan.OutputsOf(other)
	}
	return outputs
}

// clusterGate takes two attempts to tell that the API server is gone, because a Secret that is being replaced is
// missing for a moment.
func (d *decider) clusterGate(status v1alpha1.StepStatus) *state {
	id, last := plan.IDOf(status), len(status.Attempts)-1
	switch why := d.whyClusterIsGone(); {
	case last > 0 && !status.Attempts[last].Superseded && status.Attempts[last-1].Result.Reason == reason.APIServerGone &&
		status.Attempts[last].Result.Reason == reason.APIServerGone:
		return notRun(id, reason.APIServerGone, status.Attempts[last].Result.Message)
	case status.InCluster && why != "":
		message := fmt.Sprintf("%s was not run, because it works inside the cluster and %s", id, why)
		return &state{phase: v1alpha1.StepNotRun, reason: reason.APIServerGone, message: message}
	}
	return nil
}

// attemptGate gives a step up that has had all of its attempts.
func (d *decider) attemptGate(status v1alpha1.StepStatus, step plan.Step) *state {
	failed := failedInThisRun(status)
	if failed == nil {
		return nil
	}
	exhausted := failed.Result.Permanent || failed.Number >= cmp.Or(step.Definition.MaxAttempts, defaultMaxAttempts)
	if d.holdsDeletion() &&
		(step.Definition.OnFailure != v1alpha1.FailureContinues || !exhausted || d.retried(step.ID, *failed)) {
		return nil
	}
	return &state{
		phase:   v1alpha1.StepGivenUp,
		reason:  failed.Result.Reason,
		message: Ending(step.ID, *failed) + "; given up",
	}
}

// block gives nil for no cause. Neither a rerun nor a step that observes waits for a correction.
func (d *decider) block(step plan.Step, cause *v1alpha1.Cause) *state {
	id := step.ID
	switch {
	case cause == nil:
		return nil
	case !d.holdsDeletion(), step.Observes:
		return notRun(id, cause.Reason, cause.Message)
	case cause.Reason == reason.SnapshotUnavailable:
		d.wakeAt(d.Now.Add(d.Backoff.Delay))
	}
	return &state{
		phase:   v1alpha1.StepPending,
		reason:  cause.Reason,
		message: fmt.Sprintf("%s cannot start: %s", id, cause.Message),
	}
}

func pending(format string, args ...any) *state {
	return &state{phase: v1alpha1.StepPending, message: fmt.Sprintf(format, args...)}
}

func notRun(id plan.StepID, why, message string) *state {
	return &state{phase: v1alpha1.StepNotRun, reason: why, message: fmt.Sprintf("%s was not run: %s", id, message)}
}
