package inventory

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

var deletedAt = time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC)

func after(duration time.Duration) *metav1.Time { return new(metav1.NewTime(deletedAt.Add(duration))) }

// The controller may list a cluster before it has heard of a deletion that began while it was down.
func TestWhatWasFoundGoneCountsOnlyIfTheDeletionHadBegun(t *testing.T) {
	for foundAt, wentWhileItLived := range map[time.Duration]bool{-time.Minute: true, 0: false, time.Minute: false} {
		resource := v1alpha1.Asset{Vanished: true, Since: *after(foundAt)}

		NewWithT(t).Expect(WentBefore(deletedAt)(resource)).To(Equal(wentWhileItLived), "found gone at %s", foundAt)
	}
}

func TestAnInventoryThatCameTooLateIsNotClean(t *testing.T) {
	old := after(-48 * time.Hour)
	for name, test := range map[string]struct {
		inventory v1alpha1.Inventory
		startedAt time.Duration
		gap       bool
	}{
		"never listed, and started late":       {v1alpha1.Inventory{}, time.Hour, true},
		"never listed, but started promptly":   {v1alpha1.Inventory{}, time.Second, false},
		"failing before, and started late":     {v1alpha1.Inventory{TakenAt: old, FailingSince: after(-time.Hour)}, time.Hour, true},
		"failing before, but started promptly": {v1alpha1.Inventory{TakenAt: old, FailingSince: after(-time.Hour)}, time.Second, false},
		"failing only while a Shoot wakes up":  {v1alpha1.Inventory{TakenAt: old, FailingSince: after(time.Second)}, time.Hour, false},
		"listed since, but too late":           {v1alpha1.Inventory{TakenAt: after(time.Hour), Gap: "late"}, time.Hour, true},
	} {
		teardown := &v1alpha1.Teardown{
			Status: v1alpha1.TeardownStatus{Inventory: &test.inventory, StartedAt: after(test.startedAt)},
		}
		teardown.Spec.Cluster.DeletionTimestamp = after(0)

		NewWithT(t).Expect(GapOf(teardown) != "").To(Equal(test.gap), name)
	}
}
