package engine

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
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

// BlockerOf is for a status that is blocked. Its message begins with the step that blocks it. Of one that
// keeps failing, the reason is that of its latest failure.
func BlockerOf(status v1alpha1.TeardownStatus) Blocker {
	blocker := Blocker{Reason: meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionBlocked).Reason}
	for _, step := range status.Steps {
		if id := plan.IDOf(step); strings.HasPrefix(status.Message, id.String()+" ") {
			blocker.Step = id
			if failed := lastFailure(step); failed != nil && blocker.Reason == reasonKeepsFailing {
				blocker.Reason = failed.Result.Reason
			}
		}
	}
	return blocker
}
