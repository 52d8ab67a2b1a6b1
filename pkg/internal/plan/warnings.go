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
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const helmHook = "helm.sh/hook"

var policyVariable = regexp.MustCompile(`\$\{((?:cluster|params)\.[^}]*)\}`)

// Warnings say what can run, but is unlikely to do what its author meant. They leave the policy valid.
func (p Policy) Warnings(watched WatchedKinds) (warnings []string) {
	spec := field.NewPath("spec")
	for i, kind := range p.Spec.Kinds {
		if warning := watched.warn(kind); warning != "" {
			warnings = append(warnings, fmt.Sprintf("%s: %s", spec.Child("kinds").Index(i), warning))
		}
	}
	environment := environmentOf(p.Spec.Parameters)
	for i, step := range p.Spec.Steps {
		warnings = append(warnings, warnOfWorkload(step, environment, spec.Child("steps").Index(i))...)
	}
	for i, warning := range warnings {
		warnings[i] = text.Line(warning, maxFault)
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

func warnOfWorkload(step v1alpha1.Step, environment map[string]string, at *field.Path) (warnings []string) {
	var template json.RawMessage
	switch at = at.Child(string(KindOf(step))); KindOf(step) {
	case Pod:
		template = step.Pod.Template.Raw
	case Job:
		template = step.Job.Template.Raw
	default:
		return nil
	}
	var pasted struct {
		Metadata struct{ Annotations map[string]json.RawMessage }
	}
	if json.Unmarshal(template, &pasted) == nil && pasted.Metadata.Annotations[helmHook] != nil {
		warnings = append(warnings, fmt.Sprintf("%s: Helm's hook annotations have no effect here; order steps with dependsOn",
			at.Child("template", "metadata", "annotations").Key(helmHook)))
	}
	workload := WorkloadOf(step)
	commands, _ := json.Marshal(v1alpha1.Workload{Verify: workload.Verify, Preflight: workload.Preflight}) // plain data
	return slices.Concat(warnings,
		warnOfVariables(template, environment, at.Child("template")), warnOfVariables(commands, environment, at))
}

// warnOfVariables looks at every string in a JSON value.
func warnOfVariables(value json.RawMessage, environment map[string]string, at *field.Path) (warnings []string) {
	if !policyVariable.Match(value) {
		return nil
	}
	var content string
	if json.Unmarshal(value, &content) != nil {
		for _, member := range splitJSON(value, at).members {
			warnings = append(warnings, warnOfVariables(member.value, environment, member.at)...)
		}
		return warnings
	}
	for _, match := range policyVariable.FindAllStringSubmatch(content, -1) {
		remedy := "the environment variables are " + strings.Join(slices.Sorted(maps.Values(environment)), ", ")
		if name, known := environment[match[1]]; known {
			remedy = "use the environment variable " + name + ", written $(" + name + ") in command, args and env"
		}
		warning := fmt.Sprintf("%s: %s is not expanded in a pod; %s", at, match[0], remedy)
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
