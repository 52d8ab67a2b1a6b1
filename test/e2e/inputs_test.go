package e2e

import (
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1constants "github.com/gardener/gardener/pkg/apis/security/v1alpha1/constants"
	. "github.com/onsi/gomega"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/gardenlet"
)

func credentials(keepCopy bool) stepOption {
	return inputs(v1alpha1.Input{Name: "creds", Secret: "${cluster.name}-dns", KeepCopy: keepCopy})
}

func hasToken(want string) string {
	return "[ \"$(cat /teardown/inputs/creds/token)\" = " + want + " ]"
}

// copies gives the saved and staged Secrets.
func (v *victim) copies() []corev1.Secret {
	var list corev1.SecretList
	v.Expect(v.env.client.List(v.ctx, &list, v.selector(), client.HasLabels{v1alpha1.LabelInput})).To(Succeed())
	return list.Items
}

func holdsToken(token string) OmegaMatcher {
	return HaveField("Data", HaveKeyWithValue("token", []byte(token)))
}

func TestS4_CredentialsThatGoWithTheCluster(t *testing.T) {
	t.Parallel()
	t.Run("with keepCopy, the newest copy is used and then removed", func(t *testing.T) {
		s := parallel(t)
		secret := s.secret(s.name, s.name+"-dns", "first-token")
		s.policy(podStep("a", "cat /teardown/inputs/creds/token; "+hasToken("second-token"), credentials(true)))
		v := s.cluster()
		s.Expect(v.copies()).To(ConsistOf(holdsToken("first-token")))
		s.patch(secret, `{"stringData":{"token":"second-token"}}`)
		s.Eventually(v.copies).Should(ConsistOf(holdsToken("second-token")))

		s.delete(secret)
		s.delete(v.holder)

		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.copies()).To(BeEmpty())
		s.Expect(v.logs()).To(HaveSuffix("\n[masked]\n"))
	})
	t.Run("without, the missing Secret is named", func(t *testing.T) {
		s := parallel(t)
		secret := s.secret(s.name, s.name+"-dns", "first-token")
		s.policy(podStep("a", hasToken("restored"), credentials(false)))
		v := s.cluster()
		s.Expect(v.copies()).To(BeEmpty())

		s.delete(secret)
		s.delete(v.holder)

		s.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeFailed, "InputMissing"))
		v.awaitMessage("input creds: Secret " + s.name + "/" + secret.Name + " does not exist")
		v.expectHeld()
		s.Expect(v.everCreated()).To(BeEmpty())

		s.secret(s.name, secret.Name, "restored")
		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.copies()).To(BeEmpty())
	})
	t.Run("a cluster that leaves alive leaves no copy", func(t *testing.T) {
		s := parallel(t)
		s.secret(s.name, s.name+"-dns", "first-token")
		policy := s.policy(podStep("a", "true", credentials(true)))
		v := s.cluster()
		s.Expect(v.copies()).To(HaveLen(1))

		s.delete(policy)

		s.Eventually(v.teardown).Should(HaveField("Name", ""))
		s.Eventually(v.copies).Should(BeEmpty())
	})
}

func TestS5_RotatedCredentialsWinAndCutTheBackoffShort(t *testing.T) {
	s := parallel(t)
	secret := s.secret(s.name, s.name+"-dns", "expired")
	v := s.deleted(podStep("a", hasToken("rotated")+" || { "+failsForAnHour+"; }", credentials(true)))
	v.awaitStep("a", v1alpha1.StepBackingOff)
	v.expectHeld()

	s.patch(secret, `{"stringData":{"token":"rotated"}}`)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(2))
}

func TestAShootsCredentialsAndReferencedResourcesAreInputs(t *testing.T) {
	s := parallel(t)
	reference := func(name, kind string) gardencorev1beta1.NamedResourceReference {
		return gardencorev1beta1.NamedResourceReference{Name: name, ResourceRef: autoscalingv1.CrossVersionObjectReference{Kind: kind, Name: "my-" + name}}
	}
	all := inputs(
		v1alpha1.Input{Name: "creds", Secret: "cloudprovider"}, v1alpha1.Input{Name: "zones", ShootResource: "zones"},
		v1alpha1.Input{Name: "identity", ShootResource: "identity"}, v1alpha1.Input{Name: "dns", ShootResource: "dns", KeepCopy: true},
	)
	script := hasToken("workload-token") + " && cd /teardown/inputs && cat creds/config zones/list identity/token dns/token"
	s.policy(podStep("beside", script, all), podStep("apart", script, all, withStep(func(step *v1alpha1.Step) { step.Pod.RunIn = v1alpha1.RunInWorkNamespace })))
	shoot, v := s.shoot(func(shoot *gardenlet.Shoot) {
		shoot.Spec.Resources = []gardencorev1beta1.NamedResourceReference{reference("zones", "ConfigMap"), reference("identity", "WorkloadIdentity"), reference("dns", "Secret")}
	})
	namespace := shoot.Status.TechnicalID
	renewed := map[string]string{securityv1alpha1constants.LabelPurpose: securityv1alpha1constants.LabelPurposeWorkloadIdentityTokenRequestor}
	s.create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "cloudprovider", Labels: renewed},
		StringData: map[string]string{"token": "workload-token", "config": "role: cleaner\n"},
	})
	s.create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "ref-my-zones"}, Data: map[string]string{"list": "\nexample.org\n"}})
	s.secret(namespace, "workload-identity-ref-my-identity", "identity-token")
	dns := s.secret(namespace, "ref-my-dns", "dns-token")
	s.Eventually(v.copies).Should(ConsistOf(holdsToken("dns-token")))

	s.delete(dns)
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())

	v.expectReleased(v1alpha1.PhaseSucceeded)
	for _, step := range []string{"beside", "apart"} {
		s.Expect(v.logs("--step=" + step)).To(HaveSuffix("[masked]\n\nexample.org\n[masked]\n"))
	}
	s.Expect(v.everCreatedFor("beside")[0].Spec.Volumes).To(ContainElement(And(HaveField("Name", "teardown-input-creds"), HaveField("Secret.SecretName", "cloudprovider"))),
		"the kubelet passes on the tokens that gardenlet renews")
	s.Expect(v.copies()).To(BeEmpty())
	s.Expect(s.kubectl("get", "configmaps", "-A", "-o", "name", "-l", v1alpha1.LabelClusterUID+"="+string(v.uid))).To(BeEmpty())
}
