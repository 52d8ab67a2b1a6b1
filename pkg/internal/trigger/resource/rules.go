package resource

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Rules are what another trigger knows about a kind whose own controller has a say in its deletion.
type Rules interface {
	// Leaves reports whether the object is about to go while its cluster lives on.
	Leaves(object metav1.Object) bool
	// Unheld says why a living cluster's deletion will not wait for its teardown, if it will not.
	Unheld(ctx context.Context, object metav1.Object) (string, error)
	// Turn is for a cluster that is really being deleted. It says what the teardown has to wait for, if
	// anything. asked means that the kind's controller says that it is waiting itself.
	Turn(
		ctx context.Context, object *unstructured.Unstructured, asked bool,
	) (unheld string, awaited *v1alpha1.Cause, err error)
	// FollowHold is for a teardown in its first stage. It records a hold that has been lost since the start.
	FollowHold(ctx context.Context, object metav1.Object, teardown *v1alpha1.Teardown) error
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
func (NoRules) Turn(context.Context, *unstructured.Unstructured, bool) (string, *v1alpha1.Cause, error) {
	return "", nil, nil
}

// FollowHold has nothing to do.
func (NoRules) FollowHold(context.Context, metav1.Object, *v1alpha1.Teardown) error { return nil }

// Forget has nothing to do.
func (NoRules) Forget(types.UID) {}
