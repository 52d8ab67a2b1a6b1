package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/celcondition"
)

var (
	// endedPhases are those in which a condition can find a dependency.
	endedPhases = []v1alpha1.StepPhase{
		v1alpha1.StepSucceeded, v1alpha1.StepIncomplete, v1alpha1.StepSkipped, v1alpha1.StepGivenUp, v1alpha1.StepNotRun,
	}
	purposes = []string{"evaluation", "testing", "development", "production", "infrastructure"}
	kindName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*(\.[a-z0-9.-]+)?$`)
)

// validateWhen also refuses a comparison that can never hold, because a false condition opens a gate.
func validateWhen(expression string, parameters []v1alpha1.Parameter, dependencies map[string]v1alpha1.Step) error {
	if expression == "" {
		return nil
	}
	condition, err := celcondition.Compile(expression)
	if err != nil {
		return err
	}
	for _, read := range condition.Reads {
		switch read.Key(0) {
		case "steps":
			err = checkStepRead(read, dependencies)
		case "params":
			err = checkParameterRead(read, parameters)
		default:
			err = checkClusterRead(read)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkStepRead(read celcondition.Read, dependencies map[string]v1alpha1.Step) error {
	name := read.Key(1)
	if _, isDependency := dependencies[name]; !isDependency {
		return fmt.Errorf("it reads step %s, which is no dependency; add it to dependsOn", name)
	} else if key := read.Key(3); key != "" {
		return OutputReference{Step: name, Key: key}.check(dependencies)
	}
	for _, literal := range read.Literals {
		if read.Key(2) == "phase" && !slices.Contains(endedPhases, v1alpha1.StepPhase(literal)) {
			return fmt.Errorf("step %s never has the phase %q; the phases are %v", name, literal, endedPhases)
		}
	}
	return nil
}

func checkParameterRead(read celcondition.Read, parameters []v1alpha1.Parameter) error {
	name := read.Key(1)
	i := slices.IndexFunc(parameters, func(declared v1alpha1.Parameter) bool { return declared.Name == name })
	if name == "" {
		return nil
	} else if i < 0 {
		return fmt.Errorf("the policy has no parameter %s", name)
	}
	for _, literal := range read.Literals {
		if err := accept(parameters[i], literal); err != nil {
			return fmt.Errorf("parameter %s is never %q, because it %w", name, literal, err)
		}
	}
	return nil
}

func checkClusterRead(read celcondition.Read) error {
	for _, literal := range read.Literals {
		switch field := read.Key(1); {
		case field == "kind" && !kindName.MatchString(literal):
			return fmt.Errorf("cluster.kind is never %q; write Kind or Kind.group", literal)
		case field == "purpose" && literal != "" && !slices.Contains(purposes, literal):
			return fmt.Errorf("cluster.purpose is never %q; the purposes are %s", literal, strings.Join(purposes, ", "))
		}
	}
	return nil
}

// readsOf is empty for an expression that is not valid.
func readsOf(expression, variable string) []celcondition.Read {
	if expression == "" {
		return nil
	}
	condition, err := celcondition.Compile(expression)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(
		slices.Clone(condition.Reads),
		func(read celcondition.Read) bool { return read.Key(0) != variable },
	)
}

// Applies evaluates the step's when. It knows only those of the policy's steps that have ended. Its error may be
// celcondition.ErrUnknown.
func (s Step) Applies(cluster v1alpha1.Cluster, steps []v1alpha1.StepStatus) (bool, error) {
	if s.Definition.When == "" {
		return true, nil
	}
	provider, region := cluster.Infrastructure()
	values := celcondition.Values{
		Params: s.ParametersAtDeletion,
		Steps:  map[string]celcondition.Step{},
		Cluster: celcondition.Cluster{
			Kind:        cluster.Kind,
			Namespace:   cluster.Namespace,
			Name:        cluster.Name,
			UID:         string(cluster.UID),
			Labels:      cluster.Labels,
			TechnicalID: cluster.TechnicalID(),
			Provider:    provider,
			Region:      region,
			Purpose:     cluster.Purpose(),
		},
	}
	for _, other := range steps {
		if other.Policy == s.ID.Policy && other.Phase.Ended() {
			values.Steps[other.Name] = celcondition.Step{Phase: string(other.Phase), Outputs: OutputsOf(other)}
			if other.Phase != v1alpha1.StepSucceeded {
				values.Undone = append(values.Undone, other.Name)
			}
		}
	}
	applies := false
	condition, err := celcondition.Compile(s.Definition.When)
	if err == nil {
		applies, err = condition.Holds(values)
	}
	if err != nil {
		return false, fmt.Errorf("its when cannot be evaluated: %w", err)
	}
	return applies, nil
}

// ReadsSteps reports whether the step's when can be evaluated only during the teardown.
func (s Step) ReadsSteps() bool { return len(readsOf(s.Definition.When, "steps")) > 0 }
