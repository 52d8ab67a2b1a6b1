package plan

import (
	"regexp"
	"slices"
	"strings"

	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// maxProblem leaves room in a condition's message, which may have 32 KiB.
const maxFault, maxProblem = 400, 8 << 10

// validate finds what the CRD's schema cannot.
func validate(spec v1alpha1.TeardownPolicySpec) field.ErrorList {
	path := field.NewPath("spec")
	errs := metav1validation.ValidateLabelSelector(&spec.Selector, metav1validation.LabelSelectorValidationOptions{}, path.Child("selector"))
	errs = append(errs, validateParameters(spec.Parameters, path.Child("parameters"))...)
	for i, step := range spec.Steps {
		errs = append(errs, validateStep(step, sampleVariables(spec.Parameters), path.Child("steps").Index(i))...)
	}
	return append(errs, validateDependencies(spec.Steps, path.Child("steps"))...)
}

func validateStep(step v1alpha1.Step, variables Variables, at *field.Path) field.ErrorList {
	switch KindOf(step) {
	case Pod:
		return append(validatePodStep(*step.Pod, at.Child("pod")), validateInputs(step.Pod.Inputs, variables, at.Child("pod", "inputs"))...)
	case Job:
		return append(validateJobStep(*step.Job, at.Child("job")), validateInputs(step.Job.Inputs, variables, at.Child("job", "inputs"))...)
	case Fence:
		return validateResources(step.Fence.Resources, at.Child("fence", "resources"))
	case Sweep:
		return validateSweep(*step.Sweep, variables, at.Child("sweep"))
	case LoadBalancers:
		return validateFinalizers(step.LoadBalancers.Finalizers, at.Child("loadBalancers", "finalizers"))
	case Volumes:
		return nil
	case HTTP:
		return validateHTTP(*step.HTTP, variables, at.Child("http"))
	}
	return field.ErrorList{field.Required(at, "the step has no kind")}
}

// describe sorts the errors, so that an unchanged policy gets an unchanged message.
func describe(errs field.ErrorList) (lines []string) {
	for _, err := range errs {
		lines = append(lines, text.Line(err.Error(), maxFault))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Summarize joins as many lines as fit into a message, and counts the rest.
func Summarize(lines []string, noun string) string {
	size := 0
	for i, line := range lines {
		if size += len(line); size > maxProblem {
			return strings.Join(lines[:i], "; ") + "; and " + text.Count(len(lines)-i, "more "+noun)
		}
	}
	return strings.Join(lines, "; ")
}

var resourceNames = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*(,[A-Za-z0-9][A-Za-z0-9.-]*)*$`)

func validateResources(names []string, at *field.Path) (errs field.ErrorList) {
	for i, name := range names {
		if !resourceNames.MatchString(name) {
			errs = append(errs, field.Invalid(at.Index(i), name, "must be a resource as kubectl spells it, such as pvc, ConfigMap or certificates.cert-manager.io"))
		}
	}
	return errs
}

func validateFinalizers(names []string, at *field.Path) (errs field.ErrorList) {
	for i, name := range names {
		if len(validation.IsQualifiedName(name)) > 0 {
			errs = append(errs, field.Invalid(at.Index(i), name, "must be a finalizer's whole name, such as example.com/cleanup"))
		}
	}
	return errs
}
