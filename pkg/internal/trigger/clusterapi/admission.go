package clusterapi

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// The chart's admission policy holds a Cluster without a topology. It refuses Cluster API's deletes for as long as the
// Cluster has the first finalizer and no ok-to-delete annotation. It refuses nobody else, and it may be missing, so
// this file decides from the Cluster's conditions whether the hold is real.

const (
	inDeletedNamespace = "the Cluster's namespace is being deleted, which deletes all of the cluster at once"
	markedOkToDelete   = "the Cluster has the annotation " + okToDeleteAnnotation
	notRefused         = "the cluster's control plane or infrastructure was deleted without waiting for the teardown"
)

// deletion is what is known about a deleted Cluster without a topology.
type deletion struct {
	cluster          *unstructured.Unstructured
	namespaceDeleted bool
}

func (r *Rules) readDeletion(ctx context.Context, cluster *unstructured.Unstructured) (deletion, error) {
	namespace := trigger.Metadata(corev1.SchemeGroupVersion.WithKind("Namespace"))
	if err := r.APIReader.Get(ctx, client.ObjectKey{Name: cluster.GetNamespace()}, namespace); err != nil {
		return deletion{}, fmt.Errorf("reading the Cluster's namespace: %w", err)
	}
	return deletion{cluster: cluster, namespaceDeleted: namespace.DeletionTimestamp != nil}, nil
}

// unheld says why the admission policy does not keep the cluster, if that is known.
func (d deletion) unheld() string {
	finalizers := d.cluster.GetFinalizers()
	switch deleting := d.reasonOf("Deleting"); {
	case d.namespaceDeleted:
		return inDeletedNamespace
	case slices.Contains(finalizers, metav1.FinalizerDeleteDependents):
		return inForeground
	case isOkToDelete(d.cluster):
		return markedOkToDelete
	case !slices.Contains(finalizers, finalizer),
		deleting == "WaitingForControlPlaneDeletion", deleting == "WaitingForInfrastructureDeletion",
		d.reasonOf("ControlPlaneAvailable") == "ObjectDeleted", d.reasonOf("InfrastructureReady") == "ObjectDeleted":
		return notRefused
	}
	return ""
}

// turn does not wait for Cluster API to finish with a cluster that is not held: the network's deletion may be waiting
// for a load balancer that only a step removes.
func (d deletion) turn() (unheld string, awaited *v1alpha1.Cause) {
	if unheld = d.unheld(); unheld != "" {
		return unheld, nil
	}
	phase, _, _ := unstructured.NestedString(d.cluster.Object, "status", "phase")
	switch deleting := d.reasonOf("Deleting"); {
	// Cluster API reports a refused delete as an internal error. Before 1.9 it has no such condition.
	case deleting == "InternalError", deleting == "" && phase == "Deleting":
		return "", nil
	// Someone else may have deleted the workers. What becomes of the control plane shows whether the hold is real.
	case deleting == "WaitingForWorkersDeletion":
		return "", plan.Causef(reason.AwaitingTurn,
			"waiting for Cluster API to finish with the workers, which are already being deleted")
	}
	return "", plan.Causef(reason.AwaitingTurn, "waiting for Cluster API to notice the deletion")
}

// reasonOf is empty if the Cluster has no such condition.
func (d deletion) reasonOf(conditionType string) string {
	path := []string{"status", "conditions"}
	if d.cluster.GroupVersionKind().Version == "v1beta1" {
		path = []string{"status", "v1beta2", "conditions"}
	}
	conditions, _, _ := unstructured.NestedSlice(d.cluster.Object, path...)
	for _, entry := range conditions {
		if condition, _ := entry.(map[string]any); condition["type"] == conditionType {
			found, _ := condition["reason"].(string)
			return found
		}
	}
	return ""
}

// FollowHold records that the admission policy no longer keeps a cluster, and then lets Cluster API delete the rest.
// The steps inside the cluster do not run any more, so the others could wait for ever for the disks of its machines.
func (r *Rules) FollowHold(ctx context.Context, object metav1.Object, teardown *v1alpha1.Teardown) error {
	known, err := r.shapeOf(ctx, object)
	switch {
	case err != nil || known.hasTopology:
		return err
	case !r.HoldWithoutTopology:
		// The value may have been switched off since the teardown started.
		return r.TeardownStore.SaveUnheld(ctx, teardown, noTopology)
	}
	cluster, err := r.read(ctx, object)
	if err != nil || cluster.GetUID() != object.GetUID() {
		return err
	}
	found, err := r.readDeletion(ctx, cluster)
	if err != nil {
		return err
	}
	// The cause is saved first, because the annotation would hide it.
	err = r.TeardownStore.SaveUnheld(ctx, teardown, found.unheld())
	if err != nil || teardown.Spec.Unheld == "" || isOkToDelete(cluster) {
		return err
	}
	unchanged := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if err := unstructured.SetNestedField(
		cluster.Object,
		"",
		"metadata",
		"annotations",
		okToDeleteAnnotation,
	); err != nil {
		return err
	}
	return r.Client.Patch(ctx, cluster, unchanged)
}

func isOkToDelete(cluster metav1.Object) bool {
	_, found := cluster.GetAnnotations()[okToDeleteAnnotation]
	return found
}
