package plan

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// maxJobPods bounds the logs that one attempt holds in memory.
const maxJobPods = 100

var completionModes = []batchv1.CompletionMode{batchv1.IndexedCompletion, batchv1.NonIndexedCompletion}

// JobTemplate decodes a job step's template.
func JobTemplate(step v1alpha1.JobStep) (batchv1.JobTemplateSpec, error) {
	template, errs := decodeJobTemplate(step, field.NewPath("template"))
	return template, errs.ToAggregate()
}

// decodeJobTemplate also takes a whole Job.
func decodeJobTemplate(step v1alpha1.JobStep, at *field.Path) (batchv1.JobTemplateSpec, field.ErrorList) {
	job, errs := decodeStrictly[batchv1.Job](step.Template.Raw, at)
	job.Spec.Template.ObjectMeta = withoutIdentity(job.Spec.Template.ObjectMeta)
	template := batchv1.JobTemplateSpec{ObjectMeta: withoutIdentity(job.ObjectMeta), Spec: job.Spec}
	return template, append(errs, validateKind(job.Kind, "Job", at)...)
}

func validateJobStep(step v1alpha1.JobStep, at *field.Path) field.ErrorList {
	template, undecoded := decodeJobTemplate(step, at.Child("template"))
	job := template.Spec
	errs := validateMetadata(template.ObjectMeta, at.Child("template", "metadata"))
	errs = append(errs, validateWorkload(step.Workload, job.Template.Spec, at)...)
	at = at.Child("template", "spec")
	errs = append(errs, validatePodTemplate(job.Template, step.Workload, at.Child("template"))...)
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
		{ptr.Deref(job.PodReplacementPolicy, batchv1.Failed) != batchv1.Failed, "podReplacementPolicy", "a replacement must not overlap its predecessor"},
		{!slices.Contains(completionModes, ptr.Deref(job.CompletionMode, batchv1.NonIndexedCompletion)), "completionMode", "must be Indexed or NonIndexed"},
		{parallelism < 1 || parallelism > maxJobPods, "parallelism", fmt.Sprintf("must be from 1 to %d", maxJobPods)},
		{completions < 1 || completions > maxJobPods, "completions", fmt.Sprintf("must be from 1 to %d", maxJobPods)},
		{len(job.Template.Spec.Containers) > 1 && max(parallelism, completions) > 1, "template.spec.containers",
			"stopping a sidecar would fail the whole Job; make it an init container with restartPolicy: Always"},
	} {
		if rule.broken {
			errs = append(errs, field.Forbidden(at.Child(rule.field), rule.why))
		}
	}
	return MergeFaults(undecoded, errs)
}
