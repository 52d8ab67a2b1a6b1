package scenario

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// Cluster is a cluster under test.
type Cluster struct {
	*Scenario
	UID types.UID
	// Holder is the DemoCluster or the Extension.
	Holder client.Object
}

// Cluster creates a DemoCluster, and waits until it is armed.
func (s *Scenario) Cluster(changes ...func(*unstructured.Unstructured)) *Cluster {
	s.T.Helper()
	object := localcluster.DemoCluster(s.Name, s.Name)
	object.SetLabels(s.Labels())
	for _, change := range changes {
		change(object)
	}
	s.Create(object)
	return s.Track(object.GetUID(), object)
}

// Deleted is the start of most tests: a policy with these steps, and a cluster that has just been deleted.
func (s *Scenario) Deleted(steps ...v1alpha1.Step) *Cluster {
	s.T.Helper()
	s.Policy(steps...)
	v := s.Cluster()
	s.Delete(v.Holder)
	return v
}

// Named gives a cluster another name than its scenario's.
func Named(name string) func(*unstructured.Unstructured) {
	return func(object *unstructured.Unstructured) { object.SetName(name) }
}

// Configured gives a cluster its owner's TeardownConfig.
func Configured(config string) func(*unstructured.Unstructured) {
	return func(object *unstructured.Unstructured) {
		object.SetAnnotations(map[string]string{v1alpha1.AnnotationConfig: config})
	}
}

// Track waits until a cluster that exists is armed, and checks and removes it when the test ends.
func (s *Scenario) Track(uid types.UID, holder client.Object) *Cluster {
	s.T.Helper()
	v := &Cluster{Scenario: s, UID: uid, Holder: holder}
	s.Env.tracked.Store(string(uid), true)
	s.T.Cleanup(v.finish)
	v.AwaitPhase(v1alpha1.PhaseArmed)
	return v
}

// finish checks what holds for every test.
func (v *Cluster) finish() {
	v.Ctx = context.WithoutCancel(v.Ctx)
	defer v.Remove()
	_, overlaps := v.Env.Pods.of(v.UID)
	v.Expect(overlaps).To(BeEmpty())
	teardown := v.Teardown()
	if v.T.Failed() {
		dump, _ := yaml.Marshal(map[string]any{"spec": teardown.Spec, "status": teardown.Status})
		v.T.Logf("Teardown %s:\n%s", teardown.Name, dump)
	}
	if teardown.Status.Phase != "" {
		v.Expect(teardown.Status.Message).NotTo(BeEmpty())
	}
}

// Selector picks the Teardown and all that is made for it.
func (v *Cluster) Selector() client.MatchingLabels {
	return client.MatchingLabels{v1alpha1.LabelClusterUID: string(v.UID)}
}

// Teardown is empty if there is none. It is never the copy of an earlier receipt.
func (v *Cluster) Teardown() *v1alpha1.Teardown {
	var list v1alpha1.TeardownList
	v.Expect(v.Env.Client.List(v.Ctx, &list, v.Selector())).To(Succeed())
	list.Items = slices.DeleteFunc(list.Items, func(teardown v1alpha1.Teardown) bool {
		return teardown.Annotations[v1alpha1.AnnotationCopyOf] != ""
	})
	v.Expect(len(list.Items)).To(BeNumerically("<=", 1))
	return &append(list.Items, v1alpha1.Teardown{})[0]
}

// Phase is the Teardown's.
func (v *Cluster) Phase() v1alpha1.Phase { return v.Teardown().Status.Phase }

// Message is the Teardown's.
func (v *Cluster) Message() string { return v.Teardown().Status.Message }

// AwaitPhase waits for the Teardown's phase.
func (v *Cluster) AwaitPhase(phase v1alpha1.Phase) {
	v.T.Helper()
	v.Eventually(v.Phase).Should(Equal(phase))
}

// AwaitMessage waits until the Teardown's message has all of the substrings.
func (v *Cluster) AwaitMessage(substrings ...string) {
	v.T.Helper()
	v.Eventually(v.Message).Should(ContainAll(substrings...))
}

// AwaitReadiness waits for the reason and the message of the Ready condition.
func (v *Cluster) AwaitReadiness(reason string, substrings ...string) {
	v.T.Helper()
	v.Eventually(func() *metav1.Condition {
		return meta.FindStatusCondition(v.Teardown().Status.Conditions, v1alpha1.ConditionReady)
	}).Should(And(Not(BeNil()), HaveField("Reason", reason), HaveField("Message", ContainAll(substrings...))))
}

// Step is empty if there is none of that name.
func (v *Cluster) Step(name string) v1alpha1.StepStatus {
	for _, step := range v.Teardown().Status.Steps {
		if step.Name == name {
			return step
		}
	}
	return v1alpha1.StepStatus{}
}

// AwaitStep waits for a step's phase.
func (v *Cluster) AwaitStep(name string, phase v1alpha1.StepPhase) {
	v.T.Helper()
	v.Eventually(func() v1alpha1.StepPhase { return v.Step(name).Phase }).Should(Equal(phase))
}

