package e2e

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func indexed(pods int32) batchv1.JobSpec {
	return batchv1.JobSpec{CompletionMode: new(batchv1.IndexedCompletion), Completions: &pods, Parallelism: &pods}
}

func (v *victim) jobs() []batchv1.Job {
	var list batchv1.JobList
	v.Expect(v.env.client.List(v.ctx, &list, v.selector())).To(Succeed())
	return list.Items
}

func TestS8_AJobsDeletedPodIsNeverOverlappedAndNeverASuccess(t *testing.T) {
	t.Parallel()
	slowToStop := func(exit string) string {
		return "trap 'sleep 6; echo SLOW; exit " + exit + "' TERM; echo MARKER; until [ -e /tmp/go ]; do sleep 0.3; done"
	}
	t.Run("the Job counts exit 0 as done", func(t *testing.T) {
		s := parallel(t)
		v := s.deleted(asJob(podStep("a", onceOnly+slowToStop("0")), indexed(2)))
		pod := v.runningPod("a")
		s.Eventually(func() int { return strings.Count(v.logs(), "MARKER") }).Should(Equal(2))

		s.delete(pod)

		s.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeInterrupted, "PodDeleted"))
		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.logs("--attempt=1")).To(ContainSubstring(pod.Name + ", container main\nMARKER\nSLOW\n"))
		s.Expect(v.everCreated()).To(HaveLen(4))
		s.Expect(v.jobs()).To(BeEmpty())
	})
	t.Run("the Job replaces it within the attempt", func(t *testing.T) {
		s := parallel(t)
		ignoreDisruptions := &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
			Action: batchv1.PodFailurePolicyActionIgnore, OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
		}}}
		v := s.deleted(asJob(podStep("a", slowToStop("1")), batchv1.JobSpec{PodFailurePolicy: ignoreDisruptions}))
		pod := v.runningPod("a")
		s.Eventually(v.logs).Should(ContainSubstring("MARKER"))

		s.Expect(s.env.client.SubResource("eviction").Create(s.ctx, pod, &policyv1.Eviction{})).To(Succeed())

		s.Eventually(v.everCreated).Should(HaveLen(2))
		s.Expect(s.env.ledger.companions(v.everCreated()[1])).To(BeEmpty())
		v.signal(v.runningPod("a"))
		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.step("a").Attempts).To(HaveLen(1))
		s.Expect(v.logs()).To(containAll("MARKER\nSLOW\n", v.everCreated()[1].Name))
	})
}

func TestAJobsRetriesDoNotMultiply(t *testing.T) {
	s := parallel(t)
	v := s.deleted(asJob(podStep("a", "[ $TEARDOWN_ATTEMPT = 3 ]"), batchv1.JobSpec{}))

	v.expectReleased(v1alpha1.PhaseSucceeded)

	s.Expect(v.ended("a", 2)).To(And(endedAs(v1alpha1.OutcomeFailed, "ContainerFailed"), exited("main", 1)))
	s.Expect(v.everCreated()).To(HaveLen(3))
}

func TestEveryPodOfAJobThatTimesOutKeepsItsLogs(t *testing.T) {
	s := parallel(t)
	v := s.deleted(asJob(podStep("a", "trap 'echo SAVED $JOB_COMPLETION_INDEX; exit 0' TERM; sleep 3600 & wait", timeout(25)), indexed(3)))

	s.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"))

	s.Expect(v.logs("--attempt=1")).To(containAll("SAVED 0", "SAVED 1", "SAVED 2"))
}

func TestAJobIsDiagnosedLikeAPod(t *testing.T) {
	t.Parallel()
	failJob := indexed(2)
	failJob.PodFailurePolicy = &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
		Action:      batchv1.PodFailurePolicyActionFailJob,
		OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{42}},
	}}}
	for name, test := range map[string]struct {
		step      v1alpha1.Step
		outcome   v1alpha1.Outcome
		reason    string
		message   string
		permanent bool
	}{
		"podFailurePolicy": {
			asJob(podStep("a", "[ $JOB_COMPLETION_INDEX = 0 ] || exit 42; "+hang), failJob),
			v1alpha1.OutcomeFailed, "ContainerFailed", "exited 42", true,
		},
		"invalid image": {
			asJob(podStep("a", "", withMain(func(main *corev1.Container) { main.Image = "localhost/NOT:valid" })), batchv1.JobSpec{}),
			v1alpha1.OutcomeFailed, "InvalidImageName", "localhost/NOT:valid", true,
		},
		"no pod admitted": {
			asJob(podStep("a", "", creationTimeout(10), withPod(func(pod *corev1.PodSpec) { pod.ServiceAccountName = "absent" })), batchv1.JobSpec{}),
			v1alpha1.OutcomeCreationTimedOut, "PodRejected", `serviceaccount "absent" not found`, false,
		},
		"Job refused": {
			asJob(podStep("a", ""), batchv1.JobSpec{MaxFailedIndexes: new(int32(1))}),
			v1alpha1.OutcomeFailed, "JobRejected", "backoffLimitPerIndex", true,
		},
		"sidecar": {
			asJob(podStep("a", "true", withPod(func(pod *corev1.PodSpec) {
				pod.Containers = append(pod.Containers, shell("sidecar", "trap 'exit 7' TERM; sleep 3600 & wait"))
			})), batchv1.JobSpec{}),
			v1alpha1.OutcomeSucceeded, "Completed", "container main exited 0", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Expect(s.deleted(test.step).ended("a", 1)).To(And(endedAs(test.outcome, test.reason),
				HaveField("Result.Message", ContainSubstring(test.message)), HaveField("Result.Permanent", test.permanent)))
		})
	}
}

func TestASkippedJobStartsNoFurtherIndex(t *testing.T) {
	s := parallel(t)
	oneByOne := indexed(5)
	oneByOne.Parallelism, oneByOne.BackoffLimitPerIndex = new(int32(1)), new(int32(0))
	v := s.deleted(asJob(podStep("a", "trap 'sleep 2; echo SAVED; exit 1' TERM; echo MARKER; sleep 3600 & wait"), oneByOne))
	v.runningPod("a")
	s.Eventually(v.logs).Should(ContainSubstring("MARKER"))

	s.kubectl("teardown", "skip", s.name, "a", "--reason", "wrong account")

	v.expectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.everCreated()).To(HaveLen(1))
	s.Expect(v.logs()).To(HaveSuffix("MARKER\nSAVED\n"))
}
