package plan

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestALateStepIsOutsideTheClusterAndLast(t *testing.T) {
	const late = "stage: AfterInfrastructure"
	for steps, want := range map[string]string{
		"{name: a, " + late + ", volumes: {}}":                         "spec.steps[0].stage: Invalid value: \"AfterInfrastructure\": the step works inside",
		"{name: a, " + late + ", POD}, {name: b, dependsOn: [a], POD}": "spec.steps[1].dependsOn[0]: Invalid value: \"a\": that step runs in a later stage",
	} {
		NewWithT(t).Expect(compile("p", "steps: ["+steps+"]").Problem).To(ContainSubstring(want))
	}
}

func TestPoliciesAreOrderedWithinEachStage(t *testing.T) {
	const steps = "steps: [{name: early, POD}, {name: late, stage: AfterInfrastructure, dependsOn: [early], POD}]"

	built := Build(
		&v1alpha1.Teardown{},
		Library{Live: []Policy{compile("a", "{"+steps+"}"), compile("b", "{after: [a], "+steps+"}")}},
	)

	NewWithT(t).Expect(built.Steps[2:]).To(HaveExactElements(
		HaveField("DependsOn", ConsistOf(StepID{"a", "early"})),
		HaveField("DependsOn", ConsistOf(StepID{"b", "early"}, StepID{"a", "late"}))))
}
