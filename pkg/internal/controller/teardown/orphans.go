package teardown

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// removeOrphanedPods deletes the pods that a deposed leader has made after the final cleaning. They are
// still behind their gate, so they have done nothing and have no logs.
func (r *Reconciler) removeOrphanedPods(ctx context.Context, teardown *v1alpha1.Teardown) error {
	if teardown.UID == "" {
		return nil // the garbage collector has them
	}
	var pods corev1.PodList
	ofCluster := client.MatchingLabels{v1alpha1.LabelClusterUID: string(teardown.Spec.Cluster.UID)}
	if err := r.Client.List(ctx, &pods, ofCluster); err != nil {
		return err
	}
	isTeardown := func(owner metav1.OwnerReference) bool { return owner.UID == teardown.UID }
	for _, pod := range pods.Items {
		if len(pod.Spec.SchedulingGates) == 0 || !slices.ContainsFunc(pod.OwnerReferences, isTeardown) {
			continue
		}
		logf.FromContext(ctx).Info("Deleting a pod that came after the end", "pod", client.ObjectKeyFromObject(&pod))
		if err := r.Client.Delete(ctx, &pod, client.Preconditions{UID: &pod.UID}); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// created lets only creations through.
var created = predicate.Funcs{
	UpdateFunc: func(event.UpdateEvent) bool { return false },
	DeleteFunc: func(event.DeleteEvent) bool { return false },
}
