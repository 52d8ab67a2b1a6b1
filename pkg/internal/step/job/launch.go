package job

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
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
		launched := v1alpha1.Object{Kind: "Job", Namespace: r.job.Namespace, Name: r.job.Name, UID: r.job.UID, LaunchedAt: r.Saved.StartedAt}
		if err := r.Journal.Launched(ctx, launched); err != nil {
			return nil, err
		}
	}
	if !ptr.Deref(r.job.Spec.Suspend, false) || r.overdue() != nil {
		return nil, nil //nolint:nilnil // The wait decides.
	}
	resume := fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":{"suspend":false}}`, r.job.UID)
	return nil, r.Client.Patch(ctx, r.job, client.RawPatch(types.MergePatchType, resume))
}

// refused ends the attempt if the refusal cannot heal, or if it is too late for a Job that never ran.
func (r *run) refused(err error) (*workload.Ending, error) {
	if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		rejected := ending(podrunner.Failed, reasonJobRejected, "the Job was rejected: "+err.Error())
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
