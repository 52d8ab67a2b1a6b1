package plan

import (
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/when"
)

func validateWhen(expression string, parameters []v1alpha1.Parameter, dependencies map[string]v1alpha1.Step) error {
	if expression == "" {
		return nil
	}
	condition, err := when.Compile(expression)
	if err != nil {
		return err
	}
	for _, name := range condition.Steps {
		if _, isDependency := dependencies[name]; !isDependency {
			return fmt.Errorf("it reads step %s, which is no dependency; add it to dependsOn", name)
		}
	}
	for _, name := range condition.Params {
		if !slices.ContainsFunc(parameters, func(declared v1alpha1.Parameter) bool { return declared.Name == name }) {
			return fmt.Errorf("the policy has no parameter %s", name)
		}
	}
	return nil
}

// Applies evaluates the step's when. It knows only those of the policy's steps that have ended.
func (s Step) Applies(cluster v1alpha1.Cluster, steps []v1alpha1.StepStatus) (bool, error) {
	if s.Definition.When == "" {
		return true, nil
	}
	provider, region := cluster.Infrastructure()
	values := when.Values{Params: s.Parameters, Steps: map[string]when.Step{}, Cluster: when.Cluster{
		Kind:        cluster.Kind,
		Namespace:   cluster.Namespace,
		Name:        cluster.Name,
		UID:         string(cluster.UID),
		Labels:      cluster.Labels,
		TechnicalID: cluster.TechnicalID(),
		Provider:    provider,
		Region:      region,
		Purpose:     cluster.Purpose(),
	}}
	for _, other := range steps {
		if other.Policy == s.ID.Policy && other.Phase.Ended() {
			values.Steps[other.Name] = when.Step{Phase: string(other.Phase), Outputs: OutputsOf(other)}
		}
	}
	applies := false
	condition, err := when.Compile(s.Definition.When)
	if err == nil {
		applies, err = condition.Holds(values)
	}
	if err != nil {
		return false, fmt.Errorf("its when cannot be evaluated: %w", err)
	}
	return applies, nil
}

// ReadsSteps reports whether the step's when can be evaluated only during the teardown.
func (s Step) ReadsSteps() bool {
	if s.Definition.When == "" {
		return false
	}
	condition, err := when.Compile(s.Definition.When)
	return err == nil && len(condition.Steps) > 0
}
