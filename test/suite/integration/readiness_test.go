package integration

import (
	"testing"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestEmptyCredentialsAreAWarningInLifeAndABlockerThatCanBeSkipped(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", "true", Credentials(true)))
	v := s.Cluster()
	v.AwaitReadiness("InputMissing", "/a would fail: input creds: Secret", "does not exist")

	s.Secret(s.Name, s.Name+"-dns", " \n")

	v.AwaitReadiness("InputEmpty", s.Name+"-dns is empty")
	s.Eventually(s.Run).
		WithArguments("get events -n default --field-selector type=Warning,reason=NotReady,involvedObject.name=" + v.Teardown().Name).
		Should(ContainSubstring("would fail"))
	s.Expect(v.Status()).To(ContainAll("Armed: ", "Ready:     False: ", "1. "+s.Name+"/a (pod)"))
	s.Delete(v.Holder)
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.Message()).To(ContainSubstring(s.Name + "-dns is empty"))
	v.Override("skip", "a", "--reason=there never were any")
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.EverCreated()).To(BeEmpty())
}

func TestReadinessFollowsThePolicyAndWritesOnlyOnChange(t *testing.T) {
	s := parallel(t)
	privileged := WithMain(
		func(main *corev1.Container) { main.SecurityContext = &corev1.SecurityContext{Privileged: new(true)} })
	s.Policy(PodStep("a", "true", privileged),
		AsJob(PodStep("b", "true", DependsOn("a"), WithPod(func(pod *corev1.PodSpec) { pod.ServiceAccountName = "none" })),
			batchv1.JobSpec{}))
	v := s.Cluster()
	v.AwaitReadiness("PodRejected", "/a would fail: the pod would be rejected", "privileged", "/b would fail",
		`serviceaccount "none" not found`)
	s.Expect(v.Teardown().Status.Plan).
		To(HaveExactElements(HaveField("Kind", "pod"), And(HaveField("Kind", "job"), HaveField("DependsOn", ConsistOf("a")))))

	s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{{Name: "zone", Pattern: ".+"}},
		Steps:      []v1alpha1.Step{PodStep("a", "true")},
	})
	v.AwaitReadiness("InvalidConfig", "parameter zone")
	s.Policy(PodStep("a", "true", DependsOn("a")))
	v.AwaitReadiness("InvalidPolicy", "a cycle")
	s.Policy(PodStep("a", "true"))

	v.AwaitReadiness("Ready", "nothing is known")
	v.AwaitMessage("1 step from")
	version := v.Teardown().ResourceVersion
	// Each change of any policy has it checked again.
	another(t).Policy(PodStep("a", "true"))
	s.Consistently(v.Teardown).WithTimeout(5 * time.Second).Should(HaveField("ResourceVersion", version))
	s.Expect(v.EverCreated()).To(BeEmpty())
}

func TestAnUnreachableShootIsNotReadyUnlessItIsHibernated(t *testing.T) {
	p := inSharedCluster(t)
	p.Policy(p.BuiltIn(SweepOf("cm")))
	p.Bridge.Cut()
	shoot, v := p.ShootWithAPIServer(p.Kubeconfig())
	shoot.Labels["changed"] = "yes"
	p.Expect(shoot.Reconcile(p.Ctx)).To(Succeed())
	v.AwaitReadiness("ClusterUnreachable", "/a would fail: the cluster cannot be reached")

	shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: new(true)}

	p.Expect(shoot.Reconcile(p.Ctx)).To(Succeed())
	v.AwaitReadiness("Ready", "nothing is known")
}

func TestAHostSweepThatTheChartsRulesDoNotCoverIsNotReady(t *testing.T) {
	s := parallel(t)
	s.Policy(
		s.BuiltIn("sweep: {target: Host, resources: [storageclasses], selector: {matchLabels: {owner: '${cluster.uid}'}}}"))

	v := s.Cluster()

	v.AwaitReadiness("Forbidden", "hostSweep.rules have to cover storageclasses")
	s.Expect(s.Refusal("", "teardown", "plan", s.Name)).To(Refused("hostSweep.rules"))
}
