package cloud

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/things"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

const (
	maxID, maxNote = 400, 250
	// maxRecordBytes holds well over 1,000 resources.
	maxRecordBytes = 400 << 10
)

// Trying the same again cannot help with these.
var permanentReasons = []string{reason.TooManyDeletions, reason.DifferentAccount, reason.InvalidStep}

// exited reports whether the program has ended by itself.
func (a answer) exited() bool {
	return a.Outcome == podrunner.Succeeded || a.Outcome == podrunner.Failed && a.ExitCode != nil
}

// isWhole reports whether the cloud has answered all that it was asked.
func (a answer) isWhole() bool { return a.exited() && a.unreadable == nil && a.report.Error == "" }

// attachments name every resource, however many there are. A pod's own log is cut.
func (a answer) attachments() []logarchive.Log {
	table := cloud.Table(a.report.Resources)
	if table == "" {
		return nil
	}
	return []logarchive.Log{
		{Source: logarchive.Source{Pod: a.Pod, Container: "report"}, TotalBytes: int64(len(table)), Content: []byte(table)},
	}
}

// judgeFailure lets the report explain an answer that is not whole. It reports whether the answer is such a one.
func judgeFailure(result *v1alpha1.Result, said answer) bool {
	switch {
	case said.isWhole():
		result.Details.LastLines = nil
		return false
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
	report := said.report
	result.Details.Leftovers, result.Details.Resolved = thingsIn(report.Resources, cloud.Left), t.resolvedBy(report)
	if judgeFailure(result, said) {
		return
	}
	result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeSucceeded, reason.CloudClean, report.Summary()
	switch remaining := report.Deletable(); {
	case len(remaining) > 0 && t.settings.Action == v1alpha1.CloudDelete:
		result.Outcome, result.Reason = v1alpha1.OutcomeFailed, reason.CloudResourcesInUse
		result.Message += ": " + describeFirst(remaining)
	case len(result.Details.Leftovers) > 0:
		result.Outcome, result.Reason = v1alpha1.OutcomeIncomplete, reason.CloudResourcesLeft
		result.Message += ": " + text.List(result.Details.Leftovers)
	}
}

func describeFirst(findings []cloud.Finding) string {
	description := thingOf(findings[0]).String() + " cannot be deleted yet: " + findings[0].Reason
	if len(findings) > 1 {
		description += " (and " + text.Count(len(findings)-1, "other") + ")"
	}
	return description
}

// resolvedBy gives what is proven gone, as the inventory and the other steps name it.
func (t *task) resolvedBy(report cloud.Report) (resolved []v1alpha1.Thing) {
	gone := map[v1alpha1.Thing]bool{}
	for _, entry := range report.Gone {
		resolved = append(resolved, v1alpha1.Thing{Kind: string(entry.Kind), ID: entry.ID})
	}
	for _, finding := range report.Resources {
		for _, id := range append([]string{finding.ID}, finding.Addresses...) {
			thing := v1alpha1.Thing{Kind: string(finding.Kind), ID: id}
			wasGone, seen := gone[thing]
			gone[thing] = finding.State == cloud.Deleted && (wasGone || !seen)
		}
	}
	for _, other := range t.Teardown.Status.Steps {
		for _, thing := range slices.Concat(other.Leftovers, other.MoreLeftovers) {
			if thing.Note = ""; gone[thing] && !slices.Contains(resolved, thing) {
				resolved = append(resolved, thing)
			}
		}
	}
	return resolved
}

// recordOf adds an answer to the step's record, which keeps what earlier attempts have deleted.
func recordOf(record v1alpha1.Record, said answer) v1alpha1.Record {
	report := said.report
	if report.Account == "" || report.Reason == reason.DifferentAccount {
		return record
	}
	var resources []v1alpha1.CloudResource
	reported := map[string]bool{}
	for _, finding := range report.Resources {
		resource := v1alpha1.CloudResource{Thing: thingOf(finding), State: string(finding.State), Deleting: finding.Deleting}
		resources, reported[resource.ID] = append(resources, resource), true
	}
	for _, earlier := range ptr.Deref(record.Cloud, v1alpha1.CloudRecord{}).Resources {
		// An earlier attempt may have asked for a deletion whose end it did not see.
		if said.isWhole() && earlier.Deleting {
			earlier.State, earlier.Deleting, earlier.Note = string(cloud.Deleted), false, "an earlier attempt has deleted it"
		}
		if !reported[earlier.ID] && (!said.isWhole() || earlier.State == string(cloud.Deleted)) {
			resources = append(resources, earlier)
		}
	}
	record.Cloud = fit(v1alpha1.CloudRecord{Account: report.Account, Region: report.Region, Resources: resources})
	record.Kept = things.Capped(thingsIn(report.Resources, cloud.Kept))
	return record
}

// fit keeps first what still exists.
func fit(record v1alpha1.CloudRecord) *v1alpha1.CloudRecord {
	const fixedBytes = 60
	order := []string{string(cloud.Left), string(cloud.Kept), string(cloud.Deleted)}
	slices.SortStableFunc(record.Resources, func(a, b v1alpha1.CloudResource) int {
		return cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State))
	})
	room := maxRecordBytes
	for i, resource := range record.Resources {
		if room -= fixedBytes + len(resource.ID) + len(resource.Note); room < 0 {
			record.Resources, record.Omitted = record.Resources[:i], int32(len(record.Resources)-i)
			break
		}
	}
	return &record
}

func thingOf(finding cloud.Finding) v1alpha1.Thing {
	return v1alpha1.Thing{
		Kind: string(finding.Kind),
		ID:   text.Line(finding.ID, maxID),
		Note: text.Line(text.Join(text.Clip(finding.Name, maxNote/2), finding.Reason), maxNote),
	}
}

func thingsIn(findings []cloud.Finding, state cloud.State) (found []v1alpha1.Thing) {
	for _, finding := range findings {
		if finding.State == state {
			found = append(found, thingOf(finding))
		}
	}
	return found
}
