package receipt

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

// Override is an override, and when the controller saw it.
type Override struct{ When, What string }

// OverridesOf gives a Teardown's overrides in their order.
func OverridesOf(teardown *v1alpha1.Teardown) (overrides []Override) {
	for i, override := range teardown.Spec.Overrides {
		when, refusal := "not yet seen", ""
		if answers := teardown.Status.Overrides; i < len(answers) {
			when, refusal = Stamp(answers[i].SeenAt.Time), answers[i].Refusal
		}
		overrides = append(overrides, Override{When: when, What: engine.DescribeOverride(override, refusal)})
	}
	return overrides
}
