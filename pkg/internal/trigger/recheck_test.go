package trigger

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestOnlyAReleaseThatStandsSparesTheSearchForANamesake(t *testing.T) {
	for name, test := range map[string]struct {
		answers  []v1alpha1.OverrideStatus
		searched bool
	}{
		"not answered yet": {nil, false},
		"accepted":         {[]v1alpha1.OverrideStatus{{}}, false},
		"refused":          {[]v1alpha1.OverrideStatus{{Refusal: "the cluster is not being deleted"}}, true},
	} {
		g, searched, teardownStore := NewWithT(t), false, &TeardownStore{rechecks: map[string]Recheck{}}
		teardownStore.OnRecheck("Cluster", func(context.Context, *v1alpha1.Teardown) error { searched = true; return nil })

		g.Expect(teardownStore.Recheck(t.Context(), &v1alpha1.Teardown{
			Spec: v1alpha1.TeardownSpec{
				Holder: v1alpha1.Holder{Kind: "Cluster"}, Overrides: []v1alpha1.Override{{Action: v1alpha1.ActionRelease}},
			},
			Status: v1alpha1.TeardownStatus{StartedAt: &metav1.Time{}, Overrides: test.answers},
		})).To(Succeed())

		g.Expect(searched).To(Equal(test.searched), name)
	}
}
