package engine

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

func TestAnInventoryIsDroppedOnlyIfALivingClusterSurelyNeedsNone(t *testing.T) {
	kept := HaveField("Revision", BeEquivalentTo(7))
	for name, c := range map[string]struct {
		arrange func(*world)
		want    OmegaMatcher
	}{
		"no policy asks for it":  {func(*world) {}, BeNil()},
		"a policy is invalid":    {func(w *world) { w.Plan.Steps[0].Hold = &v1alpha1.Cause{Reason: reason.InvalidPolicy} }, kept},
		"the deletion has begun": {func(w *world) { w.Teardown.Spec.Cluster.DeletionTimestamp = &metav1.Time{Time: w.Now} }, kept},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "a")
			w.Teardown.Spec.DeletionConfirmedAt = nil
			w.Teardown.Status.Inventory = &v1alpha1.Inventory{Revision: 7}
			c.arrange(w)

			w.Expect(w.decide().Inventory).To(c.want)
		})
	}
}
