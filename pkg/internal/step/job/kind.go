package job

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
)

// Kind is the job step.
var Kind = step.Kind{Kind: plan.Kind{Name: "job", Read: read}, NewRunner: newRunner}

type definition struct{ workload.Definition }

func read(step v1alpha1.Step) plan.Definition {
	if step.Job == nil {
		return nil
	}
	return definition{workload.Definition{
		Settings: step.Job.Workload, Raw: step.Job.Template.Raw, MakesJob: true,
		PodTemplate: func() (corev1.PodTemplateSpec, error) {
			template, errs := decode(step.Job.Template.Raw, field.NewPath("template"))
			return template.Spec.Template, errs.ToAggregate()
		},
	}}
}

// maxJobPods bounds the logs that one attempt holds in memory.
const maxJobPods = 100

// decode also takes a whole Job.
func decode(raw []byte, at *field.Path) (batchv1.JobTemplateSpec, field.ErrorList) {
	job, errs := plan.DecodeStrictly[batchv1.Job](raw, at)
	job.Spec.Template.ObjectMeta = workload.WithoutIdentity(job.Spec.Template.ObjectMeta)
	template := batchv1.JobTemplateSpec{ObjectMeta: workload.WithoutIdentity(job.ObjectMeta), Spec: job.Spec}
	return template, append(errs, workload.ValidateKind(job.Kind, "Job", at)...)
}

func (d definition) Validate(variables plan.Variables, at *field.Path) field.ErrorList {
	template, undecoded := decode(d.Raw, at.Child("template"))
	job := template.Spec
	errs := slices.Concat(
		workload.ValidateMetadata(template.ObjectMeta, at.Child("template", "metadata")),
		workload.ValidateWorkload(d.Settings, job.Template.Spec, variables, at),
		workload.ValidatePodTemplate(job.Template, d.Settings, at.Child("template", "spec", "template")))
	at = at.Child("template", "spec")
	parallelism, completions := ptr.Deref(job.Parallelism, 1), ptr.Deref(job.Completions, 1)
	forbid := func(broken bool, name, why string) {
		if broken {
			errs = append(errs, field.Forbidden(at.Child(name), why))
		}
	}
	const noRetries = "the controller does the retries; leave it out or use 0"
	inRange := fmt.Sprintf("must be from 1 to %d", maxJobPods)
	forbid(ptr.Deref(job.BackoffLimit, 0) != 0, "backoffLimit", noRetries)
	forbid(ptr.Deref(job.BackoffLimitPerIndex, 0) != 0, "backoffLimitPerIndex", noRetries)
	forbid(job.ActiveDeadlineSeconds != nil, "activeDeadlineSeconds",
		"it would destroy the pods' logs; remove it, and use the step's timeout")
	forbid(job.TTLSecondsAfterFinished != nil, "ttlSecondsAfterFinished",
		"the controller removes the Job once its outcome is saved; leave it out")
	forbid(job.Suspend != nil, "suspend", "use the policy's suspend")
	forbid(job.SuccessPolicy != nil, "successPolicy", "all of the work has to succeed")
	forbid(job.ManagedBy != nil, "managedBy", "the Job has to run in this cluster")
	forbid(job.Selector != nil || job.ManualSelector != nil, "selector", "it could select other pods")
	forbid(ptr.Deref(job.PodReplacementPolicy, batchv1.Failed) != batchv1.Failed, "podReplacementPolicy",
		"a replacement must not overlap its predecessor")
	mode := ptr.Deref(job.CompletionMode, batchv1.NonIndexedCompletion)
	forbid(mode != batchv1.IndexedCompletion && mode != batchv1.NonIndexedCompletion, "completionMode",
		"must be Indexed or NonIndexed")
	forbid(parallelism < 1 || parallelism > maxJobPods, "parallelism", inRange)
	forbid(completions < 1 || completions > maxJobPods, "completions", inRange)
	forbid(len(job.Template.Spec.Containers) > 1 && max(parallelism, completions) > 1, "template.spec.containers",
		"stopping a sidecar would fail the whole Job; make it an init container with restartPolicy: Always")
	return plan.MergeFaults(undecoded, errs)
}
