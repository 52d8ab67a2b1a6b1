package plugin

import (
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/receipt"
)

func describeReadiness(out io.Writer, status v1alpha1.TeardownStatus) {
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil {
		fmt.Fprintf(out, "Ready:     %s: %s\n", ready.Status, ready.Message)
	}
}

func describePlan(out io.Writer, planned []v1alpha1.PlannedStep) {
	var steps []stepReport
	for _, step := range planned {
		steps = append(steps, stepReport{PlannedStep: step})
	}
	describeGraph(out, steps)
}

// describeInventory lists only what is not as it should be.
func describeInventory(out io.Writer, cluster v1alpha1.Cluster, status v1alpha1.TeardownStatus) {
	inventory := status.Inventory.DeepCopy()
	if inventory == nil {
		return
	}
	counts, taken := map[v1alpha1.AssetState]int{}, "not taken yet"
	for i := range inventory.Assets {
		resource := &inventory.Assets[i]
		if cloudresource.IsOpen(*resource) && engine.IsResolved(status, cloudresource.Describe(*resource)) {
			resource.State = v1alpha1.AssetGone
		}
		if !cloudresource.IsDestroyed(cluster, *resource) {
			counts[resource.State]++
		}
	}
	if inventory.TakenAt != nil {
		taken = fmt.Sprintf("%d there, %d kept, %d confirmed as gone, %d gone unconfirmed, at %s",
			counts[v1alpha1.AssetAwaited], counts[v1alpha1.AssetKept], counts[v1alpha1.AssetGone],
			counts[v1alpha1.AssetUnconfirmed], receipt.Stamp(inventory.TakenAt.Time))
	}
	fmt.Fprintf(out, "\nInventory: %s\n", taken)
	fmt.Fprint(out, phrase.Optional("  Note: %s\n", inventory.Problem), phrase.Optional("  Note: %s\n", inventory.Gap))
	fmt.Fprint(out, phrase.Optional("  DNS names: %s\n", phrase.List(inventory.DNSNames)))
	describeResources(out, "Destroyed with the Azure resource group", cloudresource.Destroyed(cluster, status))
	for _, resource := range inventory.Assets {
		isHeld := resource.State == v1alpha1.AssetAwaited && inventory.WatchedSince != nil &&
			(len(resource.HeldBy) > 0 || resource.Complaint != "")
		if isHeld || resource.State == v1alpha1.AssetUnconfirmed {
			fmt.Fprintf(out, "  %s: %s\n", resource.State, receipt.Describe(cloudresource.Describe(resource)))
		}
	}
}
