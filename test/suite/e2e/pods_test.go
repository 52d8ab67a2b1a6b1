package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// onceOnly makes the second attempt succeed at once.
const onceOnly = "[ $TEARDOWN_ATTEMPT = 1 ] || exit 0; "

func TestATimedOutPodGetsItsGraceAndIsNoSuccess(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", "trap 'sleep 4; echo SAVED; exit 0' TERM; echo MARKER; sleep 3600 & wait", Timeout(20)))

	attempt := v.Ended("a", 1)

	s.Expect(attempt).To(And(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"), Exited("main", 0)))
	s.Expect(Took(attempt)).To(BeNumerically(">=", 24*time.Second))
	s.Expect(attempt.Result.Details.LastLines).To(Equal([]string{"MARKER", "SAVED"}))
	s.Expect(v.Logs("--attempt=1")).To(HaveSuffix("\nMARKER\nSAVED\n"))
	v.ExpectHeld()
}

func TestAPodThatCannotStartFailsAtTheCreationDeadline(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		option StepOption
		reason []string
		cause  string
	}{
		"missing ConfigMap": {
			WithPod(func(pod *corev1.PodSpec) {
				source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "absent"}}
				pod.Volumes = []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: source}}}
				pod.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "config", MountPath: "/config"}}
			}),
			[]string{"FailedMount"}, `FailedMount: MountVolume.SetUp failed for volume "config" : configmap "absent" not found`,
		},
		"absent image": {
			WithMain(func(main *corev1.Container) { main.Image = "localhost/absent:dev" }),
			[]string{"ErrImagePull", "ImagePullBackOff"}, "localhost/absent:dev",
		},
		"impossible nodeSelector": {
			WithPod(func(pod *corev1.PodSpec) { pod.NodeSelector = map[string]string{"disk": "tape"} }),
			[]string{"Unschedulable"}, "didn't match Pod's node affinity/selector",
		},
		"init container that hangs": {
			WithPod(func(pod *corev1.PodSpec) { pod.InitContainers = []corev1.Container{Shell("prepare", hang)} }),
			[]string{"PodPending"}, "init container prepare has not finished",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			v := s.Deleted(PodStep("a", "true", test.option, CreationTimeout(25)))

			v.AwaitMessage("is on attempt 1", test.cause)
			attempt := v.Ended("a", 1)

			s.Expect(attempt.Result.Outcome).To(Equal(v1alpha1.OutcomeCreationTimedOut))
			s.Expect(attempt.Result.Reason).To(BeElementOf(test.reason))
			s.Expect(attempt.Result.Message).To(ContainAll("was not running after 25s", test.cause))
			s.Expect(Took(attempt)).To(BeNumerically(">=", 25*time.Second))
			v.ExpectHeld()
		})
	}
}

func TestAnInvalidImageNameFailsAtOnce(t *testing.T) {
	s := parallel(t)
	invalid := WithMain(func(main *corev1.Container) { main.Image = "localhost/NOT:valid" })
	v := s.Deleted(PodStep("a", "true", invalid, CreationTimeout(3600), Timeout(3600)))

	s.Expect(v.Ended("a", 1)).
		To(And(EndedAs(v1alpha1.OutcomeFailed, "InvalidImageName"), HaveField("Result.Permanent", true)))
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	v.AwaitMessage("localhost/NOT:valid", "next attempt at")

	s.Policy(PodStep("a", "true"))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestTheMainContainerDecidesAndTheSidecarIsStopped(t *testing.T) {
	t.Parallel()
	sidecar := Shell("sidecar", "trap 'echo sidecar stopped; exit 7' TERM; touch /shared/up; sleep 3600 & wait")
	listedFirst := func(pod *corev1.PodSpec) { pod.Containers = []corev1.Container{sidecar, pod.Containers[0]} }
	native := func(pod *corev1.PodSpec) {
		pod.InitContainers = []corev1.Container{sidecar}
		pod.InitContainers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	}
	share := WithPod(func(pod *corev1.PodSpec) {
		pod.Volumes = []corev1.Volume{
			{Name: "shared", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
		}
		for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
			for i := range containers {
				containers[i].VolumeMounts = []corev1.VolumeMount{{Name: "shared", MountPath: "/shared"}}
			}
		}
	})
	for name, test := range map[string]struct {
		add     func(*corev1.PodSpec)
		exit    string
		outcome v1alpha1.Outcome
	}{
		"exit 0":         {listedFirst, "0", v1alpha1.OutcomeSucceeded},
		"exit 1":         {listedFirst, "1", v1alpha1.OutcomeFailed},
		"native sidecar": {native, "0", v1alpha1.OutcomeSucceeded},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			v := s.Deleted(
				PodStep("a", "until [ -e /shared/up ]; do sleep 0.2; done; "+onceOnly+"exit "+test.exit, WithPod(test.add), share,
					WithStep(func(step *v1alpha1.Step) { step.Pod.Container = "main" })))

			s.Expect(v.Ended("a", 1)).To(And(HaveField("Result.Outcome", test.outcome), HaveField("Result.Container", "main")))
			s.Expect(v.Logs("--attempt=1")).To(ContainSubstring("container sidecar\nsidecar stopped\n"))
			v.ExpectReleased(v1alpha1.PhaseSucceeded)
		})
	}
}

func TestADeletedPodIsInterruptedAndKeepsItsLogs(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", onceOnly+"trap 'sleep 1; echo LAST WORDS; exit 0' TERM; echo MARKER; sleep 3600 & wait"))
	pod := v.RunningPod("a")
	s.Eventually(v.Logs).Should(ContainAll("(running)", "MARKER"))

	s.Delete(pod)

	s.Expect(v.Ended("a", 1)).To(And(EndedAs(v1alpha1.OutcomeInterrupted, "PodDeleted"), Exited("main", 0)))
	s.Expect(v.Logs("--attempt=1")).To(HaveSuffix("\nMARKER\nLAST WORDS\n"))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.EverCreated()).To(HaveLen(2))
}

