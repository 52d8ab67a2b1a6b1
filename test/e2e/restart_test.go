package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

// These stop a controller, so they run before the parallel tests. The two clusters work side by side.
func TestControllersComeAndGo(t *testing.T) {
	t.Run("shared cluster", func(t *testing.T) {
		t.Parallel()
		t.Run("P1 a killed controller adopts its pod and keeps its deadline", testKilledController)
		t.Run("P7 and what else happens while it is down", testOutage)
		t.Run("every built-in step keeps the contract", testContractOfBuiltInSteps)
		t.Run("the example of everything outlives a crash", testExampleOfEverything)
	})
	t.Run("cluster without Gardener", func(t *testing.T) {
		t.Parallel()
		testLifeOfAnInstallation(t)
	})
}

func testKilledController(t *testing.T) {
	s := serial(t)
	v := s.deleted(podStep("done", "echo once"), podStep("waits", "echo started; "+untilSignalled), podStep("hangs", hang, timeout(35)))
	v.awaitStep("done", v1alpha1.StepSucceeded)
	pod, hanging := v.runningPod("waits"), v.runningPod("hangs")
	started := v.step("hangs").Attempts[0].StartedAt

	s.killController()

	timedOut := v.ended("hangs", 1)
	s.Expect(timedOut).To(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"))
	s.Expect(timedOut.StartedAt).To(Equal(started))
	s.Expect(timedOut.Objects).To(ConsistOf(HaveField("UID", hanging.UID)))
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: localcluster.Namespace, Name: localcluster.Release + "-leader-election"}}
	s.Expect(s.get(lease)()).To(Succeed())
	s.Expect(took(timedOut)).To(BeNumerically(">=", 35*time.Second))
	s.Expect(timedOut.Result.FinishedAt.Time).To(BeTemporally("<", lease.Spec.AcquireTime.Add(35*time.Second)), "the deadline was counted anew")
	v.signal(pod)
	adopted := v.ended("waits", 1)
	s.Expect(adopted).To(endedAs(v1alpha1.OutcomeSucceeded, "Completed"))
	s.Expect(adopted.Objects).To(ConsistOf(HaveField("UID", pod.UID)))
	s.Expect(v.logs("--step=waits")).To(MatchRegexp(`^==> [^\n]*\nstarted\n$`))
	for _, step := range []string{"done", "waits"} {
		s.Expect(v.everCreatedFor(step)).To(HaveLen(1))
	}
}

// One outage serves several cases, because it is the slow part.
func testOutage(t *testing.T) {
	s := serial(t)
	deletedPod := serial(t).deleted(podStep("a", "[ $TEARDOWN_ATTEMPT = 2 ] || { "+untilSignalled+"; }"))
	finishing := serial(t).deleted(podStep("a", untilSignalled+"; echo finished alone"))
	job := serial(t).deleted(asJob(podStep("a", untilSignalled+"; echo job finished", verify("true")), batchv1.JobSpec{}))
	secret := s.secret(workNamespace, s.name, "old-token")
	rotated := serial(t).deleted(podStep("a", "echo $token; "+untilSignalled+"; echo $token >/dev/termination-log; exit 1",
		withMain(func(main *corev1.Container) { main.EnvFrom = fromSecret(secret) })))
	backingOff := serial(t).deleted(podStep("a", failsForAnHour))
	backingOff.awaitStep("a", v1alpha1.StepBackingOff)
	waiting := backingOff.step("a")
	replaced := serial(t).deleted(podStep("first", untilSignalled), podStep("second", "true", dependsOn("first")))
	s.policy(podStep("a", "true"))
	late := s.cluster()
	expiring := serial(t).deleted(podStep("a", "trap 'echo SAVED; exit 0' TERM; sleep 3600 & wait", timeout(25)))
	pods := map[*victim]*corev1.Pod{deletedPod: deletedPod.runningPod("a"), finishing: finishing.runningPod("a"), expiring: expiring.runningPod("a"), job: job.runningPod("a"), rotated: rotated.runningPod("a")}
	pods[replaced] = replaced.runningPod("first")
	awaitPod := func(v *victim, phase corev1.PodPhase) {
		s.Eventually(v.pods).Should(ConsistOf(And(HaveField("UID", pods[v].UID), HaveField("Status.Phase", phase))))
	}

	s.whileControllerIsDown(func() {
		s.delete(late.holder)
		for _, v := range []*victim{deletedPod, finishing, job, replaced} {
			v.signal(pods[v])
			awaitPod(v, corev1.PodSucceeded)
		}
		s.patch(replaced.holder, stripFinalizers)
		s.create(localcluster.DemoCluster(replaced.name, replaced.name))
		rotated.signal(pods[rotated])
		awaitPod(rotated, corev1.PodFailed)
		s.patch(secret, `{"stringData":{"token":"new-token"}}`)
		s.delete(pods[deletedPod])
		awaitPod(expiring, corev1.PodFailed)
		s.Expect(late.get(late.holder)()).To(Succeed())
	})

	// P7: a finished pod that was deleted is lost, and retried.
	s.Expect(deletedPod.ended("a", 1)).To(endedAs(v1alpha1.OutcomeLost, "PodLost"))
	deletedPod.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(deletedPod.everCreated()).To(HaveLen(2))

	// Shutting down kills no pod.
	finishing.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(finishing.everCreated()).To(HaveLen(1))
	s.Expect(finishing.logs()).To(ContainSubstring("finished alone"))

	// The kubelet enforces the deadline, and exit 0 is then no success.
	s.Expect(expiring.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"), exited("main", 0)))
	s.Expect(expiring.logs("--attempt=1")).To(ContainSubstring("SAVED"))

	// A Job is adopted, and a backoff is kept.
	job.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(job.everCreated()).To(HaveLen(2))
	s.Expect(job.logs()).To(ContainSubstring("job finished"))
	s.Expect(backingOff.step("a")).To(Equal(waiting))

	// A value that can no longer be masked stays out of the status.
	result := rotated.ended("a", 1).Result
	s.Expect(result.Logs.Problem).To(ContainSubstring("may not be masked"))
	s.Expect(string(raw(result).Raw)).NotTo(ContainSubstring("old-token"))

	// No step starts against a namesake that has come meanwhile.
	replaced.awaitMessage("second cannot start", "another has its name")
	s.Expect(replaced.step("second").Attempts).To(BeEmpty())

	// A deletion waits.
	late.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(late.everCreated()).To(HaveLen(1))
}
