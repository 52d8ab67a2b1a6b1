package engine

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Blocker is what blocked clusters can have in common. Step is empty if it is no step's doing.
type Blocker struct {
	Step   plan.StepID
	Reason string
}

// String gives the step, if there is one, and the reason.
func (b Blocker) String() string {
	if b.Step == (plan.StepID{}) {
		return b.Reason
	}
	return b.Step.String() + " " + b.Reason
}

// BlockerOf is for a status that is blocked.
func BlockerOf(status v1alpha1.TeardownStatus) Blocker {
	saved := status.Blocker
	if saved == nil {
		return Blocker{Reason: meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionBlocked).Reason}
	}
	return Blocker{Step: plan.StepID{Policy: saved.Policy, Name: saved.Step}, Reason: saved.Reason}
}

// blockage is one cause that needs an operator. step is nil if it is no step's doing.
type blockage struct {
	v1alpha1.Cause

	step *v1alpha1.StepStatus
}

func blockerFor(why string, step v1alpha1.StepStatus) *v1alpha1.Blocker {
	const maxObjects = 3
	blocker := &v1alpha1.Blocker{Policy: step.Policy, Step: step.Name, Reason: why, Objects: slices.Clone(step.Leftovers)}
	if failed := lastFailure(step); failed != nil && why == reason.StepKeepsFailing {
		blocker.Reason = failed.Result.Reason
	}
	if attempt := Latest(step); len(blocker.Objects) == 0 && attempt != nil && !isDone(attempt.Cleaning) {
		for _, object := range attempt.Objects {
			blocker.Objects = append(blocker.Objects,
				v1alpha1.Thing{Kind: object.Kind, ID: object.Namespace + "/" + object.Name})
		}
	}
	blocker.Objects = blocker.Objects[:min(len(blocker.Objects), maxObjects)]
	return blocker
}
