package e2e

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

// hang is a script's last line. It ends promptly when told to.
const hang = "trap 'exit 0' TERM; sleep 3600 & wait"

// scenario keeps a test apart from the others. Its name is that of its namespace, its policy and its
// first cluster, and the value of the label that joins them.
type scenario struct {
	*WithT
	t    *testing.T
	ctx  context.Context
	env  *environment
	name string
}

func serial(t *testing.T) *scenario { return scenarioIn(t, shared) }

func parallel(t *testing.T) *scenario {
	t.Parallel()
	return serial(t)
}

func scenarioIn(t *testing.T, env *environment) *scenario {
	s := &scenario{WithT: newGomega(t), t: t, ctx: t.Context(), env: env, name: "t-" + rand.String(8)}
	s.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name}})
	return s
}

func (s *scenario) labels() map[string]string { return map[string]string{"test": s.name} }

func (s *scenario) create(object client.Object) {
	s.t.Helper()
	s.Expect(s.env.client.Create(s.ctx, object)).To(Succeed())
}

func (s *scenario) delete(object client.Object) {
	s.t.Helper()
	s.Expect(s.env.client.Delete(s.ctx, object)).To(Succeed())
}

func (s *scenario) patch(object client.Object, mergePatch string) {
	s.t.Helper()
	s.Expect(s.env.client.Patch(s.ctx, object, client.RawPatch(types.MergePatchType, []byte(mergePatch)))).To(Succeed())
}

func (s *scenario) get(object client.Object) func() error {
	return func() error { return s.env.client.Get(s.ctx, client.ObjectKeyFromObject(object), object) }
}

func (s *scenario) secret(namespace, name, value string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, StringData: map[string]string{"token": value}}
	s.create(secret)
	return secret
}

// policy creates or replaces the scenario's policy.
func (s *scenario) policy(steps ...v1alpha1.Step) *v1alpha1.TeardownPolicy {
	s.t.Helper()
	return s.policyNamed(s.name, v1alpha1.TeardownPolicySpec{Steps: steps})
}

func (s *scenario) policyNamed(name string, spec v1alpha1.TeardownPolicySpec) *v1alpha1.TeardownPolicy {
	s.t.Helper()
	policy := &v1alpha1.TeardownPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}}
	spec.Selector.MatchLabels = s.labels()
	s.Eventually(func() error {
		err := s.get(policy)()
		if policy.Spec = *spec.DeepCopy(); err != nil {
			return s.env.client.Create(s.ctx, policy)
		}
		return s.env.client.Update(s.ctx, policy)
	}).WithTimeout(5 * time.Second).Should(Succeed())
	return policy
}

type stepOption func(*v1alpha1.Step, *corev1.PodTemplateSpec)

func shell(name, script string) corev1.Container {
	return corev1.Container{Name: name, Image: localcluster.Busybox, Command: []string{"sh", "-c", script}}
}

func podStep(name, script string, options ...stepOption) v1alpha1.Step {
	step := v1alpha1.Step{Name: name, Pod: &v1alpha1.PodStep{}}
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{shell("main", script)}}}
	for _, option := range options {
		option(&step, &template)
	}
	step.Pod.Template = raw(template)
	return step
}

func raw(value any) runtime.RawExtension {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return runtime.RawExtension{Raw: encoded}
}

func withStep(change func(*v1alpha1.Step)) stepOption {
	return func(step *v1alpha1.Step, _ *corev1.PodTemplateSpec) { change(step) }
}

func withPod(change func(*corev1.PodSpec)) stepOption {
	return func(_ *v1alpha1.Step, template *corev1.PodTemplateSpec) { change(&template.Spec) }
}

func withMain(change func(*corev1.Container)) stepOption {
	return withPod(func(pod *corev1.PodSpec) { change(&pod.Containers[0]) })
}

func seconds(n int) *v1alpha1.Duration {
	return &v1alpha1.Duration{Duration: metav1.Duration{Duration: time.Duration(n) * time.Second}}
}

func timeout(n int) stepOption {
	return withStep(func(step *v1alpha1.Step) { step.Timeout = seconds(n) })
}

func creationTimeout(n int) stepOption {
	return withStep(func(step *v1alpha1.Step) { step.CreationTimeout = seconds(n) })
}

func cleaningTimeout(n int) stepOption {
	return withStep(func(step *v1alpha1.Step) { step.CleaningTimeout = seconds(n) })
}

func dependsOn(names ...string) stepOption {
	return withStep(func(step *v1alpha1.Step) { step.DependsOn = names })
}

func verify(script string) stepOption {
	return withStep(func(step *v1alpha1.Step) {
		step.Pod.Verify = &v1alpha1.Command{Command: []string{"sh", "-c"}, Args: []string{script}}
	})
}

func inputs(inputs ...v1alpha1.Input) stepOption {
	return withStep(func(step *v1alpha1.Step) { step.Pod.Inputs = inputs })
}

// asJob makes a job step of a pod step.
func asJob(step v1alpha1.Step, spec batchv1.JobSpec) v1alpha1.Step {
	if err := json.Unmarshal(step.Pod.Template.Raw, &spec.Template); err != nil {
		panic(err)
	}
	step.Pod, step.Job = nil, &v1alpha1.JobStep{Workload: step.Pod.Workload, Template: raw(batchv1.JobTemplateSpec{Spec: spec})}
	return step
}

// report is a script that writes a termination message.
func report(message string) string { return "printf %s '" + message + "' >/dev/termination-log; " }

// failsForAnHour is a script whose step is retried only if something cuts the wait short.
var failsForAnHour = report(`{"message":"AccessDenied","retryAfter":"1h"}`) + "exit 3"

// untilSignalled is a script that waits for victim.signal.
const untilSignalled = "trap 'exit 143' TERM; until [ -e /tmp/go ]; do sleep 0.3; done"
