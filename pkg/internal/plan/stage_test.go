package plan

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

func TestTheOrderOfPoliciesHoldsAcrossOneWithNoStepInTheStage(t *testing.T) {
	const late = "steps: [{name: late, stage: AfterInfrastructure, POD}]"

	built := Build(&v1alpha1.Teardown{}, Library{Live: []Policy{
		compile(
			"a",
			"{"+late+"}",
		),
		compile("b", "{after: [a], steps: [{name: early, POD}]}"),
		compile("c", "{after: [b], "+late+"}"),
	}})

	NewWithT(t).Expect(built.Steps[2].DependsOn).To(ConsistOf(StepID{"a", "late"}))
}

func TestAStepThatIsMovedToAnotherStageRunsAsItWasAtTheStart(t *testing.T) {
	original := compile("p", "steps: [{name: a, POD}]")
	moved := compile("p", "steps: [{name: a, stage: AfterInfrastructure, POD}]")
	teardown := &v1alpha1.Teardown{Status: v1alpha1.TeardownStatus{
		StartedAt: &metav1.Time{}, Policies: []v1alpha1.PolicySnapshot{{Name: "p", Revision: original.Revision}},
	}}

	built := Build(teardown, Library{Live: []Policy{moved}, Snapshots: map[string]Policy{original.Revision: original}})

	NewWithT(t).Expect(built.Steps).To(ConsistOf(HaveField("Definition", original.Spec.Steps[0])))
}