func TestNothingStartsOrIsReleasedWhileAnOldPodIgnoresTERM(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(
		PodStep("a", "echo start $(date +%s); "+onceOnly+"trap '' TERM; while true; do echo wrote $(date +%s); sleep 1; done",
			Timeout(20), WithPod(func(pod *corev1.PodSpec) { pod.TerminationGracePeriodSeconds = new(int64(12)) })))

	v.AwaitMessage("the pod is stopping")
	v.ExpectHeld()
	s.Expect(v.EverCreated()).To(HaveLen(1))

	first := v.Ended("a", 1)
	s.Expect(first).To(And(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"), Exited("main", 137)))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	lastWrite, nextStart := lastNumber(v.Logs("--attempt=1")), lastNumber(v.Logs("--attempt=2"))
	s.Expect(lastWrite).To(BeNumerically(">=", first.StartedAt.Unix()+28))
	s.Expect(nextStart).To(BeNumerically(">", lastWrite))
}

func TestEachFailureHasItsReasonContainerAndExitCode(t *testing.T) {
	t.Parallel()
	t.Run("init container", func(t *testing.T) {
		s := parallel(t)
		v := s.Deleted(PodStep("a", "true", WithPod(func(pod *corev1.PodSpec) {
			pod.InitContainers = []corev1.Container{Shell("prepare", "echo no state; echo locked >/dev/termination-log; exit 4")}
		})))
		attempt := v.Ended("a", 1)
		s.Expect(attempt).To(And(EndedAs(v1alpha1.OutcomeFailed, "InitContainerFailed"), Exited("prepare", 4)))
		s.Expect(attempt.Result.Message).To(Equal("init container prepare exited 4: locked"))
		s.Expect(attempt.Result.Details.LastLines).To(ConsistOf("no state"))
	})
	t.Run("out of memory", func(t *testing.T) {
		s := parallel(t)
		v := s.Deleted(
			PodStep("a", "sleep 2; exec dd if=/dev/zero of=/dev/null bs=512M count=1", WithMain(func(main *corev1.Container) {
				main.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("32Mi")}
			})))
		s.Expect(v.Ended("a", 1)).To(And(EndedAs(v1alpha1.OutcomeFailed, "OOMKilled"), Exited("main", 137)))
	})
	t.Run("evicted", func(t *testing.T) {
		s := parallel(t)
		v := s.Deleted(PodStep("a", "trap 'exit 5' TERM; echo MARKER; sleep 3600 & wait"))
		pod := v.RunningPod("a")
		s.Eventually(v.Logs).Should(ContainSubstring("MARKER"))
		s.Expect(s.Env.Client.SubResource("eviction").Create(s.Ctx, pod, &policyv1.Eviction{})).To(Succeed())
		s.Expect(v.Ended("a", 1)).To(And(EndedAs(v1alpha1.OutcomeInterrupted, "Evicted"), Exited("main", 5)))
	})
	t.Run("missing command", func(t *testing.T) {
		s := parallel(t)
		v := s.Deleted(PodStep("a", "", WithMain(func(main *corev1.Container) { main.Command = []string{"/absent"} })))
		s.Expect(v.Ended("a", 1)).
			To(And(EndedAs(v1alpha1.OutcomeFailed, "StartError"), HaveField("Result.Message", ContainSubstring("/absent"))))
	})
}

func TestAPodThatWillNotGoKeepsTheFinalizer(t *testing.T) {
	t.Parallel()
	t.Run("the attempt's own", func(t *testing.T) {
		s := parallel(t)
		v := s.Deleted(PodStep("a", "echo MARKER", CleaningTimeout(8),
			func(_ *v1alpha1.Step, template *corev1.PodTemplateSpec) {
				template.Finalizers = []string{"example.com/stuck"}
			}))

		v.AwaitPhase(v1alpha1.PhaseBlocked)
		v.AwaitMessage("not clean after the cleaning deadline", "held by finalizer example.com/stuck")
		s.Expect(v.Logs()).To(HaveSuffix("\nMARKER\n"))
		v.ExpectHeld()

		s.Patch(&v.Pods()[0], StripFinalizers)
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.EverCreated()).To(HaveLen(1))
	})
	t.Run("one that no attempt knows", func(t *testing.T) {
		s := parallel(t)
		s.Policy(PodStep("a", "true", CleaningTimeout(8)))
		v := s.Cluster()
		main := Shell("main", "trap 'echo IGNORED' TERM; echo STRAY $token; until [ -e /tmp/go ]; do sleep 0.3; done")
		main.EnvFrom = fromSecret(s.Secret(WorkNamespace, s.Name, "stray-secret"))
		stray := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: WorkNamespace, Name: s.Name, Labels: v.Selector()},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{main}, TerminationGracePeriodSeconds: new(int64(3600))},
		}
		s.Create(stray)
		s.Eventually(s.Try).
			WithArguments("", "kubectl", "-n", WorkNamespace, "logs", stray.Name).
			Should(ContainSubstring("STRAY"))
		s.Delete(v.Holder)

		v.AwaitMessage("every step has ended", "not clean after the cleaning deadline",
			"pod "+stray.Name+" is still terminating on node local")
		s.Expect(v.Logs()).To(HaveSuffix("\nSTRAY [masked]\nIGNORED\n"))
		v.ExpectHeld()

		v.Signal(stray)
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
	})
}
