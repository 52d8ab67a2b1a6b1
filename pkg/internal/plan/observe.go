package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// defaultObserver is the step that a policy in the mode Observe gets, unless it has a step that asks the cloud.
const defaultObserver = "cloud"

// Mode is never empty.
func (p Policy) Mode() v1alpha1.Mode { return cmp.Or(p.Spec.Mode, v1alpha1.ModeEnforce) }

func observes(spec v1alpha1.TeardownPolicySpec) bool { return spec.Mode == v1alpha1.ModeObserve }

// withObserveDefaults spells out what the mode Observe implies, so that a snapshot means the same in every release.
func withObserveDefaults(spec v1alpha1.TeardownPolicySpec) v1alpha1.TeardownPolicySpec {
	if !observes(spec) {
		return spec
	}
	spec.Steps = slices.Clone(spec.Steps)
	if !slices.ContainsFunc(spec.Steps,
		func(step v1alpha1.Step) bool { return step.Cloud != nil || step.Name == defaultObserver }) {
		spec.Steps = append(spec.Steps, v1alpha1.Step{Name: defaultObserver, Cloud: &v1alpha1.CloudStep{}})
	}
	for i := range spec.Steps {
		spec.Steps[i].OnFailure = cmp.Or(spec.Steps[i].OnFailure, v1alpha1.FailureContinues)
	}
	return spec
}

func validateObserver(spec v1alpha1.TeardownPolicySpec, at *field.Path) (errs field.ErrorList) {
	forbid := func(isSet bool, at *field.Path, why string) {
		if isSet && observes(spec) {
			errs = append(errs, field.Forbidden(at, "in the mode Observe, "+why))
		}
	}
	forbid(spec.MaxClustersPerHour > 0, at.Child("maxClustersPerHour"), "nothing waits for an approval")
	for i, step := range spec.Steps {
		at := at.Child("steps").Index(i)
		forbid(!DefinitionOf(step).OnlyReads(), at,
			"a step may only read: use a cloud step with action Report, or an http step that sends only GET")
		forbid(step.Name == defaultObserver && step.Cloud == nil, at.Child("name"), "only a cloud step may have this name")
		forbid(step.OnFailure == v1alpha1.FailureBlocks, at.Child("onFailure"), "no step blocks")
		forbid(IsLate(step.Stage), at.Child("stage"), "no step waits for the deletion of the infrastructure")
	}
	return errs
}
