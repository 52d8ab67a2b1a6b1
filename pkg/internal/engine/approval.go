package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// IsApprovalReason reports whether an approval ends a blockage of that reason.
func IsApprovalReason(why string) bool {
	return why == reason.AwaitingApproval || why == reason.TooManyClusters
}

// approvalGate holds a step that needs an approval, by its kind or by its policy's limit.
func (d *decider) approvalGate(status v1alpha1.StepStatus, step plan.Step) *state {
	waiting, policy := pending("%s waits for approval", step.ID), step.ID.Policy
	if status.Approval {
		waiting.reason = reason.AwaitingApproval
		return waiting
	}
	if step.MaxClustersPerHour == 0 || d.hasBegun(policy) {
		return nil
	}
	isApproved := slices.ContainsFunc(d.Status.Admissions, func(a v1alpha1.Admission) bool { return a.Approved })
	admission := d.admission(policy)
	if admission == nil {
		within, answered := d.WithinRate[policy]
		if !answered && !isApproved {
			d.RateQuestions[policy] = step.MaxClustersPerHour
			return waiting
		}
		d.Status.Admissions = append(d.Status.Admissions, v1alpha1.Admission{Policy: policy})
		if admission = d.admission(policy); within {
			admission.AdmittedAt = d.seconds()
		}
	}
	if isApproved {
		admission.AdmittedAt = cmp.Or(admission.AdmittedAt, d.seconds())
	}
	if admission.AdmittedAt != nil {
		return nil
	}
	waiting.reason = reason.TooManyClusters
	waiting.message += fmt.Sprintf(", because policy %s allows %s an hour, and more are being deleted", policy,
		phrase.Count(int(step.MaxClustersPerHour), "cluster"))
	return waiting
}

func (d *decider) admission(policy string) *v1alpha1.Admission {
	if i := slices.IndexFunc(d.Status.Admissions, func(a v1alpha1.Admission) bool { return a.Policy == policy }); i >= 0 {
		return &d.Status.Admissions[i]
	}
	return nil
}

// hasBegun reports whether a step of a policy has run. A limit that is set after that does not stop the policy halfway.
func (d *decider) hasBegun(policy string) bool {
	return slices.ContainsFunc(d.Status.Steps,
		func(step v1alpha1.StepStatus) bool { return step.Policy == policy && wasTried(step) })
}

// ApprovalRequests gives a step for each approval that is asked for. The limits of all policies are one request.
func ApprovalRequests(status v1alpha1.TeardownStatus) (requests []v1alpha1.StepStatus) {
	for _, step := range status.Steps {
		if step.AwaitsApproval && (step.Approval ||
			!slices.ContainsFunc(requests, func(other v1alpha1.StepStatus) bool { return !other.Approval })) {
			requests = append(requests, step)
		}
	}
	return requests
}

func isApprovedBy(override v1alpha1.Override, step v1alpha1.StepStatus) bool {
	return step.AwaitsApproval && (override.Step == "" || override.Step == plan.IDOf(step).String())
}

// RefusalOfApproval allows none in advance: whoever approves has seen what came before. Once a request has been
// answered, an approval that names no step may be a second answer to that one.
func RefusalOfApproval(
	override v1alpha1.Override,
	status v1alpha1.TeardownStatus,
	accepted []plan.AcceptedOverride,
) string {
	waiting := slices.IndexFunc(status.Steps, func(step v1alpha1.StepStatus) bool { return isApprovedBy(override, step) })
	answer := slices.IndexFunc(accepted, func(earlier plan.AcceptedOverride) bool {
		return earlier.Action == v1alpha1.ActionApprove || earlier.Action == v1alpha1.ActionSkip &&
			slices.ContainsFunc(status.Steps,
				func(step v1alpha1.StepStatus) bool { return step.Approval && plan.IDOf(step).String() == earlier.Step })
	})
	switch {
	case waiting < 0 && override.Step != "":
		return "step " + override.Step + " is not waiting for approval"
	case waiting < 0:
		return "no step is waiting for approval"
	case answer >= 0 && override.Step == "":
		return fmt.Sprintf("%s has already answered a request for approval; step %s is another one, so name it to approve it",
			accepted[answer].By, plan.IDOf(status.Steps[waiting]))
	}
	return ""
}

func (d *decider) approve(override v1alpha1.Override) {
	for i := range d.Status.Steps {
		status := &d.Status.Steps[i]
		if !isApprovedBy(override, *status) {
			continue
		}
		status.AwaitsApproval = false
		if status.Approval {
			d.endAtOnce(status, d.planned(plan.IDOf(*status)), reason.Approved, "approved "+describeDecision(override))
		} else if admission := d.admission(status.Policy); admission != nil {
			admission.AdmittedAt, admission.Approved = d.seconds(), true
		}
	}
}

// endAtOnce records a success that has needed no task.
func (d *decider) endAtOnce(status *v1alpha1.StepStatus, step plan.Step, why, message string) {
	d.start(status, step)
	attempt := Latest(*status)
	attempt.Result = &v1alpha1.Result{
		FinishedAt: d.micros(), Outcome: v1alpha1.OutcomeSucceeded, Reason: why, Message: printable.Line(message, maxCause),
	}
	attempt.Cleaning = &v1alpha1.Cleaning{StartedAt: d.micros(), FinishedAt: new(d.micros())}
}

// wasTried reports whether a task has worked on a step.
func wasTried(step v1alpha1.StepStatus) bool {
	return slices.ContainsFunc(step.Attempts, func(attempt v1alpha1.Attempt) bool {
		return attempt.Result == nil ||
			attempt.Result.Reason != reason.Approved && attempt.Result.Reason != reason.NotApplicable
	})
}
