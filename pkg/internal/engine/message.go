package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

// Messages give subject, state, cause and what happens next. None holds a running clock, so an
// unchanged world writes no status.
const (
	maxCause       = 512
	maxStepMessage = 900
	// maxMessage is also the limit of an event's note.
	maxMessage = 1024
)

var verbs = map[v1alpha1.Outcome]string{
	v1alpha1.OutcomeSucceeded:        "succeeded",
	v1alpha1.OutcomeIncomplete:       "ended incomplete",
	v1alpha1.OutcomeFailed:           "failed",
	v1alpha1.OutcomeCreationTimedOut: "did not start",
	v1alpha1.OutcomeTimedOut:         "timed out",
	v1alpha1.OutcomeInterrupted:      "was interrupted",
	v1alpha1.OutcomeLost:             "was lost",
}

// Ending says how an attempt ended.
func Ending(step plan.StepID, attempt v1alpha1.Attempt) string {
	if Reopened(attempt) {
		return fmt.Sprintf("%s was reopened by the final check: %s", step, attempt.Check.Objection.Message)
	}
	if attempt.Result.Reason == reason.Approved {
		return fmt.Sprintf("%s was %s", step, attempt.Result.Message)
	}
	return fmt.Sprintf("%s %s on attempt %d: %s", step, verbs[attempt.Result.Outcome], attempt.Number,
		attempt.Result.Message)
}

// DescribeOverride says what an operator decided, and why it was refused if it was.
func DescribeOverride(override v1alpha1.Override, refusal string) string {
	subject := override.Step
	if override.Leftover != nil {
		subject = override.Leftover.String()
	}
	if override.Rerun != nil {
		for _, name := range slices.Sorted(maps.Keys(override.Rerun.Inputs)) {
			subject += fmt.Sprintf(" (input %s from %s)", name, override.Rerun.Inputs[name])
		}
	}
	message := fmt.Sprintf("%s %s by %s", override.Action, subject, override.By) +
		phrase.Optional(": %s", override.Reason) + phrase.Optional(" (refused: %s)", refusal)
	return printable.Line(message, maxMessage)
}

func describeCleaning(cleaning v1alpha1.Cleaning) (message, blocked string) {
	if cleaning.TimedOut {
		left := cmp.Or(cleaning.Progress, "it is unknown whether pods are left")
		return "the environment is not clean after the cleaning deadline: " + left, reason.CleaningTimedOut
	}
	return cmp.Or(cleaning.Progress, "confirming that no pod is left"), ""
}

// describeSteps speaks of the step that most needs attention.
func (d *decider) describeSteps() string {
	urgency := []v1alpha1.StepPhase{
		v1alpha1.StepQueued, v1alpha1.StepCleaning, v1alpha1.StepRunning, v1alpha1.StepBackingOff,
	}
	open := slices.DeleteFunc(slices.Clone(d.Status.Steps), func(step v1alpha1.StepStatus) bool { return !isOpen(step) })
	present := slices.DeleteFunc(
		slices.Clone(open),
		func(step v1alpha1.StepStatus) bool { return !d.holdsPresentStage(step) },
	)
	message := slices.MaxFunc(present, func(a, b v1alpha1.StepStatus) int {
		return cmp.Or(cmp.Compare(slices.Index(urgency, a.Phase), slices.Index(urgency, b.Phase)),
			cmp.Compare(d.awaited[plan.IDOf(b)], d.awaited[plan.IDOf(a)]))
	}).Message
	if total := len(d.Status.Steps); total > 1 {
		message += fmt.Sprintf(" (%d of %d steps have ended)", total-len(open), total)
	}
	return message
}

// NothingWasChecked reports whether no step has looked at anything. Such a teardown is no proof of a clean result.
func NothingWasChecked(status v1alpha1.TeardownStatus) bool {
	return !slices.ContainsFunc(status.Steps, wasTried)
}

