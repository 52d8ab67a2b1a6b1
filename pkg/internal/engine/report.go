package engine

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// absorb takes the news of a step's latest attempt into its status. Whatever is saved stays, so a
// report from a deposed leader's task changes nothing.
func (d *decider) absorb(step *v1alpha1.StepStatus) {
	attempt := Latest(*step)
	if attempt == nil {
		return
	}
	reportOf := func(activity Activity) Report {
		return d.Reports[Task{Activity: activity, Step: plan.IDOf(*step), Attempt: attempt.Number}]
	}
	switch {
	case attempt.Result == nil:
		d.absorbRecord(step, reportOf(Run))
		d.absorbRun(attempt, reportOf(Run))
		if attempt.Result != nil {
			d.absorbThings(step, ptr.Deref(attempt.Result.Details, v1alpha1.Details{}))
		}
	case isChecking(attempt):
		d.absorbCheck(step, reportOf(Check))
	default:
		d.absorbCleaning(attempt.Cleaning, reportOf(Clean))
	}
}

func (d *decider) absorbRecord(step *v1alpha1.StepStatus, report Report) {
	d.Status.KubeSystemUID = cmp.Or(d.Status.KubeSystemUID, report.Identity)
	if report.Record != nil && (step.Record == nil || report.Record.Revision > step.Record.Revision) {
		step.Record = report.Record.DeepCopy()
	}
}

func (d *decider) absorbRun(attempt *v1alpha1.Attempt, report Report) {
	for _, object := range report.Objects {
		if !slices.ContainsFunc(attempt.Objects, func(saved v1alpha1.Object) bool { return saved.Name == object.Name }) {
			attempt.Objects = append(attempt.Objects, object)
		}
	}
	attempt.Progress = text.Line(cmp.Or(report.Progress, attempt.Progress), maxCause)
	if report.Result == nil {
		return
	}
	attempt.Result, attempt.Progress = report.Result.DeepCopy(), ""
	attempt.Result.FinishedAt = d.micros()
	attempt.Result.Message = text.Line(attempt.Result.Message, maxCause)
	attempt.Cleaning = &v1alpha1.Cleaning{StartedAt: d.micros()}
}

// absorbThings keeps a step's leftovers through a failure that says nothing about them. What an attempt has
// resolved counts only once its step has succeeded.
func (d *decider) absorbThings(step *v1alpha1.StepStatus, details v1alpha1.Details) {
	const maxResolved = 100
	// An attempt that reports a thing as still there overrules an earlier attempt that resolved it.
	earlier := slices.DeleteFunc(step.Resolved, func(thing v1alpha1.Thing) bool {
		return slices.ContainsFunc(details.Resolved, thing.Is) || slices.ContainsFunc(details.Leftovers, thing.Is)
	})
	step.Resolved = slices.Concat(details.Resolved, earlier)
	step.Resolved = step.Resolved[:min(len(step.Resolved), maxResolved)]
	if finished(*step) {
		for i := range d.Status.Steps {
			other := &d.Status.Steps[i]
			other.Leftovers = slices.DeleteFunc(other.Leftovers,
				func(thing v1alpha1.Thing) bool { return slices.ContainsFunc(step.Resolved, thing.Is) })
		}
	}
	if len(details.Leftovers) > 0 || finished(*step) {
		step.Leftovers = slices.Clone(details.Leftovers)
	}
	// A step that was reopened repeats what it could not confirm, and knows nothing new about it.
	if Latest(*step).Result.Outcome == v1alpha1.OutcomeIncomplete {
		step.Leftovers = slices.DeleteFunc(step.Leftovers, d.wasResolved)
	}
}

func (d *decider) wasResolved(thing v1alpha1.Thing) bool {
	return slices.ContainsFunc(d.Status.Steps,
		func(step v1alpha1.StepStatus) bool { return slices.ContainsFunc(Resolved(step), thing.Is) })
}

// Resolved gives what a step has shown to be gone. That is nothing unless it has succeeded.
func Resolved(step v1alpha1.StepStatus) []v1alpha1.Thing {
	if !finished(step) {
		return nil
	}
	// A status of an earlier release has them only in the attempt.
	if details := Latest(step).Result.Details; len(step.Resolved) == 0 && details != nil {
		return details.Resolved
	}
	return step.Resolved
}

func (d *decider) absorbCleaning(cleaning *v1alpha1.Cleaning, report Report) {
	if isDone(cleaning) {
		return
	}
	cleaning.Progress = text.Line(cmp.Or(report.Progress, cleaning.Progress), maxCause)
	cleaning.TimedOut = cleaning.TimedOut || report.TimedOut
	cleaning.Logs = cmp.Or(report.Logs.DeepCopy(), cleaning.Logs)
	if report.Cleaned {
		d.noPodsLeft = d.noPodsLeft || report.NoPodsLeft
		cleaning.FinishedAt, cleaning.Progress, cleaning.Problem = new(d.micros()), "", text.Line(report.Problem, maxCause)
	}
}

func isDone(cleaning *v1alpha1.Cleaning) bool { return cleaning != nil && cleaning.FinishedAt != nil }
