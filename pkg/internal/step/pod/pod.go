// Package pod is the step that runs one pod for each attempt.
package pod

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
)

// Kind is the pod step.
var Kind = step.Kind{
	Kind: plan.Kind{Name: "pod", Read: read},
	NewRunner: func(ctx context.Context, environment step.Environment) (step.Runner, error) {
		return workload.NewRunner(ctx, environment), nil
	},
}

type definition struct{ workload.Definition }

func read(step v1alpha1.Step) plan.Definition {
	if step.Pod == nil {
		return nil
	}
	return definition{workload.Definition{
		Settings: step.Pod.Workload, Raw: step.Pod.Template.Raw,
		PodTemplate: func() (corev1.PodTemplateSpec, error) {
			template, errs := decode(step.Pod.Template.Raw, field.NewPath("template"))
			return template, errs.ToAggregate()
		},
	}}
}

// decode also takes a whole Pod.
func decode(raw []byte, at *field.Path) (corev1.PodTemplateSpec, field.ErrorList) {
	pod, errs := plan.DecodeStrictly[corev1.Pod](raw, at)
	template := corev1.PodTemplateSpec{ObjectMeta: workload.WithoutIdentity(pod.ObjectMeta), Spec: pod.Spec}
	return template, append(errs, workload.ValidateKind(pod.Kind, "Pod", at)...)
}

func (d definition) Validate(variables plan.Variables, at *field.Path) field.ErrorList {
	template, undecoded := decode(d.Raw, at.Child("template"))
	errs := workload.ValidatePodTemplate(template, d.Settings, at.Child("template"))
	return plan.MergeFaults(undecoded,
		append(errs, workload.ValidateWorkload(d.Settings, template.Spec, variables, at)...))
}
