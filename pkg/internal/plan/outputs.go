package plan

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// These limits keep the outputs of 300 steps within a Teardown's status.
const maxOutputs, maxOutputBytes = 8, 1024

var outputKey = regexp.MustCompile(`^[a-zA-Z][\w-]{0,62}$`)

// Outputs are those of a step's dependencies, by the step's name and then by key.
type Outputs map[string]map[string]string

// OutputReference is ${steps.STEP.outputs.KEY}.
type OutputReference struct {
	Step, Key string
	// InEnvironment means that a pod reads it from its environment, so that the key's own spelling is unknown.
	InEnvironment bool
}

// String is as a policy spells it.
func (r OutputReference) String() string {
	if r.InEnvironment {
		return OutputVariable(r.Step, r.Key)
	}
	return "${steps." + r.Step + ".outputs." + r.Key + "}"
}

// Has reports whether an output is set.
func (o Outputs) Has(output OutputReference) bool {
	if !output.InEnvironment {
		return o[output.Step][output.Key] != ""
	}
	for step, outputs := range o {
		for key := range outputs {
			if OutputVariable(step, key) == output.String() {
				return true
			}
		}
	}
	return false
}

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
			return fmt.Errorf("output %q: %w", printable.Clip(key, 80), err)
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

// OutputsOf gives those of a step. They count once it has succeeded. One that is empty is not set.
func OutputsOf(step v1alpha1.StepStatus) map[string]string {
	if last := len(step.Attempts) - 1; last >= 0 && step.Phase == v1alpha1.StepSucceeded {
		outputs := maps.Clone(step.Attempts[last].Result.Outputs)
		maps.DeleteFunc(outputs, func(_, value string) bool { return value == "" })
		return outputs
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

// OutputsNeededBy gives the outputs without which a step cannot start. dependencies name the steps that it may read.
func OutputsNeededBy(step v1alpha1.Step, dependencies []string) (needed []OutputReference) {
	if len(step.DependsOn) == 0 {
		return nil
	}
	definition := DefinitionOf(step)
	if !definition.RunsPods() {
		definition.Validate(Variables{sample: true, onOutput: func(reference OutputReference) (string, error) {
			needed = append(needed, reference)
			return "x", nil
		}, anyParameter: true}, nil)
	}
	for _, variable := range definition.NeededEnvironment() {
		var longest OutputReference
		for _, name := range dependencies {
			if key, found := strings.CutPrefix(variable, OutputVariable(name, "")); found && len(name) > len(longest.Step) {
				longest = OutputReference{Step: name, Key: key, InEnvironment: true}
			}
		}
		if longest.Step != "" {
			needed = append(needed, longest)
		}
	}
	return needed
}

// OutputsInCondition gives the outputs that a step's when reads. The key is empty where it reads all of a step's.
func OutputsInCondition(step v1alpha1.Step) (read []OutputReference) {
	for _, use := range readsOf(step.When, "steps") {
		if use.Key(2) != "phase" {
			read = append(read, OutputReference{Step: use.Key(1), Key: use.Key(3)})
		}
	}
	return read
}

func (p Policy) outputsNeededBy(step v1alpha1.Step) []OutputReference {
	return OutputsNeededBy(step, slices.Collect(maps.Keys(dependenciesOf(step, p.Spec.Steps))))
}

// outputsRead gives all that the policy's steps are known to read.
func (p Policy) outputsRead() (read []OutputReference) {
	for _, step := range p.Spec.Steps {
		read = slices.Concat(read, OutputsInCondition(step), p.outputsNeededBy(step))
	}
	return read
}

// ReadsOutputsOf reports whether any of the policy's steps is known to read an output of that one.
func (p Policy) ReadsOutputsOf(step string) bool {
	return slices.ContainsFunc(p.outputsRead(), func(read OutputReference) bool { return read.Step == step })
}

// MissingOutput says which output a step has not set, although a step without a when needs it. Such a step has not
// succeeded: while it is open, a correction of the policy still reaches it.
func (p Policy) MissingOutput(step string, outputs map[string]string) string {
	set := Outputs{step: maps.Clone(outputs)}
	maps.DeleteFunc(set[step], func(_, value string) bool { return value == "" })
	for _, dependent := range p.Spec.Steps {
		if dependent.When != "" {
			continue
		}
		for _, needed := range p.outputsNeededBy(dependent) {
			if needed.Step == step && !set.Has(needed) {
				return fmt.Sprintf("it has set no output %s, and step %s needs %s", needed.Key, dependent.Name, needed)
			}
		}
	}
	return ""
}
