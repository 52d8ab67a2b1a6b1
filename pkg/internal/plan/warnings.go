package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

var policyVariable = regexp.MustCompile(`\$\{((?:cluster|params|steps)\.[^}]*)\}`)

// Warnings say what can run, but is unlikely to do what its author meant. They leave the policy valid.
func (p Policy) Warnings(watched WatchedKinds) (warnings []string) {
	spec := field.NewPath("spec")
	for i, kind := range p.Spec.Kinds {
		if warning := watched.warn(kind); warning != "" {
			warnings = append(warnings, fmt.Sprintf("%s: %s", spec.Child("kinds").Index(i), warning))
		}
	}
	for i, step := range p.Spec.Steps {
		for _, read := range readsOf(step.When, "cluster") {
			for _, literal := range read.Literals {
				if warning := watched.warn(literal); read.Key(1) == "kind" && warning != "" {
					warnings = append(warnings, fmt.Sprintf("%s: %s", spec.Child("steps").Index(i).Child("when"), warning))
				}
			}
		}
		kind, definition := read(step)
		warnings = append(warnings, definition.Warnings(p.Spec.Parameters, spec.Child("steps").Index(i).Child(kind))...)
	}
	for i, warning := range warnings {
		warnings[i] = printable.Line(warning, maxFault)
	}
	return warnings
}

// environmentOf gives, for each variable of a policy, the environment variable that a pod has instead.
func environmentOf(parameters []v1alpha1.Parameter) map[string]string {
	environment := map[string]string{
		"cluster.name": "TEARDOWN_CLUSTER_NAME", "cluster.namespace": "TEARDOWN_CLUSTER_NAMESPACE",
		"cluster.uid": "TEARDOWN_CLUSTER_UID", "cluster.technicalID": "TEARDOWN_CLUSTER_TECHNICAL_ID",
	}
	for _, parameter := range parameters {
		environment["params."+parameter.Name] = ParameterVariable(parameter.Name)
	}
	return environment
}

// WarnOfVariables looks for variables in every string of a JSON value that goes into a pod.
func WarnOfVariables(value json.RawMessage, parameters []v1alpha1.Parameter, at *field.Path) (warnings []string) {
	if !policyVariable.Match(value) {
		return nil
	}
	var content string
	if json.Unmarshal(value, &content) != nil {
		for _, member := range splitJSON(value, at).members {
			warnings = append(warnings, WarnOfVariables(member.value, parameters, member.at)...)
		}
		return warnings
	}
	environment := environmentOf(parameters)
	for _, match := range policyVariable.FindAllStringSubmatch(content, -1) {
		remedy := "the environment variables are " + strings.Join(slices.Sorted(maps.Values(environment)), ", ")
		name := environment[match[1]]
		if output := outputVariable.FindStringSubmatch(match[1]); output != nil {
			name = OutputVariable(output[1], output[2])
		}
		if name != "" {
			remedy = "use the environment variable " + name + ", written $(" + name + ") in command, args and env"
		}
		warning := fmt.Sprintf("%s: %s is not expanded in a pod; %s", at, match[0], remedy)
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
