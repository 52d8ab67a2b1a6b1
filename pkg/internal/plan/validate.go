package plan

import (
	"slices"
	"strings"

	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// maxProblem leaves room in a condition's message, which may have 32 KiB.
const maxFault, maxProblem = 400, 8 << 10

// validate finds what the CRD's schema cannot.
func validate(spec v1alpha1.TeardownPolicySpec) field.ErrorList {
	path := field.NewPath("spec")
	errs := metav1validation.ValidateLabelSelector(&spec.Selector, metav1validation.LabelSelectorValidationOptions{},
		path.Child("selector"))
	errs = append(errs, validateParameters(spec.Parameters, path.Child("parameters"))...)
	for i, step := range spec.Steps {
		at := path.Child("steps").Index(i)
		kind, definition := read(step)
		if kind == "" {
			errs = append(errs, field.Required(at, "the step has no kind"))
		}
		dependencies := dependenciesOf(step, spec.Steps)
		errs = append(errs, definition.Validate(sampleVariables(spec.Parameters, dependencies), at.Child(kind))...)
		AddInvalid(&errs, at.Child("when"), field.OmitValueType{}, validateWhen(step.When, spec.Parameters, dependencies))
		if definition.IsApproval() && (step.Timeout != nil || step.OnFailure == v1alpha1.FailureContinues) {
			errs = append(errs, field.Forbidden(at, "an approval waits without a deadline; remove timeout and onFailure"))
		}
	}
	errs = append(errs, validateObserver(spec, path)...)
	errs = append(errs, validateStages(spec.Steps, path.Child("steps"))...)
	return append(errs, validateDependencies(spec.Steps, path.Child("steps"))...)
}

// AddInvalid adds a field's error to a list, unless the error is nil.
func AddInvalid(errs *field.ErrorList, at *field.Path, value any, err error) {
	if err != nil {
		*errs = append(*errs, field.Invalid(at, value, err.Error()))
	}
}

// describe sorts the errors, so that an unchanged policy gets an unchanged message.
func describe(errs field.ErrorList) (lines []string) {
	for _, err := range errs {
		lines = append(lines, printable.Line(err.Error(), maxFault))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Summarize joins as many lines as fit into a message, and counts the rest.
func Summarize(lines []string, noun string) string {
	size := 0
	for i, line := range lines {
		size += len(line)
		if size > maxProblem {
			return strings.Join(lines[:i], "; ") + "; and " + phrase.Count(len(lines)-i, "more "+noun)
		}
	}
	return strings.Join(lines, "; ")
}
