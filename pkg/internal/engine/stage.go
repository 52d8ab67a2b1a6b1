package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// inventoryPatience is short, because the cluster may never answer again.
const inventoryPatience = 10 * time.Second

// holdsPresentStage reports whether the hold that is in place still waits for a step.
func (d *decider) holdsPresentStage(step v1alpha1.StepStatus) bool {
	return isOpen(step) && (!plan.IsLate(step.Stage) || d.Status.FirstStageFinishedAt != nil || !d.holdsDeletion())
}

func (d *decider) describeEndOfStage() string {
	if slices.ContainsFunc(d.Status.Steps, isOpen) {
		return "every step of the first stage has ended"
	}
	return "every step has ended"
}

// stageGate holds a late step until the first stage has ended as it has to for the cluster to be released in order.
func (d *decider) stageGate(step v1alpha1.StepStatus) *state {
	if !plan.IsLate(step.Stage) {
		return nil
	}
	hold, id := d.Teardown.Spec.SecondHold, plan.IDOf(step)
	switch missing := plan.MissingSecondHold(d.Teardown.Spec); {
	case !d.holdsDeletion():
	case missing != "":
		message := fmt.Sprintf("%s was not run, because %s", id, missing)
		return &state{phase: v1alpha1.StepNotRun, reason: reason.NoSecondHold, message: message}
	case d.Status.FirstStageFinishedAt == nil:
		return pending("%s waits for the other steps, and then until the infrastructure is gone", id)
	case hold.InfrastructureGoneAt == nil:
		return pending("%s waits until the infrastructure is gone: %s", id,
			cmp.Or(hold.WaitingFor, "the platform may now begin to delete it"))
	}
	var before earlier
	for i, other := range d.Status.Steps {
		switch {
		case plan.IsLate(other.Stage):
		case isOpen(other):
			before.open = append(before.open, plan.IDOf(other))
		case d.holdsLateSteps(other):
			before.undone = cmp.Or(before.undone, &d.Status.Steps[i])
		}
	}
	return d.dependencyGate(step, before)
}

// holdsLateSteps reports whether a step has ended in a way that would have kept the first stage from ending.
func (d *decider) holdsLateSteps(step v1alpha1.StepStatus) bool {
	endsByItself := step.Phase == v1alpha1.StepNotRun && (step.InCluster || step.Reason == reason.DependencyNotDone)
	return !step.Observes && !d.opensGate(step) && (!endsByItself || step.Approval)
}

// awaitsInventory gives the inventory its last chance to see a PersistentVolume that was set to Retain just now.
func (d *decider) awaitsInventory() bool {
	return d.Status.Inventory != nil && d.Status.Inventory.WatchedSince == nil &&
		d.Teardown.Spec.Cluster.DeletionTimestamp != nil && !d.isDue(d.Status.StartedAt.Add(inventoryPatience))
}

// finishFirstStage lets the first hold go. The final cleaning is done again after the second stage.
func (d *decider) finishFirstStage() {
	d.Status.FirstStageFinishedAt, d.Status.FinalCleaning, d.blockers = d.seconds(), nil, nil
	d.advanceSteps()
	d.hold(d.describeSteps())
}
