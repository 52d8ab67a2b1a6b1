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

var completionModes = []batchv1.CompletionMode{batchv1.IndexedCompletion, batchv1.NonIndexedCompletion}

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
	errs := workload.ValidateMetadata(template.ObjectMeta, at.Child("template", "metadata"))
	errs = append(errs, workload.ValidateWorkload(d.Settings, job.Template.Spec, variables, at)...)
	at = at.Child("template", "spec")
	errs = append(errs, workload.ValidatePodTemplate(job.Template, d.Settings, at.Child("template"))...)
	parallelism, completions := ptr.Deref(job.Parallelism, 1), ptr.Deref(job.Completions, 1)
	for _, rule := range []struct {
		broken     bool
		field, why string
	}{
		{ptr.Deref(job.BackoffLimit, 0) != 0, "backoffLimit", "the controller does the retries; leave it out or use 0"},
		{ptr.Deref(job.BackoffLimitPerIndex, 0) != 0, "backoffLimitPerIndex", "the controller does the retries; leave it out or use 0"},
		{job.ActiveDeadlineSeconds != nil, "activeDeadlineSeconds", "it would destroy the pods' logs; remove it, and use the step's timeout"},
		{job.TTLSecondsAfterFinished != nil, "ttlSecondsAfterFinished", "the controller removes the Job once its outcome is saved; leave it out"},
		{job.Suspend != nil, "suspend", "use the policy's suspend"},
		{job.SuccessPolicy != nil, "successPolicy", "all of the work has to succeed"},
		{job.ManagedBy != nil, "managedBy", "the Job has to run in this cluster"},
		{job.Selector != nil || job.ManualSelector != nil, "selector", "it could select other pods"},
		{ptr.Deref(job.PodReplacementPolicy, batchv1.Failed) != batchv1.Failed, "podReplacementPolicy",
			"a replacement must not overlap its predecessor"},
		{!slices.Contains(completionModes, ptr.Deref(job.CompletionMode, batchv1.NonIndexedCompletion)), "completionMode",
			"must be Indexed or NonIndexed"},
		{parallelism < 1 || parallelism > maxJobPods, "parallelism", fmt.Sprintf("must be from 1 to %d", maxJobPods)},
		{completions < 1 || completions > maxJobPods, "completions", fmt.Sprintf("must be from 1 to %d", maxJobPods)},
		{len(job.Template.Spec.Containers) > 1 && max(parallelism, completions) > 1, "template.spec.containers",
			"stopping a sidecar would fail the whole Job; make it an init container with restartPolicy: Always"},
	} {
		if rule.broken {
			errs = append(errs, field.Forbidden(at.Child(rule.field), rule.why))
		}
	}
	return plan.MergeFaults(undecoded, errs)
}
