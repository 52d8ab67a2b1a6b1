package e2e

import (
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// These stop a controller, so they run before the parallel tests.
func TestControllersComeAndGo(t *testing.T) {
	// Two tests share the crash, because the wait for the lease is the slow part.
	var ready sync.WaitGroup
	ready.Add(2)
	kill := sync.OnceFunc(func() { killController(serial(t)) })
	withCrash := func(test func(*testing.T, func())) func(*testing.T) {
		return func(t *testing.T) {
			arrive := sync.OnceFunc(ready.Done)
			defer arrive()
			test(t, func() {
				arrive()
				ready.Wait()
				kill()
			})
		}
	}
	sideBySide(t, map[string]func(*testing.T){
		"a killed controller adopts its pod and keeps its deadline": withCrash(testKilledController),
		"the example of everything outlives a crash":                withCrash(testExampleOfEverything),
		"what happens while the controller is down is noticed":      testOutage,
	})
}

func testKilledController(t *testing.T, crash func()) {
	s := serial(t)
	v := s.Deleted(PodStep("done", "echo once"), PodStep("waits", "echo started; "+untilSignalled),
		PodStep("hangs", hang, Timeout(35)))
	v.AwaitStep("done", v1alpha1.StepSucceeded)
	pod, hanging := v.RunningPod("waits"), v.RunningPod("hangs")
	started := v.Step("hangs").Attempts[0].StartedAt

	crash()

	timedOut := v.Ended("hangs", 1)
	s.Expect(timedOut).To(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"))
	s.Expect(timedOut.StartedAt).To(Equal(started))
	s.Expect(timedOut.Objects).To(ConsistOf(HaveField("UID", hanging.UID)))
	lease := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: localcluster.Namespace, Name: localcluster.Release + "-leader-election"},
	}
	s.Expect(s.Get(lease)()).To(Succeed())
	s.Expect(Took(timedOut)).To(BeNumerically(">=", 35*time.Second))
	s.Expect(timedOut.Result.FinishedAt.Time).
		To(BeTemporally("<", lease.Spec.AcquireTime.Add(35*time.Second)), "the deadline was counted anew")
	v.Signal(pod)
	adopted := v.Ended("waits", 1)
	s.Expect(adopted).To(EndedAs(v1alpha1.OutcomeSucceeded, "Completed"))
	s.Expect(adopted.Objects).To(ConsistOf(HaveField("UID", pod.UID)))
	s.Expect(v.Logs("--step=waits")).To(MatchRegexp(`^==> [^\n]*\nstarted\n$`))
	for _, step := range []string{"done", "waits"} {
		s.Expect(v.EverCreatedFor(step)).To(HaveLen(1))
	}
}

// One outage serves several cases, because it is the slow part.
func testOutage(t *testing.T) {
	s := onBareNode(t)
	deletedPod := New(t, bare.env).Deleted(PodStep("a", "[ $TEARDOWN_ATTEMPT = 2 ] || { "+untilSignalled+"; }"))
	finishing := New(t, bare.env).Deleted(PodStep("a", untilSignalled+"; echo finished alone"))
	job := New(t,
		bare.env).Deleted(AsJob(PodStep("a", untilSignalled+"; echo job finished", Verify("true")), batchv1.JobSpec{}))
	secret := s.Secret(WorkNamespace, s.Name, "old-token")
	rotated := New(t,
		bare.env).Deleted(PodStep("a", "echo $token; "+untilSignalled+"; echo $token >/dev/termination-log; exit 1",
		WithMain(func(main *corev1.Container) { main.EnvFrom = fromSecret(secret) })))
	backingOff := New(t, bare.env).Deleted(PodStep("a", failsForAnHour))
	backingOff.AwaitStep("a", v1alpha1.StepBackingOff)
	waiting := backingOff.Step("a")
	replaced := New(t, bare.env).Deleted(PodStep("first", untilSignalled), PodStep("second", "true", DependsOn("first")))
	s.Policy(PodStep("a", "true"))
	late := s.Cluster()
	expiring := New(t, bare.env).Deleted(PodStep("a", "trap 'echo SAVED; exit 0' TERM; sleep 3600 & wait", Timeout(25)))
	pods := map[*Cluster]*corev1.Pod{
		deletedPod: deletedPod.RunningPod("a"),
		finishing:  finishing.RunningPod("a"),
		expiring:   expiring.RunningPod("a"),
		job:        job.RunningPod("a"),
		rotated:    rotated.RunningPod("a"),
	}
	pods[replaced] = replaced.RunningPod("first")
	awaitPod := func(v *Cluster, phase corev1.PodPhase) {
		s.Eventually(v.Pods).Should(ConsistOf(And(HaveField("UID", pods[v].UID), HaveField("Status.Phase", phase))))
	}

	whileControllerIsDown(s, func() {
		s.Delete(late.Holder)
		for _, v := range []*Cluster{deletedPod, finishing, job, replaced} {
			v.Signal(pods[v])
			awaitPod(v, corev1.PodSucceeded)
		}
		s.Patch(replaced.Holder, StripFinalizers)
		s.Create(localcluster.DemoCluster(replaced.Name, replaced.Name))
		rotated.Signal(pods[rotated])
		awaitPod(rotated, corev1.PodFailed)
		s.Patch(secret, `{"stringData":{"token":"new-token"}}`)
		s.Delete(pods[deletedPod])
		awaitPod(expiring, corev1.PodFailed)
		s.Expect(late.Get(late.Holder)()).To(Succeed())
	})

	// A finished pod that was deleted is lost, and retried.
	s.Expect(deletedPod.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeLost, "PodLost"))
	deletedPod.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(deletedPod.EverCreated()).To(HaveLen(2))

	// Shutting down kills no pod.
	finishing.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(finishing.EverCreated()).To(HaveLen(1))
	s.Expect(finishing.Logs()).To(ContainSubstring("finished alone"))

	// The kubelet enforces the deadline, and exit 0 is then no success.
	s.Expect(expiring.Ended("a", 1)).To(And(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"), Exited("main", 0)))
	s.Expect(expiring.Logs("--attempt=1")).To(ContainSubstring("SAVED"))

	// A Job is adopted, and a backoff is kept.
	job.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(job.EverCreated()).To(HaveLen(2))
	s.Expect(job.Logs()).To(ContainSubstring("job finished"))
	s.Expect(backingOff.Step("a")).To(Equal(waiting))

	// A value that can no longer be masked stays out of the status.
	result := rotated.Ended("a", 1).Result
	s.Expect(result.Logs.Problem).To(ContainSubstring("may not be masked"))
	s.Expect(string(Raw(result).Raw)).NotTo(ContainSubstring("old-token"))

	// No step starts against a namesake that has come meanwhile.
	replaced.AwaitMessage("second cannot start", "another has its name")
	s.Expect(replaced.Step("second").Attempts).To(BeEmpty())

	// A deletion waits.
	late.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(late.EverCreated()).To(HaveLen(1))
}
