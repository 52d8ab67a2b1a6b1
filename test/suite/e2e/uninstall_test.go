package e2e

import (
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func expectUninstallRefused(s *Scenario, names ...string) {
	s.T.Helper()
	_, err := s.Try("", "helm", "uninstall", localcluster.Release, "--namespace", localcluster.Namespace)
	s.Expect(err).To(MatchError(ContainAll(append(names, "not uninstalling")...)))
	controller := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: localcluster.Namespace, Name: localcluster.Release},
	}
	s.Expect(s.Get(controller)()).To(Succeed())
	s.Expect(controller.Status.ReadyReplicas).To(BeEquivalentTo(1))
}

func testUpgradeAndUninstall(s *Scenario) {
	s.Secret(s.Name, s.Name+"-dns", "token")
	s.Secret(s.Name, "living-dns", "token")
	v := s.Deleted(PodStep("a", "echo before; "+untilSignalled+"; echo after", Credentials(true)))
	living, pod := s.Cluster(Named("living")), v.RunningPod("a")
	s.Eventually(living.Copies).Should(HaveLen(1))

	s.Helm("upgrade", localcluster.Chart, "--reuse-values", "--set", "policies.first.suspend=true")
	s.Run("wait --for=jsonpath={.spec.suspend}=true teardownpolicy/first")
	expectUninstallRefused(s, "1 deletion", s.Expand("DemoCluster.example.com/NAME/NAME"))
	listed, _ := s.Try("", "helm", "list", "--namespace", localcluster.Namespace, "--no-headers")
	s.Helm("rollback", strings.Fields(listed)[2])

	living.ExpectHeld()
	v.Signal(pod)
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.EverCreated()).To(ConsistOf(HaveField("UID", pod.UID)))

	s.Helm("uninstall")

	s.Expect(living.Get(living.Holder)()).To(Succeed())
	s.Expect(living.Holder.GetFinalizers()).To(BeEmpty())
	s.Expect(living.Teardown().Name).To(BeEmpty())
	s.Expect(living.Copies()).To(BeEmpty())
	s.Expect(living.EverCreated()).To(BeEmpty())
	s.Expect(s.Kubectl("get", "democlusters", "-A", "-o", "jsonpath={..finalizers}")).To(BeEmpty())
	s.Expect(strings.Split(v.Logs(), "\n")[1:]).To(Equal([]string{"before", "after", ""}))

	s.Expect(bare.Install(s.Ctx)).To(Succeed())
	living.AwaitPhase(v1alpha1.PhaseArmed)
}
