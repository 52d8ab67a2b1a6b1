package teardown

import (
	"context"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"

	corev1 "k8s.io/api/core/v1"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

const maxEventNote = 1024

// announce logs what has just been saved, and records it as events.
func (r *Reconciler) announce(ctx context.Context, teardown *v1alpha1.Teardown, before v1alpha1.TeardownStatus) {
	log, status := logf.FromContext(ctx), teardown.Status
	for _, step := range status.Steps {
		r.announceStep(ctx, teardown, engine.Find(before, plan.IDOf(step)), step)
	}
	for i := len(before.Overrides); i < len(status.Overrides); i++ {
		override, refusal := teardown.Spec.Overrides[i], status.Overrides[i].Refusal
		log.Info("Override seen", "action", override.Action, "step", override.Step, "by", override.By,
			"reason", override.Reason, "refusal", refusal)
		r.event(teardown, corev1.EventTypeWarning, "Override", string(override.Action),
			engine.DescribeOverride(override, refusal))
	}
	if status.Phase.Ended() && !before.Phase.Ended() && !plan.IsRerun(status) {
		r.Metrics.Ended(status)
	}
	if status.Phase == before.Phase && status.Blocked() == before.Blocked() {
		return
	}
	log.Info("Teardown changed", "phase", status.Phase, "message", status.Message)
	switch {
	case status.Blocked():
		r.event(teardown, corev1.EventTypeWarning, v1alpha1.ConditionBlocked, "Hold", status.Message)
	case status.Phase == v1alpha1.PhaseRunning:
		r.event(teardown, corev1.EventTypeNormal, string(status.Phase), "Hold", status.Message)
	case status.Phase == v1alpha1.PhaseSucceeded && engine.NothingWasChecked(status):
		r.event(teardown, corev1.EventTypeNormal, reason.NothingChecked, "Release", status.Message)
	case status.Phase == v1alpha1.PhaseSucceeded:
		r.event(teardown, corev1.EventTypeNormal, string(status.Phase), "Release", status.Message)
	case status.Phase.Ended():
		r.event(teardown, corev1.EventTypeWarning, string(status.Phase), "Release", status.Message)
	}
}

func (r *Reconciler) announceStep(ctx context.Context, teardown *v1alpha1.Teardown, before, step v1alpha1.StepStatus) {
	r.Metrics.StepChanged(before, step)
	id, was := plan.IDOf(step), engine.Latest(before)
	log := logf.FromContext(ctx).WithValues("step", id.String())
	for _, attempt := range step.Attempts {
		warn := func(reason, action string) {
			r.event(
				teardown,
				corev1.EventTypeWarning,
				reason,
				printable.Clip(action+id.String(), 128),
				engine.Ending(id, attempt),
			)
		}
		switch result := attempt.Result; {
		case was == nil || attempt.Number != was.Number:
		case was.Result == nil && result != nil:
			log := log.WithValues("attempt", attempt.Number, "outcome", result.Outcome, "reason", result.Reason,
				"message", result.Message)
			if result.Details != nil && len(result.Details.LastLines) > 0 {
				log = log.WithValues("lastLines", result.Details.LastLines)
			}
			log.Info("Attempt ended")
			r.Metrics.AttemptEnded(id, attempt)
			if result.Outcome != v1alpha1.OutcomeSucceeded {
				warn("AttemptFailed", "Run ")
			}
		case !engine.Reopened(*was) && engine.Reopened(attempt):
			objection := attempt.Check.Objection
			log.Info("Step reopened", "reason", objection.Reason, "message", objection.Message)
			warn("StepReopened", "Check ")
		}
	}
}

func (r *Reconciler) event(teardown *v1alpha1.Teardown, kind, reason, action, note string) {
	r.Recorder.Eventf(teardown, nil, kind, reason, action, "%s", printable.Clip(note, maxEventNote))
}
