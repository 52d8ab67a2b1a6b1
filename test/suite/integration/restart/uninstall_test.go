package restart

import (
	"slices"
	"strings"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestTheControllersRightsFollowItsTriggers(t *testing.T) {
	s := serial(t)
	s.Expect(s.ControllerMay("create", "pods", "-n", WorkNamespace)).To(BeTrue())
	for _, denied := range []string{"create pods -n default", "create secrets -n default", "list secrets -n default", "list secrets -n " + WorkNamespace, "list namespaces"} {
		s.Expect(s.ControllerMay(strings.Fields(denied)...)).To(BeFalse(), denied)
	}

	upgrade(s, localcluster.Chart, "--set", "triggers.gardener.enabled=true")

	s.Expect(s.ControllerMay("create", "pods", "-n", "default")).To(BeTrue())
	s.Expect(s.ControllerMay("list", "secrets", "--all-namespaces")).To(BeFalse())
}

// prepareUninstall runs the command of Helm's hook, with the hook's own Role.
func prepareUninstall(s *Scenario) error {
	hooks, err := s.Try("", "helm", "get", "hooks", localcluster.Release, "--namespace", localcluster.Namespace)
	s.Expect(err).NotTo(HaveOccurred())
	s.Apply(
		slices.DeleteFunc(strings.Split(hooks, "---\n"),
			func(hook string) bool { return !strings.Contains(hook, "\nkind: Role") })...)
	s.Eventually(s.ControllerMay).WithArguments("list", "pods", "-n", localcluster.Namespace).Should(BeTrue())
	return host.Run(s.Ctx, "prepare-uninstall")
}

func TestAnUninstallRefusesAShootThatWasDeletedWhileTheControllerWasDown(t *testing.T) {
	s := serial(t)
	upgrade(s, localcluster.Chart, "--set", "triggers.gardener.enabled=true")
	shoot, v := s.Shoot()

	whileControllerIsDown(s, func() {
		shoot.DeletionTimestamp = new(metav1.Now())
		s.Expect(shoot.Sync(s.Ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateProcessing)).
			To(Succeed())

		s.Expect(prepareUninstall(s)).To(MatchError(ContainAll("not uninstalling", shoot.Status.TechnicalID+"/teardown")))

		s.Expect(v.Phase()).To(Equal(v1alpha1.PhaseArmed))
	})
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestAnUninstallLetsLivingClustersGo(t *testing.T) {
	s := serial(t)
	s.Secret(s.Name, s.Name+"-dns", "token")
	s.Policy(PodStep("a", "true", Credentials(true)))
	v := s.Cluster()
	s.Eventually(v.Copies).Should(HaveLen(1))

	whileControllerIsDown(s, func() {
		s.Expect(prepareUninstall(s)).To(Succeed())

		s.Expect(v.Get(v.Holder)()).To(Succeed())
		s.Expect(v.Holder.GetFinalizers()).To(BeEmpty())
		s.Expect(v.Teardown().Name).To(BeEmpty())
		s.Expect(v.Copies()).To(BeEmpty())
	})
	v.AwaitPhase(v1alpha1.PhaseArmed)
	s.Expect(v.EverCreated()).To(BeEmpty())
}
