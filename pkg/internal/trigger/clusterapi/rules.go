// Package clusterapi is the trigger for Cluster API's Clusters. A finalizer keeps only the object of
// one; what holds the cluster itself is the BeforeClusterDelete hook or, without a topology, an admission policy.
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
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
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
	noHook       = "the BeforeClusterDelete hook is not registered; it needs Cluster API's feature gate RuntimeSDK"
)

// Rules know when it is a teardown's turn. They are safe for concurrent use.
type Rules struct {
	trigger.Environment
	Options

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
	known, err := r.shapeOf(ctx, object)
	switch {
	case err != nil:
		return "", err
	case known.hasTopology && !r.Hook:
		return noHook, nil
	case known.hasTopology:
		return "", nil
	case !r.HoldWithoutTopology:
		return noTopology, nil
	case isOkToDelete(object):
		return markedOkToDelete, nil
	}
	return "", nil
}

func (r *Rules) shapeOf(ctx context.Context, object metav1.Object) (shape, error) {
	stored, _ := r.known.Load(object.GetUID())
	if known, found := stored.(shape); found && known.generation >= object.GetGeneration() {
		return known, nil
	}
	cluster, err := r.read(ctx, object)
	if err != nil {
		return shape{}, err
	}
	known := shape{generation: cluster.GetGeneration(), hasTopology: hasTopology(cluster)}
	r.known.Store(cluster.GetUID(), known)
	return known, nil
}

// read gives the whole Cluster that has the object's name now.
func (r *Rules) read(ctx context.Context, object metav1.Object) (*unstructured.Unstructured, error) {
	cluster := &unstructured.Unstructured{}
	cluster.SetGroupVersionKind(schema.GroupVersionKind{Group: Group, Version: r.Version, Kind: Kind})
	err := r.APIReader.Get(ctx, client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetName()}, cluster)
	return cluster, err
}

// Turn is for a cluster that is really being deleted.
func (r *Rules) Turn(
	ctx context.Context, cluster *unstructured.Unstructured, asked bool,
) (unheld string, awaited *v1alpha1.Cause, err error) {
	if hasTopology(cluster) || !r.HoldWithoutTopology {
		unheld, awaited = r.turnAtHook(cluster, asked)
		return unheld, awaited, nil
	}
	found, err := r.readDeletion(ctx, cluster)
	if err != nil {
		return "", nil, err
	}
	unheld, awaited = found.turn()
	return unheld, awaited, nil
}

// turnAtHook takes only a call of the hook to show that Cluster API is waiting: its feature gates may be off, or it
// may not know the extension.
func (r *Rules) turnAtHook(cluster *unstructured.Unstructured, asked bool) (unheld string, awaited *v1alpha1.Cause) {
	finished := !slices.Contains(cluster.GetFinalizers(), finalizer)
	switch {
	case !hasTopology(cluster):
		unheld = noTopology
	case !r.Hook:
		unheld = noHook
	case finished || isOkToDelete(cluster):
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
