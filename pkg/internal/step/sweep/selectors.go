package sweep

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// labelSelectors are a sweep's, for one cluster.
type labelSelectors struct {
	Select labels.Selector
	// Exclude is nil if the step has none.
	Exclude labels.Selector
}

// selectorsOf expands a sweep's selectors. A value that is no label value afterwards is an error,
// so no text can add a requirement.
func selectorsOf(step v1alpha1.SweepStep, variables plan.Variables) (labelSelectors, error) {
	selectors, errs := expandSelectors(step, variables, field.NewPath("sweep"))
	return selectors, errs.ToAggregate()
}

func expandSelectors(
	step v1alpha1.SweepStep, variables plan.Variables, at *field.Path,
) (selectors labelSelectors, errs field.ErrorList) {
	selectors.Select, errs = expandSelector(step.Selector, variables, at.Child("selector"))
	if step.Exclude == nil {
		return selectors, errs
	}
	exclude, more := expandSelector(*step.Exclude, variables, at.Child("exclude"))
	selectors.Exclude = exclude
	return selectors, append(errs, more...)
}

func expandSelector(
	template metav1.LabelSelector, variables plan.Variables, at *field.Path,
) (_ labels.Selector, errs field.ErrorList) {
	expand := func(value string, at *field.Path) string {
		expanded, err := variables.Expand(value, plan.Verbatim)
		plan.AddInvalid(&errs, at, value, err)
		return expanded
	}
	selector, requiresLabel := template.DeepCopy(), len(template.MatchLabels) > 0
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		selector.MatchLabels[key] = expand(selector.MatchLabels[key], at.Child("matchLabels").Key(key))
	}
	for i, requirement := range selector.MatchExpressions {
		requiresLabel = requiresLabel || requirement.Operator == metav1.LabelSelectorOpIn ||
			requirement.Operator == metav1.LabelSelectorOpExists
		for j, value := range requirement.Values {
			requirement.Values[j] = expand(value, at.Child("matchExpressions").Index(i).Child("values").Index(j))
		}
	}
	if !requiresLabel {
		errs = append(errs, field.Required(at,
			"an empty selector, or one of only NotIn and DoesNotExist, would match objects that have no label at all"))
	}
	var options metav1validation.LabelSelectorValidationOptions
	errs = append(errs, metav1validation.ValidateLabelSelector(selector, options, at)...)
	if len(errs) > 0 {
		return nil, errs
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		errs = append(errs, field.InternalError(at, err))
	}
	return parsed, errs
}

func identifiesOneCluster(selector metav1.LabelSelector) bool {
	values := slices.Collect(maps.Values(selector.MatchLabels))
	for _, requirement := range selector.MatchExpressions {
		if requirement.Operator == metav1.LabelSelectorOpIn && len(requirement.Values) == 1 {
			values = append(values, requirement.Values[0])
		}
	}
	return plan.IdentifiesOneCluster(values...)
}
