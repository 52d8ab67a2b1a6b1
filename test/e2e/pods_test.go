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
)

// onceOnly makes the second attempt succeed at once.
const onceOnly = "[ $TEARDOWN_ATTEMPT = 1 ] || exit 0; "

func TestP2_ATimedOutPodGetsItsGraceAndIsNoSuccess(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", "trap 'sleep 4; echo SAVED; exit 0' TERM; echo MARKER; sleep 3600 & wait", timeout(20)))

	attempt := v.ended("a", 1)

	s.Expect(attempt).To(And(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"), exited("main", 0)))
	s.Expect(took(attempt)).To(BeNumerically(">=", 24*time.Second))
	s.Expect(attempt.Result.Details.LastLines).To(Equal([]string{"MARKER", "SAVED"}))
	s.Expect(v.logs("--attempt=1")).To(HaveSuffix("\nMARKER\nSAVED\n"))
	v.expectHeld()
}

func TestAPodThatCannotStartFailsAtTheCreationDeadline(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		option stepOption
		reason []string
		cause  string
	}{
		"P3 missing ConfigMap": {
			withPod(func(pod *corev1.PodSpec) {
				source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "absent"}}
				pod.Volumes = []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: source}}}
				pod.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "config", MountPath: "/config"}}
			}),
			[]string{"FailedMount"}, `FailedMount: MountVolume.SetUp failed for volume "config" : configmap "absent" not found`,
		},
		"P4 absent image": {
			withMain(func(main *corev1.Container) { main.Image = "localhost/absent:dev" }),
			[]string{"ErrImagePull", "ImagePullBackOff"}, "localhost/absent:dev",
		},
		"P5 impossible nodeSelector": {
			withPod(func(pod *corev1.PodSpec) { pod.NodeSelector = map[string]string{"disk": "tape"} }),
			[]string{"Unschedulable"}, "didn't match Pod's node affinity/selector",
		},
		"init container that hangs": {
			withPod(func(pod *corev1.PodSpec) { pod.InitContainers = []corev1.Container{shell("prepare", hang)} }),
			[]string{"PodPending"}, "init container prepare has not finished",
		},
		"admission that may heal": {
			withPod(func(pod *corev1.PodSpec) { pod.ServiceAccountName = "absent" }),
			[]string{"PodRejected"}, `serviceaccount "absent" not found`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			v := s.deleted(podStep("a", "true", test.option, creationTimeout(25)))

			v.awaitMessage("is on attempt 1", test.cause)
			attempt := v.ended("a", 1)

			s.Expect(attempt.Result.Outcome).To(Equal(v1alpha1.OutcomeCreationTimedOut))
			s.Expect(attempt.Result.Reason).To(BeElementOf(test.reason))
			s.Expect(attempt.Result.Message).To(containAll("was not running after 25s", test.cause))
			s.Expect(took(attempt)).To(BeNumerically(">=", 25*time.Second))
			v.expectHeld()
		})
	}
}

