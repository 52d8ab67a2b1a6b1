package engine

import (
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// IsApprovalReason reports whether an approval ends a blockage of that reason.
func IsApprovalReason(why string) bool {
	return why == reason.AwaitingApproval || why == reason.TooManyClusters
}

// awaitApproval gives the state of a step that needs an approval, by its kind or by its policy's limit. It reports
// false for any other step.
func (d *decider) awaitApproval(step plan.Step) (state, bool) {
	waiting, policy := state{
		phase:   v1alpha1.StepPending,
		message: step.ID.String() + " waits for approval",
	}, step.ID.Policy
	if plan.DefinitionOf(step.Definition).IsApproval() {
		waiting.blocked = reason.AwaitingApproval
		return waiting, true
	}
	if step.MaxClustersPerHour == 0 || d.admission(policy) == nil && d.hasBegun(policy) {
		return state{}, false
	}
	if d.admission(policy) == nil {
		within, answered := d.WithinRate[policy]
		if !answered {
			d.RateQuestions[policy] = step.MaxClustersPerHour
			return waiting, true
		}
		d.Status.Admissions = append(d.Status.Admissions, v1alpha1.Admission{Policy: policy})
		if within {
			d.admission(policy).AdmittedAt = d.seconds()
		}
	}
	waiting.blocked = reason.TooManyClusters
	waiting.message += fmt.Sprintf(", because policy %s allows %s an hour, and more are being deleted", policy,
		text.Count(int(step.MaxClustersPerHour), "cluster"))
	return waiting, d.admission(policy).AdmittedAt == nil && !d.hasBegun(policy)
}

func (d *decider) admission(policy string) *v1alpha1.Admission {
	if i := slices.IndexFunc(d.Status.Admissions, func(a v1alpha1.Admission) bool { return a.Policy == policy }); i >= 0 {
		return &d.Status.Admissions[i]
	}
	return nil
}

// hasBegun reports whether a step of a policy has run. A limit that is set after that does not stop the policy halfway.
func (d *decider) hasBegun(policy string) bool {
	return slices.ContainsFunc(d.Status.Steps, func(step v1alpha1.StepStatus) bool {
		return step.Policy == policy && len(step.Attempts) > 0 && !endedAtOnce(*Latest(step))
	})
}

func isApprovedBy(override v1alpha1.Override, step v1alpha1.StepStatus) bool {
	return step.AwaitsApproval && (override.Step == "" || override.Step == plan.IDOf(step).String())
}

// refuseApproval allows none in advance: whoever approves has seen what came before.
func (d *decider) refuseApproval(override v1alpha1.Override) string {
	switch {
	case slices.ContainsFunc(d.Status.Steps, func(step v1alpha1.StepStatus) bool { return isApprovedBy(override, step) }):
		return ""
	case override.Step != "":
		return "step " + override.Step + " is not waiting for approval"
	}
	return "no step is waiting for approval"
}

func (d *decider) approve(override v1alpha1.Override) {
	for i := range d.Status.Steps {
		status := &d.Status.Steps[i]
		if !isApprovedBy(override, *status) {
			continue
		}
		status.AwaitsApproval = false
		if step := d.planned(plan.IDOf(*status)); plan.DefinitionOf(step.Definition).IsApproval() {
			d.endAtOnce(status, step, reason.Approved, "approved "+describeDecision(override))
		} else if admission := d.admission(status.Policy); admission != nil {
			admission.AdmittedAt = d.seconds()
		}
	}
}

// endAtOnce records a success that has needed no task.
func (d *decider) endAtOnce(status *v1alpha1.StepStatus, step plan.Step, why, message string) {
	d.start(status, step)
	attempt := Latest(*status)
	attempt.Result = &v1alpha1.Result{
		FinishedAt: d.micros(), Outcome: v1alpha1.OutcomeSucceeded, Reason: why, Message: text.Line(message, maxCause),
	}
	attempt.Cleaning = &v1alpha1.Cleaning{StartedAt: d.micros(), FinishedAt: new(d.micros())}
}

func endedAtOnce(attempt v1alpha1.Attempt) bool {
	return attempt.Result != nil &&
		(attempt.Result.Reason == reason.Approved || attempt.Result.Reason == reason.NotApplicable)
}
