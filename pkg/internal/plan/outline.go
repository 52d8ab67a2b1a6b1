package plan

import (
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Outline is the step as an armed Teardown shows it.
func (s Step) Outline() v1alpha1.PlannedStep {
	outline := v1alpha1.PlannedStep{Policy: s.ID.Policy, Name: s.ID.Name, Kind: KindOf(s.Definition), Stage: s.Stage}
	for _, other := range s.DependsOn {
		if other.Policy == s.ID.Policy {
			outline.DependsOn = append(outline.DependsOn, other.Name)
		} else if !slices.Contains(outline.After, other.Policy) {
			outline.After = append(outline.After, other.Policy)
		}
	}
	return outline
}

// Describe says what a step would do for one cluster, or what is wrong with its variables.
func (s Step) Describe(cluster v1alpha1.Cluster) (string, error) {
	variables, definition := Variables{Cluster: cluster, Parameters: s.Parameters}, DefinitionOf(s.Definition)
	for _, input := range definition.Inputs() {
		if _, err := InputSource(input.Input, variables); err != nil {
			return "", fmt.Errorf("input %s: %w", input.Name, err)
		}
	}
	return definition.Describe(variables)
}
