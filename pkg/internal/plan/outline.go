package plan

import (
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Outline is the step as an armed Teardown shows it.
func (s Step) Outline() v1alpha1.PlannedStep {
	outline := v1alpha1.PlannedStep{
		Policy: s.ID.Policy, Name: s.ID.Name, Kind: KindOf(s.Definition), Stage: s.Stage,
		When: s.Definition.When, HoldsAll: s.HoldsAll,
	}
	for _, other := range s.DependsOn {
		if other.Policy == s.ID.Policy {
			outline.DependsOn = append(outline.DependsOn, other.Name)
		} else if !slices.Contains(outline.After, other.Policy) {
			outline.After = append(outline.After, other.Policy)
		}
	}
	return outline
}

// Preview is what can be said of a step while its cluster lives.
type Preview struct {
	// Message says what the step would do. The names of outputs stand for their values.
	Message string
	// NotApplicable means that the step's when is false.
	NotApplicable bool
	// NeedsOutputs means that the step cannot be tried before its dependencies have run.
	NeedsOutputs bool
	// Fault says why the step could not start.
	Fault *v1alpha1.Cause
}

// Preview is for one cluster, and asks no other system.
func (s Step) Preview(cluster v1alpha1.Cluster) (preview Preview) {
	if s.Hold != nil {
		return Preview{Fault: s.Hold}
	}
	if !s.ReadsSteps() {
		if applies, err := s.Applies(cluster, nil); err != nil {
			return Preview{Fault: Causef(reason.WhenFailed, "%v", err)}
		} else if !applies {
			return Preview{NotApplicable: true, Message: "not applicable, because its when is false"}
		}
	}
	variables := Variables{
		Cluster:    cluster,
		Parameters: s.Parameters,
		onOutput: func(used OutputReference) (string, error) {
			preview.NeedsOutputs = true
			return strings.ToUpper("output-" + used.Key), nil
		},
	}
	definition := DefinitionOf(s.Definition)
	for _, input := range definition.Inputs() {
		if _, err := InputSource(input.Input, variables); err != nil {
			return Preview{Fault: Causef(reason.InvalidStep, "input %s: %v", input.Name, err)}
		}
	}
	message, err := definition.Describe(variables)
	if err != nil {
		return Preview{Fault: Causef(reason.InvalidStep, "%v", err)}
	}
	preview.Message = message
	return preview
}
