package engine

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// The status has the order of the steps, so that kubectl teardown can show what a decision would start.

// follows reports whether a step comes directly after another of its stage, or depends on one of the earlier stage.
func follows(step, other *v1alpha1.StepStatus) bool {
	return other.Policy == step.Policy && slices.Contains(step.DependsOn, other.Name) ||
		other.Stage == step.Stage && (slices.Contains(step.After, other.Policy) || other.HoldsAll && !step.HoldsAll)
}

func isInLaterStage(step, other *v1alpha1.StepStatus) bool {
	return plan.IsLate(step.Stage) && !plan.IsLate(other.Stage)
}

// reachable gives the steps to which a relation leads from the given ones, directly or not. The nearest come first.
func reachable(
	steps []v1alpha1.StepStatus, from []v1alpha1.StepStatus, leadsTo func(from, to *v1alpha1.StepStatus) bool,
) (found []v1alpha1.StepStatus) {
	seen := make([]bool, len(steps))
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for i := range steps {
			if !seen[i] && leadsTo(&queue[0], &steps[i]) {
				seen[i], found, queue = true, append(found, steps[i]), append(queue, steps[i])
			}
		}
	}
	return found
}

// predecessors gives all steps that come before the given ones.
func predecessors(status v1alpha1.TeardownStatus, of ...v1alpha1.StepStatus) []v1alpha1.StepStatus {
	return reachable(status.Steps, of,
		func(step, other *v1alpha1.StepStatus) bool {
			return follows(step, other) || isInLaterStage(step, other)
		})
}

// Dependents gives the steps that wait for the given ones, directly or not.
func Dependents(status v1alpha1.TeardownStatus, of ...v1alpha1.StepStatus) []v1alpha1.StepStatus {
	return reachable(status.Steps, of, func(step, other *v1alpha1.StepStatus) bool { return follows(other, step) })
}

// IsReached reports whether an open step's turn has come.
func IsReached(step v1alpha1.StepStatus) bool {
	return isOpen(step) && (len(step.Attempts) > 0 || step.Reason != "" || step.QueuedAt != nil)
}

// outline copies a step's place in the order. One whose definition cannot be read keeps the place that it had.
func outline(status *v1alpha1.StepStatus, step plan.Step) {
	status.Stage, status.HoldsAll, status.Observes = step.Stage, step.HoldsAll, step.Observes
	if step.Revision == "" {
		return
	}
	planned, definition := step.Outline(), plan.DefinitionOf(step.Definition)
	status.Kind, status.DependsOn, status.After = planned.Kind, planned.DependsOn, planned.After
	status.Approval, status.InCluster = definition.IsApproval(), definition.InCluster()
	// A built-in step only removes objects, so it has no work in a cluster that is gone. A pod might have made a backup.
	status.Optional = step.Definition.OnFailure == v1alpha1.FailureContinues || status.InCluster && !definition.RunsPods()
}
