package plan

import (
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Somebody is waiting for a rehearsal.
const maxPreflightCreation, maxPreflight = 2 * time.Minute, 5 * time.Minute

// Preflight makes a pod step that runs a step's preflight command, and nothing else that its template
// would: no other container, no hook and no probe. It gets no access to the cluster, which is alive.
func Preflight(step v1alpha1.Step) (v1alpha1.Step, error) {
	template, err := TemplateOf(step)
	if err != nil {
		return v1alpha1.Step{}, err
	}
	workload, spec := WorkloadOf(step), &template.Spec
	main := spec.Containers[max(0, slices.IndexFunc(spec.Containers, func(c corev1.Container) bool { return c.Name == workload.Container }))]
	main.Command, main.Args = workload.Preflight.Command, workload.Preflight.Args
	main.Lifecycle, main.StartupProbe, main.LivenessProbe, main.ReadinessProbe = nil, nil, nil, nil
	spec.Containers, spec.InitContainers, template.Finalizers = []corev1.Container{main}, nil, nil
	encoded, err := json.Marshal(template)
	return v1alpha1.Step{
		Name: step.Name, CreationTimeout: atMost(step.CreationTimeout, maxPreflightCreation), Timeout: atMost(step.Timeout, maxPreflight), CleaningTimeout: atMost(step.CleaningTimeout, time.Minute),
		Pod: &v1alpha1.PodStep{Workload: v1alpha1.Workload{RunIn: workload.RunIn, Inputs: workload.Inputs}, Template: runtime.RawExtension{Raw: encoded}},
	}, err
}

func atMost(setting *v1alpha1.Duration, limit time.Duration) *v1alpha1.Duration {
	if setting != nil && Duration(setting) < limit {
		return setting
	}
	return &v1alpha1.Duration{Duration: metav1.Duration{Duration: limit}}
}
