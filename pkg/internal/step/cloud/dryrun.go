package cloud

import (
	"context"
	"fmt"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// DryRun lists the cloud, which changes nothing there. Readiness does so each time, because credentials expire and lose
// permissions while their Secret stays the same. A step that observes blocks nothing, so readiness only finds its account.
func (r runner) DryRun(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	t, err := r.newTask(attempt)
	if err != nil {
		return step.Failed(err), nil
	}
	if result := t.withoutCloud(); result.Outcome != "" {
		return result, nil
	}
	if attempt.Purpose == step.ForReadiness {
		if attempt.Observes && isMatch(t.account().Match) {
			return v1alpha1.Result{}, nil
		}
		admitted, err := r.Runner.DryRun(ctx, attempt)
		if err != nil || admitted.Outcome != v1alpha1.OutcomeSucceeded {
			return admitted, err
		}
	}
	return r.Rehearse(ctx, attempt, func(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
		t.Attempt = attempt
		return t.rehearse(ctx)
	})
}

func (t *task) rehearse(ctx context.Context) (v1alpha1.Result, error) {
	result, said, err := t.execute(ctx, t.Attempt, func(ctx context.Context, tool tool) (said answer, _ error) {
		known, err := t.gatherEvidence(ctx)
		if err != nil {
			return said, err
		}
		if said, err = t.checkAccount(ctx, tool, mainPod, known); err != nil || !said.isFinished() {
			return said, err
		}
		// The account is known now, and may show that a namesake is elsewhere.
		known.namesake = nil
		if err = t.addNamesakes(ctx, &known); known.namesake != nil {
			said.refusal = known.namesake
		} else {
			said.refusal = t.checkClusterID(said.report, known)
		}
		return said, err
	})
	if err != nil || said == nil || judgeFailure(&result, *said) {
		return result, err
	}
	if report := said.report; report.Error != "" {
		result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeFailed, reasonOfNotChecked(report), report.Error
	} else {
		result.Outcome, result.Message = v1alpha1.OutcomeSucceeded, t.describeRehearsal(report)
	}
	return result, nil
}

// checkClusterID refuses a report in which the living cluster's volumes have another ID, and none has the step's.
func (t *task) checkClusterID(report api.Report, known evidence) *step.Failure {
	living := known.volumes(isLiving)
	var others []string
	for _, finding := range report.Resources {
		if living.Has(finding.ID) {
			others = append(others, finding.ClusterID)
		}
	}
	if len(others) == 0 || slices.Contains(others, "") {
		return nil
	}
	return &step.Failure{Reason: reason.DifferentClusterID, Message: fmt.Sprintf(
		"the cluster's volumes have the ID %s, not %s, so the step would not find what the cluster leaves",
		phrase.List(slices.Compact(slices.Sorted(slices.Values(others)))), t.settings.ClusterID)}
}

func (t *task) describeRehearsal(report api.Report) string {
	deletable, left, kept := len(report.Deletable()), len(report.In(api.Left)), len(report.In(api.Kept))
	message := fmt.Sprintf("in %s, would report %s and keep %d", report.Location, phrase.Count(left, "resource"), kept)
	if t.deletes() {
		message = fmt.Sprintf("in %s, would delete %s, keep %d and leave %d", report.Location,
			phrase.Count(deletable, "resource"), kept, left-deletable)
	}
	if t.deletes() && deletable > int(t.settings.MaxDeletions) {
		message += fmt.Sprintf(
			"; if more than %d are still there by then, maxDeletions blocks the step",
			t.settings.MaxDeletions,
		)
	}
	return phrase.Join(message, t.whyUnproven(report))
}
