package trigger

import (
	"cmp"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// QuickTeardown is how long a teardown runs before its cluster's owner is told of it. One that ends sooner costs
// no write for that.
const QuickTeardown = 5 * time.Second

// UntilOwnerIsTold is 0 once the owner has to be told what the deletion waits for. A blocked one is told at once.
func UntilOwnerIsTold(teardown *v1alpha1.Teardown, now time.Time) time.Duration {
	since := cmp.Or(teardown.Status.StartedAt, teardown.Spec.DeletionConfirmedAt, teardown.Spec.Cluster.DeletionTimestamp)
	if since == nil || teardown.Status.Blocked() {
		return 0
	}
	// The API server's clock may be ahead.
	return min(max(since.Add(QuickTeardown).Sub(now), 0), QuickTeardown)
}
