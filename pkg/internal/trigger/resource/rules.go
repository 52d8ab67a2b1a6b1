package resource

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Rules are what another trigger knows about a kind whose own controller has a say in its deletion.
type Rules interface {
	// Leaves reports whether the object is about to go while its cluster lives on.
	Leaves(object metav1.Object) bool
	// Unheld says why a living cluster's deletion will not wait for its teardown, if it will not.
	Unheld(ctx context.Context, object metav1.Object) (string, error)
	// Turn is for a cluster that is really being deleted. It says what the teardown has to wait for, if
	// anything. asked means that the kind's controller says that it is waiting itself.
	Turn(object *unstructured.Unstructured, asked bool) (unheld string, awaited *v1alpha1.Cause)
	// Forget is for an object that is gone.
	Forget(uid types.UID)
}

// NoRules are those of a kind that the finalizer alone holds.
type NoRules struct{}

// Leaves is false: markers put a deletion in doubt, and an operator decides.
func (NoRules) Leaves(metav1.Object) bool { return false }

// Unheld is empty.
func (NoRules) Unheld(context.Context, metav1.Object) (string, error) { return "", nil }

// Turn is at once.
func (NoRules) Turn(*unstructured.Unstructured, bool) (string, *v1alpha1.Cause) { return "", nil }

// Forget has nothing to do.
func (NoRules) Forget(types.UID) {}

var errNotDeleting = errors.New("the API server does not confirm that this cluster is being deleted")

// Ask is for the kind's controller, which asks whether it may delete a cluster. It reads past the cache,
// because its answer is final. The Teardown is nil if no policy applies.
func (r *Reconciler) Ask(ctx context.Context, key client.ObjectKey, uid types.UID) (*v1alpha1.Teardown, error) {
	object, kindDeleted, err := r.read(ctx, key)
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	} else if err != nil || object.GetUID() != uid || object.GetDeletionTimestamp() == nil {
		return nil, errNotDeleting
	} else if marker, marked := r.Kind.Markers.find(object); marked && r.Rules.Leaves(object) {
		return nil, fmt.Errorf("the cluster seems to be moving; if it is not, remove its %s", marker)
	}
	spec := r.judge(object, kindDeleted, true)
	teardown, err := r.Ledger.Fresh(ctx, spec.Cluster)
	if err != nil || teardown != nil && teardown.Started() {
		return teardown, err
	}
	if teardown == nil {
		policies, err := r.Catalog.FreshPolicies(ctx)
		if err != nil || !slices.ContainsFunc(policies, func(policy plan.Policy) bool { return policy.Matches(spec) }) {
			return nil, err
		}
	}
	return r.Ledger.Record(ctx, spec)
}
