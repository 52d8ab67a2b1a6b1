package e2e

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAJobsDeletedPodIsNeverOverlappedAndNeverASuccess(t *testing.T) {
	t.Parallel()
	slowToStop := func(exit string) string {
		return "trap 'sleep 6; echo SLOW; exit " + exit + "' TERM; echo MARKER; until [ -e /tmp/go ]; do sleep 0.3; done"
	}
	t.Run("the Job counts exit 0 as done", func(t *testing.T) {
		s := parallel(t)
		v := s.Deleted(AsJob(PodStep("a", onceOnly+slowToStop("0")), Indexed(2)))
		pod := v.RunningPod("a")
		s.Eventually(func() int { return strings.Count(v.Logs(), "MARKER") }).Should(Equal(2))

		s.Delete(pod)

		s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeInterrupted, "PodDeleted"))
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.Logs("--attempt=1")).To(ContainSubstring(pod.Name + ", container main\nMARKER\nSLOW\n"))
		s.Expect(v.EverCreated()).To(HaveLen(4))
		s.Expect(v.Jobs()).To(BeEmpty())
	})
	t.Run("the Job replaces it within the attempt", func(t *testing.T) {
		s := parallel(t)
		ignoreDisruptions := &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{
			{
				Action: batchv1.PodFailurePolicyActionIgnore,
				OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{
					{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue},
				},
			},
		}}
		v := s.Deleted(AsJob(PodStep("a", slowToStop("1")), batchv1.JobSpec{PodFailurePolicy: ignoreDisruptions}))
		pod := v.RunningPod("a")
		s.Eventually(v.Logs).Should(ContainSubstring("MARKER"))

		s.Expect(s.Env.Client.SubResource("eviction").Create(s.Ctx, pod, &policyv1.Eviction{})).To(Succeed())

		s.Eventually(v.EverCreated).Should(HaveLen(2))
		s.Expect(s.Env.Pods.Companions(v.EverCreated()[1])).To(BeEmpty())
		v.Signal(v.RunningPod("a"))
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.Step("a").Attempts).To(HaveLen(1))
		s.Expect(v.Logs()).To(ContainAll("MARKER\nSLOW\n", v.EverCreated()[1].Name))
	})
}

func TestAJobsRetriesDoNotMultiply(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(AsJob(PodStep("a", "[ $TEARDOWN_ATTEMPT = 3 ]"), batchv1.JobSpec{}))

	v.ExpectReleased(v1alpha1.PhaseSucceeded)

	s.Expect(v.Ended("a", 2)).To(And(EndedAs(v1alpha1.OutcomeFailed, "ContainerFailed"), Exited("main", 1)))
	s.Expect(v.EverCreated()).To(HaveLen(3))
}

func TestEveryPodOfAJobThatTimesOutKeepsItsLogs(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(
		AsJob(PodStep("a", "trap 'echo SAVED $JOB_COMPLETION_INDEX; exit 0' TERM; sleep 3600 & wait", Timeout(25)),
			Indexed(3)))

	s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"))

	s.Expect(v.Logs("--attempt=1")).To(ContainAll("SAVED 0", "SAVED 1", "SAVED 2"))
}

func TestAJobIsDiagnosedLikeAPod(t *testing.T) {
	t.Parallel()
	failJob := Indexed(2)
	failJob.PodFailurePolicy = &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{
		{
			Action: batchv1.PodFailurePolicyActionFailJob,
			OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{
				Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{42},
			},
		},
	}}
	for name, test := range map[string]struct {
		step      v1alpha1.Step
		outcome   v1alpha1.Outcome
		reason    string
		message   string
		permanent bool
	}{
		"podFailurePolicy": {
			AsJob(PodStep("a", "[ $JOB_COMPLETION_INDEX = 0 ] || exit 42; "+hang), failJob),
			v1alpha1.OutcomeFailed, "ContainerFailed", "exited 42", true,
		},
		"invalid image": {
			AsJob(PodStep("a", "", WithMain(func(main *corev1.Container) { main.Image = "localhost/NOT:valid" })), batchv1.JobSpec{}),
			v1alpha1.OutcomeFailed, "InvalidImageName", "localhost/NOT:valid", true,
		},
		"sidecar": {
			AsJob(PodStep("a", "true", WithPod(func(pod *corev1.PodSpec) {
				pod.Containers = append(pod.Containers, Shell("sidecar", "trap 'exit 7' TERM; sleep 3600 & wait"))
			})), batchv1.JobSpec{}),
			v1alpha1.OutcomeSucceeded, "Completed", "container main exited 0", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Expect(s.Deleted(test.step).Ended("a", 1)).To(And(EndedAs(test.outcome, test.reason),
				HaveField("Result.Message", ContainSubstring(test.message)), HaveField("Result.Permanent", test.permanent)))
		})
	}
}

func TestASkippedJobStartsNoFurtherIndex(t *testing.T) {
	s := parallel(t)
	oneByOne := Indexed(5)
	oneByOne.Parallelism, oneByOne.BackoffLimitPerIndex = new(int32(1)), new(int32(0))
	v := s.Deleted(
		AsJob(PodStep("a", "trap 'sleep 2; echo SAVED; exit 1' TERM; echo MARKER; sleep 3600 & wait"), oneByOne))
	v.RunningPod("a")
	s.Eventually(v.Logs).Should(ContainSubstring("MARKER"))

	s.Kubectl("teardown", "skip", s.Name, "a", "--reason", "wrong account")

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.EverCreated()).To(HaveLen(1))
	s.Expect(v.Logs()).To(HaveSuffix("MARKER\nSAVED\n"))
}