// Ended waits for the result of an attempt.
func (v *Cluster) Ended(step string, number int32) (attempt v1alpha1.Attempt) {
	v.T.Helper()
	v.Eventually(func() bool {
		attempts := v.Step(step).Attempts
		i := slices.IndexFunc(attempts, func(a v1alpha1.Attempt) bool { return a.Number == number && a.Result != nil })
		if i >= 0 {
			attempt = attempts[i]
		}
		return i >= 0
	}).Should(BeTrue(), "attempt %d of %s has not ended", number, step)
	return attempt
}

// Took is how long an attempt ran.
func Took(attempt v1alpha1.Attempt) time.Duration {
	return attempt.Result.FinishedAt.Sub(attempt.StartedAt.Time)
}

// Record is empty if the step has none.
func (v *Cluster) Record(step string) v1alpha1.Record {
	if record := v.Step(step).Record; record != nil {
		return *record
	}
	return v1alpha1.Record{}
}

// Inventory is empty if there is none.
func (v *Cluster) Inventory() v1alpha1.Inventory {
	if inventory := v.Teardown().Status.Inventory; inventory != nil {
		return *inventory
	}
	return v1alpha1.Inventory{}
}

// AwaitInventory waits until the inventory has exactly these assets.
func (v *Cluster) AwaitInventory(assets ...any) {
	v.T.Helper()
	v.Eventually(v.Inventory).Should(HaveField("Assets", ConsistOf(assets...)))
}

// Secrets gives the log archives and the copies of inputs.
func (v *Cluster) Secrets() []corev1.Secret {
	var list corev1.SecretList
	v.Expect(v.Env.Client.List(v.Ctx, &list, v.Selector())).To(Succeed())
	return list.Items
}

// Copies gives the saved and staged Secrets.
func (v *Cluster) Copies() []corev1.Secret {
	var list corev1.SecretList
	v.Expect(v.Env.Client.List(v.Ctx, &list, v.Selector(), client.HasLabels{v1alpha1.LabelInput})).To(Succeed())
	return list.Items
}

// Logs runs "kubectl teardown logs".
func (v *Cluster) Logs(args ...string) string {
	v.T.Helper()
	return v.Kubectl(append([]string{"teardown", "logs", v.Teardown().Name}, args...)...)
}

// Status runs "kubectl teardown status".
func (v *Cluster) Status() string { return v.Kubectl("teardown", "status", v.Teardown().Name) }

// Override runs a command of the plugin, such as skip, on the Teardown.
func (v *Cluster) Override(args ...string) {
	v.T.Helper()
	v.Kubectl(append([]string{"teardown", args[0], v.Teardown().Name}, args[1:]...)...)
}

// Edit applies a JSON patch with plain kubectl.
func (v *Cluster) Edit(as, operations string, flags ...string) error {
	return v.Refusal(
		"",
		append(
			[]string{"patch", "teardown", v.Teardown().Name, "--as", as, "--type=json", "-p", "[" + operations + "]"},
			flags...)...)
}

// AddOverride is an operation for Edit.
func AddOverride(action v1alpha1.Action, step, reason, by string) string {
	return `{"op":"add","path":"/spec/overrides/-","value":` + string(
		Raw(v1alpha1.Override{Action: action, Step: step, Reason: reason, By: by}).Raw) + "}"
}

// ExpectHeld checks for a while that the holder stays.
func (v *Cluster) ExpectHeld() {
	v.T.Helper()
	v.Consistently(v.Get(v.Holder)).Should(Succeed())
	v.Expect(v.Holder.GetFinalizers()).To(ContainElement(ContainSubstring("teardown")))
}

// AwaitGone waits until the holder has left the API.
func (v *Cluster) AwaitGone() {
	v.T.Helper()
	v.Eventually(v.Get(v.Holder)).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

// ExpectReleased also checks that the finalizer went last.
func (v *Cluster) ExpectReleased(phase v1alpha1.Phase) {
	v.T.Helper()
	v.AwaitGone()
	v.Expect(v.Pods()).To(BeEmpty())
	v.Expect(v.Phase()).To(Equal(phase))
}

// ExpectNothingStarted checks for a while that no pod is made, and then that the teardown has not started.
func (v *Cluster) ExpectNothingStarted() {
	v.T.Helper()
	v.Consistently(v.EverCreated).Should(BeEmpty())
	v.Expect(v.Teardown().Started()).To(BeFalse())
}

// ExpectEachStepRanOnce also checks that there was a step.
func (v *Cluster) ExpectEachStepRanOnce() {
	v.T.Helper()
	v.Expect(v.Teardown().Status.Steps).To(HaveEach(HaveField("Attempts", HaveLen(1))))
}

// WithLabel gives a cluster one more label.
func WithLabel(key, value string) func(*unstructured.Unstructured) {
	return func(object *unstructured.Unstructured) {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{key: value}))
	}
}
