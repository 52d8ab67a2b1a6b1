package plan

import (
	"slices"
	"strings"

	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const maxProblem = 400

// validate finds what the CRD's schema cannot.
func validate(spec v1alpha1.TeardownPolicySpec) field.ErrorList {
	path := field.NewPath("spec")
	errs := metav1validation.ValidateLabelSelector(&spec.Selector, metav1validation.LabelSelectorValidationOptions{}, path.Child("selector"))
	errs = append(errs, validateParameters(spec.Parameters, path.Child("parameters"))...)
	for i, step := range spec.Steps {
		errs = append(errs, validateStep(step, spec.Parameters, path.Child("steps").Index(i))...)
	}
	return append(errs, validateDependencies(spec.Steps, path.Child("steps"))...)
}

func validateStep(step v1alpha1.Step, parameters []v1alpha1.Parameter, path *field.Path) field.ErrorList {
	switch {
	case step.Pod != nil:
		return append(validatePodStep(*step.Pod, path.Child("pod")), validateInputs(step.Pod.Inputs, parameters, path.Child("pod", "inputs"))...)
	case step.Job != nil:
		return append(validateJobStep(*step.Job, path.Child("job")), validateInputs(step.Job.Inputs, parameters, path.Child("job", "inputs"))...)
	}
	return field.ErrorList{field.Required(path.Child("pod"), "")}
}

// describe sorts the errors, so that an unchanged policy gets an unchanged message.
func describe(errs field.ErrorList) string {
	const shown = 5
	var lines []string
	for _, err := range errs {
		lines = append(lines, text.Line(err.Error(), maxProblem))
	}
	slices.Sort(lines)
	if len(lines) > shown {
		lines = append(lines[:shown], "and "+text.Count(len(lines)-shown, "more error"))
	}
	return strings.Join(lines, "; ")
}
