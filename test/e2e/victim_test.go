package e2e

import (
	"context"
	"slices"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/gardenlet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

// victim is a cluster under test.
type victim struct {
	*scenario
	uid types.UID
	// holder is the DemoCluster or the Extension.
	holder client.Object
}

// cluster creates a DemoCluster, and waits until it is armed.
func (s *scenario) cluster(changes ...func(*unstructured.Unstructured)) *victim {
	s.t.Helper()
	object := localcluster.DemoCluster(s.name, s.name)
	object.SetLabels(s.labels())
	for _, change := range changes {
		change(object)
	}
	s.create(object)
	return s.track(object.GetUID(), object)
}

// deleted is the start of most tests: a policy with these steps, and a cluster that has just been deleted.
func (s *scenario) deleted(steps ...v1alpha1.Step) *victim {
	s.t.Helper()
	s.policy(steps...)
	v := s.cluster()
	s.delete(v.holder)
	return v
}

func named(name string) func(*unstructured.Unstructured) {
	return func(object *unstructured.Unstructured) { object.SetName(name) }
}

func configured(config string) func(*unstructured.Unstructured) {
	return func(object *unstructured.Unstructured) {
		object.SetAnnotations(map[string]string{v1alpha1.AnnotationConfig: config})
	}
}

// shoot has gardenlet's code deploy a Shoot's Extension, and waits until it is armed.
func (s *scenario) shoot(changes ...func(*gardenlet.Shoot)) (*gardenlet.Shoot, *victim) {
	s.t.Helper()
	shoot := gardenlet.NewShoot(s.env.client, s.name, s.labels())
	for _, change := range changes {
		change(shoot)
	}
	s.Expect(shoot.Reconcile(s.ctx)).To(Succeed())
	return shoot, s.track(shoot.UID, extensionOf(shoot))
}

func extensionOf(shoot *gardenlet.Shoot) *extensionsv1alpha1.Extension {
	return &extensionsv1alpha1.Extension{ObjectMeta: metav1.ObjectMeta{Namespace: shoot.Status.TechnicalID, Name: v1alpha1.ExtensionType}}
}

func (s *scenario) track(uid types.UID, holder client.Object) *victim {
	s.t.Helper()
	v := &victim{scenario: s, uid: uid, holder: holder}
	s.t.Cleanup(v.finish)
	v.awaitPhase(v1alpha1.PhaseArmed)
	return v
}

// finish checks what holds for every test, and keeps a failing step from being retried during the others.
func (v *victim) finish() {
	v.ctx = context.WithoutCancel(v.ctx)
	_, overlaps := v.env.ledger.of(v.uid)
	v.Expect(overlaps).To(BeEmpty())
	teardown := v.teardown()
	if v.t.Failed() {
		dump, _ := yaml.Marshal(map[string]any{"spec": teardown.Spec, "status": teardown.Status})
		v.t.Logf("Teardown %s:\n%s", teardown.Name, dump)
	}
	if teardown.Status.Phase != "" {
		v.Expect(teardown.Status.Message).NotTo(BeEmpty())
	}
	if teardown.Started() && !teardown.Status.Phase.Ended() {
		_ = v.env.client.Patch(v.ctx, v.holder, client.RawPatch(types.MergePatchType, []byte(stripFinalizers)))
		v.patch(teardown, stripFinalizers)
		_ = v.env.client.Delete(v.ctx, teardown)
	}
}

func (v *victim) selector() client.MatchingLabels {
	return client.MatchingLabels{v1alpha1.LabelClusterUID: string(v.uid)}
}

// teardown is empty if there is none.
func (v *victim) teardown() *v1alpha1.Teardown {
	var list v1alpha1.TeardownList
	v.Expect(v.env.client.List(v.ctx, &list, v.selector())).To(Succeed())
	v.Expect(len(list.Items)).To(BeNumerically("<=", 1))
	return &append(list.Items, v1alpha1.Teardown{})[0]
}

func (v *victim) phase() v1alpha1.Phase { return v.teardown().Status.Phase }

func (v *victim) message() string { return v.teardown().Status.Message }

func (v *victim) awaitPhase(phase v1alpha1.Phase) {
	v.t.Helper()
	v.Eventually(v.phase).Should(Equal(phase))
}

func (v *victim) awaitMessage(substrings ...string) {
	v.t.Helper()
	v.Eventually(v.message).Should(containAll(substrings...))
}

func (v *victim) step(name string) v1alpha1.StepStatus {
	for _, step := range v.teardown().Status.Steps {
		if step.Name == name {
			return step
		}
	}
	return v1alpha1.StepStatus{}
}

func (v *victim) awaitStep(name string, phase v1alpha1.StepPhase) {
	v.t.Helper()
	v.Eventually(func() v1alpha1.StepPhase { return v.step(name).Phase }).Should(Equal(phase))
}

// ended waits for the result of an attempt.
func (v *victim) ended(step string, number int32) (attempt v1alpha1.Attempt) {
	v.t.Helper()
	v.Eventually(func() bool {
		attempts := v.step(step).Attempts
		i := slices.IndexFunc(attempts, func(a v1alpha1.Attempt) bool { return a.Number == number && a.Result != nil })
		if i >= 0 {
			attempt = attempts[i]
		}
		return i >= 0
	}).Should(BeTrue(), "attempt %d of %s has not ended", number, step)
	return attempt
}

func took(attempt v1alpha1.Attempt) time.Duration {
	return attempt.Result.FinishedAt.Sub(attempt.StartedAt.Time)
}

func (v *victim) pods() []corev1.Pod {
	var list corev1.PodList
	v.Expect(v.env.client.List(v.ctx, &list, v.selector())).To(Succeed())
	return list.Items
}

func (v *victim) everCreated() []*corev1.Pod {
	created, _ := v.env.ledger.of(v.uid)
	return created
}

func (v *victim) everCreatedFor(step string) []*corev1.Pod {
	return slices.DeleteFunc(v.everCreated(), func(pod *corev1.Pod) bool { return pod.Labels[v1alpha1.LabelStep] != step })
}

// runningPod waits until the controller has seen a pod of the step run.
func (v *victim) runningPod(step string) (found *corev1.Pod) {
	v.t.Helper()
	v.Eventually(func() string { return v.step(step).Message }).Should(ContainSubstring("is running"))
	v.Eventually(func() *corev1.Pod {
		for _, pod := range v.pods() {
			if pod.Labels[v1alpha1.LabelStep] == step && pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
				found = &pod
			}
		}
		return found
	}).ShouldNot(BeNil())
	return found
}

