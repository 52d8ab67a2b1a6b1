package podrunner

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/gardener/gardener/pkg/utils/retry"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	// verdictAnnotation tells whoever adopts a stopped pod why it was stopped. Its exit codes cannot.
	verdictAnnotation = keyPrefix + "verdict"
	stopPatch         = `{"metadata":{"uid":%q,"annotations":{%q:%s}},"spec":{"activeDeadlineSeconds":1}}`
	// stopMargin is the kubelet's time, beyond the grace period, to report that a pod has stopped.
	stopMargin = 30 * time.Second
)

// stop ends what still runs and waits out its grace period. It lowers the pod's deadline, because
// deleting a pod destroys its logs. If the node does not answer it gives up, and Clean takes over.
func (r *run) stop(ctx context.Context, decided *verdict) error {
	grace := ptr.Deref(r.tracker.latest(r.uid).pod.Spec.TerminationGracePeriodSeconds,
		corev1.DefaultTerminationGracePeriodSeconds)
	encoded, _ := json.Marshal(decided) // plain data always encodes
	quoted, _ := json.Marshal(string(encoded))
	giveUp := time.Now().Add(time.Duration(grace)*time.Second + stopMargin)
	return r.wake.until(ctx, func(ctx context.Context) (bool, error) {
		seen := r.latest(ctx)
		if seen.gone || time.Now().After(giveUp) {
			return retry.Ok()
		}
		if !isTerminal(seen.pod) && seen.pod.DeletionTimestamp == nil && savedVerdict(seen.pod) == nil {
			if err := r.patch(ctx, fmt.Appendf(nil, stopPatch, r.uid, verdictAnnotation, quoted)); err != nil {
				r.progress.set("the pod cannot be stopped: " + err.Error())
				return retry.MinorError(err)
			}
		}
		// The phase can be final a moment before the containers' statuses are.
		if !hasRunning(seen.pod) && !r.mayBeStarting(ctx, seen.pod) {
			return retry.Ok()
		}
		r.progress.set(decided.Message + "; the pod is stopping")
		return retry.NotOk()
	})
}

// mayBeStarting reports whether a container may run although the pod's status has yet to say so. Its log would be lost.
func (r *run) mayBeStarting(ctx context.Context, pod *corev1.Pod) bool {
	return pod.Spec.NodeName != "" && !isTerminal(pod) && !hasRun(statusOf(pod, r.Container)) &&
		pendingCause(pod).reason == ReasonPodPending && r.warnings.latest(ctx, r.uid) == ""
}

// savedVerdict believes in a success only if the container's exit code agrees.
func savedVerdict(pod *corev1.Pod) *verdict {
	saved := &verdict{}
	if json.Unmarshal([]byte(pod.Annotations[verdictAnnotation]), saved) != nil || saved.Outcome == "" {
		return nil
	}
	if ended := statusOf(pod, saved.Container).State.Terminated; saved.Outcome == Succeeded &&
		(ended == nil || ended.ExitCode != 0) {
		return nil
	}
	return saved
}
