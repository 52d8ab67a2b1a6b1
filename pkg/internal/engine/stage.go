package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// inventoryPatience is short, because the cluster may never answer again.
const inventoryPatience = 10 * time.Second

// holdsPresentStage reports whether the hold that is in place still waits for a step.
func (d *decider) holdsPresentStage(step v1alpha1.StepStatus) bool {
	return isOpen(step) && (!plan.IsLate(step.Stage) || d.Status.FirstStageFinishedAt != nil || d.isRerun())
}

func (d *decider) describeEndOfStage() string {
	if slices.ContainsFunc(d.Status.Steps, isOpen) {
		return "every step of the first stage has ended"
	}
	return "every step has ended"
}

// awaitStage gives the state of a step whose stage has not begun. It reports false for any other step.
func (d *decider) awaitStage(step v1alpha1.StepStatus) (state, bool) {
	hold, id := d.Teardown.Spec.SecondHold, plan.IDOf(step)
	switch missing := plan.MissingSecondHold(d.Teardown.Spec); {
	case !plan.IsLate(step.Stage), d.isRerun():
	case missing != "":
		return state{phase: v1alpha1.StepNotRun, message: fmt.Sprintf("%s was not run, because %s", id, missing)}, true
	case d.Status.FirstStageFinishedAt == nil:
		message := fmt.Sprintf("%s waits for the other steps, and then until the infrastructure is gone", id)
		return state{phase: v1alpha1.StepPending, message: message}, true
	case hold.InfrastructureGoneAt == nil:
		message := fmt.Sprintf("%s waits until the infrastructure is gone: %s", id,
			cmp.Or(hold.WaitingFor, "the platform may now begin to delete it"))
		return state{phase: v1alpha1.StepPending, message: message}, true
	}
	return state{}, false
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
