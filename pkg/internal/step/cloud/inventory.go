package cloud

import (
	"context"
	"slices"
	"time"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/assets"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const (
	inventoryPoll = 100 * time.Millisecond
	// failurePatience is what a cluster gets that cannot be listed. It may never answer again.
	failurePatience = 10 * time.Second
)

// awaitInventory waits until the cluster has been listed since its deletion began. Its owner may have set a
// PersistentVolume to Retain just before. If the list fails, the last one has to do.
func (t *task) awaitInventory(ctx context.Context) error {
	for {
		inventory, waited := ptr.Deref(t.Teardown.Status.Inventory, v1alpha1.Inventory{}), time.Since(t.Saved.StartedAt.Time)
		listed := inventory.WatchedSince != nil || t.Teardown.Spec.Cluster.DeletionTimestamp == nil ||
			plan.IsRerun(t.Teardown.Status)
		if listed || inventory.FailingSince != nil && waited >= failurePatience {
			return nil
		}
		if limit := plan.CreationTimeout(t.Definition); waited >= limit {
			return step.Fail(reason.ClusterUnreachable, "the inventory has not listed the cluster within %s", limit)
		}
		t.Journal.Progress("waiting for the inventory to list the cluster")
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.Journal.Stop():
			return errStopped
		case <-time.After(inventoryPoll):
		}
		if err := t.refresh(ctx, t.Client); err != nil {
			return err
		}
	}
}

func (t *task) refresh(ctx context.Context, reader client.Reader) error {
	teardown := &v1alpha1.Teardown{}
	if err := reader.Get(ctx, client.ObjectKeyFromObject(t.Teardown), teardown); err != nil {
		return err
	}
	t.Teardown = teardown
	return nil
}

// withStepsAssets gives a Teardown whose inventory also has what the steps have found, and what they have spared.
// Of its namesakes' it has only what is retained.
func withStepsAssets(teardown *v1alpha1.Teardown, namesakes []v1alpha1.Inventory) *v1alpha1.Teardown {
	merged := *teardown
	inventory := ptr.Deref(teardown.Status.Inventory.DeepCopy(), v1alpha1.Inventory{})
	for _, status := range teardown.Status.Steps {
		for _, asset := range ptr.Deref(status.Record, v1alpha1.Record{}).Assets {
			i := slices.IndexFunc(inventory.Assets, func(known v1alpha1.Asset) bool { return known.UID == asset.UID })
			if i < 0 {
				inventory.Assets = append(inventory.Assets, asset)
			} else if asset.State == v1alpha1.AssetKept {
				inventory.Assets[i].State = asset.State
			}
		}
	}
	for _, other := range namesakes {
		inventory.OmitsKept = inventory.OmitsKept || other.OmitsKept
		for _, asset := range other.Assets {
			if assets.IsRetained(asset) {
				inventory.Assets = append(inventory.Assets, asset)
			}
		}
	}
	merged.Status.Inventory = &inventory
	return &merged
}
