package inventory

import (
	"cmp"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
)

// prompt is how soon after a deletion nothing has been removed by force yet. Gardener waits 5 minutes.
const prompt = time.Minute

// WentBefore picks what was found gone before a time: while the cluster lived, if that time is its deletion.
func WentBefore(at time.Time) func(v1alpha1.Asset) bool {
	return func(resource v1alpha1.Asset) bool {
		return resource.Vanished && resource.Since.Time.Before(cloudresource.Seconds(at).Time)
	}
}

// lateness gives the gap of a cluster that had no current list at its deletion. It is empty if the deletion was so recent
// that nothing can have vanished.
func lateness(inventory v1alpha1.Inventory, deletedAt, now time.Time) string {
	unlisted := inventory.TakenAt == nil || inventory.FailingSince != nil && inventory.FailingSince.Time.Before(deletedAt)
	if unlisted && now.Sub(deletedAt) > prompt {
		return "the cluster could not be listed before its deletion"
	}
	return ""
}

// GapOf says what a started teardown's inventory may have missed.
func GapOf(teardown *v1alpha1.Teardown) string {
	inventory, deletedAt := teardown.Status.Inventory, teardown.Spec.Cluster.DeletionTimestamp
	if inventory == nil || deletedAt == nil || teardown.Status.StartedAt == nil {
		return ""
	}
	return cmp.Or(inventory.Gap, lateness(*inventory, deletedAt.Time, teardown.Status.StartedAt.Time))
}
