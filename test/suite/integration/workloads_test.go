package integration

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func withServiceAccount(name string) StepOption {
	return WithPod(func(pod *corev1.PodSpec) { pod.ServiceAccountName = name })
}

func TestAPodOrJobThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	badPort := WithMain(func(main *corev1.Container) { main.Ports = []corev1.ContainerPort{{ContainerPort: 70000}} })
	for name, test := range map[string]struct {
		step            v1alpha1.Step
		outcome         v1alpha1.Outcome
		reason, message string
		permanent       bool
	}{
		"a refusal that may heal gets until the deadline": {
			PodStep("a", "", CreationTimeout(6), withServiceAccount("absent")),
			v1alpha1.OutcomeCreationTimedOut, "PodRejected", `was not running after 6s: the pod was rejected: .*serviceaccount "absent" not found`, false,
		},
		"one that cannot heal fails at once": {
			PodStep("a", "", badPort, CreationTimeout(3600), Timeout(3600)),
			v1alpha1.OutcomeFailed, "PodRejected", "Invalid value: 70000", true,
		},
		"a pod that no scheduler takes": {
			PodStep("a", "", CreationTimeout(6)),
			v1alpha1.OutcomeCreationTimedOut, "PodPending", "was not running after 6s", false,
		},
		"a Job whose pod no scheduler takes": {
			AsJob(PodStep("a", "", CreationTimeout(8)), batchv1.JobSpec{}),
			v1alpha1.OutcomeCreationTimedOut, "PodPending", "pod .* was not running after", false,
		},
		"a Job whose pods are not admitted": {
			AsJob(PodStep("a", "", CreationTimeout(10), withServiceAccount("absent")), batchv1.JobSpec{}),
			v1alpha1.OutcomeCreationTimedOut, "PodRejected", `serviceaccount "absent" not found`, false,
		},
		"a Job that is refused": {
			AsJob(PodStep("a", ""), batchv1.JobSpec{MaxFailedIndexes: new(int32(1))}),
			v1alpha1.OutcomeFailed, "JobRejected", "backoffLimitPerIndex", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			v := s.Deleted(test.step)

			attempt := v.Ended("a", 1)

			s.Expect(attempt).To(And(EndedAs(test.outcome, test.reason),
				HaveField("Result.Message", MatchRegexp(test.message)), HaveField("Result.Permanent", test.permanent)))
			if !test.permanent {
				s.Expect(Took(attempt)).To(BeNumerically(">=", test.step.CreationTimeout.Duration.Duration))
			}
			v.ExpectHeld()
		})
	}
}

func TestASkipRemovesAJobAndItsPods(t *testing.T) {
	s := parallel(t)
	oneByOne := Indexed(3)
	oneByOne.Parallelism = new(int32(1))
	v := s.Deleted(AsJob(PodStep("a", ""), oneByOne))
	v.LaunchedPod("a")

	v.Override("skip", "a", "--reason=no node")

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeInterrupted, "Stopped"))
	s.Expect(v.Jobs()).To(BeEmpty())
}

func TestAPodThatIsHeldByAFinalizerBlocksUntilItGoes(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", "", CleaningTimeout(3), func(_ *v1alpha1.Step, template *corev1.PodTemplateSpec) {
		template.Finalizers = []string{"example.com/stuck"}
	}))
	pod := v.LaunchedPod("a")

	v.Override("skip", "a", "--reason=no node")

	v.AwaitPhase(v1alpha1.PhaseBlocked)
	v.AwaitMessage("not clean after the cleaning deadline", "held by finalizer example.com/stuck")
	s.Patch(pod, StripFinalizers)
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
}

func TestAPodsAccessToTheDyingClusterEndsWithItsAttempt(t *testing.T) {
	p := inSharedCluster(t)
	v := p.Deleted(PodStep("a", "", ClusterAccess("veiw")))
	p.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeFailed, "ClusterRoleMissing"))
	p.Expect(v.EverCreated()).To(BeEmpty())

	p.Policy(PodStep("a", "", ClusterAccess("view")))

	name := "teardown-" + v.LaunchedPod("a").Name
	p.Expect(p.Inside.Names("-n kube-system clusterrolebinding,serviceaccount " + name)).To(HaveLen(2))
	v.Override("skip", "a", "--reason=no node")
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(p.Inside.Names("-n kube-system clusterrolebinding,serviceaccount " + name)).To(BeEmpty())
	p.Expect(p.Names("-n " + WorkNamespace + " secret " + name)).To(BeEmpty())
}

func TestADeposedLeadersPodIsRemovedEvenAfterTheEnd(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(s.QuickStep("a"))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	late := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: WorkNamespace, Name: s.Name, Labels: v.Selector()},
		Spec: corev1.PodSpec{
			Containers:      []corev1.Container{Shell("main", "")},
			SchedulingGates: []corev1.PodSchedulingGate{{Name: "example.com/gate"}},
		},
	}
	late.OwnerReferences = []metav1.OwnerReference{v.Teardown().Reference()}

	s.Create(late)

	s.AwaitDeleted(late)
}

func TestTheWaitSaysThatAJobIsSuspended(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(AsJob(PodStep("a", "", withServiceAccount("absent")), batchv1.JobSpec{}))
	s.Eventually(v.Jobs).Should(ConsistOf(HaveField("Spec.Suspend", HaveValue(BeFalse()))))

	s.Patch(&v.Jobs()[0], `{"spec":{"suspend":true}}`)

	v.AwaitMessage("the Job is suspended")
}

func TestDefaultRequestsYieldToALimitRange(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"Container", "Pod"} {
		t.Run(scope, func(t *testing.T) {
			s := parallel(t)
			shoot, v := s.Shoot()
			s.Apply(Labelled("v1", "LimitRange", shoot.Status.TechnicalID+"/floor", "",
				"spec: {limits: [{type: "+scope+", min: {cpu: 100m, memory: 64Mi}}]}"))
			s.Policy(PodStep("a", ""))
			v.AwaitMessage("1 step")

			s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

			s.Expect(v.LaunchedPod("a").Spec.Containers[0].Resources.Requests.Cpu().String()).To(Equal("100m"))
		})
	}
}