// signal ends the script untilSignalled.
func (v *victim) signal(pod *corev1.Pod) {
	v.t.Helper()
	// The container may end before the command has, which fails the command.
	v.kubectl("-n", pod.Namespace, "exec", pod.Name, "-c", "main", "--", "sh", "-c", "(sleep 0.5; touch /tmp/go) >/dev/null 2>&1 &")
}

func (v *victim) secrets() []corev1.Secret {
	var list corev1.SecretList
	v.Expect(v.env.client.List(v.ctx, &list, v.selector())).To(Succeed())
	return list.Items
}

func (v *victim) logs(args ...string) string {
	v.t.Helper()
	return v.kubectl(append([]string{"teardown", "logs", v.teardown().Name}, args...)...)
}

func (v *victim) expectHeld() {
	v.t.Helper()
	v.Consistently(v.get(v.holder)).Should(Succeed())
	v.Expect(v.holder.GetFinalizers()).To(ContainElement(ContainSubstring("teardown")))
}

func (v *victim) awaitGone() {
	v.t.Helper()
	v.Eventually(v.get(v.holder)).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

// expectReleased also checks that the finalizer went last.
func (v *victim) expectReleased(phase v1alpha1.Phase) {
	v.t.Helper()
	v.awaitGone()
	v.Expect(v.pods()).To(BeEmpty())
	v.Expect(v.phase()).To(Equal(phase))
}

func (v *victim) expectNothingStarted() {
	v.t.Helper()
	v.Consistently(v.everCreated).Should(BeEmpty())
	v.Expect(v.teardown().Started()).To(BeFalse())
}

func containAll(substrings ...string) gomegatypes.GomegaMatcher {
	var matchers []gomegatypes.GomegaMatcher
	for _, substring := range substrings {
		matchers = append(matchers, ContainSubstring(substring))
	}
	return And(matchers...)
}

func endedAs(outcome v1alpha1.Outcome, reason string) gomegatypes.GomegaMatcher {
	return And(HaveField("Result.Outcome", outcome), HaveField("Result.Reason", reason))
}

func exited(container string, code int) gomegatypes.GomegaMatcher {
	return And(HaveField("Result.Container", container), HaveField("Result.ExitCode", HaveValue(BeEquivalentTo(code))))
}
