package inputs

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

func TestOnlyAbsenceLeadsToTheSavedCopy(t *testing.T) {
	g, ctx, away := NewWithT(t), t.Context(), false
	live := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "dns", Labels: map[string]string{"a": "b"}},
		Data:       map[string][]byte{"token": []byte("one")},
	}
	c := fake.NewClientBuilder().WithObjects(live).WithInterceptorFuncs(interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
			if away && key.Namespace == "team" {
				return errors.New("away")
			}
			return c.Get(ctx, key, object)
		},
	}).Build()
	store := Store{Namespace: "work", Client: c, APIReader: c}
	teardown := &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: "prod"}, Spec: v1alpha1.TeardownSpec{
		Cluster: v1alpha1.Cluster{UID: "1"}, Holder: v1alpha1.Holder{Namespace: "team"},
	}}
	wanted := []v1alpha1.InputSource{{Kind: "Secret", Name: "dns"}}
	resolve := func() Resolved {
		return store.Resolve(ctx, teardown,
			[]plan.Input{{Input: v1alpha1.Input{Name: "creds", Secret: "dns", KeepCopy: true}}}, nil)
	}
	g.Expect(store.Save(ctx, teardown, wanted)).To(Equal(wanted))

	away = true
	g.Expect(resolve().Problem).To(HaveField("Reason", reason.InputUnavailable))
	away, live.Data = false, map[string][]byte{"token": []byte("\n")}
	g.Expect(store.Client.Update(ctx, live)).To(Succeed())
	g.Expect(resolve().Problem).To(HaveField("Message", "input creds: Secret team/dns is empty"))
	g.Expect(store.Save(ctx, teardown, wanted)).Error().NotTo(HaveOccurred())

	g.Expect(store.Client.Delete(ctx, live)).To(Succeed())
	saved := resolve().Found[0]
	g.Expect(saved.Data).To(HaveKeyWithValue("token", []byte("one")))
	g.Expect(saved.labels).NotTo(HaveKey("a"))

	// A cluster without a namespace takes its inputs from the work namespace, where that copy is.
	other := &v1alpha1.Teardown{Spec: v1alpha1.TeardownSpec{Cluster: v1alpha1.Cluster{Name: saved.Key.Name}}}
	g.Expect(store.Resolve(ctx, other, []plan.Input{{Input: v1alpha1.Input{Secret: "${cluster.name}"}}}, nil).Problem).
		To(HaveField("Message", ContainSubstring("belongs to a teardown")))

	g.Expect(store.Prune(ctx, teardown, wanted, nil)).To(BeEmpty())
	g.Expect(resolve().Problem).To(HaveField("Message", HaveSuffix("does not exist, and no copy of it was saved")))
}
