package scenario

import (
	"encoding/json"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// StepOption changes a step, or the template of a step that runs pods.
type StepOption func(*v1alpha1.Step, *corev1.PodTemplateSpec)

// Shell is a container that runs a script.
func Shell(name, script string) corev1.Container {
	return corev1.Container{Name: name, Image: localcluster.Busybox, Command: []string{"sh", "-c", script}}
}

// PodStep runs a script in the container main.
func PodStep(name, script string, options ...StepOption) v1alpha1.Step {
	step := v1alpha1.Step{Name: name, Pod: &v1alpha1.PodStep{}}
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{Shell("main", script)}}}
	for _, option := range options {
		option(&step, &template)
	}
	step.Pod.Template = Raw(template)
	return step
}

// Raw encodes a value as JSON.
func Raw(value any) runtime.RawExtension {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return runtime.RawExtension{Raw: encoded}
}

// WithStep changes a step of any kind.
func WithStep(change func(*v1alpha1.Step)) StepOption {
	return func(step *v1alpha1.Step, _ *corev1.PodTemplateSpec) { change(step) }
}

// WithPod changes the pod's spec.
func WithPod(change func(*corev1.PodSpec)) StepOption {
	return func(_ *v1alpha1.Step, template *corev1.PodTemplateSpec) { change(&template.Spec) }
}

// WithMain changes the first container.
func WithMain(change func(*corev1.Container)) StepOption {
	return WithPod(func(pod *corev1.PodSpec) { change(&pod.Containers[0]) })
}

// Seconds is a duration in a policy.
func Seconds(n int) *v1alpha1.Duration {
	return &v1alpha1.Duration{Duration: metav1.Duration{Duration: time.Duration(n) * time.Second}}
}

// Timeout sets that of the step, in seconds.
func Timeout(n int) StepOption {
	return WithStep(func(step *v1alpha1.Step) { step.Timeout = Seconds(n) })
}

// CreationTimeout sets that of the step, in seconds.
func CreationTimeout(n int) StepOption {
	return WithStep(func(step *v1alpha1.Step) { step.CreationTimeout = Seconds(n) })
}

// CleaningTimeout sets that of the step, in seconds.
func CleaningTimeout(n int) StepOption {
	return WithStep(func(step *v1alpha1.Step) { step.CleaningTimeout = Seconds(n) })
}

// DependsOn sets the steps that end first.
func DependsOn(names ...string) StepOption {
	return WithStep(func(step *v1alpha1.Step) { step.DependsOn = names })
}

// Verify gives a pod step a script as its proof.
func Verify(script string) StepOption {
	return WithStep(func(step *v1alpha1.Step) {
		step.Pod.Verify = &v1alpha1.Command{Command: []string{"sh", "-c"}, Args: []string{script}}
	})
}

// Inputs sets those of a pod step.
func Inputs(inputs ...v1alpha1.Input) StepOption {
	return WithStep(func(step *v1alpha1.Step) { step.Pod.Inputs = inputs })
}

// Credentials gives a pod step the Secret NAME-dns as its input creds.
func Credentials(keepCopy bool) StepOption {
	return Inputs(v1alpha1.Input{Name: "creds", Secret: "${cluster.name}-dns", KeepCopy: keepCopy})
}

// Preflight gives a pod step a script for rehearsals.
func Preflight(script string) StepOption {
	return WithStep(func(step *v1alpha1.Step) {
		step.Pod.Preflight = &v1alpha1.Command{Command: []string{"sh", "-c"}, Args: []string{script}}
	})
}

// KubectlImage is the test image with kubectl in it.
const KubectlImage = "localhost/kubectl:dev"

// ClusterAccess gives a pod step a role in the dying cluster, and kubectl.
func ClusterAccess(role string) StepOption {
	return func(step *v1alpha1.Step, template *corev1.PodTemplateSpec) {
		step.Pod.ClusterAccess, template.Spec.Containers[0].Image = &v1alpha1.ClusterAccess{ClusterRole: role}, KubectlImage
	}
}

// AsJob makes a job step of a pod step.
func AsJob(step v1alpha1.Step, spec batchv1.JobSpec) v1alpha1.Step {
	if err := json.Unmarshal(step.Pod.Template.Raw, &spec.Template); err != nil {
		panic(err)
	}
	step.Pod, step.Job = nil, &v1alpha1.JobStep{
		Workload: step.Pod.Workload, Template: Raw(batchv1.JobTemplateSpec{Spec: spec}),
	}
	return step
}

// Indexed is the spec of a Job whose pods run side by side.
func Indexed(pods int32) batchv1.JobSpec {
	return batchv1.JobSpec{CompletionMode: new(batchv1.IndexedCompletion), Completions: &pods, Parallelism: &pods}
}

// BuiltIn reads a step as an operator would write it. Its name is "a", unless it says otherwise.
func (s *Scenario) BuiltIn(fields string) v1alpha1.Step {
	s.T.Helper()
	step := v1alpha1.Step{Name: "a"}
	s.Expect(yaml.UnmarshalStrict([]byte(s.Expand("{"+fields+"}")), &step)).To(Succeed())
	return step
}

// Parts of steps for BuiltIn, and of objects for Apply.
const (
	Ours              = "owner: NAME"
	OwnSelector       = "quietPeriod: 1s, selector: {matchLabels: {owner: '${cluster.name}'}}"
	LoadBalancersStep = "loadBalancers: {quietPeriod: 1s}"
	VolumesStep       = "volumes: {quietPeriod: 1s}"
)

// SweepOf is a sweep, for BuiltIn, of the objects that have the label Ours.
func SweepOf(resources string, more ...string) string {
	return "sweep: {resources: [" + resources + "], " + strings.Join(append(more, OwnSelector), ", ") + "}"
}
