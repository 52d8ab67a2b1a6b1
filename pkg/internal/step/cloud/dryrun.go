package cloud

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// DryRun lists the cloud, which changes nothing there. Readiness does so only when the step or its Secret has changed.
func (r runner) DryRun(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	t, err := r.newTask(attempt)
	if err == nil {
		err = t.checkNamesakes(ctx)
	}
	if err != nil {
		return step.Failed(err), nil
	}
	account := ptr.Deref(accountOf(t.Teardown, t.Step), v1alpha1.CloudAccount{})
	if attempt.Purpose == step.ForReadiness {
		admitted, err := r.Runner.DryRun(ctx, attempt)
		if err != nil || admitted.Outcome != v1alpha1.OutcomeSucceeded || account.Checked == t.digest(admitted.Inputs) {
			return admitted, err
		}
	}
	return r.Rehearse(ctx, attempt, func(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
		t.Attempt = attempt
		return t.rehearse(ctx, locationOf(account))
	})
}

// digest changes with all that could change how a listing ends.
func (t *task) digest(inputs string) string {
	facts := flags{inputs, strconv.FormatBool(len(volumesOf(t.Teardown)) > 0)}
	return text.Name("", 63, slices.Concat(connectionFlags(t.settings), selectionFlags(t.settings), facts)...)
}

// volumesOf gives the handles of a living cluster's PersistentVolumes that have the policy Delete.
func volumesOf(teardown *v1alpha1.Teardown) (handles []string) {
	for _, asset := range ptr.Deref(teardown.Status.Inventory, v1alpha1.Inventory{}).Assets {
		if asset.Kind == v1alpha1.AssetVolume && asset.State == v1alpha1.AssetAwaited {
			handles = append(handles, asset.IDs...)
		}
	}
	return handles
}

// lacksEveryVolume reports whether the cloud calls a volume gone that the living cluster has, and has no other.
func lacksEveryVolume(report cloud.Report, teardown *v1alpha1.Teardown) bool {
	handles := volumesOf(teardown)
	return slices.ContainsFunc(report.Gone, func(entry cloud.Entry) bool { return slices.Contains(handles, entry.ID) }) &&
		!slices.ContainsFunc(report.Resources, func(finding cloud.Finding) bool { return finding.Kind == cloud.Volume })
}

func (t *task) rehearse(ctx context.Context, expected cloud.Location) (v1alpha1.Result, error) {
	result, said, err := t.ask(ctx, func(ctx context.Context, session *workload.Session) (answer, error) {
		return t.runPod(ctx, session, "", "list", t.clusterFlags(expected))
	})
	if err != nil || said == nil || judgeFailure(&result, *said) {
		return result, err
	}
	location := said.report.Location
	if lacksEveryVolume(said.report, t.Teardown) {
		return step.Failed(step.Block(reason.DifferentAccount,
			"none of the cluster's volumes is in %s, so the credentials or the region seem to be wrong", location)), nil
	}
	if expected, err = t.recordAccount(ctx, location, t.digest(result.Inputs)); err != nil {
		return result, err
	} else if expected != location {
		return step.Failed(step.Block(reason.DifferentAccount, "%s", location.Mismatch(expected))), nil
	}
	result.Outcome, result.Message = v1alpha1.OutcomeSucceeded, t.describeRehearsal(said.report)
	return result, nil
}

func (t *task) describeRehearsal(report cloud.Report) string {
	deletable, left := len(report.Deletable()), report.Count(cloud.Left)
	if t.settings.Action != v1alpha1.CloudDelete {
		return fmt.Sprintf("in %s, would report %s and keep %d", report.Location, text.Count(left, "resource"),
			report.Count(cloud.Kept))
	}
	message := fmt.Sprintf("in %s, would delete %s, keep %d and leave %d", report.Location,
		text.Count(deletable, "resource"), report.Count(cloud.Kept), left-deletable)
	if deletable > int(t.settings.MaxDeletions) {
		message += fmt.Sprintf(
			"; if more than %d are still there by then, maxDeletions blocks the step",
			t.settings.MaxDeletions,
		)
	}
	return message
}
