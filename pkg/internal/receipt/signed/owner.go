package signed

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// OwnerStatement gives the part of the statement that the cluster's owner may see. It leaves out who the operators are,
// what they wrote, and all that a step has found outside the owner's own cluster and cloud account.
func (f Facts) OwnerStatement() Statement {
	statement := f.Statement()
	whole, r := statement.Predicate, &statement.Predicate
	r.ForOwner, r.Verdict.Message = true, f.describeToOwner()
	r.EarlierVerdicts, r.Steps, r.Findings, r.Overrides = nil, []Step{}, []Finding{}, nil
	for _, earlier := range whole.EarlierVerdicts {
		r.EarlierVerdicts = append(r.EarlierVerdicts, v1alpha1.Verdict{Phase: earlier.Phase, FinishedAt: earlier.FinishedAt})
	}
	visible := []string{""}
	for i, step := range whole.Steps {
		shown := Step{Policy: step.Policy, Name: step.Name, Kind: step.Kind, Phase: step.Phase, Reason: step.Reason}
		if f.ownerMaySee(f.Teardown.Status.Steps[i]) {
			visible, shown.Looked = append(visible, step.ID()), step.Looked
			if attempt := engine.LastEnded(f.Teardown.Status.Steps[i]); attempt != nil {
				shown.Message = attempt.Result.Message
			}
		}
		r.Steps = append(r.Steps, shown)
	}
	for _, finding := range whole.Findings {
		switch {
		case finding.Kind == engine.KindStep && finding.ID == finding.Step:
			finding.Note = ""
			r.Findings = append(r.Findings, finding)
		case slices.Contains(visible, finding.Step):
			r.Findings = append(r.Findings, finding)
		default:
			r.Omitted.add(finding)
		}
	}
	for _, override := range whole.Overrides {
		r.Overrides = append(r.Overrides, Override{Action: override.Action, Step: override.Step, At: override.At})
	}
	return statement
}

// ownerMaySee is false unless every attempt has run the version of the policy that is known here.
func (f Facts) ownerMaySee(status v1alpha1.StepStatus) bool {
	policy := f.Policies[status.Policy]
	definition, _ := policy.Step(status.Name)
	return plan.DefinitionOf(definition).OwnerMaySeeFindings() &&
		!slices.ContainsFunc(
			status.Attempts,
			func(attempt v1alpha1.Attempt) bool { return attempt.Revision != policy.Revision },
		)
}

func (f Facts) describeToOwner() string {
	switch status := f.Teardown.Status; {
	case status.Phase != v1alpha1.PhaseSucceeded:
		return "released without a clean result"
	case engine.NothingWasChecked(status):
		return "nothing was checked"
	}
	return "every step has succeeded"
}
