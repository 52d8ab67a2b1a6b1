package plan

import (
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// whyEditCannotBeTaken is empty if a running teardown can take all of a policy's new version. Its steps and their order
// are fixed, and half an edit could run a step without the gates that the edit has put before it.
func whyEditCannotBeTaken(taken, edited Policy, status v1alpha1.TeardownStatus) string {
	if observes(taken.Spec) != observes(edited.Spec) {
		return "changes the mode"
	}
	for _, step := range edited.Spec.Steps {
		switch old, found := taken.Step(step.Name); {
		case !found:
			return "adds step " + step.Name
		case KindOf(old) != KindOf(step):
			return "changes the kind of step " + step.Name
		case stageOf(old) != stageOf(step), !sets.New(old.DependsOn...).Equal(sets.New(step.DependsOn...)):
			return "changes what step " + step.Name + " waits for"
		}
	}
	for _, old := range taken.Spec.Steps {
		if _, found := edited.Step(old.Name); !found {
			return "removes step " + old.Name
		}
	}
	if !sets.New(taken.Spec.After...).Equal(sets.New(edited.Spec.After...)) {
		return "changes after"
	}
	// A step that has run was never asked for a new output, so the absence of that says nothing.
	known := taken.outputsRead()
	for _, read := range edited.outputsRead() {
		i := slices.IndexFunc(
			status.Steps,
			func(step v1alpha1.StepStatus) bool { return IDOf(step) == StepID{taken.Name, read.Step} },
		)
		if i >= 0 && mayHaveSetOutputs(status.Steps[i]) && read.Key != "" && !slices.Contains(known, read) &&
			!(Outputs{read.Step: OutputsOf(status.Steps[i])}).Has(read) {
			return fmt.Sprintf("reads %s, and step %s has run without setting it", read, read.Step)
		}
	}
	return ""
}

// mayHaveSetOutputs reports whether a step's latest attempt has succeeded, or still may.
func mayHaveSetOutputs(step v1alpha1.StepStatus) bool {
	if len(step.Attempts) == 0 {
		return false
	}
	result := step.Attempts[len(step.Attempts)-1].Result
	return result == nil || result.Outcome == v1alpha1.OutcomeSucceeded && result.Reason != reason.NotApplicable
}
