package podrunner

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// The end-to-end tests see real pods. These are the states that a test node cannot be driven into.
func TestJudge(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	const savedSuccess = `{"outcome":"Succeeded","reason":"Completed","container":"main"}`
	for name, test := range map[string]struct {
		change  func(*corev1.Pod, *corev1.ContainerStateTerminated)
		outcome Outcome
		reason  Reason
	}{
		"exit 0": {func(*corev1.Pod, *corev1.ContainerStateTerminated) {}, Succeeded, ReasonCompleted},
		"exit 0 waits for the phase": {
			func(pod *corev1.Pod, _ *corev1.ContainerStateTerminated) { pod.Status.Phase = corev1.PodRunning }, "", "",
		},
		"exit 0 under node pressure": {
			func(pod *corev1.Pod, _ *corev1.ContainerStateTerminated) { pod.Status.Reason = "Evicted" }, Interrupted, ReasonEvicted,
		},
		"exit 0 at node shutdown": {
			func(pod *corev1.Pod, _ *corev1.ContainerStateTerminated) { pod.Status.Reason = "Terminated" }, Interrupted, "Terminated",
		},
		"exit 0 at the kubelet's deadline, before it says so": {
			func(_ *corev1.Pod, main *corev1.ContainerStateTerminated) {
				main.FinishedAt.Time = start.Add(time.Minute)
			}, TimedOut, ReasonDeadlineExceeded,
		},
		"exit 0 in time, and a sidecar that ran into the deadline": {
			func(pod *corev1.Pod, _ *corev1.ContainerStateTerminated) { pod.Status.Reason = "DeadlineExceeded" }, Succeeded, ReasonCompleted,
		},
		"the node lost the container": {
			func(_ *corev1.Pod, main *corev1.ContainerStateTerminated) {
				main.ExitCode, main.Reason = 137, "ContainerStatusUnknown"
			}, Lost, ReasonPodLost,
		},
		"a phase without a container status": {
			func(pod *corev1.Pod, _ *corev1.ContainerStateTerminated) { pod.Status.ContainerStatuses = nil }, Lost, ReasonPodLost,
		},
		"a saved success survives the stop that follows it": {
			func(pod *corev1.Pod, _ *corev1.ContainerStateTerminated) {
				pod.Annotations[verdictAnnotation], pod.Spec.ActiveDeadlineSeconds = savedSuccess, new(int64(1))
			}, Succeeded, ReasonCompleted,
		},
		"a saved success does not outweigh the exit code": {
			func(pod *corev1.Pod, main *corev1.ContainerStateTerminated) {
				pod.Annotations[verdictAnnotation], main.ExitCode = savedSuccess, 1
			}, Failed, ReasonContainerFailed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			main := &corev1.ContainerStateTerminated{FinishedAt: metav1.NewTime(start.Add(30 * time.Second))}
			pod := &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{}},
				Spec:       corev1.PodSpec{ActiveDeadlineSeconds: new(int64(60))},
				Status: corev1.PodStatus{
					Phase: corev1.PodSucceeded, StartTime: &metav1.Time{Time: start},
					ContainerStatuses: []corev1.ContainerStatus{{Name: "main", State: corev1.ContainerState{Terminated: main}}},
				},
			}
			test.change(pod, main)

			want := And(HaveField("Outcome", test.outcome), HaveField("Reason", test.reason))
			if test.outcome == "" {
				want = BeNil()
			}
			NewWithT(t).Expect(judge(observation{pod: pod}, "main")).To(want)
		})
	}
}

func TestTheTrackerKeepsTheNewestStateOfEachPod(t *testing.T) {
	g, dispatcher := NewWithT(t), newDispatcher()
	tracker, untrack := dispatcher.track(cache.ObjectName{Name: "pod"}, newWakeup())
	first := func(version string) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "pod", UID: "first", ResourceVersion: version}}
	}

	tracker.record(first("10"), false)
	dispatcher.OnAdd(first("9"), false)
	g.Expect(tracker.latest("first")).To(Equal(observation{pod: first("10")}))

	dispatcher.OnUpdate(first("9"),
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "pod", UID: "namesake", ResourceVersion: "20"}})
	g.Expect(tracker.latest("first")).To(Equal(observation{pod: first("10"), gone: true}))

	untrack()
	g.Expect(dispatcher.trackers).To(BeEmpty())
}

func TestMalformedRequestsTouchNothing(t *testing.T) {
	g, runner := NewWithT(t), &Runner{}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "b"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "c"}}},
	}

	g.Expect(runner.Run(t.Context(), Request{})).Error().To(MatchError(ContainSubstring("Request.Pod")))
	g.Expect(runner.Run(t.Context(), Request{Pod: pod, Container: "d"})).
		Error().
		To(MatchError(ContainSubstring(`no container "d"`)))
	g.Expect(runner.Clean(t.Context(), CleanRequest{Namespaces: []string{"a"}})).
		Error().
		To(MatchError(ContainSubstring("needs Labels")))
	g.Expect(runner.Clean(t.Context(), CleanRequest{Namespaces: []string{"a"}, Labels: map[string]string{"a": "b,c"}})).
		Error().
		To(HaveOccurred())
}
