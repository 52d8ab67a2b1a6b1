package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// Messages give subject, state, cause and what happens next. None holds a running clock, so an
// unchanged world writes no status.
const (
	maxCause       = 512
	maxStepMessage = 900
	// maxMessage is also the limit of an event's note.
	maxMessage = 1024
	clockTime  = "15:04:05Z"
)

var verbs = map[v1alpha1.Outcome]string{
	v1alpha1.OutcomeSucceeded:        "succeeded",
	v1alpha1.OutcomeFailed:           "failed",
	v1alpha1.OutcomeCreationTimedOut: "did not start",
	v1alpha1.OutcomeTimedOut:         "timed out",
	v1alpha1.OutcomeInterrupted:      "was interrupted",
	v1alpha1.OutcomeLost:             "was lost",
}

// Ending says how an attempt ended.
func Ending(step plan.StepID, attempt v1alpha1.Attempt) string {
	return fmt.Sprintf("%s %s on attempt %d: %s", step, verbs[attempt.Result.Outcome], attempt.Number, attempt.Result.Message)
}

func describeCleaning(cleaning v1alpha1.Cleaning) (message, blocked string) {
	if cleaning.TimedOut {
		return "the environment is not clean after the cleaning deadline: " + cleaning.Progress, reasonCleaningTimedOut
	}
	return cmp.Or(cleaning.Progress, "confirming that no pod is left"), ""
}

// describeSteps speaks of the step that most needs attention.
func (d *decider) describeSteps() string {
	urgency := []v1alpha1.StepPhase{v1alpha1.StepPending, v1alpha1.StepCleaning, v1alpha1.StepRunning, v1alpha1.StepBackingOff}
	open := slices.DeleteFunc(slices.Clone(d.Status.Steps), func(step v1alpha1.StepStatus) bool { return !isOpen(step) })
	message := slices.MaxFunc(open, func(a, b v1alpha1.StepStatus) int {
		return cmp.Compare(slices.Index(urgency, a.Phase), slices.Index(urgency, b.Phase))
	}).Message
	if total := len(d.Status.Steps); total > 1 {
		message += fmt.Sprintf(" (%d of %d steps have ended)", total-len(open), total)
	}
	return message
}

func (d *decider) describeSuccess() string {
	if len(d.Status.Steps) == 0 {
		return "no policy applied to the cluster, so nothing was run"
	}
	return text.Count(len(d.Status.Steps), "step") + " succeeded, and no pod is left"
}

func (d *decider) describeAbandoned() string {
	var unfinished []string
	for _, step := range d.Status.Steps {
		if attempt := Latest(step); attempt == nil || attempt.Result == nil || attempt.Result.Outcome != v1alpha1.OutcomeSucceeded {
			unfinished = append(unfinished, plan.IDOf(step).String())
		}
	}
	if len(unfinished) == 0 {
		return d.abandoned().Message + " before the environment was confirmed clean"
	}
	return d.abandoned().Message + "; not done: " + text.List(unfinished)
}

func (d *decider) describeArmed() string {
	var policies []string
	for _, policy := range d.Plan.Policies {
		policies = append(policies, policy.Name)
	}
	message := "no policy applies to the cluster"
	if len(policies) > 0 {
		message = fmt.Sprintf("%s from %s will run when the cluster is deleted", text.Count(len(d.Plan.Steps), "step"), text.List(policies))
	}
	for _, step := range d.Plan.Steps {
		if step.Hold != nil {
			return "the cluster's deletion would be held: " + step.Hold.Message
		}
	}
	if d.Plan.Warning != "" {
		message += "; " + d.Plan.Warning
	}
	return message
}
