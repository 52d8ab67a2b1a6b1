package cloud

import (
	"cmp"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

// notChecked is the kind of a leftover that stands for whatever may be where the step could not look.
const notChecked = "NotChecked"

// Trying the same again cannot help with these.
var permanentReasons = []string{reason.TooManyDeletions, reason.DifferentAccount, reason.InvalidStep}

// judgeFailure explains an answer that is not finished. It reports whether the answer is such a one.
func judgeFailure(result *v1alpha1.Result, said answer) bool {
	switch {
	case said.isFinished():
		result.Details.LastLines, result.Permanent = nil, false
		return false
	case said.refusal != nil:
		result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeFailed, said.refusal.Reason, said.refusal.Message
		result.Permanent, result.Details.LastLines = said.refusal.Permanent, nil
	case !said.exited():
	case said.unreadable == nil:
		result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeFailed, said.report.Reason, said.report.Error
		result.Permanent = slices.Contains(permanentReasons, result.Reason)
	case said.Outcome == podrunner.Succeeded || said.TerminationMessage != "":
		result.Outcome, result.Reason = v1alpha1.OutcomeFailed, reason.ReportUnreadable
		result.Message = said.unreadable.Error()
	}
	return true
}

// judge goes by the report, never by the exit code alone.
func (t *task) judge(result *v1alpha1.Result, said answer) {
	report, details := said.report, result.Details
	details.Leftovers, details.Resolved = nil, nil
	if said.hasReport() && said.refusal == nil {
		details.Leftovers, details.Resolved = placed(
			resourcesIn(report, api.Left),
			report,
		), placed(
			t.resolvedBy(report),
			report,
		)
	}
	if judgeFailure(result, said) {
		return
	}
	gaps := t.gapsOf(report)
	result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeSucceeded, reason.CloudClean, report.Summary()
	switch remaining := report.Deletable(); {
	case reasonOfNotChecked(report) != reason.CloudNotChecked:
		result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeFailed, reasonOfNotChecked(report), report.Error
	case len(remaining) > 0 && t.deletes():
		result.Outcome, result.Reason = v1alpha1.OutcomeFailed, reason.CloudResourcesInUse
		result.Message += ": " + describeFirst(remaining)
	case len(details.Leftovers) > 0:
		result.Outcome, result.Reason = v1alpha1.OutcomeIncomplete, reason.CloudResourcesLeft
		result.Message = phrase.Join(result.Message+": "+phrase.List(details.Leftovers), report.Error)
	case len(gaps) > 0:
		result.Outcome, result.Reason = v1alpha1.OutcomeIncomplete, reason.CloudNotChecked
		result.Message = phrase.Join(cmp.Or(t.whyUnproven(report), result.Message), report.Error)
	default:
		result.Message = phrase.Join(append([]string{result.Message}, report.Coverage()...)...)
	}
	details.Leftovers = append(gaps, details.Leftovers...)
}

// reasonOfNotChecked is CloudNotChecked unless another attempt may see more, or the credentials could do nothing at all.
func reasonOfNotChecked(report api.Report) string {
	mayPass := slices.ContainsFunc(report.NotChecked(), func(kind api.NotChecked) bool { return !kind.Lasting })
	sawNothing := !slices.ContainsFunc(report.Looked, func(place api.Place) bool { return len(place.Kinds) > 0 })
	if report.Error != "" && (mayPass || sawNothing) {
		return report.Reason
	}
	return reason.CloudNotChecked
}

// whyUnproven is empty if the cluster has been where the report has looked. DNS zones show that by their marks.
func (t *task) whyUnproven(report api.Report) string {
	if t.isInAccount(report.Account, v1alpha1.CloudSeen) ||
		slices.Equal(t.settings.Kinds, []string{string(api.DNSRecord)}) {
		return ""
	}
	var similar []string
	for _, cluster := range report.Clusters {
		similar = append(similar, cluster.Similar...)
	}
	return "nothing of cluster " + t.settings.ClusterID + " was ever seen in " + report.String() +
		", so check the credentials, the region and the cluster ID" + phrase.Optional("; similar IDs: %s", phrase.List(similar))
}

// gapsOf gives a leftover for each kind or place about which the report proves nothing.
func (t *task) gapsOf(report api.Report) (gaps []v1alpha1.Thing) {
	if why := t.whyUnproven(report); why != "" {
		gaps = append(
			gaps,
			v1alpha1.Thing{Kind: notChecked, ID: report.Account + "/" + report.Region, Note: printable.Line(why, maxNote)},
		)
	}
	for _, kind := range report.NotChecked() {
		gap := v1alpha1.Thing{Kind: notChecked, ID: string(kind.Kind), Note: printable.Line(kind.Cause, maxNote)}
		if !slices.ContainsFunc(gaps, gap.Is) {
			gaps = append(gaps, gap)
		}
	}
	return placed(gaps, report)
}

// placed keeps the word of one region from resolving a leftover of another.
func placed(all []v1alpha1.Thing, report api.Report) []v1alpha1.Thing {
	for i := range all {
		all[i].Where = report.Account + "/" + report.Region
	}
	return all
}

func describeFirst(findings []api.Finding) string {
	description := describeFinding(findings[0]).String() + " cannot be deleted yet: " + findings[0].Reason
	if len(findings) > 1 {
		description += " (and " + phrase.Count(len(findings)-1, "other") + ")"
	}
	return description
}

// resolvedBy gives what is proven gone, as the inventory and the other steps name it.
func (t *task) resolvedBy(report api.Report) (resolved []v1alpha1.Thing) {
	if !isMatch(t.account().Match) || t.mayBeStrangers {
		return nil
	}
	gone := map[v1alpha1.Thing]bool{}
	for _, entry := range report.Gone {
		resolved = append(resolved, v1alpha1.Thing{Kind: string(entry.Kind), ID: entry.ID})
	}
	for _, finding := range report.Resources {
		for _, id := range append([]string{finding.ID}, finding.Addresses...) {
			resource := v1alpha1.Thing{Kind: string(finding.Kind), ID: id}
			wasGone, seen := gone[resource]
			gone[resource] = finding.State == api.Deleted && (wasGone || !seen)
		}
	}
	for _, other := range t.Teardown.Status.Steps {
		for _, resource := range slices.Concat(other.Leftovers, other.MoreLeftovers) {
			if resource.Note, resource.Where = "", ""; gone[resource] && !slices.Contains(resolved, resource) {
				resolved = append(resolved, resource)
			}
		}
	}
	return resolved
}
