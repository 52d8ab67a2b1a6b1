package receipt

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

// Decree is an override, and when the controller saw it.
type Decree struct{ When, What string }

// DecreesOf gives a Teardown's overrides in their order.
func DecreesOf(teardown *v1alpha1.Teardown) (decrees []Decree) {
	for i, override := range teardown.Spec.Overrides {
		when, refusal := "not yet seen", ""
		if answers := teardown.Status.Overrides; i < len(answers) {
			when, refusal = Stamp(answers[i].SeenAt.Time), answers[i].Refusal
		}
		decrees = append(decrees, Decree{When: when, What: engine.Decree(override, refusal)})
	}
	return decrees
}
