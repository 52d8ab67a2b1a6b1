package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// A policy in the mode Observe runs like any other. This file has all that differs.

const (
	// After observeFor, the steps that observe are stopped. That leaves them time to keep their logs and remove their pods.
	observeFor = 4 * time.Minute
	// After releaseAfter, a cluster that is only observed goes in any case. The release itself fits into five minutes.
	releaseAfter = 5*time.Minute - 5*time.Second
)

// onlyObserves reports whether there are steps, and none of them may hold the deletion.
func (d *decider) onlyObserves() bool {
	return len(d.Plan.Steps) > 0 && !slices.ContainsFunc(d.Plan.Steps, func(step plan.Step) bool { return !step.Observes })
}

// looksAfter reports whether a step observes what another has left.
func looksAfter(step, other *v1alpha1.StepStatus) bool {
	return step.Observes && !other.Observes && !plan.IsLate(other.Stage)
}

// observationGate lets a step look once the steps that clean have ended, however they have ended.
func (d *decider) observationGate(status v1alpha1.StepStatus) *state {
	id := plan.IDOf(status)
	if !status.Observes {
		return nil
	}
	if slices.ContainsFunc(d.Status.Steps,
		func(other v1alpha1.StepStatus) bool { return looksAfter(&status, &other) && isOpen(other) }) {
		return pending("%s observes once the steps of the other policies have ended", id)
	}
	d.Status.ObservingSince = cmp.Or(d.Status.ObservingSince, d.seconds())
	switch {
	case !d.hasObservedFor(observeFor):
		return nil
	case !wasTried(status):
		return notRun(id, reason.ObservingTimedOut, "it could not start in the time for observing")
	}
	message := id.String() + " was given up, because the time for observing is over" + describeLastFailure(status)
	return &state{phase: v1alpha1.StepGivenUp, reason: reason.ObservingTimedOut, message: message}
}

// hasObservedFor is false in a rerun, for which no platform waits.
func (d *decider) hasObservedFor(limit time.Duration) bool {
	return d.holdsDeletion() && d.Status.ObservingSince != nil && d.isDue(d.Status.ObservingSince.Add(limit))
}

// observeDoubt starts the time for observing while a doubt holds the deletion of a cluster that is only observed. It
// reports whether that time is over. An unidentified cluster may have other policies.
func (d *decider) observeDoubt() bool {
	doubt := d.Teardown.Spec.Doubt
	if doubt == nil || doubt.Reason == reason.AwaitingTurn || doubt.Reason == reason.ClusterUnidentified ||
		!d.onlyObserves() {
		d.Status.ObservingSince = nil
		return false
	}
	d.Status.ObservingSince = cmp.Or(d.Status.ObservingSince, d.seconds())
	return d.hasObservedFor(releaseAfter)
}

// overdueObservation is nil unless the cluster has to go although a pod may be left, or a doubt has not been settled.
func (d *decider) overdueObservation() *abandonment {
	phase := d.Status.Phase
	if phase.Ended() && phase != v1alpha1.PhaseAbandoned || !d.onlyObserves() || !d.hasObservedFor(releaseAfter) {
		return nil
	}
	message := "released, because observing holds a deletion for at most five minutes"
	if doubt := d.Teardown.Spec.Doubt; doubt != nil {
		message += "; " + doubt.Message
	}
	return &abandonment{message: message}
}

// noteNotChecked is for a step that observes, and ends without an answer. The inventory then has the last word.
func (d *decider) noteNotChecked(status *v1alpha1.StepStatus, step plan.Step, next *state) {
	if !status.Observes || status.Phase.Ended() || !isUnanswered(next.phase) {
		return
	}
	next.message = "not checked: " + next.message
	if plan.DefinitionOf(step.Definition).NeedsInventory() && d.Status.Inventory != nil {
		unconfirmed := cloudresource.Unconfirmed(d.Status.Inventory.Assets, d.Teardown.Spec.Cluster.DeletionTimestamp)
		setLeftovers(status, append(Leftovers(*status),
			slices.DeleteFunc(unconfirmed, func(resource v1alpha1.Thing) bool { return IsResolved(d.Status, resource) })...))
	}
}

func isUnanswered(phase v1alpha1.StepPhase) bool {
	return phase == v1alpha1.StepGivenUp || phase == v1alpha1.StepNotRun || phase == v1alpha1.StepAbandoned
}
