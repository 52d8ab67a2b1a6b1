package engine

import (
	"cmp"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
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
			d.absorbResources(step, cmp.Or(attempt.Result.Details, &v1alpha1.Details{}))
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
	attempt.Progress = printable.Line(cmp.Or(report.Progress, attempt.Progress), maxCause)
	if report.Result == nil {
		return
	}
	attempt.Result, attempt.Progress = report.Result.DeepCopy(), ""
	attempt.Result.FinishedAt = d.micros()
	attempt.Result.Message = printable.Line(attempt.Result.Message, maxCause)
	attempt.Cleaning = &v1alpha1.Cleaning{StartedAt: d.micros()}
}

func (d *decider) absorbCleaning(cleaning *v1alpha1.Cleaning, report Report) {
	if isDone(cleaning) {
		return
	}
	cleaning.Progress = printable.Line(cmp.Or(report.Progress, cleaning.Progress), maxCause)
	cleaning.TimedOut = cleaning.TimedOut || report.TimedOut
	cleaning.Logs = cmp.Or(report.Logs.DeepCopy(), cleaning.Logs)
	if report.Cleaned {
		d.noPodsLeft = d.noPodsLeft || report.NoPodsLeft
		cleaning.FinishedAt, cleaning.Progress, cleaning.Problem = new(
			d.micros(),
		), "", printable.Line(
			report.Problem,
			maxCause,
		)
	}
}

func isDone(cleaning *v1alpha1.Cleaning) bool { return cleaning != nil && cleaning.FinishedAt != nil }
