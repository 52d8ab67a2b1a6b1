package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const (
	defaultMaxAttempts = 3
	// The bounds of the delay that a step can ask for.
	minRetryAfter, maxRetryAfter = time.Second, time.Hour
)

// mustWait saves the time of the next attempt, so that neither a restart nor new settings move it.
func (d *decider) mustWait(status *v1alpha1.StepStatus, step plan.Step) bool {
	failed := Latest(*status)
	if status.NextAttemptAt == nil {
		delay := d.Backoff.after(failed.Number, failed.Result.Permanent,
			jitter(d.Teardown.Spec.Cluster.UID, step.ID, failed.Number))
		if asked := failed.Result.RetryAfter; asked != nil {
			delay = min(max(asked.Duration, minRetryAfter), maxRetryAfter)
		}
		status.NextAttemptAt = new(metav1.NewMicroTime(failed.Result.FinishedAt.Add(delay).Truncate(time.Microsecond)))
	}
	inputs, polled := d.Inputs[step.ID]
	// An attempt that ended before it read its inputs has no digest. That is no change.
	failed.Result.Inputs = cmp.Or(failed.Result.Inputs, inputs)
	changed := failed.Revision != step.Revision || !maps.Equal(failed.Parameters, step.Parameters) ||
		polled && inputs != failed.Result.Inputs
	return d.Now.Before(status.NextAttemptAt.Time) && !changed && !d.retried(step.ID, *failed)
}

// failing gives the reason why a step's failures need an operator, if they do. It holds while a
// retry runs, so that the phase does not flap.
func (d *decider) failing(status v1alpha1.StepStatus) string {
	failed, id := lastFailure(status), plan.IDOf(status)
	endsByItself := !d.holdsDeletion() || skipOf(d.overrides, id) != nil ||
		d.planned(id).Definition.OnFailure == v1alpha1.FailureContinues
	if failed == nil || endsByItself {
		return ""
	}
	if Reopened(*failed) && failed.Check.Objection.Reason == reason.Overdue {
		return reason.Overdue
	}
	if failed.Result.Permanent && failed.Revision == Latest(status).Revision {
		return failed.Result.Reason
	}
	if failed.Number >= d.Backoff.QuickRetries &&
		d.isDue(status.Attempts[0].Result.FinishedAt.Add(d.Backoff.BlockedAfter)) {
		return reason.StepKeepsFailing
	}
	return ""
}

// lastFailure gives the latest attempt that has ended, unless the step is finished.
func lastFailure(status v1alpha1.StepStatus) *v1alpha1.Attempt {
	if finished(status) {
		return nil
	}
	return LastEnded(status)
}

// LastEnded gives a step's latest attempt that has a result, or nil.
func LastEnded(status v1alpha1.StepStatus) *v1alpha1.Attempt {
	for i, attempt := range slices.Backward(status.Attempts) {
		if attempt.Result != nil {
			return &status.Attempts[i]
		}
	}
	return nil
}
