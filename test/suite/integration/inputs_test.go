package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestWithoutACopyTheMissingSecretIsNamed(t *testing.T) {
	s := parallel(t)
	secret := s.Secret(s.Name, s.Name+"-dns", "first-token")
	s.Policy(PodStep("a", "true", Credentials(false)))
	v := s.Cluster()
	s.Expect(v.Copies()).To(BeEmpty())

	s.Delete(secret)
	s.Delete(v.Holder)

	s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeFailed, "InputMissing"))
	v.AwaitMessage("input creds: Secret " + s.Name + "/" + secret.Name + " does not exist")
	v.ExpectHeld()
	s.Expect(v.EverCreated()).To(BeEmpty())

	s.Secret(s.Name, secret.Name, "restored")
	v.LaunchedPod("a")
	s.Expect(v.Copies()).To(ConsistOf(HoldsToken("restored")))
	v.Override("skip", "a", "--reason=no node")
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.Copies()).To(BeEmpty())
}

func TestAClusterThatLeavesAliveLeavesNoCopy(t *testing.T) {
	s := parallel(t)
	s.Secret(s.Name, s.Name+"-dns", "first-token")
	policy := s.Policy(PodStep("a", "true", Credentials(true)))
	v := s.Cluster()
	s.Expect(v.Copies()).To(HaveLen(1))

	s.Delete(policy)

	s.Eventually(v.Teardown).Should(HaveField("Name", ""))
	s.Eventually(v.Copies).Should(BeEmpty())
}