func (d *decider) describeSuccess() string {
	if len(d.Status.Steps) == 0 {
		return "nothing was checked: no policy applied to the cluster, so nothing was run"
	}
	var stripping, neverSeen, notApplicable []plan.StepID
	for _, step := range d.Status.Steps {
		switch Latest(step).Result.Reason {
		case reason.NeverSeen:
			neverSeen = append(neverSeen, plan.IDOf(step))
		case reason.NotApplicable:
			notApplicable = append(notApplicable, plan.IDOf(step))
		}
		if step.Record != nil && len(step.Record.Stripped) > 0 {
			stripping = append(stripping, plan.IDOf(step))
		}
	}
	summary := phrase.Count(len(d.Status.Steps), "step") + " succeeded, and no pod is left"
	if NothingWasChecked(d.Status) {
		summary = "nothing was checked: no step had work to do for this cluster"
	}
	return phrase.Join(summary,
		phrase.Optional("not applicable: %s", phrase.List(notApplicable)),
		phrase.Optional("finalizers were stripped by %s", phrase.List(stripping)),
		phrase.Optional("but what %s waited for was never seen to exist, so check its URL", phrase.List(neverSeen)))
}

// describeShortfall is empty if every step has succeeded and nothing is known to be left.
func (d *decider) describeShortfall() string {
	var notChecked, skipped, givenUp, notRun, undone []plan.StepID
	var left []v1alpha1.Thing
	for _, step := range d.Status.Steps {
		switch id := plan.IDOf(step); {
		case step.Observes && isUnanswered(step.Phase):
			notChecked = append(notChecked, id)
		case step.Phase == v1alpha1.StepSkipped:
			skipped = append(skipped, id)
		case step.Phase == v1alpha1.StepGivenUp:
			givenUp = append(givenUp, id)
		case step.Phase == v1alpha1.StepNotRun:
			notRun = append(notRun, id)
		case !finished(step):
			undone = append(undone, id)
		}
		left = append(left, step.Leftovers...)
	}
	return phrase.Join(
		phrase.Optional("not checked: %s", phrase.List(notChecked)),
		phrase.Optional("skipped: %s", phrase.List(skipped)),
		phrase.Optional("given up: %s", phrase.List(givenUp)),
		phrase.Optional("not run: %s", phrase.List(notRun)),
		phrase.Optional("not done: %s", phrase.List(undone)),
		phrase.Optional("left over: %s", phrase.List(statuslist.CappedAt(len(left), left))),
		phrase.Optional("policy %s stopped applying just before the deletion, and was not run", d.listWithdrawn()))
}

func describeLastFailure(status v1alpha1.StepStatus) string {
	failed := lastFailure(status)
	switch {
	case failed == nil:
		return ""
	case Reopened(*failed):
		return "; the final check reopened it: " + failed.Check.Objection.Message
	}
	return fmt.Sprintf("; attempt %d %s: %s", failed.Number, verbs[failed.Result.Outcome], failed.Result.Message)
}

func (d *decider) describeArmed() string {
	var policies []string
	for _, policy := range d.Plan.Policies {
		policies = append(policies, policy.Name)
	}
	message := "no policy applies to the cluster"
	if len(policies) > 0 {
		message = fmt.Sprintf("%s from %s will run when the cluster is deleted", phrase.Count(len(d.Plan.Steps), "step"),
			phrase.List(policies))
	}
	for _, step := range d.Plan.Steps {
		if step.Hold != nil && !step.Observes {
			return "the cluster's deletion would be held: " + step.Hold.Message
		}
	}
	const withdrawn = "policy %s stopped applying, which the receipt of a deletion within a minute of that will say"
	return phrase.Join(message+d.describeUnheld(), phrase.Optional(withdrawn, d.listWithdrawn()), d.Plan.Warning)
}

func (d *decider) describeUnheld() string {
	if d.Teardown.Spec.Unheld == "" || len(d.Plan.Steps) == 0 {
		return ""
	}
	var inside []plan.StepID
	for _, step := range d.Plan.Steps {
		if plan.DefinitionOf(step.Definition).InCluster() {
			inside = append(inside, step.ID)
		}
	}
	notRun := phrase.Optional("; so %s will not run", phrase.List(inside))
	return ", but only once it is gone: " + d.Teardown.Spec.Unheld + notRun
}
