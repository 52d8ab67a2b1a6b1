package trigger

import (
	"context"
	"fmt"
	"path"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Recheck reads past the cache what has a teardown's name now. If the steps must not go on, it
// saves that in the Teardown that it is given.
type Recheck func(ctx context.Context, teardown *v1alpha1.Teardown) error

// OnRecheck has to be called before the manager starts.
func (l *TeardownStore) OnRecheck(holderKind string, recheck Recheck) {
	l.rechecks[holderKind] = recheck
}

// ClusterObject gives the object that exists for as long as a cluster with that holder does.
type ClusterObject func(holder v1alpha1.Holder) *metav1.PartialObjectMetadata

// OnRerun has to be called before the manager starts. Without it, every rerun for the kind is refused.
func (l *TeardownStore) OnRerun(holderKind string, objectOf ClusterObject) {
	l.clusterObjects[holderKind] = objectOf
}

// NameIsInUse reads past the cache whether any cluster has a holder's name now.
func (l *TeardownStore) NameIsInUse(ctx context.Context, holder v1alpha1.Holder) (bool, error) {
	if l.clusterObjects[holder.Kind] == nil {
		return false, fmt.Errorf("no trigger for %s is switched on", holder.Kind)
	}
	object := l.clusterObjects[holder.Kind](holder)
	err := l.apiReader.Get(ctx, client.ObjectKeyFromObject(object), object)
	return err == nil, client.IgnoreNotFound(err)
}

// Recheck is for a teardown that is about to be resumed, or started by an operator. Its trigger may not have
// caught up yet with what happened while the controller was down. A release has to work even if this cannot.
func (l *TeardownStore) Recheck(ctx context.Context, teardown *v1alpha1.Teardown) error {
	recheck := l.rechecks[teardown.Spec.Holder.Kind]
	starting := !teardown.Started() && plan.MayRun(teardown)
	if recheck == nil || teardown.Spec.Holder.Released || !IsRunning(teardown) && !starting || isBeingReleased(teardown) {
		return nil
	}
	// If the kind is no longer served, no other cluster can have the name.
	if err := recheck(ctx, teardown); err != nil && !meta.IsNoMatchError(err) {
		holder := teardown.Spec.Holder
		return fmt.Errorf("%s %s cannot be read, to make sure that no other cluster has its name: %w", holder.Kind,
			path.Join(holder.Namespace, holder.Name), err)
	}
	return nil
}

// isBeingReleased leaves out a release that was refused.
func isBeingReleased(teardown *v1alpha1.Teardown) bool {
	answers := teardown.Status.Overrides
	for i, override := range teardown.Spec.Overrides {
		if override.Action == v1alpha1.ActionRelease && (i >= len(answers) || answers[i].Refusal == "") {
			return true
		}
	}
	return false
}

// IsRunning reports whether a teardown has begun its steps, and may start more.
func IsRunning(teardown *v1alpha1.Teardown) bool {
	return teardown.Status.StartedAt != nil && !teardown.Status.Phase.Ended() && teardown.Spec.Abandon == nil
}
