package policy

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	_ "github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/kinds" // the policies have real steps
)

func TestAWarningShowsInTheStatusAndLeavesThePolicyValid(t *testing.T) {
	const fence = "steps: [{name: a, fence: {}}]"
	for spec, want := range map[string]string{
		"kinds: [Shoot, Demo.example.com], " + fence: `^1 step$`,
		"kinds: [Shoots], " + fence: `^1 step; warning: spec.kinds\[0\]: no trigger watches the kind Shoots; ` +
			`the watched kinds are Shoot.core.gardener.cloud, Demo.example.com$`,
		"kinds: [Cluster], " + fence: `no trigger watches the kind Cluster`,
		"steps: [{name: a, pod: {template: {spec: {containers: " +
			"[{name: a, image: x, args: ['${cluster.uid}']}]}}}}]": `TEARDOWN_CLUSTER_UID`,
	} {
		g, scheme, policy := NewWithT(t), runtime.NewScheme(), &v1alpha1.TeardownPolicy{}
		g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
		g.Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: p}, spec: {"+spec+"}}"), policy)).To(Succeed())
		c := fake.NewClientBuilder().WithScheme(scheme).WithObjects(policy).WithStatusSubresource(policy).Build()
		r := &Reconciler{Client: c, PolicyStore: &policystore.Store{Client: c}}
		r.WatchedKinds = []string{"Shoot.core.gardener.cloud", "Demo.example.com"}

		g.Expect(r.Reconcile(t.Context(), policy)).To(BeZero())

		g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(policy), policy)).To(Succeed())
		g.Expect(policy.Status.Conditions).To(ConsistOf(
			And(HaveField("Status", metav1.ConditionTrue), HaveField("Message", MatchRegexp(want)))))
	}
}
