package receipt

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// finding is one line of a receipt's summary, and the step that has found it.
type finding struct{ What, Source string }

// findings sum up what became of the cluster's resources.
type findings struct{ Leaked, Verified, Kept, Destroyed []finding }

func findingsOf(teardown *v1alpha1.Teardown) (found findings) {
	status := teardown.Status
	for _, described := range cloudresource.Destroyed(teardown.Spec.Cluster, status) {
		found.Destroyed = append(found.Destroyed, finding{What: Describe(described)})
	}
	for _, step := range status.Steps {
		source, record := plan.IDOf(step).String(), ptr.Deref(step.Record, v1alpha1.Record{})
		add := func(list *[]finding, what string) { *list = append(*list, finding{What: what, Source: source}) }
		addResources := func(list *[]finding, remark string, resources []v1alpha1.Thing) {
			for _, described := range resources {
				add(list, Describe(described)+remark)
			}
		}
		addResources(&found.Leaked, "", leftoversOf(step, record))
		addResources(&found.Leaked, ": its finalizers were removed by force", record.Stripped)
		addResources(&found.Kept, "", Kept(record))
		addResources(&found.Verified, " is deleted, and the cloud no longer lists it", Deleted(record))
		if (step.Phase.Ended() || status.Phase.Ended()) && step.Phase != v1alpha1.StepSucceeded &&
			step.Phase != v1alpha1.StepIncomplete {
			add(&found.Leaked, fmt.Sprintf("Unknown, because this step is %s:", step.Phase))
		}
		for _, resource := range record.Assets {
			if resource.State == v1alpha1.AssetGone {
				add(&found.Verified,
					fmt.Sprintf("%s %s (%s) is confirmed as gone", resource.Kind, strings.Join(resource.IDs, ", "), resource.Object))
			}
		}
		addResources(&found.Verified, " is reported as resolved", engine.Resolved(step))
		if attempt := engine.Latest(step); attempt != nil && attempt.Result != nil &&
			attempt.Result.Reason == reason.NeverSeen {
			add(&found.Leaked, "Unknown, because what this step waited for was never seen to exist:")
		}
		if proof := proofOf(engine.Latest(step)); proof != "" {
			add(&found.Verified, proof)
		}
	}
	for _, policy := range status.AppliedPolicies {
		if status.StartedAt != nil {
			found.Leaked = append(found.Leaked,
				finding{What: "Unknown, because this policy stopped applying just before the deletion:", Source: policy.Name})
		}
	}
	if status.Phase.Ended() && engine.NothingWasChecked(status) {
		found.Leaked = append(found.Leaked, finding{What: "Unknown, because nothing was checked"})
	} else if final := status.FinalCleaning; final != nil && final.FinishedAt != nil {
		found.Verified = append(found.Verified, finding{What: "No pod of the teardown is left"})
	}
	return found
}

// leftoversOf gives each leftover its note, which a long list has only in the cloud's record.
func leftoversOf(step v1alpha1.StepStatus, record v1alpha1.Record) []v1alpha1.Thing {
	leftovers, described := engine.Leftovers(step), inCloud(record, api.Left)
	for i, leftover := range leftovers {
		if known := slices.IndexFunc(described, leftover.Is); known >= 0 {
			leftovers[i] = described[known]
		}
	}
	return leftovers
}

// Kept gives what a step has left on purpose.
func Kept(record v1alpha1.Record) []v1alpha1.Thing {
	if record.Cloud != nil {
		return inCloud(record, api.Kept)
	}
	return record.Kept
}

// Deleted gives what a step has deleted from a cloud.
func Deleted(record v1alpha1.Record) []v1alpha1.Thing { return inCloud(record, api.Deleted) }

func inCloud(record v1alpha1.Record, state api.State) (found []v1alpha1.Thing) {
	for _, resource := range ptr.Deref(record.Cloud, v1alpha1.CloudRecord{}).Resources {
		if resource.State == string(state) {
			found = append(found, resource.Thing)
		}
	}
	return found
}

func proofOf(attempt *v1alpha1.Attempt) string {
	switch {
	case attempt == nil || attempt.Result == nil:
	case attempt.Result.Reason == reason.Verified || attempt.Result.Reason == reason.AlreadyClean:
		return "The verify command passed"
	case attempt.Result.Reason == reason.CloudClean:
		return "The cloud has nothing left: " + attempt.Result.Message
	case attempt.Check != nil && attempt.Check.FinishedAt != nil && attempt.Check.Objection == nil:
		return "Nothing had come back at the final check"
	}
	return ""
}

// Describe gives a resource with its note.
func Describe(resource v1alpha1.Thing) string {
	if resource.Note == "" {
		return resource.String()
	}
	return fmt.Sprintf("%s (%s)", resource, resource.Note)
}
