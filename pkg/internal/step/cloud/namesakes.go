package cloud

import (
	"context"
	"fmt"
	"path"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// addNamesakes looks for other clusters that have one of this cluster's IDs. Their resources cannot be told apart, so
// one that may live stops the step, and what the others have retained stays.
func (t *task) addNamesakes(ctx context.Context, known *evidence) error {
	var teardowns v1alpha1.TeardownList
	if err := t.Client.List(ctx, &teardowns, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for i := range teardowns.Items {
		other := &teardowns.Items[i]
		id := t.sharedID(other)
		if id == "" || other.UID == t.Teardown.UID {
			continue
		}
		if why := t.whyNamesakeStops(other); why != "" && known.namesake == nil {
			cluster := other.Spec.Cluster
			known.namesake = &step.Failure{Reason: reason.ClusterIDInUse, Permanent: true, Message: fmt.Sprintf(
				"the %s cluster %s (%s) has the ID %s too, so the cloud is not touched",
				why, path.Join(cluster.Namespace, cluster.Name), cluster.Kind, id)}
		}
		theirs := merge(other, cloudresource.Saved{}, false)
		// While it can still be changed, its inventory has to be current.
		isBlind := !isReleased(other) && (inventoryOf(other).WatchedSince == nil || inventoryOf(other).FailingSince != nil)
		known.OmitsKept = known.OmitsKept || theirs.OmitsKept || isBlind
		for _, resource := range theirs.Assets {
			if cloudresource.IsRetained(resource) {
				known.Assets = append(known.Assets, resource)
			}
		}
	}
	return nil
}

// whyNamesakeStops lets a step go on if the other cluster's would delete the same, and waits only for this cluster. So
// two never wait for each other.
func (t *task) whyNamesakeStops(other *v1alpha1.Teardown) string {
	awaitsThis := slices.ContainsFunc(other.Status.Steps, func(status v1alpha1.StepStatus) bool {
		return status.Record != nil && status.Record.AwaitsNamesake && !status.Phase.Ended()
	})
	switch {
	case !other.Started():
		return "living"
	case t.deletes() && !isReleased(other) && !awaitsThis:
		return "not yet released"
	}
	return ""
}

func isReleased(teardown *v1alpha1.Teardown) bool {
	status := teardown.Status
	return status.Phase.Ended() || status.FirstStageFinishedAt != nil || plan.IsRerun(status)
}

// sharedID is empty if the other cluster has other IDs, or is known to be in another account.
func (t *task) sharedID(other *v1alpha1.Teardown) string {
	ours, theirs := t.account(), accountOf(other, t.Step)
	if ours.Account != "" && isMatch(theirs.Match) && ours.Account != theirs.Account {
		return ""
	}
	hasStep := slices.ContainsFunc(other.Status.Plan, func(planned v1alpha1.PlannedStep) bool {
		return planned.Policy == t.Step.Policy && planned.Name == t.Step.Name
	}) || theirs.Account != ""
	// A cluster that the policy does not select marks its resources in the same way, unless the ID is a constant.
	expandsTo := func(template, id string) bool {
		if !plan.HasVariable(template) {
			return hasStep && template == id
		}
		expanded, err := plan.Variables{Cluster: other.Spec.Cluster}.Expand(template, plan.Verbatim)
		return err == nil && expanded == id
	}
	written, id := t.Definition.Cloud, t.settings.ClusterID
	switch {
	case expandsTo(written.ClusterID, id), other.Spec.Cluster.TechnicalID() == id,
		slices.ContainsFunc(other.Status.CloudAccounts, func(account v1alpha1.CloudAccount) bool {
			return account.ClusterID == id && (ours.Account == "" || ours.Account == account.Account || !isMatch(account.Match))
		}):
		return id
	case written.DNS != nil && expandsTo(written.DNS.OwnerID, t.settings.DNS.OwnerID):
		return t.settings.DNS.OwnerID
	}
	return ""
}
