package cloud

import (
	"context"
	"path"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// checkNamesakes fails while another cluster that may live has one of this cluster's IDs. Their resources could not
// be told apart. It notes what the other namesakes have retained, which has this cluster's marks too.
func (t *task) checkNamesakes(ctx context.Context) error {
	var teardowns v1alpha1.TeardownList
	if err := t.Client.List(ctx, &teardowns, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for i := range teardowns.Items {
		other := &teardowns.Items[i]
		switch id := t.sharedID(other); {
		case id == "" || other.UID == t.Teardown.UID:
		case other.Started():
			t.namesakes = append(t.namesakes, *withStepsAssets(other, nil).Status.Inventory)
		default:
			cluster := other.Spec.Cluster
			return step.Block(reason.ClusterIDInUse, "the living cluster %s (%s) has the ID %s too, so the cloud is not touched",
				path.Join(cluster.Namespace, cluster.Name), cluster.Kind, id)
		}
	}
	return nil
}

// sharedID is empty if the other cluster has other IDs, or is known to be in another account.
func (t *task) sharedID(other *v1alpha1.Teardown) string {
	ours, theirs := accountOf(t.Teardown, t.Step), accountOf(other, t.Step)
	if ours != nil && theirs != nil && ours.Account != theirs.Account {
		return ""
	}
	hasStep := slices.ContainsFunc(other.Status.Plan, func(planned v1alpha1.PlannedStep) bool {
		return planned.Policy == t.Step.Policy && planned.Name == t.Step.Name
	}) || theirs != nil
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
			return account.ClusterID == id && (ours == nil || ours.Account == account.Account)
		}):
		return id
	case written.DNS != nil && expandsTo(written.DNS.OwnerID, t.settings.DNS.OwnerID):
		return t.settings.DNS.OwnerID
	}
	return ""
}
