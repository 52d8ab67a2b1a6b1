package scenario

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Scenario keeps a test apart from the others. Its name is that of its namespace, its policy and its
// first cluster, and the value of the label that joins them.
type Scenario struct {
	*WithT
	T    *testing.T
	Ctx  context.Context
	Env  *Environment
	Name string
}

// New makes the scenario's namespace. The test fails if it leaves a cluster that it has not given to Track.
func New(t *testing.T, env *Environment) *Scenario {
	s := &Scenario{WithT: Patiently(t), T: t, Ctx: t.Context(), Env: env, Name: "t-" + rand.String(8)}
	s.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Name}})
	t.Cleanup(s.end)
	return s
}

// Patiently gives Gomega with the timeouts of all scenarios.
func Patiently(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(Patience)
	g.SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	g.SetDefaultConsistentlyDuration(3 * time.Second)
	g.SetDefaultConsistentlyPollingInterval(250 * time.Millisecond)
	return g
}

// Labels join the scenario's policy and its clusters.
func (s *Scenario) Labels() map[string]string { return map[string]string{"test": s.Name} }

// Expand puts the scenario's name for NAME.
func (s *Scenario) Expand(template string) string {
	return strings.ReplaceAll(template, "NAME", s.Name)
}

// Create fails the test on an error.
func (s *Scenario) Create(object client.Object) {
	s.T.Helper()
	s.Expect(s.Env.Client.Create(s.Ctx, object)).To(Succeed())
}

// Delete does not wait, and fails the test on an error.
func (s *Scenario) Delete(object client.Object) {
	s.T.Helper()
	s.Expect(s.Env.Client.Delete(s.Ctx, object)).To(Succeed())
}

// Patch fails the test on an error.
func (s *Scenario) Patch(object client.Object, mergePatch string) {
	s.T.Helper()
	s.Expect(s.Env.Client.Patch(s.Ctx, object, client.RawPatch(types.MergePatchType, []byte(mergePatch)))).To(Succeed())
}

// Get gives a function that reads the object anew.
func (s *Scenario) Get(object client.Object) func() error {
	return func() error { return s.Env.Client.Get(s.Ctx, client.ObjectKeyFromObject(object), object) }
}

// AwaitDeleted waits until the object has left the API.
func (s *Scenario) AwaitDeleted(object client.Object) {
	s.T.Helper()
	s.Eventually(s.Get(object)).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

// DiscardLater keeps an object from getting in the way of the next test that takes the whole cluster.
func (s *Scenario) DiscardLater(object client.Object) {
	s.T.Cleanup(func() {
		ctx := context.WithoutCancel(s.Ctx)
		_ = s.Env.Client.Delete(ctx, object)
		_ = s.Env.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(StripFinalizers)))
	})
}

// Force is what Gardener does to an object that is slow to go.
func (s *Scenario) Force(object client.Object) {
	s.Delete(object)
	strip := client.RawPatch(types.MergePatchType, []byte(StripFinalizers))
	s.Expect(client.IgnoreNotFound(s.Env.Client.Patch(s.Ctx, object, strip))).To(Succeed())
	s.AwaitDeleted(object)
}

// Secret creates one with the key token.
func (s *Scenario) Secret(namespace, name, value string) *corev1.Secret {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, StringData: map[string]string{"token": value},
	}
	s.Create(secret)
	return secret
}

// Policy creates or replaces the scenario's policy.
func (s *Scenario) Policy(steps ...v1alpha1.Step) *v1alpha1.TeardownPolicy {
	s.T.Helper()
	return s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{Steps: steps})
}

// PolicyNamed creates or replaces a policy for the scenario's clusters.
func (s *Scenario) PolicyNamed(name string, spec v1alpha1.TeardownPolicySpec) *v1alpha1.TeardownPolicy {
	s.T.Helper()
	policy := &v1alpha1.TeardownPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}}
	spec.Selector.MatchLabels = s.Labels()
	s.Eventually(func() error {
		err := s.Get(policy)()
		if policy.Spec = *spec.DeepCopy(); err != nil {
			return s.Env.Client.Create(s.Ctx, policy)
		}
		return s.Env.Client.Update(s.Ctx, policy)
	}).WithTimeout(5 * time.Second).Should(Succeed())
	return policy
}

// AwaitValid waits for a policy's Valid condition.
func (s *Scenario) AwaitValid(policy *v1alpha1.TeardownPolicy, status metav1.ConditionStatus, message string) {
	s.T.Helper()
	s.Eventually(func() ([]metav1.Condition, error) {
		err := s.Get(policy)()
		return policy.Status.Conditions, err
	}).Should(ConsistOf(And(HaveField("Type", "Valid"), HaveField("Status", status), HaveField("Message", ContainSubstring(message)))))
}

// StripFinalizers is a merge patch.
const StripFinalizers = `{"metadata":{"finalizers":null}}`
