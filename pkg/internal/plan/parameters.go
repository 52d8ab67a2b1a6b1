package plan

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const maxParameterValue = 256

// ParameterVariable is the environment variable that carries a parameter.
func ParameterVariable(name string) string {
	return "TEARDOWN_PARAM_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

func validateParameters(parameters []v1alpha1.Parameter, at *field.Path) (errs field.ErrorList) {
	variables := sets.New[string]()
	for i, parameter := range parameters {
		at, variable := at.Index(i), ParameterVariable(parameter.Name)
		if variables.Has(variable) {
			errs = append(errs, field.Invalid(at.Child("name"), parameter.Name, "another parameter is "+variable+" too"))
		}
		variables.Insert(variable)
		_, err := regexp.Compile(parameter.Pattern)
		AddInvalid(&errs, at.Child("pattern"), parameter.Pattern, err)
		if value := parameter.Default; err == nil && value != nil {
			AddInvalid(&errs, at.Child("default"), *value, accept(parameter, *value))
		}
	}
	return errs
}

func accept(parameter v1alpha1.Parameter, value string) error {
	switch {
	case len(value) > maxParameterValue:
		return fmt.Errorf("may have at most %d bytes", maxParameterValue)
	case strings.ContainsFunc(value, unicode.IsControl):
		return errors.New("may not contain control characters")
	case len(parameter.Enum) > 0 && !slices.Contains(parameter.Enum, value):
		return fmt.Errorf("must be one of %s", printable.Line(strings.Join(parameter.Enum, ", "), 200))
	case len(parameter.Enum) > 0:
		return nil
	}
	pattern, err := regexp.Compile(parameter.Pattern)
	if err != nil {
		return err
	}
	// Unlike anchors around the pattern, this cannot be undone by anything inside it.
	pattern.Longest()
	if match := pattern.FindStringIndex(value); match == nil || match[1]-match[0] != len(value) {
		return fmt.Errorf("must match %s", parameter.Pattern)
	}
	return nil
}

// parameters gives the values for one cluster. A mistake never falls back to a default, which might
// name something that the owner wants to keep.
func (p Policy) parameters(spec v1alpha1.TeardownSpec) (map[string]string, error) {
	if spec.ConfigError != "" && len(p.Spec.Parameters) > 0 {
		return nil, errors.New(spec.ConfigError)
	}
	choice, _ := p.choice(spec)
	var values map[string]string
	for _, parameter := range p.Spec.Parameters {
		value, set := choice.Parameters[parameter.Name]
		if !set && parameter.Default == nil {
			return nil, fmt.Errorf("parameter %s of policy %s is required", parameter.Name, p.Name)
		} else if !set {
			value = *parameter.Default
		}
		if err := accept(parameter, value); err != nil {
			return nil, fmt.Errorf(
				"parameter %s of policy %s is %q, but %w",
				parameter.Name,
				p.Name,
				printable.Clip(value, 80),
				err,
			)
		}
		if values == nil {
			values = map[string]string{}
		}
		values[parameter.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(choice.Parameters)) {
		if _, declared := values[name]; !declared {
			return nil, fmt.Errorf("policy %s has no parameter %q", p.Name, printable.Clip(name, 80))
		}
	}
	return values, nil
}

// parametersAtDeletion keeps an owner from changing what a condition says. A config that could not be used at that time
// has been corrected since, or it still holds the policy.
func (p Policy) parametersAtDeletion(spec v1alpha1.TeardownSpec) (map[string]string, error) {
	if spec.AtDeletion != nil {
		if values, err := p.parameters(v1alpha1.TeardownSpec{Choices: spec.AtDeletion.Choices}); err == nil {
			return values, nil
		}
	}
	return p.parameters(spec)
}

func (p Policy) choice(spec v1alpha1.TeardownSpec) (v1alpha1.PolicyChoice, bool) {
	for _, choice := range spec.Choices {
		if choice.Name == p.Name {
			return choice, true
		}
	}
	return v1alpha1.PolicyChoice{}, false
}
