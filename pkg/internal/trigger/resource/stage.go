package resource

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

var lostSecondHold = v1alpha1.SecondHold{
	Missing: "the cluster's object was being deleted without the finalizer " + v1alpha1.FinalizerFinal,
}

// secondHoldOf is nil without the second finalizer, which only a policy with a late step brings.
func secondHoldOf(object metav1.Object) *v1alpha1.SecondHold {
	if !has(object, v1alpha1.FinalizerFinal) {
		return nil
	}
	return &v1alpha1.SecondHold{}
}

// followInfrastructure is for a teardown that is past its first stage. The infrastructure is gone when every other
// controller has let the object go.
func (r *Reconciler) followInfrastructure(
	ctx context.Context,
	object client.Object,
	teardown *v1alpha1.Teardown,
) error {
	if !has(object, v1alpha1.FinalizerFinal) {
		return r.TeardownStore.SaveSecondHold(ctx, teardown, lostSecondHold)
	}
	if teardown.Spec.SecondHold.InfrastructureGoneAt != nil {
		return nil
	}
	fresh, _, err := r.read(ctx, client.ObjectKeyFromObject(object))
	if err != nil || fresh.GetUID() != object.GetUID() {
		return client.IgnoreNotFound(err)
	}
	var hold v1alpha1.SecondHold
	if marker := r.Kind.Markers.find(fresh); marker != "" {
		hold.WaitingFor = "the object has " + marker + ", so the cluster may be paused or moving"
	} else if others := slices.DeleteFunc(fresh.GetFinalizers(), isOurs); len(others) > 0 {
		hold.WaitingFor = printable.Line(
			fmt.Sprintf("the %s still has the finalizer %s", r.Kind.Kind, phrase.List(others)),
			400,
		)
	} else {
		hold.InfrastructureGoneAt = new(metav1.Now())
	}
	return r.TeardownStore.SaveSecondHold(ctx, teardown, hold)
}
