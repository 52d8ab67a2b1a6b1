package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

func testPoliciesFromValues(s *scenario) {
	upgrade := func(policies string) {
		file := filepath.Join(s.t.TempDir(), "values.yaml")
		s.Expect(os.WriteFile(file, []byte(s.expand("imageVectorOverwrite: 'images: [{name: shell, ref: "+localcluster.Busybox+"}]'\npolicies: {"+policies+"}")), 0o600)).To(Succeed())
		settings := slices.DeleteFunc(slices.Clone(s.env.Values), func(value string) bool { return strings.HasPrefix(value, "policies.") })
		s.helm("upgrade", localcluster.Chart, "--values", "test/localcluster/values.yaml", "--values", file, "--set", strings.Join(settings, ","))
	}
	policy := func(field string) string {
		return "NAME: {selector: {matchLabels: {test: NAME}}, steps: [{name: a, " + field + ": 1m, pod: {template: {spec: {containers: [{name: main, image: shell, command: ['true']}]}}}}]}"
	}
	// It came with the first install, in the same release as its CRD.
	s.run("wait --for=condition=Valid teardownpolicy/first")
	s.run(`patch teardownpolicy first --type=merge -p {"spec":{"suspend":true}}`)
	byHand := s.policyNamed(s.name+"-by-hand", v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{podStep("b", "true")}})

	upgrade(policy("timout") + ", Not_A_Name: {selector: {matchLabels: {test: none}}}, first: {selector: {matchLabels: {test: none}}, steps: [{name: a, fence: {gracePeriod: 1s}}]}")

	s.Expect(s.run("get teardownpolicy first -o jsonpath={.spec.suspend}")).To(Equal("true"))
	s.Eventually(s.run).WithArguments("get teardownpolicies").Should(ContainSubstring(`"Not_A_Name" is no name for a policy`))
	v := s.cluster()
	other := localcluster.DemoCluster(s.name, "other")
	s.create(other)
	s.delete(v.holder)
	v.awaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.message()).To(containAll("the chart's values for it were refused", `unknown field "spec.steps[0].timout"`))
	s.Expect(s.get(other)()).To(Succeed())
	s.Expect(other).To(WithTransform((*unstructured.Unstructured).GetFinalizers, BeEmpty()))

	upgrade(policy("timeout"))

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreatedFor("a")).To(ConsistOf(HaveField("Spec.Containers", ConsistOf(HaveField("Image", localcluster.Busybox)))))
	s.Eventually(s.names).WithArguments("teardownpolicies -l " + v1alpha1.GroupName + "/from-values").Should(ConsistOf(HaveSuffix("/NAME")))
	s.Expect(s.get(byHand)()).To(Succeed())
}
