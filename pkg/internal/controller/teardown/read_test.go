package teardown

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// After a restart the trigger usually catches up first, so no test on a real node can show this.
func TestNothingIsResumedOrStartedBeforeTheTriggerHasLooked(t *testing.T) {
	for name, test := range map[string]struct {
		teardown  v1alpha1.Teardown
		rechecked bool
	}{
		"running":                {v1alpha1.Teardown{Status: v1alpha1.TeardownStatus{StartedAt: new(metav1.Now())}}, true},
		"started by an operator": {v1alpha1.Teardown{Spec: v1alpha1.TeardownSpec{Overrides: []v1alpha1.Override{{Action: v1alpha1.ActionStart}}}}, true},
		"armed":                  {v1alpha1.Teardown{}, false},
	} {
		g, scheme, unanswered := NewWithT(t), runtime.NewScheme(), errors.New("no answer")
		g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
		test.teardown.Name = "prod"
		c := fake.NewClientBuilder().WithScheme(scheme).WithObjects(&test.teardown).Build()
		r := &Reconciler{
			Client: c, APIReader: c, Recheck: func(context.Context, *v1alpha1.Teardown) error { return unanswered },
		}

		_, err := r.read(t.Context(), client.ObjectKey{Name: "prod"})

		g.Expect(errors.Is(err, unanswered)).To(Equal(test.rechecked), name)
	}
}
