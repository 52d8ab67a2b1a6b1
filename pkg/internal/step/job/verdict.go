package job

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

const (
	reasonJobRejected podrunner.Reason = "JobRejected"
	reasonJobLost     podrunner.Reason = "JobLost"
)

// verdict takes a Job's success only if each pod that it counts was seen to succeed. The Job also
// counts a deleted pod whose TERM handler exits 0.
func verdict(job *batchv1.Job, endings []workload.Ending, fatal *workload.Ending) workload.Work {
	successes := slices.DeleteFunc(slices.Clone(endings), func(e workload.Ending) bool { return e.Outcome != podrunner.Succeeded })
	failures := slices.DeleteFunc(slices.Clone(endings), func(e workload.Ending) bool { return e.Outcome == podrunner.Succeeded })
	if fatal != nil && fatal.Outcome == podrunner.TimedOut && fatal.Pod == "" && len(failures) > 0 {
		// The Job has spent its time on failures that its policy ignores.
		last := failures[len(failures)-1]
		last.Outcome, last.Reason, last.Message = fatal.Outcome, fatal.Reason, fatal.Message+"; "+last.Message
		fatal = &last
	}
	if fatal != nil {
		return workload.Work{Ending: *fatal, Others: endings}
	}
	ended := condition(job)
	complete := ended.Type == batchv1.JobComplete && len(successes) >= max(1, int(job.Status.Succeeded))
	// Stopping the sidecar of a Job's only pod fails the Job, but the main container has decided.
	sidecarStopped := len(job.Spec.Template.Spec.Containers) > 1 && len(successes) == 1
	switch {
	case complete || sidecarStopped:
		last := successes[len(successes)-1]
		if len(successes) > 1 {
			last.Message = fmt.Sprintf("%d pods succeeded; %s", len(successes), last.Message)
		}
		return workload.Work{Ending: last, Others: successes}
	case len(failures) == 0:
		return workload.Work{Ending: *ending(podrunner.Lost, podrunner.ReasonPodLost, "a pod of the Job is gone, and how it ended is unknown"), Others: endings}
	}
	// The Job deletes its other pods once one has failed, and earlier failures were ignored by its policy.
	cause := failures[len(failures)-1]
	for _, failure := range failures {
		if failure.Outcome == podrunner.Failed && ended.Type == batchv1.JobFailed {
			cause = failure
		}
	}
	if ended.Reason == batchv1.JobReasonPodFailurePolicy {
		cause.Permanent = true
		cause.Message = "podFailurePolicy fails the Job: " + cause.Message
	}
	return workload.Work{Ending: cause, Others: endings}
}

// condition gives the one that ends the Job, or nil.
func condition(job *batchv1.Job) *batchv1.JobCondition {
	for _, condition := range job.Status.Conditions {
		if (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) && condition.Status == corev1.ConditionTrue {
			return &condition
		}
	}
	return nil
}

func jobLost() *workload.Ending {
	return ending(podrunner.Lost, reasonJobLost, "the Job is gone, and how it ended is unknown")
}

func ending(outcome podrunner.Outcome, reason podrunner.Reason, message string) *workload.Ending {
	return &workload.Ending{Result: podrunner.Result{Outcome: outcome, Reason: reason, Message: message}}
}
