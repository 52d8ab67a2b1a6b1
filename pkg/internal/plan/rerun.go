package plan

import (
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// AcceptedOverride is an override that has taken effect.
type AcceptedOverride struct {
	v1alpha1.Override

	At time.Time
}

// AcceptedOverrides gives a Teardown's, in their order.
func AcceptedOverrides(teardown *v1alpha1.Teardown) (accepted []AcceptedOverride) {
	for i, answer := range teardown.Status.Overrides {
		if answer.Refusal == "" && i < len(teardown.Spec.Overrides) {
			accepted = append(accepted, AcceptedOverride{Override: teardown.Spec.Overrides[i], At: answer.SeenAt.Time})
		}
	}
	return accepted
}

// IsRerun reports whether a teardown has ended once, and was run again. Its cluster and that cluster's namespace are
// gone.
func IsRerun(status v1alpha1.TeardownStatus) bool { return len(status.EarlierVerdicts) > 0 }

// RerunInput names the object in the work namespace that stands in for an input in the latest rerun, if one does.
func RerunInput(teardown *v1alpha1.Teardown, input Input) string {
	for _, override := range slices.Backward(AcceptedOverrides(teardown)) {
		if override.Rerun != nil && !input.Shared {
			return override.Rerun.Inputs[input.Name]
		}
	}
	return ""
}
