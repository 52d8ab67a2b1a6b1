package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// prompt is how soon after a deletion nothing has been removed by force yet. Gardener waits 5 minutes.
const prompt = time.Minute

// book decides what is known of each asset. It holds no client.
type book struct {
	v1alpha1.Inventory

	// deletedAt is zero while the cluster lives.
	deletedAt time.Time
	lastEvent func(service types.UID) time.Time
}

func (b *book) find(uid types.UID) *v1alpha1.Asset {
	return Find(b.Assets, uid)
}

// enter gives the recorded asset of that UID, which is this one if there was none. It is nil if there
// is no room.
func (b *book) enter(asset v1alpha1.Asset) *v1alpha1.Asset {
	if known := b.find(asset.UID); known != nil {
		return known
	}
	if len(b.Assets) >= MaxAssets {
		b.Gap = fmt.Sprintf("it holds only %d load balancers and volumes", MaxAssets)
		return nil
	}
	b.Assets = append(b.Assets, asset)
	return b.find(asset.UID)
}

func (b *book) seeService(service *corev1.Service, now time.Time) {
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer && !slices.Contains(service.Finalizers, CleanupFinalizer) {
		b.lose(service.UID, now)
		return
	}
	fresh := NewLoadBalancer(service, b.lastEvent(service.UID), now)
	asset := b.enter(fresh)
	if asset == nil {
		return
	}
	if living := service.DeletionTimestamp == nil && service.Spec.Type == corev1.ServiceTypeLoadBalancer; living && asset.Vanished {
		*asset = fresh
	} else if living {
		// An address that it has given up may be somebody else's by now.
		if asset.EventsUpTo = cmp.Or(fresh.EventsUpTo, asset.EventsUpTo); len(service.Status.LoadBalancer.Ingress) > 0 {
			asset.IDs = nil
		}
	}
	AddAddresses(asset, service)
	set(asset, reap.IsNoCleanup(service) && service.DeletionTimestamp == nil, now)
}

// seeVolume takes the order of things for the evidence: a provisioner deletes a released volume once its
// disk is gone, while one that was deleted when it was still bound is never reclaimed.
func (b *book) seeVolume(volume *corev1.PersistentVolume, now time.Time) {
	asset := b.enter(v1alpha1.Asset{Kind: v1alpha1.AssetVolume, Object: text.Line(volume.Name, 253), UID: volume.UID, IDs: []string{text.Line(HandleOf(volume), 300)}})
	if asset == nil {
		return
	}
	asset.Reclaiming = volume.Status.Phase == corev1.VolumeReleased && (asset.Reclaiming || !Forsaken(volume))
	set(asset, WhyKept(volume) != "", now)
}

func set(asset *v1alpha1.Asset, kept bool, now time.Time) {
	state := v1alpha1.AssetAwaited
	if kept {
		state = v1alpha1.AssetKept
	}
	if asset.State != state && !asset.Vanished {
		asset.State, asset.Since = state, Seconds(now)
	}
}

// lose is for an object that has gone. The release of a Service's finalizer confirms nothing here,
// because Gardener strips that too.
func (b *book) lose(uid types.UID, now time.Time) {
	if asset := b.find(uid); asset != nil && !asset.Vanished {
		asset.Vanished, asset.Since = true, Seconds(now)
		if asset.State == v1alpha1.AssetAwaited {
			asset.State = v1alpha1.AssetUnconfirmed
		}
	}
}

func (b *book) confirm(now time.Time) {
	for i, asset := range b.Assets {
		if asset.State == v1alpha1.AssetUnconfirmed && (asset.Reclaiming || Confirms(b.lastEvent(asset.UID), asset)) {
			b.Assets[i].State, b.Assets[i].Since = v1alpha1.AssetGone, Seconds(now)
		}
	}
}

// forgetThePast drops what was found gone while the cluster lived. That waits for the next list, in
// case the deletion had begun and was not known yet.
func (b *book) forgetThePast(now time.Time) {
	b.Assets = slices.DeleteFunc(b.Assets, func(asset v1alpha1.Asset) bool {
		return asset.Vanished && asset.Since.Time.Before(Seconds(cmp.Or(b.deletedAt, now)).Time)
	})
}

// forgetVolumesOfLastInterval is for the first list of a deletion. If that is prompt, a volume that is
// missing went while the cluster lived. A load balancer needs no such doubt: its event is still there.
func (b *book) forgetVolumesOfLastInterval(listed sets.Set[types.UID], now time.Time) {
	if !b.deletedAt.IsZero() && b.WatchedSince == nil && now.Sub(b.deletedAt) <= prompt {
		b.Assets = slices.DeleteFunc(b.Assets, func(asset v1alpha1.Asset) bool { return asset.Kind == v1alpha1.AssetVolume && !listed.Has(asset.UID) })
	}
}

// close ends a list.
func (b *book) close(listed sets.Set[types.UID], now time.Time) {
	b.forgetVolumesOfLastInterval(listed, now)
	for _, asset := range b.Assets {
		if !listed.Has(asset.UID) {
			b.lose(asset.UID, now)
		}
	}
	if !b.deletedAt.IsZero() && b.WatchedSince == nil {
		b.Gap = cmp.Or(b.Gap, lateness(b.Inventory, b.deletedAt, now))
		b.WatchedSince = new(Seconds(now))
	}
}

// fail notes that the cluster cannot be listed.
func (b *book) fail(err error, now time.Time) {
	b.Problem, b.FailingSince = text.Steady("the cluster cannot be listed: "+err.Error(), 300), cmp.Or(b.FailingSince, new(Seconds(now)))
}

// lateness is empty even for a cluster that had no current list at its deletion, if nothing has had the
// time to vanish since.
func lateness(inventory v1alpha1.Inventory, deletedAt, now time.Time) string {
	unlisted := inventory.TakenAt == nil || inventory.FailingSince != nil && inventory.FailingSince.Time.Before(deletedAt)
	if unlisted && now.Sub(deletedAt) > prompt {
		return "the cluster could not be listed before its deletion"
	}
	return ""
}
