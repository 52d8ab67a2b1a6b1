package restart

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestPoliciesFollowTheValuesAndOneThatIsRefusedHoldsItsClusters(t *testing.T) {
	s := serial(t)
	provide := func(policies string) {
		file := filepath.Join(s.T.TempDir(), "values.yaml")
		s.Expect(os.WriteFile(file, []byte(s.Expand("imageVectorOverwrite: 'images: [{name: shell, ref: "+localcluster.Busybox+"}]'\npolicies: {"+policies+"}")), 0o600)).
			To(Succeed())
		upgrade(s, localcluster.Chart, "--values", file)
	}
	policy := func(field string) string {
		return "NAME: {selector: {matchLabels: {test: NAME}}, steps: [{name: a, " + field + ": 1m, pod: {template: {spec: {containers: [{name: main, image: shell, command: ['true']}]}}}}]}"
	}
	provide("first: {selector: {matchLabels: {test: none}}, steps: [{name: a, fence: {gracePeriod: 1s}}]}")
	s.Run("wait --for=create teardownpolicy/first")
	s.Run("wait --for=condition=Valid teardownpolicy/first")
	s.Run(`patch teardownpolicy first --type=merge -p {"spec":{"suspend":true}}`)
	byHand := s.PolicyNamed(s.Name+"-by-hand", v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{s.QuickStep("b")}})

	provide(policy(
		"timout",
	) + ", Not_A_Name: {selector: {matchLabels: {test: none}}}, first: {selector: {matchLabels: {test: none}}, steps: [{name: a, fence: {gracePeriod: 1s}}]}")

	s.Eventually(s.Run).
		WithArguments("get teardownpolicies").
		Should(ContainSubstring(`"Not_A_Name" is no name for a policy`))
	s.Expect(s.Run("get teardownpolicy first -o jsonpath={.spec.suspend}")).To(Equal("true"))
	v := s.Cluster()
	other := localcluster.DemoCluster(s.Name, "other")
	s.Create(other)
	s.Delete(v.Holder)
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.Message()).To(ContainAll("the chart's values for it were refused", `unknown field "spec.steps[0].timout"`))
	s.Expect(s.Get(other)()).To(Succeed())
	s.Expect(other).To(WithTransform((*unstructured.Unstructured).GetFinalizers, BeEmpty()))

	provide(policy("timeout"))

	s.Expect(v.LaunchedPod("a").Spec.Containers).To(ConsistOf(HaveField("Image", localcluster.Busybox)))
	s.Eventually(s.Names).
		WithArguments("teardownpolicies -l " + v1alpha1.GroupName + "/from-values").
		Should(ConsistOf(HaveSuffix("/NAME")))
	s.Expect(s.Get(byHand)()).To(Succeed())
}

func TestAnUpgradeBringsNewCRDsAndRetention(t *testing.T) {
	s := serial(t)
	old := s.Deleted(s.QuickStep("a"))
	old.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Eventually(old.Teardown).Should(HaveField("Spec.Holder.Released", true))
	living := s.Cluster(Named("living"))

	chart := filepath.Join(t.TempDir(), "chart")
	s.Expect(os.CopyFS(chart, os.DirFS(filepath.Join(s.Env.Tools.Root, localcluster.Chart)))).To(Succeed())
	crd := filepath.Join(chart, "files/crds", v1alpha1.GroupName+"_teardowns.yaml")
	content, _ := os.ReadFile(crd)
	s.Expect(os.WriteFile(crd, []byte(strings.Replace(string(content), "- td\n", "- td\n    - upgraded\n", 1)), 0o600)).
		To(Succeed())
	upgrade(s, chart, "--set", "retention.maxAge=1s")

	s.Expect(s.Kubectl("get", "crd", "teardowns."+v1alpha1.GroupName, "-o", "jsonpath={.spec.names.shortNames}")).
		To(ContainSubstring("upgraded"))
	s.Eventually(old.Teardown).Should(HaveField("Name", ""))
	s.Eventually(old.Secrets).Should(BeEmpty())
	s.Expect(living.Phase()).To(Equal(v1alpha1.PhaseArmed))
}

func TestOneSwitchSuspendsEverythingAndOneLimitCoversAllPolicies(t *testing.T) {
	s, other := serial(t), serial(t)
	upgrade(s, localcluster.Chart, "--set", "suspend=true")
	task := s.Task()
	var clusters []*Cluster
	// The first has its place in the queue before the second is deleted.
	for _, scenario := range []*Scenario{s, other} {
		v := scenario.Deleted(task.Step("a"))
		v.AwaitMessage("all teardowns are suspended")
		s.Expect(v.Step("a").Attempts).To(BeEmpty())
		clusters = append(clusters, v)
	}

	upgrade(s, localcluster.Chart, "--set", "maxConcurrentSteps=1")

	clusters[0].AwaitMessage("Busy")
	clusters[1].AwaitMessage("is queued")
	task.Finish()
	var attempts []v1alpha1.Attempt
	for _, v := range clusters {
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
		attempts = append(attempts, v.Ended("a", 1))
	}
	slices.SortFunc(attempts, func(a, b v1alpha1.Attempt) int { return a.StartedAt.Compare(b.StartedAt.Time) })
	s.Expect(attempts[1].StartedAt.Time).To(BeTemporally(">=", attempts[0].Cleaning.FinishedAt.Time))
}

func TestACopyIsUsedWhenTheNamespaceTakesTheControllersRightsWithIt(t *testing.T) {
	s := serial(t)
	upgrade(s, localcluster.Chart, "--set", "inputs.namespaces={"+s.Name+"}")
	s.Expect(s.ControllerMay("get", "secrets", "-n", "default")).To(BeFalse())
	s.Secret(s.Name, s.Name+"-dns", "saved-token")
	spec := v1alpha1.TeardownPolicySpec{Suspend: true, Steps: []v1alpha1.Step{PodStep("a", "true", Credentials(true))}}
	s.PolicyNamed(s.Name, spec)
	v := s.Cluster()
	s.Eventually(v.Copies).Should(HaveLen(1))

	s.Kubectl("delete", "namespace", s.Name, "--wait=false")
	s.Eventually(s.ControllerMay).WithArguments("get", "secrets", "-n", s.Name).Should(BeFalse())
	spec.Suspend = false
	s.PolicyNamed(s.Name, spec)

	v.LaunchedPod("a")
	s.Expect(v.Copies()).To(ConsistOf(HoldsToken("saved-token")))
}
