package job

import (
	"cmp"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// verdict takes a Job's success only if each pod that it counts was seen to succeed. The Job also
// counts a deleted pod whose TERM handler exits 0.
func verdict(job *batchv1.Job, endings []workload.Ending, fatal *workload.Ending) workload.Work {
	var successes, failures []workload.Ending
	for _, ended := range endings {
		if ended.Outcome == podrunner.Succeeded {
			successes = append(successes, ended)
		} else {
			failures = append(failures, ended)
		}
	}
	complete := condition(job, batchv1.JobComplete) != nil && len(successes) >= max(1, int(job.Status.Succeeded))
	// Stopping the sidecar of a Job's only pod fails the Job, but the main container has decided.
	sidecarStopped := len(job.Spec.Template.Spec.Containers) > 1 && len(successes) == 1
	if fatal != nil || !complete && !sidecarStopped {
		return workload.Work{Ending: cause(job, failures, fatal), Others: endings}
	}
	last := successes[len(successes)-1]
	if len(successes) > 1 {
		last.Message = fmt.Sprintf("%d pods succeeded; %s", len(successes), last.Message)
	}
	return workload.Work{Ending: last, Others: successes}
}

// cause picks the ending that explains the most.
func cause(job *batchv1.Job, failures []workload.Ending, fatal *workload.Ending) workload.Ending {
	if len(failures) == 0 {
		return *cmp.Or(fatal, ending(podrunner.Lost, podrunner.ReasonPodLost, "a pod of the Job is gone, and how it ended is unknown"))
	}
	last, failing := failures[len(failures)-1], condition(job, batchv1.JobFailed, batchv1.JobFailureTarget)
	switch {
	case failing != nil && (fatal == nil || fatal.Reason == podrunner.ReasonPodDeleted):
		if fatal != nil {
			last = *fatal // and not a pod that was stopped because of it
		}
		// The Job deletes its other pods once one has failed, and earlier failures were ignored by its policy.
		for _, failure := range failures {
			if failure.Outcome == podrunner.Failed {
				last = failure
			}
		}
		if failing.Reason == batchv1.JobReasonPodFailurePolicy {
			last.Permanent, last.Message = true, "podFailurePolicy fails the Job: "+last.Message
		}
	case fatal != nil && fatal.Outcome == podrunner.TimedOut && fatal.Pod == "":
		// The Job has spent its time on failures that its policy ignores.
		last.Outcome, last.Reason, last.Message = fatal.Outcome, fatal.Reason, fatal.Message+"; "+last.Message
	case fatal != nil:
		return *fatal
	}
	return last
}

func hasEnded(job *batchv1.Job) bool {
	return condition(job, batchv1.JobComplete, batchv1.JobFailed) != nil
}

// condition gives a true condition of one of the types, or nil.
func condition(job *batchv1.Job, types ...batchv1.JobConditionType) *batchv1.JobCondition {
	for _, condition := range job.Status.Conditions {
		if slices.Contains(types, condition.Type) && condition.Status == corev1.ConditionTrue {
			return &condition
		}
	}
	return nil
}

func jobLost() *workload.Ending {
	return ending(podrunner.Lost, reason.JobLost, "the Job is gone, and how it ended is unknown")
}

func ending(outcome podrunner.Outcome, reason podrunner.Reason, format string, args ...any) *workload.Ending {
	message := fmt.Sprintf(format, args...)
	return &workload.Ending{Result: podrunner.Result{Outcome: outcome, Reason: reason, Message: message}}
}
