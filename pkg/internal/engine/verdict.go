package engine

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// conclude gives the teardown its phase. An end is final.
func (d *decider) conclude() {
	if d.Status.FinalCleaning != nil {
		d.absorbCleaning(d.Status.FinalCleaning, d.Reports[finalCleaning])
	}
	switch {
	case d.Status.Phase.Ended():
	case d.abandoned() != nil:
		d.abandon(*d.abandoned())
	case d.Unverified != nil && !d.onlyObserves():
		d.set(v1alpha1.PhaseBlocked, d.Unverified.Message, d.Unverified.Reason)
	case slices.ContainsFunc(d.Status.Steps, d.holdsPresentStage):
		d.Status.FinalCleaning = nil // a mended policy can bring new steps, and a check can reopen one
		d.withdrawChecks()
		d.hold(d.describeSteps())
	case d.Status.FinalCleaning == nil && d.noPodsLeft:
		d.Status.FinalCleaning = &v1alpha1.Cleaning{StartedAt: d.micros(), FinishedAt: new(d.micros())}
		d.checkFinally()
	case !isDone(d.Status.FinalCleaning):
		d.cleanFinally()
	default:
		d.checkFinally()
	}
}

func (d *decider) checkFinally() {
	switch outstanding := d.callForChecks(); {
	case len(outstanding) > 0:
		d.hold(d.describeEndOfStage() + "; checking that nothing has come back since " + phrase.List(outstanding))
	case slices.ContainsFunc(d.Status.Steps, isOpen) && d.awaitsInventory():
		d.hold(d.describeEndOfStage() + "; waiting for the inventory to list the cluster")
	case slices.ContainsFunc(d.Status.Steps, isOpen):
		d.finishFirstStage()
	case d.describeShortfall() != "":
		d.end(v1alpha1.PhaseIncomplete, "released without a clean result; "+d.describeShortfall())
	default:
		d.end(v1alpha1.PhaseSucceeded, d.describeSuccess())
	}
}

func (d *decider) abandon(why abandonment) {
	if len(d.Stop) > 0 && !d.isDue(why.deadline) {
		d.set(v1alpha1.PhaseRunning,
			"an operator has released the cluster; first stopping "+phrase.Count(len(d.Stop), "attempt")+" to keep the logs", "")
		return
	}
	d.end(v1alpha1.PhaseAbandoned,
		why.message+"; "+cmp.Or(d.describeShortfall(), "the environment was not confirmed clean"))
}

func isOpen(step v1alpha1.StepStatus) bool { return !step.Phase.Ended() }

func (d *decider) cleanFinally() {
	if d.Status.FinalCleaning == nil {
		d.Status.FinalCleaning = &v1alpha1.Cleaning{StartedAt: d.micros()}
	}
	d.enforceCleaningDeadline(d.Status.FinalCleaning, d.finalCleaningTimeout())
	waiting, blocked := describeCleaning(*d.Status.FinalCleaning)
	message := d.describeEndOfStage() + "; " + waiting
	if blocked != "" {
		d.blockers = append(d.blockers, blockage{Cause: v1alpha1.Cause{Reason: blocked, Message: message}})
	}
	d.hold(message)
}

func (d *decider) hold(message string) {
	if len(d.blockers) == 0 || d.onlyObserves() {
		d.set(v1alpha1.PhaseRunning, message, "")
		return
	}
	// A step that waits for approval says so itself, and must not hide a fault.
	first := d.blockers[max(0, slices.IndexFunc(d.blockers, func(b blockage) bool { return !IsApprovalReason(b.Reason) }))]
	message = first.Message
	if others := len(d.blockers) - 1; others > 0 {
		message += " (and " + phrase.Count(others, "more blocked step") + ")"
	}
	d.set(v1alpha1.PhaseBlocked, message, first.Reason)
	if first.step != nil {
		d.Status.Blocker = blockerFor(first.Reason, *first.step)
	}
}

func (d *decider) end(phase v1alpha1.Phase, message string) {
	d.Status.FinishedAt = d.seconds()
	d.set(
		phase,
		phrase.Join(
			message,
			cloudresource.DescribeDestroyed(d.Teardown.Spec.Cluster, d.Status),
			d.describeRerun(),
			d.Plan.Warning,
		),
		"",
	)
}

func (d *decider) summarizeArmed() {
	d.rememberPolicies()
	d.Status.Plan = nil
	for _, step := range d.Plan.Steps {
		d.Status.Plan = append(d.Status.Plan, step.Outline())
	}
	if d.Teardown.Spec.Doubt != nil {
		meta.RemoveStatusCondition(&d.Status.Conditions, v1alpha1.ConditionReady)
	}
	switch doubt := cmp.Or(d.Unverified, d.Teardown.Spec.Doubt); {
	case doubt == nil:
		d.set(v1alpha1.PhaseArmed, d.describeArmed(), "")
	case doubt.Reason == reason.AwaitingTurn, d.Status.ObservingSince != nil:
		d.set(v1alpha1.PhaseArmed, doubt.Message, "")
	default:
		d.set(v1alpha1.PhaseArmed, "nothing has been started: "+doubt.Message, doubt.Reason)
	}
}

func (d *decider) set(phase v1alpha1.Phase, message, blocked string) {
	d.Status.Phase, d.Status.Message, d.Status.Blocker = phase, printable.Line(message, maxMessage), nil
	condition := metav1.Condition{
		Type:               v1alpha1.ConditionBlocked,
		Status:             metav1.ConditionFalse,
		Reason:             string(phase),
		LastTransitionTime: *d.seconds(),
	}
	if phase == v1alpha1.PhaseSucceeded && NothingWasChecked(d.Status) {
		condition.Reason = reason.NothingChecked
	}
	if blocked != "" {
		d.Status.Blocker = &v1alpha1.Blocker{Reason: blocked}
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, blocked, d.Status.Message
	}
	meta.SetStatusCondition(&d.Status.Conditions, condition)
}
