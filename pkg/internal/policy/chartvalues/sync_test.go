package chartvalues

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestAForbiddenWriteThatPassesLeavesNoStandIn(t *testing.T) {
	scheme := runtime.NewScheme()
	NewWithT(t).Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	for refusals := 1; refusals <= 4; refusals++ {
		g, left := NewWithT(t), refusals
		c := fake.NewClientBuilder().WithScheme(scheme).WithInterceptorFuncs(interceptor.Funcs{
			Create: func(ctx context.Context, c client.WithWatch, object client.Object, options ...client.CreateOption) error {
				if left--; left >= 0 {
					return apierrors.NewForbidden(schema.GroupResource{}, object.GetName(),
						errors.New("the role binding has not arrived yet"))
				}
				return c.Create(ctx, object, options...)
			},
		}).Build()

		g.Eventually(Sync).
			WithArguments(t.Context(), c, Specs{"dns": []byte(`{"steps": [{"name": "wanted", "fence": {}}]}`)}).
			Should(Succeed())

		policy := &v1alpha1.TeardownPolicy{}
		g.Expect(c.Get(t.Context(), client.ObjectKey{Name: "dns"}, policy)).To(Succeed())
		g.Expect(policy.Spec.Steps).To(ConsistOf(HaveField("Name", "wanted")), "after %d refusals", refusals)
	}
}
