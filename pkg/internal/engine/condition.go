package engine

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// evaluateWhen ends a step whose when is false, and gives the cause if it cannot be evaluated. A step that has been tried
// is not asked again, because it may have left its work half done.
func (d *decider) evaluateWhen(status *v1alpha1.StepStatus, step plan.Step) *v1alpha1.Cause {
	if attempt := Latest(*status); attempt != nil && !endedAtOnce(*attempt) {
		return nil
	}
	applies, err := step.Applies(d.Teardown.Spec.Cluster, d.Status.Steps)
	if err != nil {
		return plan.Causef(reason.WhenFailed, "%v", err)
	}
	if !applies {
		d.endAtOnce(status, step, reason.NotApplicable, "not applicable, because its when is false")
	}
	return nil
}

// missingOutput names the first output that a step needs and does not have.
func (d *decider) missingOutput(step plan.Step) *v1alpha1.Cause {
	for _, used := range plan.OutputsUsedBy(step.Definition, step.Parameters) {
		source := Find(d.Status, plan.StepID{Policy: step.ID.Policy, Name: used.Step})
		if plan.OutputsOf(source)[used.Key] == "" {
			return plan.Causef(reason.OutputMissing, "it needs %s, and step %s has set no output %s", used, used.Step, used.Key)
		}
	}
	return nil
}
