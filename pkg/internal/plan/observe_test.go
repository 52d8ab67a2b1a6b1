package plan_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

func compileObserver(g *WithT, fields string) plan.Policy {
	var spec v1alpha1.TeardownPolicySpec
	g.Expect(yaml.UnmarshalStrict([]byte("{selector: {}, mode: Observe, "+fields+"}"), &spec)).To(Succeed())
	return plan.Compile("observe", spec)
}

func TestAPolicyThatObservesAlwaysAsksTheCloudOnce(t *testing.T) {
	g := NewWithT(t)
	for fields, steps := range map[string]int{
		"": 1,
		"steps: [{name: own, cloud: {kinds: [Volume]}}]":                                     1,
		"steps: [{name: cmdb, http: {request: {method: GET, url: 'https://cmdb.example'}}}]": 2,
	} {
		policy := compileObserver(g, fields)

		g.Expect(policy.Problem).To(BeEmpty(), fields)
		g.Expect(policy.Spec.Steps).To(And(HaveLen(steps), ContainElement(HaveField("Cloud", Not(BeNil())))), fields)
	}
}

func TestAPolicyThatObservesCanNeitherChangeAnythingNorWait(t *testing.T) {
	g := NewWithT(t)
	const reads = "spec.steps[0]: Forbidden: in the mode Observe, a step may only read"
	for step, want := range map[string]string{
		"cloud: {action: Delete}": reads,
		"volumes: {}":             reads,
		"loadBalancers: {}":       reads,
		"fence: {}":               reads,
		"approval: {}":            reads,
		"sweep: {resources: [configmaps], selector: {matchLabels: {a: b}}}":                               reads,
		"pod: {template: {spec: {containers: [{name: main, image: a}]}}}":                                 reads,
		"http: {request: {url: 'https://a.example'}}":                                                     reads,
		"http: {request: {method: GET, url: 'https://a.example'}, onTimeout: {url: 'https://a.example'}}": reads,
		"cloud: {}, onFailure: Block":                                                                     "spec.steps[0].onFailure",
		"cloud: {}, stage: AfterInfrastructure":                                                           "spec.steps[0].stage",
	} {
		g.Expect(compileObserver(g, "steps: [{name: a, "+step+"}]").Problem).To(ContainSubstring(want), step)
	}
	g.Expect(compileObserver(g, "maxClustersPerHour: 1").Problem).To(ContainSubstring("spec.maxClustersPerHour"))
}

func TestNoStepWaitsForAPolicyThatObserves(t *testing.T) {
	g := NewWithT(t)
	enforcing := func(name string, after ...string) plan.Policy {
		return plan.Compile(
			name,
			v1alpha1.TeardownPolicySpec{After: after, Steps: []v1alpha1.Step{{Name: "a", Volumes: &v1alpha1.VolumesStep{}}}},
		)
	}

	work := plan.Build(&v1alpha1.Teardown{}, plan.Library{Live: []plan.Policy{
		enforcing("first"), compileObserver(g, "after: [first]"), enforcing("third", "observe"),
	}})

	g.Expect(work.Steps[2].DependsOn).To(ConsistOf(plan.StepID{Policy: "first", Name: "a"}))
}
