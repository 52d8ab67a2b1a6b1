package engine

import (
	"cmp"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// InventoryTaskOf gives the task that keeps a saved Teardown's inventory, if one is called for. In doubt
// there is none: the kubeconfig may be that of a new cluster with the same name.
func InventoryTaskOf(teardown *v1alpha1.Teardown) (task Task, calledFor bool) {
	task.Activity = ListInventory
	cluster, doubt := teardown.Spec.Cluster, teardown.Spec.Doubt
	if cluster.DeletionTimestamp != nil {
		task.Activity = WatchInventory
	} else if cluster.Hibernated() {
		return task, false
	}
	return task, teardown.Status.Inventory != nil && !teardown.Status.Phase.Ended() &&
		!plan.IsRerun(teardown.Status) && (doubt == nil || doubt.Reason == reason.AwaitingTurn)
}

// absorbInventory drops one that no policy asks for any more, but never once the deletion has begun.
func (d *decider) absorbInventory() {
	switch {
	case d.Status.Phase.Ended():
		return
	case d.Plan.Inventory:
		d.Status.Inventory = cmp.Or(d.Status.Inventory, &v1alpha1.Inventory{})
	case !d.started && d.Teardown.Spec.Cluster.DeletionTimestamp == nil && !d.Plan.Held():
		d.Status.Inventory = nil
	}
	inventory := d.Status.Inventory
	if inventory == nil {
		return
	}
	for _, report := range d.Reports {
		if report.Inventory != nil && report.Inventory.Revision > inventory.Revision {
			report.Inventory.DeepCopyInto(inventory)
		}
	}
	d.shareConfirmations(inventory.Assets)
}

// shareConfirmations gives the inventory what only a step can vouch for: that a finalizer was released, and not stripped.
func (d *decider) shareConfirmations(recorded []v1alpha1.Asset) {
	confirmed := map[types.UID]v1alpha1.Asset{}
	for _, step := range d.Status.Steps {
		for _, resource := range ptr.Deref(step.Record, v1alpha1.Record{}).Assets {
			if resource.State == v1alpha1.AssetGone {
				confirmed[resource.UID] = resource
			}
		}
	}
	for i, resource := range recorded {
		if gone, found := confirmed[resource.UID]; found && resource.State == v1alpha1.AssetUnconfirmed {
			gone.Vanished = true
			gone.DeepCopyInto(&recorded[i])
		}
	}
}
