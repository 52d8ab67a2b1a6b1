package retention

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"

	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Limits bound the receipts. The oldest go first.
type Limits struct {
	// MaxAge spares a receipt with open leftovers, unless somebody has deleted it.
	MaxAge   time.Duration
	MaxCount int
	// MaxBytes counts the Teardowns and their logs.
	MaxBytes int64
}

// expired points into teardowns: a copy of the whole fleet would raise the peak of memory.
func (l Limits) expired(teardowns []v1alpha1.Teardown, now time.Time) []*v1alpha1.Teardown {
	var receipts []*v1alpha1.Teardown
	for i := range teardowns {
		if isReceipt(&teardowns[i]) {
			receipts = append(receipts, &teardowns[i])
		}
	}
	slices.SortFunc(receipts,
		func(a, b *v1alpha1.Teardown) int { return b.Status.FinishedAt.Compare(a.Status.FinishedAt.Time) })
	var expired []*v1alpha1.Teardown
	var bytes int64
	for i, receipt := range receipts {
		if now.Sub(receipt.Status.FinishedAt.Time) > l.MaxAge &&
			(receipt.DeletionTimestamp != nil || len(engine.OpenLeftovers(receipt)) == 0) {
			expired = append(expired, receipt)
			continue
		}
		bytes += size(receipt)
		if i-len(expired) >= l.MaxCount || bytes > l.MaxBytes {
			return append(expired, receipts[i:]...)
		}
	}
	return expired
}

// isReceipt is false until the cluster has been released: without its Teardown, it would start anew.
func isReceipt(teardown *v1alpha1.Teardown) bool {
	held := controllerutil.ContainsFinalizer(teardown, v1alpha1.Finalizer)
	return teardown.Status.FinishedAt != nil && (!held || teardown.Spec.Holder.Released)
}

func size(receipt *v1alpha1.Teardown) int64 {
	encoded, _ := json.Marshal(receipt) // it was decoded from JSON
	total := int64(len(encoded))
	if final := receipt.Status.FinalCleaning; final != nil && final.Logs != nil {
		total += final.Logs.Bytes
	}
	for _, step := range receipt.Status.Steps {
		for _, attempt := range step.Attempts {
			// A cleaning adds to its attempt's archive, and reports the whole of it.
			if attempt.Cleaning != nil && attempt.Cleaning.Logs != nil {
				total += attempt.Cleaning.Logs.Bytes
			} else if attempt.Result != nil && attempt.Result.Logs != nil {
				total += attempt.Result.Logs.Bytes
			}
		}
	}
	return total
}
