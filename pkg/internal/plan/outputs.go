package plan

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// These limits keep the outputs of 300 steps within a Teardown's status.
const maxOutputs, maxOutputBytes = 8, 1024

var outputKey = regexp.MustCompile(`^[a-zA-Z][\w-]{0,62}$`)

// Outputs are those of a step's dependencies, by the step's name and then by key.
type Outputs map[string]map[string]string

// OutputReference is ${steps.STEP.outputs.KEY}.
type OutputReference struct{ Step, Key string }

// String is as a policy spells it.
func (r OutputReference) String() string { return "${steps." + r.Step + ".outputs." + r.Key + "}" }

// An OutputSource is a Definition whose step can set outputs.
type OutputSource interface {
	// MaySetOutput is false if the step is known never to set one of that key.
	MaySetOutput(key string) bool
}

func (r OutputReference) check(dependencies map[string]v1alpha1.Step) error {
	step, isDependency := dependencies[r.Step]
	if !isDependency {
		return fmt.Errorf("%s reads step %s, which is no dependency; add it to dependsOn", r, r.Step)
	}
	if source, isSource := DefinitionOf(step).(OutputSource); !isSource || !source.MaySetOutput(r.Key) {
		return fmt.Errorf("step %s has no output %s", r.Step, r.Key)
	}
	return nil
}

// OutputVariable is the environment variable that carries an output.
func OutputVariable(step, key string) string {
	return "TEARDOWN_OUTPUT_" + strings.ToUpper(strings.ReplaceAll(step+"_"+key, "-", "_"))
}

// ValidateOutputKey checks the name of an output.
func ValidateOutputKey(key string) error {
	if !outputKey.MatchString(key) {
		return errors.New("an output's name has at most 63 letters, digits, _ and -, and begins with a letter")
	}
	return nil
}

// ValidateOutputs checks what a step has set. mask hides the values of the step's Secrets, which no status may hold.
func ValidateOutputs(outputs map[string]string, mask func(string) string) error {
	size := 0
	for _, key := range slices.Sorted(maps.Keys(outputs)) {
		value := outputs[key]
		size += len(key) + len(value)
		switch err := ValidateOutputKey(key); {
		case mask(key) != key:
			return errors.New("the name of an output holds the value of a Secret")
		case err != nil:
			return fmt.Errorf("output %q: %w", text.Clip(key, 80), err)
		case strings.ContainsRune(value, 0):
			return fmt.Errorf("output %s has a NUL character", key)
		case mask(value) != value:
			return fmt.Errorf("output %s holds the value of a Secret, so it is not saved", key)
		}
	}
	if len(outputs) > maxOutputs || size > maxOutputBytes {
		return fmt.Errorf("a step may set %d outputs, of %d bytes together; these are %d, of %d bytes",
			maxOutputs, maxOutputBytes, len(outputs), size)
	}
	return nil
}

// dependenciesOf gives the steps that end before one, directly or not, by name.
func dependenciesOf(step v1alpha1.Step, steps []v1alpha1.Step) map[string]v1alpha1.Step {
	found := map[string]v1alpha1.Step{}
	for queue := slices.Clone(step.DependsOn); len(queue) > 0; queue = queue[1:] {
		i := slices.IndexFunc(steps, func(other v1alpha1.Step) bool { return other.Name == queue[0] })
		if _, known := found[queue[0]]; i >= 0 && !known {
			found[queue[0]] = steps[i]
			queue = append(queue, steps[i].DependsOn...)
		}
	}
	return found
}

// OutputsOf gives those of a step. They count once it has succeeded.
func OutputsOf(step v1alpha1.StepStatus) map[string]string {
	if last := len(step.Attempts) - 1; last >= 0 && step.Phase == v1alpha1.StepSucceeded {
		return step.Attempts[last].Result.Outputs
	}
	return nil
}

// OutputsFor gives the outputs that one of the policy's steps may read.
func (p Policy) OutputsFor(step v1alpha1.Step, status v1alpha1.TeardownStatus) Outputs {
	outputs, dependencies := Outputs{}, dependenciesOf(step, p.Spec.Steps)
	for _, other := range status.Steps {
		if _, isDependency := dependencies[other.Name]; isDependency && other.Policy == p.Name {
			outputs[other.Name] = OutputsOf(other)
		}
	}
	return outputs
}

// OutputsUsedBy gives the outputs that a step has as variables.
func OutputsUsedBy(step v1alpha1.Step, parameters map[string]string) (used []OutputReference) {
	if len(step.DependsOn) == 0 {
		return nil
	}
	recorder := Variables{Parameters: parameters, sample: true, onOutput: func(reference OutputReference) (string, error) {
		used = append(used, reference)
		return "x", nil
	}}
	DefinitionOf(step).Validate(recorder, nil)
	return used
}

// MissingOutput says which output a step has not set, although a step without a when needs it. Such a step has not
// succeeded: while it is open, a correction of the policy still reaches it.
func (p Policy) MissingOutput(step string, outputs, parameters map[string]string) string {
	for _, dependent := range p.Spec.Steps {
		if dependent.When != "" {
			continue
		}
		for _, used := range OutputsUsedBy(dependent, parameters) {
			if used.Step == step && outputs[used.Key] == "" {
				return fmt.Sprintf("it has set no output %s, and step %s needs %s", used.Key, dependent.Name, used)
			}
		}
	}
	return ""
}
