package inventory

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

var deletedAt = time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC)

func volume(phase corev1.PersistentVolumePhase, deleted bool, finalizers ...string) *corev1.PersistentVolume {
	made := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{UID: "pv", Finalizers: finalizers}, Status: corev1.PersistentVolumeStatus{Phase: phase},
		Spec: corev1.PersistentVolumeSpec{PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimDelete, ClaimRef: &corev1.ObjectReference{UID: "pvc"}},
	}
	if deleted {
		made.DeletionTimestamp = new(metav1.NewTime(deletedAt))
	}
	return made
}

func TestWhatConfirmsAVolumeThatHasGone(t *testing.T) {
	const bound, released = corev1.VolumeBound, corev1.VolumeReleased
	for name, test := range map[string]struct {
		seen []*corev1.PersistentVolume
		want v1alpha1.AssetState
	}{
		"released, then deleted":                {[]*corev1.PersistentVolume{volume(released, false), volume(released, true)}, v1alpha1.AssetGone},
		"deleted first, but guarded":            {[]*corev1.PersistentVolume{volume(bound, true), volume(released, true, reclaimFinalizers[0])}, v1alpha1.AssetGone},
		"not when deleted first":                {[]*corev1.PersistentVolume{volume(bound, true), volume(released, true)}, v1alpha1.AssetUnconfirmed},
		"not when it went unseen":               {[]*corev1.PersistentVolume{volume(bound, false)}, v1alpha1.AssetUnconfirmed},
		"not when its provisioner has given up": {[]*corev1.PersistentVolume{volume(released, false), volume(corev1.VolumeFailed, true)}, v1alpha1.AssetUnconfirmed},
	} {
		b := &book{deletedAt: deletedAt, lastEvent: func(types.UID) time.Time { return time.Time{} }}
		for _, seen := range test.seen {
			b.seeVolume(seen, deletedAt)
		}

		b.lose("pv", deletedAt)
		b.confirm(deletedAt)

		NewWithT(t).Expect(b.Assets).To(ConsistOf(HaveField("State", test.want)), name)
	}
}

// The controller may list a cluster before it has heard of a deletion that began while it was down.
func TestWhatWasFoundGoneCountsOnlyIfTheDeletionHadBegun(t *testing.T) {
	for foundAt, missing := range map[time.Time]int{deletedAt.Add(-time.Minute): 0, deletedAt.Add(time.Minute): 1} {
		living := &book{}
		living.seeVolume(volume(corev1.VolumeBound, false), deletedAt.Add(-time.Hour))
		living.close(nil, foundAt)
		teardown := &v1alpha1.Teardown{Status: v1alpha1.TeardownStatus{Inventory: &living.Inventory}}
		teardown.Spec.Cluster.DeletionTimestamp = new(metav1.NewTime(deletedAt))

		NewWithT(t).Expect(Missing(teardown, v1alpha1.AssetVolume, nil, nil)).To(HaveLen(missing))
	}
}

func TestALivingServiceHasItsPresentAddressAndADyingOneItsLast(t *testing.T) {
	b := &book{lastEvent: func(types.UID) time.Time { return time.Time{} }}
	service := &corev1.Service{Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer}}
	for _, ingress := range [][]corev1.LoadBalancerIngress{{{IP: "192.0.2.1"}}, {{IP: "192.0.2.2"}}, nil} {
		service.Status.LoadBalancer.Ingress = ingress
		b.seeService(service, deletedAt)
	}

	NewWithT(t).Expect(b.Assets).To(ConsistOf(HaveField("IDs", ConsistOf("192.0.2.2"))))
}

func TestAnInventoryThatCameTooLateIsNotClean(t *testing.T) {
	for delay, leftovers := range map[time.Duration]int{time.Second: 0, time.Hour: 1} {
		never, late := &book{}, &book{deletedAt: deletedAt}
		late.close(nil, deletedAt.Add(delay))
		late.TakenAt = late.WatchedSince
		for _, b := range []*book{never, late} {
			teardown := &v1alpha1.Teardown{Status: v1alpha1.TeardownStatus{Inventory: &b.Inventory, StartedAt: late.WatchedSince}}
			teardown.Spec.Cluster.DeletionTimestamp = new(metav1.NewTime(deletedAt))

			things, _ := Unconfirmed(teardown, nil)

			NewWithT(t).Expect(things).To(HaveLen(leftovers))
		}
	}
}

func TestAnInventoryThatWasFailingAtTheDeletionIsNotClean(t *testing.T) {
	for name, test := range map[string]struct {
		failingSince, listedAgain time.Duration
		gap                       bool
	}{
		"failing before, and listed late":     {-time.Hour, time.Hour, true},
		"failing before, but listed promptly": {-time.Hour, time.Second, false},
		"failing only while a Shoot wakes up": {time.Second, time.Hour, false},
	} {
		b := &book{deletedAt: deletedAt}
		b.TakenAt = new(Seconds(deletedAt.Add(-48 * time.Hour)))
		b.fail(errors.New("down"), deletedAt.Add(test.failingSince))
		b.fail(errors.New("down"), deletedAt.Add(time.Second))

		b.close(nil, deletedAt.Add(test.listedAgain))

		NewWithT(t).Expect(b.Gap != "").To(Equal(test.gap), name)
	}
}

func TestAVolumeThatAPromptFirstListMissesWentWhileTheClusterLived(t *testing.T) {
	for delay, left := range map[time.Duration]int{time.Second: 0, 6 * time.Minute: 1} {
		b := &book{}
		b.seeVolume(volume(corev1.VolumeBound, false), deletedAt.Add(-time.Minute))
		b.deletedAt = deletedAt

		b.close(nil, deletedAt.Add(delay))

		NewWithT(t).Expect(b.Assets).To(HaveLen(left))
	}
}
