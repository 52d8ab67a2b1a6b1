package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// describeConsequences is what an operator has to confirm. It is empty if the overrides let nothing start.
func (o *overrideCommand) describeConsequences(teardown *v1alpha1.Teardown, overrides []v1alpha1.Override) string {
	status, cluster := teardown.Status, teardown.Spec.Cluster
	named := stepsNamedIn(status, overrides...)
	switch o.action {
	case v1alpha1.ActionApprove:
		return phrase.Optional("This approves "+phrase.List(stepIDs(named))+", and lets these steps start:%s",
			listSteps(startedBy(o.action, status, named)))
	case v1alpha1.ActionSkip:
		if o.withDependents {
			return phrase.Optional(
				"These steps wait for it, and are skipped too:%s",
				listSteps(openDependents(status, named...)),
			)
		}
		return phrase.Optional("These steps wait for it. They will start, unless they need its outputs:%s\n"+
			"To skip them too, add --with-dependents.", listSteps(startedBy(o.action, status, named)))
	case v1alpha1.ActionRerun:
		return describeRerun(teardown, overrides[0].Step)
	case v1alpha1.ActionRetry:
		return ""
	}
	warning := fmt.Sprintf(o.warning, cluster.Kind+" "+qualifiedName(cluster))
	if o.action == v1alpha1.ActionStart {
		for _, step := range status.Plan {
			warning += fmt.Sprintf("\n  %s/%s (%s)", step.Policy, step.Name, step.Kind)
		}
	}
	return warning
}

// startedBy gives the steps that an approval or a skip may let start.
func startedBy(
	action v1alpha1.Action,
	status v1alpha1.TeardownStatus,
	named []v1alpha1.StepStatus,
) []v1alpha1.StepStatus {
	// The approval of one policy's limit counts for all of them.
	liftsLimits := action == v1alpha1.ActionApprove &&
		slices.ContainsFunc(named, func(step v1alpha1.StepStatus) bool { return !step.Approval })
	if liftsLimits {
		return slices.DeleteFunc(slices.Clone(status.Steps),
			func(step v1alpha1.StepStatus) bool { return step.Phase.Ended() || len(step.Attempts) > 0 })
	}
	return openDependents(status, named...)
}

func openDependents(status v1alpha1.TeardownStatus, of ...v1alpha1.StepStatus) []v1alpha1.StepStatus {
	return slices.DeleteFunc(
		engine.Dependents(status, of...),
		func(step v1alpha1.StepStatus) bool { return step.Phase.Ended() },
	)
}

// describeRerun is empty for a rerun that will be refused.
func describeRerun(teardown *v1alpha1.Teardown, name string) string {
	status := teardown.Status
	chosen, spared := engine.ChooseRerun(status, plan.AcceptedOverrides(teardown), name)
	if !status.Phase.Ended() || len(chosen) == 0 {
		return ""
	}
	lines := []string{
		"This runs these steps again, each only if the steps before it have done their work:" + listSteps(chosen),
	}
	if slices.ContainsFunc(status.Steps, func(step v1alpha1.StepStatus) bool { return step.Kind == "" }) {
		lines = append(lines, "The receipt lacks the order of its steps. A step that was not applicable may run too.")
	}
	for _, policy := range status.Policies {
		if policy.Provisional && name == "" {
			lines = append(
				lines,
				"Policy "+policy.Name+" could not be used. If it has been corrected, all of its present steps run.",
			)
		}
	}
	if len(spared) > 0 {
		lines = append(
			lines,
			"An operator has skipped or resolved these, so each runs only if you name it:"+listSteps(spared),
		)
	}
	return strings.Join(lines, "\n")
}

func stepsNamedIn(status v1alpha1.TeardownStatus, overrides ...v1alpha1.Override) []v1alpha1.StepStatus {
	return slices.DeleteFunc(slices.Clone(status.Steps), func(step v1alpha1.StepStatus) bool {
		return !slices.ContainsFunc(
			overrides,
			func(override v1alpha1.Override) bool { return override.Step == plan.IDOf(step).String() },
		)
	})
}

func stepIDs(steps []v1alpha1.StepStatus) (ids []string) {
	for _, step := range steps {
		ids = append(ids, plan.IDOf(step).String())
	}
	return ids
}

// listSteps leaves none out.
func listSteps(steps []v1alpha1.StepStatus) (lines string) {
	for _, step := range steps {
		lines += "\n  " + plan.IDOf(step).String() + phrase.Optional(" (%s)", step.Kind)
	}
	return lines
}
