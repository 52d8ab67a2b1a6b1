package podrunner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

const (
	keyPrefix = "podrunner.teardown.extensions.gardener.cloud/"
	// gateName keeps a pod from running until its UID has been saved.
	gateName = keyPrefix + "unrecorded"
	// kubeletMargin lets the runner's deadline come before the one that the kubelet enforces while
	// no runner is watching.
	kubeletMargin = 5 * time.Second
	// maxTimeToStart is the most by which a late launch puts the creation deadline off.
	maxTimeToStart = 2 * time.Minute
)

var errNameTaken = errors.New("a pod of that name exists, with other labels")

// launch is done once the pod exists, its UID is saved and its gate is lifted.
func (r *run) launch(ctx context.Context) (*verdict, bool, error) {
	if time.Now().Before(r.notBefore) && !r.stopRequested() {
		return nil, false, nil
	}
	if r.uid == "" {
		if decided, found := r.find(ctx); !found {
			return decided, decided != nil, nil
		}
	}
	if r.UID == "" && r.SaveUID != nil {
		if err := r.SaveUID(ctx, r.uid); err != nil {
			return nil, false, fmt.Errorf("saving the pod's UID: %w", err)
		}
		r.UID = r.uid
	}
	seen := r.tracker.latest(r.uid)
	if !isGated(seen.pod) || judge(seen, r.Container) != nil || r.overdue(seen.pod) != nil {
		return nil, true, nil
	}
	const lift = `{"metadata":{"uid":%q},"spec":{"schedulingGates":[{"name":%q,"$patch":"delete"}]}}`
	if err := r.patch(ctx, fmt.Appendf(nil, lift, r.uid, gateName)); err != nil {
		r.noteObstacle(ReasonAPIError, "the pod's scheduling gate cannot be lifted", err)
		return nil, false, nil
	}
	// After an outage, a pod may be let go just before its deadline. It would be stopped in the middle of its work.
	if fair := time.Now().Add(min(r.CreationTimeout/2, maxTimeToStart)); fair.After(r.startBy) {
		r.startBy = fair
	}
	return nil, true, nil
}

// find creates or adopts the pod. If it does neither and has no verdict, it is to be called again.
func (r *run) find(ctx context.Context) (decided *verdict, found bool) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	overdue := r.overdue(nil)
	if r.UID == "" && overdue == nil {
		pod, err := r.pods.Create(ctx, r.prepared(), metav1.CreateOptions{})
		if err == nil {
			r.adopt(pod)
			return nil, true
		}
		if !apierrors.IsAlreadyExists(err) {
			return r.rejected(err), false
		}
	}
	pod, err := r.pods.Get(ctx, r.Pod.Name, metav1.GetOptions{})
	switch {
	case r.UID != "" && (apierrors.IsNotFound(err) || err == nil && pod.UID != r.UID):
		return lost(), false
	case err == nil && r.UID == "" && !labels.SelectorFromSet(r.Pod.Labels).Matches(labels.Set(pod.Labels)):
		r.noteObstacle(ReasonPodRejected, "the pod cannot be created", errNameTaken)
		return overdue, false
	case err == nil:
		r.adopt(pod)
		return nil, true
	case apierrors.IsNotFound(err) && overdue != nil:
		r.recallObstacle(ctx)
		return r.overdue(nil), false
	case apierrors.IsNotFound(err):
		return nil, false
	}
	r.noteObstacle(ReasonAPIError, "the pod cannot be read", err)
	// A pod may exist and have succeeded, so no deadline is enforced blindly. One that is gated cannot.
	if r.stopRequested() || r.UID == "" && r.SaveUID != nil {
		return overdue, false
	}
	return nil, false
}

// recallObstacle finds out why there is no pod, when the deadline passed before this call could try.
func (r *run) recallObstacle(ctx context.Context) {
	if r.obstacle != (cause{}) {
		return
	}
	r.obstacle = cause{reason: ReasonPodPending, message: "nothing was running that could create the pod"}
	if _, err := r.pods.Create(ctx, r.prepared(), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}); err != nil {
		r.obstacle = cause{reason: ReasonPodRejected, message: sentence("the pod was rejected", err.Error())}
	}
}

func isGated(pod *corev1.Pod) bool {
	return slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: gateName})
}

func (r *run) adopt(pod *corev1.Pod) {
	r.uid = pod.UID
	r.tracker.record(pod, false)
}

// rejected gives a verdict only if the refusal cannot heal. A quota or a missing ServiceAccount can.
func (r *run) rejected(err error) *verdict {
	switch {
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsRequestEntityTooLargeError(err),
		apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		rejected := newVerdict(Failed, ReasonPodRejected, "the pod was rejected: "+err.Error())
		rejected.Permanent = true
		return rejected
	case apierrors.IsForbidden(err), apierrors.IsNotFound(err):
		r.noteObstacle(ReasonPodRejected, "the pod was rejected", err)
	default:
		r.noteObstacle(ReasonAPIError, "the pod cannot be created", err)
	}
	return nil
}

func (r *run) noteObstacle(reason Reason, what string, err error) {
	r.obstacle = cause{reason: reason, message: sentence(what, err.Error())}
	r.notBefore = time.Now().Add(retryInterval)
	r.progress.set(r.obstacle.message)
}

func (r *run) prepared() *corev1.Pod {
	pod := r.Pod.DeepCopy()
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	remaining := max(0, time.Until(r.StartedAt.Add(r.Timeout))) + kubeletMargin
	pod.Spec.ActiveDeadlineSeconds = new(int64(min(math.Ceil(remaining.Seconds()), math.MaxInt32)))
	if r.SaveUID != nil {
		pod.Spec.SchedulingGates = append(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: gateName})
	}
	return pod
}

// patch sends a strategic merge patch. It has to name the UID, so that it changes no other pod of that name.
func (r *run) patch(ctx context.Context, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	pod, err := r.pods.Patch(ctx, r.Pod.Name, types.StrategicMergePatchType, body, metav1.PatchOptions{})
	if err != nil {
		// The pod may be gone, which ends the wait that this patch is part of.
		_ = r.refresh(ctx)
		return err
	}
	r.tracker.record(pod, false)
	return nil
}
