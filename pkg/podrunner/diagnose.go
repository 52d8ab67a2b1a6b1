package podrunner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// verdict is an outcome with its cause. It is saved on a pod that is stopped for it.
type verdict struct {
	Outcome   Outcome `json:"outcome"`
	Reason    Reason  `json:"reason"`
	Message   string  `json:"message"`
	Container string  `json:"container,omitempty"`
	Permanent bool    `json:"permanent,omitempty"`
}

func newVerdict(outcome Outcome, reason Reason, message ...string) *verdict {
	return &verdict{Outcome: outcome, Reason: reason, Message: sentence(message...)}
}

// judge gives the verdict that follows from the pod alone, or nil while there is none.
func judge(seen observation, main string) *verdict {
	pod := seen.pod
	saved := savedVerdict(pod)
	if saved != nil && saved.Outcome != Succeeded {
		return saved
	}
	if decided := cmp.Or(interruption(seen), saved); decided != nil {
		return decided
	}
	if stoppedByKubelet(pod, main) {
		return newVerdict(TimedOut, ReasonDeadlineExceeded, "the kubelet stopped the pod at its deadline")
	}
	for _, status := range pod.Status.InitContainerStatuses {
		if ended := status.State.Terminated; ended != nil && ended.ExitCode != 0 && !isSidecar(pod, status.Name) {
			return exitVerdict("init container", status.Name, ended, ReasonInitContainerFailed)
		}
	}
	// The phase follows the last container's exit by a moment, and with it any reason of the kubelet's.
	if ended := statusOf(pod, main).State.Terminated; ended != nil && (isTerminal(pod) || hasUnfinished(pod)) {
		return exitVerdict("container", main, ended, ReasonContainerFailed)
	}
	for _, status := range statuses(pod) {
		if waiting := status.State.Waiting; waiting != nil && waiting.Reason == "InvalidImageName" {
			cause := waitingCause(status)
			return &verdict{
				Outcome: Failed, Reason: cause.reason, Message: cause.message, Container: status.Name, Permanent: true,
			}
		}
	}
	if isTerminal(pod) && !hasRunning(pod) {
		return newVerdict(Lost, ReasonPodLost, "the pod ended without a status for container "+main)
	}
	return nil
}

// interruption comes before any exit code, because a TERM handler may well exit 0.
func interruption(seen observation) *verdict {
	pod := seen.pod
	disruption := condition(pod, corev1.DisruptionTarget)
	going := pod.DeletionTimestamp != nil || seen.gone || isTerminal(pod)
	switch {
	case pod.Status.Reason == string(ReasonEvicted):
		return newVerdict(Interrupted, ReasonEvicted, "the pod was evicted", pod.Status.Message)
	case disruption.Status == corev1.ConditionTrue && going:
		return newVerdict(Interrupted, ReasonEvicted, "the pod was evicted", disruption.Message)
	case pod.DeletionTimestamp != nil:
		return newVerdict(Interrupted, ReasonPodDeleted, "the pod was deleted")
	case seen.gone:
		return lost()
	case isTerminal(pod) && pod.Status.Reason != "" && pod.Status.Reason != string(ReasonDeadlineExceeded):
		return newVerdict(Interrupted, Reason(pod.Status.Reason), "the node gave up the pod", pod.Status.Message)
	}
	return nil
}

func lost() *verdict {
	return newVerdict(Lost, ReasonPodLost, "the pod is gone, and how it ended is unknown")
}

// stoppedByKubelet reports whether the pod's own deadline passed before its main container ended.
// It compares the kubelet's times with each other, so clocks need not agree.
func stoppedByKubelet(pod *corev1.Pod, main string) bool {
	ended := statusOf(pod, main).State.Terminated
	if ended == nil || ended.FinishedAt.IsZero() || pod.Status.StartTime == nil || pod.Spec.ActiveDeadlineSeconds == nil {
		return pod.Status.Reason == string(ReasonDeadlineExceeded)
	}
	limit := time.Duration(*pod.Spec.ActiveDeadlineSeconds) * time.Second
	return ended.FinishedAt.Sub(pod.Status.StartTime.Time) >= limit
}

func exitVerdict(role, container string, ended *corev1.ContainerStateTerminated, failure Reason) *verdict {
	subject := role + " " + container
	v := newVerdict(Failed, failure, fmt.Sprintf("%s exited %d", subject, ended.ExitCode))
	switch {
	case ended.ExitCode == 0:
		v.Outcome, v.Reason = Succeeded, ReasonCompleted
	case ended.Reason == string(ReasonOOMKilled):
		v.Reason = ReasonOOMKilled
		v.Message = fmt.Sprintf("%s ran out of memory and was killed (exit %d)", subject, ended.ExitCode)
	case ended.Reason == "StartError":
		v.Reason, v.Message = Reason(ended.Reason), subject+" could not start"
	case ended.Reason == "ContainerStatusUnknown":
		v = newVerdict(Lost, ReasonPodLost, "the node lost track of "+subject)
	}
	v.Container = container
	return v
}

// cause is why the main container is not running yet.
type cause struct {
	reason    Reason
	message   string
	container string
}

// pendingCause has the reason ReasonPodPending where only an event could tell more.
func pendingCause(pod *corev1.Pod) cause {
	if scheduled := condition(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse &&
		scheduled.Reason != corev1.PodReasonSchedulingGated {
		return cause{reason: Reason(scheduled.Reason), message: sentence("the pod cannot be scheduled", scheduled.Message)}
	}
	for _, status := range statuses(pod) {
		if waiting := status.State.Waiting; waiting != nil &&
			!slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason) {
			return waitingCause(status)
		}
	}
	for _, status := range pod.Status.InitContainerStatuses {
		if status.State.Running != nil && !status.Ready {
			message := "init container " + status.Name + " has not finished"
			return cause{reason: ReasonPodPending, message: message, container: status.Name}
		}
	}
	return cause{reason: ReasonPodPending, message: "the pod is starting"}
}

func waitingCause(status corev1.ContainerStatus) cause {
	waiting := status.State.Waiting
	return cause{
		reason:    Reason(waiting.Reason),
		message:   sentence("container "+status.Name, waiting.Reason, waiting.Message),
		container: status.Name,
	}
}

func statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

func statusOf(pod *corev1.Pod, container string) corev1.ContainerStatus {
	for _, status := range statuses(pod) {
		if status.Name == container {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.PodCondition{}
}

func isTerminal(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func isSidecar(pod *corev1.Pod, initContainer string) bool {
	return slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool {
		return c.Name == initContainer && ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
	})
}

func hasUnfinished(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses,
		func(s corev1.ContainerStatus) bool { return s.State.Terminated == nil })
}

func hasRunning(pod *corev1.Pod) bool {
	return slices.ContainsFunc(statuses(pod), func(s corev1.ContainerStatus) bool { return s.State.Running != nil })
}

// hasRun is false for a container that the kubelet only reports as ended because its pod has.
func hasRun(status corev1.ContainerStatus) bool {
	ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
	return status.State.Running != nil || ended != nil && ended.ContainerID != ""
}

func sentence(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func imagesOf(pod *corev1.Pod) (images []Image) {
	for _, status := range statuses(pod) {
		if image := (Image{Name: status.Image, ID: status.ImageID}); hasRun(status) && !slices.Contains(images, image) {
			images = append(images, image)
		}
	}
	return images
}
