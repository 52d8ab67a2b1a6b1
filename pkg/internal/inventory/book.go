package inventory

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// reclaimFinalizers keep a volume until its disk is gone, even if someone deletes the volume first.
var reclaimFinalizers = []string{"external-provisioner.volume.kubernetes.io/finalizer", "kubernetes.io/pv-controller"}

// book decides what is known of each asset. It holds no client.
type book struct {
	v1alpha1.Inventory

	// deletedAt is zero while the cluster lives.
	deletedAt time.Time
	lastEvent func(service types.UID) time.Time
	full      bool
}

func (b *book) find(uid types.UID) *v1alpha1.Asset {
	if i := slices.IndexFunc(b.Assets, func(asset v1alpha1.Asset) bool { return asset.UID == uid }); i >= 0 {
		return &b.Assets[i]
	}
	return nil
}

// enter gives the recorded asset of that UID, which is this one if there was none. It is nil if there
// is no room.
func (b *book) enter(asset v1alpha1.Asset) *v1alpha1.Asset {
	if known := b.find(asset.UID); known != nil {
		return known
	}
	if len(b.Assets) >= MaxAssets {
		b.full = true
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
	guarded := slices.ContainsFunc(volume.Finalizers, func(finalizer string) bool { return slices.Contains(reclaimFinalizers, finalizer) })
	asset.Reclaiming = volume.Status.Phase == corev1.VolumeReleased && (asset.Reclaiming || guarded || volume.DeletionTimestamp == nil)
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

// close ends a list.
func (b *book) close(listed sets.Set[types.UID], now time.Time) {
	for _, asset := range b.Assets {
		if !listed.Has(asset.UID) {
			b.lose(asset.UID, now)
		}
	}
	if !b.deletedAt.IsZero() && b.WatchedSince == nil {
		b.WatchedSince = new(Seconds(now))
	}
}
