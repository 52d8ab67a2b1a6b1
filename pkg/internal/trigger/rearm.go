package trigger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
)

// Arm is Record for a cluster that is known to live. If an operator has ended its Teardown while it was
// in doubt, that receipt moves to another name: it would let the real deletion pass unchecked.
func (l *TeardownStore) Arm(ctx context.Context, spec v1alpha1.TeardownSpec) (*v1alpha1.Teardown, error) {
	teardown, err := l.Record(ctx, spec)
	if err != nil || !teardown.Status.Phase.Ended() {
		return teardown, err
	}
	if isStopping(teardown.Status) {
		return nil, errors.New("teardown " + teardown.Name + " is stopping its steps, and is armed again after that")
	}
	logf.FromContext(ctx).
		Info("Moving the receipt of a cluster that lives", "teardown", teardown.Name, "message", teardown.Status.Message)
	if err := l.copyReceipt(ctx, teardown); err != nil {
		return nil, fmt.Errorf("keeping the receipt of Teardown %s: %w", teardown.Name, err)
	}
	err = l.update(ctx, teardown, func() { controllerutil.RemoveFinalizer(teardown, v1alpha1.Finalizer) })
	if err == nil {
		err = l.client.Delete(ctx, teardown, client.Preconditions{UID: &teardown.UID})
	}
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	return l.record(ctx, l.apiReader, spec)
}

// copyReceipt can be called again after a crash. The copy is released from the start, so nothing ever runs for it.
func (l *TeardownStore) copyReceipt(ctx context.Context, original *v1alpha1.Teardown) error {
	receipt := &v1alpha1.Teardown{Spec: *original.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
		Name:   objectname.New(original.Spec.Cluster.Name+" earlier", 63, string(original.UID)),
		Labels: original.Labels, Annotations: map[string]string{v1alpha1.AnnotationCopyOf: original.Name},
	}}
	receipt.Spec.Holder.Released = true
	err := l.client.Create(ctx, receipt)
	if apierrors.IsAlreadyExists(err) {
		err = l.apiReader.Get(ctx, client.ObjectKeyFromObject(receipt), receipt)
	}
	if err != nil {
		return err
	}
	receipt.Status = *original.Status.DeepCopy()
	if err := l.client.Status().Update(ctx, receipt); err != nil {
		return err
	}
	for _, logs := range archivesOf(receipt.Status) {
		err := l.handOver(ctx, client.ObjectKey{Namespace: logs.Namespace, Name: logs.Secret}, receipt)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

func archivesOf(status v1alpha1.TeardownStatus) []*v1alpha1.Logs {
	archives := []*v1alpha1.Logs{ptr.Deref(status.FinalCleaning, v1alpha1.Cleaning{}).Logs}
	for _, step := range status.Steps {
		for _, attempt := range step.Attempts {
			archives = append(archives, ptr.Deref(attempt.Result, v1alpha1.Result{}).Logs,
				ptr.Deref(attempt.Cleaning, v1alpha1.Cleaning{}).Logs)
		}
	}
	return slices.DeleteFunc(archives, func(logs *v1alpha1.Logs) bool { return logs == nil || logs.Secret == "" })
}

// handOver also takes off the attempt's label, by which the cluster's next teardown would prune the archive.
func (l *TeardownStore) handOver(ctx context.Context, key client.ObjectKey, owner *v1alpha1.Teardown) error {
	archive := &corev1.Secret{}
	if err := l.apiReader.Get(ctx, key, archive); err != nil {
		return err
	}
	delete(archive.Labels, v1alpha1.LabelAttempt)
	archive.OwnerReferences = []metav1.OwnerReference{owner.Reference()}
	return l.client.Update(ctx, archive)
}

// isStopping reports whether an abandoned teardown has yet to take back what its attempts have made.
func isStopping(status v1alpha1.TeardownStatus) bool {
	return status.FinishedAt != nil && time.Since(status.FinishedAt.Time) < stopPatience &&
		slices.ContainsFunc(status.Steps, func(step v1alpha1.StepStatus) bool {
			return slices.ContainsFunc(step.Attempts, func(attempt v1alpha1.Attempt) bool {
				return attempt.Cleaning == nil || attempt.Cleaning.FinishedAt == nil
			})
		})
}
