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
		errs = append(errs, validateStep(step, path.Child("steps").Index(i))...)
	}
	return errs
}

func validateStep(step v1alpha1.Step, path *field.Path) field.ErrorList {
	if step.Pod == nil {
		return field.ErrorList{field.Required(path.Child("pod"), "")}
	}
	return validatePodStep(*step.Pod, path.Child("pod"))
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
