// Package conversion brings what an earlier release has stored into today's form. No other package knows an old form.
package conversion

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Teardown converts one that has just been read. It leaves one of today's as it is.
func Teardown(teardown *v1alpha1.Teardown) {
	status := &teardown.Status
	// Only the plan had the names of the policies.
	for _, step := range status.Plan {
		isKnown := func(policy v1alpha1.AppliedPolicy) bool { return policy.Name == step.Policy }
		if !slices.ContainsFunc(status.AppliedPolicies, isKnown) {
			status.AppliedPolicies = append(status.AppliedPolicies, v1alpha1.AppliedPolicy{Name: step.Policy})
		}
	}
	for i := range status.Steps {
		convertStep(&status.Steps[i])
	}
}

func convertStep(step *v1alpha1.StepStatus) {
	// Only the attempt had what it has resolved.
	if last := len(step.Attempts) - 1; last >= 0 && len(step.Resolved) == 0 {
		if result := step.Attempts[last].Result; result != nil && result.Details != nil {
			step.Resolved = slices.Clone(result.Details.Resolved)
		}
	}
	// Only the attempt's number said that an http step's request was accepted.
	if step.Record != nil && step.Record.RequestedIn != 0 {
		step.Record.HTTP.MaybeAccepted = true
	}
}
