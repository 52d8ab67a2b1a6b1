package e2e

import (
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

func (s *scenario) expectUninstallRefused(names ...string) {
	s.t.Helper()
	_, err := s.try("", "helm", "uninstall", localcluster.Release, "--namespace", localcluster.Namespace)
	s.Expect(err).To(MatchError(containAll(append(names, "not uninstalling")...)))
	controller := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: localcluster.Namespace, Name: localcluster.Release}}
	s.Expect(s.get(controller)()).To(Succeed())
	s.Expect(controller.Status.ReadyReplicas).To(BeEquivalentTo(1))
}

func testUpgradeAndUninstall(s *scenario) {
	s.helm("upgrade", localcluster.Chart, "--reuse-values", "--set", "inputs.namespaces={"+s.name+"},maxConcurrentSteps=10")
	s.secret(s.name, s.name+"-dns", "token")
	s.secret(s.name, "living-dns", "token")
	v := s.deleted(podStep("a", "echo before; "+untilSignalled+"; echo after", credentials(true)))
	living, pod := s.cluster(named("living")), v.runningPod("a")
	s.Eventually(living.copies).Should(HaveLen(1))

	s.helm("upgrade", localcluster.Chart, "--reuse-values", "--set", "podAnnotations.upgraded=yes")
	s.expectUninstallRefused("1 deletion", s.expand("DemoCluster.example.com/NAME/NAME"))
	listed, _ := s.try("", "helm", "list", "--namespace", localcluster.Namespace, "--no-headers")
	s.helm("rollback", strings.Fields(listed)[2])

	living.expectHeld()
	v.signal(pod)
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(ConsistOf(HaveField("UID", pod.UID)))

	s.helm("uninstall")

	s.Expect(living.get(living.holder)()).To(Succeed())
	s.Expect(living.holder.GetFinalizers()).To(BeEmpty())
	s.Expect(living.teardown().Name).To(BeEmpty())
	s.Expect(living.copies()).To(BeEmpty())
	s.Expect(living.everCreated()).To(BeEmpty())
	s.Expect(s.kubectl("get", "democlusters", "-A", "-o", "jsonpath={..finalizers}")).To(BeEmpty())
	s.Expect(strings.Split(v.logs(), "\n")[1:]).To(Equal([]string{"before", "after", ""}))

	s.Expect(s.env.Install(s.ctx)).To(Succeed())
	living.awaitPhase(v1alpha1.PhaseArmed)
}
