package cloud

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
)

const (
	maxID, maxNote = 400, 250
	// maxRecordBytes holds well over 1,000 resources.
	maxRecordBytes = 400 << 10
)

// recordOf adds an answer to the step's record, which keeps what earlier attempts have deleted.
func recordOf(record v1alpha1.Record, said answer) v1alpha1.Record {
	report := said.report
	if record.AwaitsNamesake = said.awaitsNamesake; !said.hasReport() || said.refusal != nil {
		return record
	}
	var resources []v1alpha1.CloudResource
	reported := map[string]bool{}
	for _, finding := range report.Resources {
		resource := v1alpha1.CloudResource{
			Thing:    describeFinding(finding),
			State:    string(finding.State),
			Deleting: finding.Deleting,
		}
		resources, reported[resource.ID] = append(resources, resource), true
	}
	for _, earlier := range ptr.Deref(record.Cloud, v1alpha1.CloudRecord{}).Resources {
		wasListed := said.isFinished() &&
			!slices.ContainsFunc(
				report.NotChecked(),
				func(kind api.NotChecked) bool { return string(kind.Kind) == earlier.Kind },
			)
		// An earlier attempt may have asked for a deletion whose end it did not see.
		if wasListed && earlier.Deleting {
			earlier.State, earlier.Deleting, earlier.Note = string(api.Deleted), false, "an earlier attempt has deleted it"
		}
		if !reported[earlier.ID] && (!wasListed || earlier.State == string(api.Deleted)) {
			resources = append(resources, earlier)
		}
	}
	// What still exists comes first.
	order := []string{string(api.Left), string(api.Kept), string(api.Deleted)}
	rank := func(resource v1alpha1.CloudResource) int { return slices.Index(order, resource.State) }
	slices.SortStableFunc(resources, func(a, b v1alpha1.CloudResource) int { return cmp.Compare(rank(a), rank(b)) })
	kept, dropped := statuslist.Fit(
		resources,
		statuslist.Limit{Count: len(resources), Bytes: maxRecordBytes},
		rank,
		statuslist.EncodedSize,
	)
	record.Cloud = &v1alpha1.CloudRecord{
		Account: report.Account, Region: report.Region, Resources: kept, Omitted: int32(len(dropped)),
	}
	for _, place := range report.Looked {
		for _, kind := range place.Kinds {
			record.Cloud.Kinds = append(record.Cloud.Kinds, string(kind))
		}
	}
	record.Kept = statuslist.Capped(resourcesIn(report, api.Kept))
	return record
}

func describeFinding(finding api.Finding) v1alpha1.Thing {
	return v1alpha1.Thing{
		Kind: string(finding.Kind),
		ID:   printable.Line(finding.ID, maxID),
		Note: printable.Line(phrase.Join(printable.Clip(finding.Name, maxNote/2), finding.Reason), maxNote),
	}
}

func resourcesIn(report api.Report, state api.State) (found []v1alpha1.Thing) {
	for _, finding := range report.In(state) {
		found = append(found, describeFinding(finding))
	}
	return found
}