func TestACauseThatCannotHealFailsAtOnce(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		option        stepOption
		reason, cause string
	}{
		"P4 invalid image name": {withMain(func(main *corev1.Container) { main.Image = "localhost/NOT:valid" }), "InvalidImageName", "localhost/NOT:valid"},
		"pod that the API refuses": {
			withMain(func(main *corev1.Container) {
				main.VolumeMounts = []corev1.VolumeMount{{Name: "undeclared", MountPath: "/x"}}
			}),
			"PodRejected", `Not found: "undeclared"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			v := s.deleted(podStep("a", "true", test.option, creationTimeout(3600), timeout(3600)))

			s.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, test.reason), HaveField("Result.Permanent", true)))
			v.awaitPhase(v1alpha1.PhaseBlocked)
			v.awaitMessage(test.cause, "next attempt at")

			s.policy(podStep("a", "true"))
			v.expectReleased(v1alpha1.PhaseSucceeded)
		})
	}
}

func TestP6_TheMainContainerDecidesAndTheSidecarIsStopped(t *testing.T) {
	t.Parallel()
	sidecar := shell("sidecar", "trap 'echo sidecar stopped; exit 7' TERM; touch /shared/up; sleep 3600 & wait")
	listedFirst := func(pod *corev1.PodSpec) { pod.Containers = []corev1.Container{sidecar, pod.Containers[0]} }
	native := func(pod *corev1.PodSpec) {
		pod.InitContainers = []corev1.Container{sidecar}
		pod.InitContainers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	}
	share := withPod(func(pod *corev1.PodSpec) {
		pod.Volumes = []corev1.Volume{{Name: "shared", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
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
			v := s.deleted(podStep("a", "until [ -e /shared/up ]; do sleep 0.2; done; "+onceOnly+"exit "+test.exit, withPod(test.add), share,
				withStep(func(step *v1alpha1.Step) { step.Pod.Container = "main" })))

			s.Expect(v.ended("a", 1)).To(And(HaveField("Result.Outcome", test.outcome), HaveField("Result.Container", "main")))
			s.Expect(v.logs("--attempt=1")).To(ContainSubstring("container sidecar\nsidecar stopped\n"))
			v.expectReleased(v1alpha1.PhaseSucceeded)
		})
	}
}

func TestP7_ADeletedPodIsInterruptedAndKeepsItsLogs(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", onceOnly+"trap 'sleep 1; echo LAST WORDS; exit 0' TERM; echo MARKER; sleep 3600 & wait"))
	pod := v.runningPod("a")
	s.Eventually(v.logs).Should(containAll("(running)", "MARKER"))

	s.delete(pod)

	s.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeInterrupted, "PodDeleted"), exited("main", 0)))
	s.Expect(v.logs("--attempt=1")).To(HaveSuffix("\nMARKER\nLAST WORDS\n"))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(2))
}

func TestP8_NothingStartsOrIsReleasedWhileAnOldPodIgnoresTERM(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", "echo start $(date +%s); "+onceOnly+"trap '' TERM; while true; do echo wrote $(date +%s); sleep 1; done",
		timeout(20), withPod(func(pod *corev1.PodSpec) { pod.TerminationGracePeriodSeconds = new(int64(12)) })))

	v.awaitMessage("the pod is stopping")
	v.expectHeld()
	s.Expect(v.everCreated()).To(HaveLen(1))

	first := v.ended("a", 1)
	s.Expect(first).To(And(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"), exited("main", 137)))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	lastWrite, nextStart := lastNumber(v.logs("--attempt=1")), lastNumber(v.logs("--attempt=2"))
	s.Expect(lastWrite).To(BeNumerically(">=", first.StartedAt.Unix()+28))
	s.Expect(nextStart).To(BeNumerically(">", lastWrite))
}

func TestP9_EachFailureHasItsReasonContainerAndExitCode(t *testing.T) {
	t.Parallel()
	t.Run("init container", func(t *testing.T) {
		s := parallel(t)
		v := s.deleted(podStep("a", "true", withPod(func(pod *corev1.PodSpec) {
			pod.InitContainers = []corev1.Container{shell("prepare", "echo no state; echo locked >/dev/termination-log; exit 4")}
		})))
		attempt := v.ended("a", 1)
		s.Expect(attempt).To(And(endedAs(v1alpha1.OutcomeFailed, "InitContainerFailed"), exited("prepare", 4)))
		s.Expect(attempt.Result.Message).To(Equal("init container prepare exited 4: locked"))
		s.Expect(attempt.Result.Details.LastLines).To(ConsistOf("no state"))
	})
	t.Run("out of memory", func(t *testing.T) {
		s := parallel(t)
		v := s.deleted(podStep("a", "sleep 2; exec dd if=/dev/zero of=/dev/null bs=512M count=1", withMain(func(main *corev1.Container) {
			main.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("32Mi")}
		})))
		s.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "OOMKilled"), exited("main", 137)))
	})
	t.Run("evicted", func(t *testing.T) {
		s := parallel(t)
		v := s.deleted(podStep("a", "trap 'exit 5' TERM; echo MARKER; sleep 3600 & wait"))
		pod := v.runningPod("a")
		s.Eventually(v.logs).Should(ContainSubstring("MARKER"))
		s.Expect(s.env.client.SubResource("eviction").Create(s.ctx, pod, &policyv1.Eviction{})).To(Succeed())
		s.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeInterrupted, "Evicted"), exited("main", 5)))
	})
	t.Run("missing command", func(t *testing.T) {
		s := parallel(t)
		v := s.deleted(podStep("a", "", withMain(func(main *corev1.Container) { main.Command = []string{"/absent"} })))
		s.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "StartError"), HaveField("Result.Message", ContainSubstring("/absent"))))
	})
}

func TestP10_APodThatWillNotGoKeepsTheFinalizer(t *testing.T) {
	t.Parallel()
	t.Run("the attempt's own", func(t *testing.T) {
		s := parallel(t)
		v := s.deleted(podStep("a", "echo MARKER", cleaningTimeout(8),
			func(_ *v1alpha1.Step, template *corev1.PodTemplateSpec) {
				template.Finalizers = []string{"example.com/stuck"}
			}))

		v.awaitPhase(v1alpha1.PhaseBlocked)
		v.awaitMessage("not clean after the cleaning deadline", "held by finalizer example.com/stuck")
		s.Expect(v.logs()).To(HaveSuffix("\nMARKER\n"))
		v.expectHeld()

		s.patch(&v.pods()[0], stripFinalizers)
		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.everCreated()).To(HaveLen(1))
	})
	t.Run("one that no attempt knows", func(t *testing.T) {
		s := parallel(t)
		s.policy(podStep("a", "true", cleaningTimeout(8)))
		v := s.cluster()
		main := shell("main", "trap 'echo IGNORED' TERM; echo STRAY $token; until [ -e /tmp/go ]; do sleep 0.3; done")
		main.EnvFrom = fromSecret(s.secret(workNamespace, s.name, "stray-secret"))
		stray := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: workNamespace, Name: s.name, Labels: v.selector()},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{main}, TerminationGracePeriodSeconds: new(int64(3600))},
		}
		s.create(stray)
		s.Eventually(s.try).WithArguments("", "kubectl", "-n", workNamespace, "logs", stray.Name).Should(ContainSubstring("STRAY"))
		s.delete(v.holder)

		v.awaitMessage("every step has ended", "not clean after the cleaning deadline", "pod "+stray.Name+" is still terminating on node local")
		s.Expect(v.logs()).To(HaveSuffix("\nSTRAY [masked]\nIGNORED\n"))
		v.expectHeld()

		v.signal(stray)
		v.expectReleased(v1alpha1.PhaseSucceeded)
	})
}
