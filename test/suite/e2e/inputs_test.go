package e2e

import (
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1constants "github.com/gardener/gardener/pkg/apis/security/v1alpha1/constants"
	. "github.com/onsi/gomega"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func hasToken(want string) string {
	return "[ \"$(cat /teardown/inputs/creds/token)\" = " + want + " ]"
}

func TestThePodGetsTheNewestCopyOfCredentialsThatWentWithTheCluster(t *testing.T) {
	s := parallel(t)
	secret := s.Secret(s.Name, s.Name+"-dns", "first-token")
	s.Policy(PodStep("a", "cat /teardown/inputs/creds/token; "+hasToken("second-token"), Credentials(true)))
	v := s.Cluster()
	s.Expect(v.Copies()).To(ConsistOf(HoldsToken("first-token")))
	s.Patch(secret, `{"stringData":{"token":"second-token"}}`)
	s.Eventually(v.Copies).Should(ConsistOf(HoldsToken("second-token")))

	s.Delete(secret)
	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Copies()).To(BeEmpty())
	s.Expect(v.Logs()).To(HaveSuffix("\n[masked]\n"))
}

func TestRotatedCredentialsWinAndCutTheBackoffShort(t *testing.T) {
	s := parallel(t)
	secret := s.Secret(s.Name, s.Name+"-dns", "expired")
	v := s.Deleted(PodStep("a", hasToken("rotated")+" || { "+failsForAnHour+"; }", Credentials(true)))
	v.AwaitStep("a", v1alpha1.StepBackingOff)
	v.ExpectHeld()

	s.Patch(secret, `{"stringData":{"token":"rotated"}}`)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.EverCreated()).To(HaveLen(2))
}

func TestAShootsCredentialsAndReferencedResourcesAreInputs(t *testing.T) {
	s := parallel(t)
	reference := func(name, kind string) gardencorev1beta1.NamedResourceReference {
		return gardencorev1beta1.NamedResourceReference{
			Name: name, ResourceRef: autoscalingv1.CrossVersionObjectReference{Kind: kind, Name: "my-" + name},
		}
	}
	all := Inputs(
		v1alpha1.Input{Name: "creds", Secret: "cloudprovider"},
		v1alpha1.Input{Name: "zones", ShootResource: "zones"},
		v1alpha1.Input{
			Name: "identity", ShootResource: "identity",
		},
		v1alpha1.Input{Name: "dns", ShootResource: "dns", KeepCopy: true},
	)
	script := hasToken(
		"workload-token") + " && cd /teardown/inputs && cat creds/config zones/list identity/token dns/token"
	s.Policy(PodStep("beside", script, all),
		PodStep("apart", script, all, WithStep(func(step *v1alpha1.Step) { step.Pod.RunIn = v1alpha1.RunInWorkNamespace })))
	shoot, v := s.Shoot(func(shoot *gardenlet.Shoot) {
		shoot.Spec.Resources = []gardencorev1beta1.NamedResourceReference{
			reference("zones", "ConfigMap"), reference("identity", "WorkloadIdentity"), reference("dns", "Secret"),
		}
	})
	namespace := shoot.Status.TechnicalID
	renewed := map[string]string{
		securityv1alpha1constants.LabelPurpose: securityv1alpha1constants.LabelPurposeWorkloadIdentityTokenRequestor,
	}
	s.Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "cloudprovider", Labels: renewed},
		StringData: map[string]string{"token": "workload-token", "config": "role: cleaner\n"},
	})
	s.Create(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "ref-my-zones"},
		Data:       map[string]string{"list": "\nexample.org\n"},
	})
	s.Secret(namespace, "workload-identity-ref-my-identity", "identity-token")
	dns := s.Secret(namespace, "ref-my-dns", "dns-token")
	s.Eventually(v.Copies).Should(ConsistOf(HoldsToken("dns-token")))

	s.Delete(dns)
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	for _, step := range []string{"beside", "apart"} {
		s.Expect(v.Logs("--step=" + step)).To(HaveSuffix("[masked]\n\nexample.org\n[masked]\n"))
	}
	s.Expect(v.EverCreatedFor("beside")[0].Spec.Volumes).
		To(ContainElement(And(HaveField("Name", "teardown-input-creds"), HaveField("Secret.SecretName", "cloudprovider"))),
			"the kubelet passes on the tokens that gardenlet renews")
	s.Expect(v.Copies()).To(BeEmpty())
	s.Expect(s.Kubectl("get", "configmaps", "-A", "-o", "name", "-l", v1alpha1.LabelClusterUID+"="+string(v.UID))).
		To(BeEmpty())
}
