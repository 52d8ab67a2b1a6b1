package job

import (
	"cmp"
	"context"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// launch creates or adopts the Job, saves its UID, and only then lets it make pods. It gives an ending
// if there will be none. After an error the step is called again.
func (r *run) launch(ctx context.Context) (*workload.Ending, error) {
	saved := r.SavedObject(r.job.Name).UID
	if saved == "" {
		if over := r.overdue(); over != nil && r.stopRequested() {
			return over, nil
		}
		if err := client.IgnoreAlreadyExists(r.Client.Create(ctx, r.job.DeepCopy())); err != nil {
			return r.refused(err)
		}
	}
	err := r.APIReader.Get(ctx, client.ObjectKeyFromObject(r.job), r.job)
	switch {
	case saved != "" && (apierrors.IsNotFound(err) || err == nil && r.job.UID != saved):
		return jobLost(), nil
	case err != nil:
		return r.refused(err)
	case saved == "":
		launched := v1alpha1.Object{
			Kind: "Job", Namespace: r.job.Namespace, Name: r.job.Name, UID: r.job.UID, LaunchedAt: metav1.NowMicro(),
		}
		if err := r.Journal.Launched(ctx, launched); err != nil {
			return nil, err
		}
	}
	if !ptr.Deref(r.job.Spec.Suspend, false) || r.overdue() != nil {
		return nil, nil //nolint:nilnil // The wait decides.
	}
	return nil, r.setSuspend(ctx, false)
}

func (r *run) setSuspend(ctx context.Context, suspend bool) error {
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":{"suspend":%t}}`, r.job.UID, suspend)
	return r.Client.Patch(ctx, r.job, client.RawPatch(types.MergePatchType, patch))
}

// halt reports whether the Job will make no more pods. It suspends only a Job that could, because that
// deletes the pods, and leaves only the logs that are being followed.
func (r *run) halt(ctx context.Context) bool {
	const haltTimeout = 30 * time.Second
	spec := r.job.Spec
	r.haltBy = cmp.Or(r.haltBy, time.Now().Add(haltTimeout))
	allMade := spec.PodFailurePolicy == nil &&
		len(r.seen) >= int(ptr.Deref(spec.Completions, ptr.Deref(spec.Parallelism, 1)))
	if allMade || hasEnded(r.job) || time.Now().After(r.haltBy) {
		return true
	}
	if !ptr.Deref(spec.Suspend, false) {
		_ = r.setSuspend(ctx, true) // the next look tries again
		return false
	}
	return condition(r.job, batchv1.JobSuspended) != nil
}

// refused ends the attempt if the refusal cannot heal, or if it is too late for a Job that never ran.
func (r *run) refused(err error) (*workload.Ending, error) {
	if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) ||
		apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		rejected := ending(podrunner.Failed, reason.JobRejected, "the Job was rejected: %v", err)
		rejected.Permanent = true
		return rejected, nil
	}
	if over := r.overdue(); over != nil && (r.SavedObject(r.job.Name).UID == "" || r.stopRequested()) {
		over.Message += ": " + err.Error()
		return over, nil
	}
	return nil, fmt.Errorf("the Job cannot be launched: %w", err)
}

// obstacle quotes the Job controller on why it makes no pod. It only explains, so it may fail.
func (r *run) obstacle(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var events corev1.EventList
	about := client.MatchingFields{"involvedObject.uid": string(r.job.UID), "type": corev1.EventTypeWarning}
	if r.APIReader.List(ctx, &events, client.InNamespace(r.job.Namespace), about) != nil || len(events.Items) == 0 {
		return ""
	}
	last := events.Items[len(events.Items)-1]
	return ": " + last.Reason + ": " + last.Message
}
