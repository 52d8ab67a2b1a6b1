package e2e

import (
	"testing"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func (v *victim) awaitReadiness(reason string, substrings ...string) {
	v.t.Helper()
	v.Eventually(func() *metav1.Condition {
		return meta.FindStatusCondition(v.teardown().Status.Conditions, v1alpha1.ConditionReady)
	}).Should(And(Not(BeNil()), HaveField("Reason", reason), HaveField("Message", containAll(substrings...))))
}

func TestL4_EmptyCredentialsAreAWarningInLifeAndABlockerThatCanBeSkipped(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", "true", credentials(true)))
	v := s.cluster()
	v.awaitReadiness("InputMissing", "/a would fail: input creds: Secret", "does not exist")

	s.secret(s.name, s.name+"-dns", " \n")

	v.awaitReadiness("InputEmpty", s.name+"-dns is empty")
	s.Eventually(s.run).WithArguments("get events -n default --field-selector type=Warning,reason=NotReady,involvedObject.name=" + v.teardown().Name).Should(ContainSubstring("would fail"))
	s.Expect(v.status()).To(containAll("Armed: ", "Ready:     False: ", "1. "+s.name+"/a (pod)"))
	s.delete(v.holder)
	v.awaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.message()).To(ContainSubstring(s.name + "-dns is empty"))
	v.override("skip", "a", "--reason=there never were any")
	v.expectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.everCreated()).To(BeEmpty())
}

func TestReadinessFollowsThePolicyAndWritesOnlyOnChange(t *testing.T) {
	s := parallel(t)
	privileged := withMain(func(main *corev1.Container) { main.SecurityContext = &corev1.SecurityContext{Privileged: new(true)} })
	s.policy(podStep("a", "true", privileged), asJob(podStep("b", "true", dependsOn("a"), withPod(func(pod *corev1.PodSpec) { pod.ServiceAccountName = "none" })), batchv1.JobSpec{}))
	v := s.cluster()
	v.awaitReadiness("PodRejected", "/a would fail: the pod would be rejected", "privileged", "/b would fail", `serviceaccount "none" not found`)
	s.Expect(v.teardown().Status.Plan).To(HaveExactElements(HaveField("Kind", "pod"), And(HaveField("Kind", "job"), HaveField("DependsOn", ConsistOf("a")))))

	s.policyNamed(s.name, v1alpha1.TeardownPolicySpec{Parameters: []v1alpha1.Parameter{{Name: "zone", Pattern: ".+"}}, Steps: []v1alpha1.Step{podStep("a", "true")}})
	v.awaitReadiness("InvalidConfig", "parameter zone")
	s.policy(podStep("a", "true", dependsOn("a")))
	v.awaitReadiness("InvalidPolicy", "a cycle")
	s.policy(podStep("a", "true"))

	v.awaitReadiness("Ready", "nothing is known")
	v.awaitMessage("1 step from")
	version := v.teardown().ResourceVersion
	// Each change of any policy has it checked again.
	serial(t).policy(podStep("a", "true"))
	s.Consistently(v.teardown).WithTimeout(5 * time.Second).Should(HaveField("ResourceVersion", version))
	s.Expect(v.everCreated()).To(BeEmpty())
}

func TestAnUnreachableShootIsNotReadyUnlessItIsHibernated(t *testing.T) {
	p := paired(parallel(t))
	p.policy(p.builtIn(sweepOf("cm")))
	p.bridge.Cut()
	shoot, v := p.shootWithAPIServer(p.kubeconfig())
	shoot.Labels["changed"] = "yes"
	p.Expect(shoot.Reconcile(p.ctx)).To(Succeed())
	v.awaitReadiness("ClusterUnreachable", "/a would fail: the cluster cannot be reached")

	shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: new(true)}

	p.Expect(shoot.Reconcile(p.ctx)).To(Succeed())
	v.awaitReadiness("Ready", "nothing is known")
}
