// Package clusterapi is the trigger for Cluster API's Clusters. A finalizer keeps only the object of
// one; what holds the cluster itself is the BeforeClusterDelete hook.
package clusterapi

import (
	"context"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// The names of Cluster API's contract.
const (
	Group    = "cluster.x-k8s.io"
	Kind     = "Cluster"
	Resource = "clusters"

	PausedAnnotation = "cluster.x-k8s.io/paused"
	PausedField      = "spec.paused"
	MoveAnnotation   = "clusterctl.cluster.x-k8s.io/delete-for-move"

	finalizer            = "cluster.cluster.x-k8s.io"
	okToDeleteAnnotation = "runtime.cluster.x-k8s.io/ok-to-delete"
)

const (
	noTopology   = "the Cluster has no topology, so Cluster API calls no hook that could hold it"
	inForeground = "the Cluster was deleted in the foreground, which deletes its infrastructure at once"
	notAsked     = "Cluster API deleted the cluster without waiting for the hook"
)

// Rules know when it is a teardown's turn. They are safe for concurrent use.
type Rules struct {
	APIReader client.Reader
	Version   string

	// known holds a shape by UID, to save reading a Cluster for each change of its status. Only metadata is cached.
	known sync.Map
}

type shape struct {
	generation  int64
	hasTopology bool
}

// Leaves reports whether clusterctl is moving the cluster, for which it deletes the object.
func (*Rules) Leaves(object metav1.Object) bool {
	_, moving := object.GetAnnotations()[MoveAnnotation]
	return moving
}

// Forget is for an object that is gone.
func (r *Rules) Forget(uid types.UID) { r.known.Delete(uid) }

// Unheld says why a living cluster's deletion will not wait for its teardown, if it will not.
func (r *Rules) Unheld(ctx context.Context, object metav1.Object) (string, error) {
	stored, _ := r.known.Load(object.GetUID())
	known, found := stored.(shape)
	if !found || known.generation < object.GetGeneration() {
		cluster := &unstructured.Unstructured{}
		cluster.SetGroupVersionKind(schema.GroupVersionKind{Group: Group, Version: r.Version, Kind: Kind})
		key := client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetName()}
		if err := r.APIReader.Get(ctx, key, cluster); err != nil {
			return "", err
		}
		known = shape{generation: cluster.GetGeneration(), hasTopology: hasTopology(cluster)}
		r.known.Store(cluster.GetUID(), known)
	}
	if known.hasTopology {
		return "", nil
	}
	return noTopology, nil
}

// Turn is for a cluster that is really being deleted. Only a call of the hook shows that Cluster API is
// waiting: its feature gates may be off, or it may not know the extension.
func (*Rules) Turn(cluster *unstructured.Unstructured, asked bool) (unheld string, awaited *v1alpha1.Cause) {
	finished := !slices.Contains(cluster.GetFinalizers(), finalizer)
	_, going := cluster.GetAnnotations()[okToDeleteAnnotation]
	switch {
	case !hasTopology(cluster):
		unheld = noTopology
	case finished || going:
		unheld = notAsked
	// The garbage collector waits for no hook, and Cluster API does not finish without its answer.
	case asked && slices.Contains(cluster.GetFinalizers(), metav1.FinalizerDeleteDependents):
		return inForeground, nil
	case asked:
		return "", nil
	default:
		return "", plan.Causef(reason.AwaitingTurn,
			"waiting for Cluster API to call the BeforeClusterDelete hook, or to finish with the cluster")
	}
	if !finished {
		awaited = plan.Causef(reason.AwaitingTurn, "waiting for Cluster API to finish with the cluster; %s", unheld)
	}
	return unheld, awaited
}

func hasTopology(cluster *unstructured.Unstructured) bool {
	topology, _, _ := unstructured.NestedMap(cluster.Object, "spec", "topology") // anything but an object is none
	return len(topology) > 0
}

// initializedField is set once a Cluster's control plane has answered. In v1beta1 it can be unset again, but by
// then the controller has reached the cluster itself.
func initializedField(version string) string {
	if version == "v1beta1" {
		return "status.controlPlaneReady"
	}
	return "status.initialization.controlPlaneInitialized"
}
