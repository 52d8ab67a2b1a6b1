package inventory

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	// CleanupFinalizer is that of Kubernetes' service controller.
	CleanupFinalizer = "service.kubernetes.io/load-balancer-cleanup"
	// MaxAssets and maxAddresses keep a list of assets within a status.
	MaxAssets    = 500
	maxAddresses = 4
)

// NewLoadBalancer is the asset of a Service. lastEvent is the time of the latest DeletedLoadBalancer
// event about it: if the Service lives, that was about an earlier load balancer of its own.
func NewLoadBalancer(service *corev1.Service, lastEvent, now time.Time) v1alpha1.Asset {
	asset := v1alpha1.Asset{Kind: v1alpha1.AssetLoadBalancer, Object: text.Line(service.Namespace+"/"+service.Name, 128), UID: service.UID}
	asset.State, asset.Since = v1alpha1.AssetAwaited, Seconds(now)
	if service.DeletionTimestamp != nil {
		asset.EventsUpTo = new(Seconds(service.DeletionTimestamp.Add(-time.Second)))
	} else if !lastEvent.IsZero() {
		asset.EventsUpTo = new(Seconds(lastEvent))
	}
	return asset
}

// AddAddresses never drops one: a Service loses its addresses before it goes.
func AddAddresses(asset *v1alpha1.Asset, service *corev1.Service) (added []string) {
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		if address := text.Line(cmp.Or(ingress.Hostname, ingress.IP), 253); address != "" && !slices.Contains(asset.IDs, address) && len(asset.IDs) < maxAddresses {
			asset.IDs, added = append(asset.IDs, address), append(added, address)
		}
	}
	return added
}

// Confirms reports whether a DeletedLoadBalancer event of that time is about the asset.
func Confirms(event time.Time, asset v1alpha1.Asset) bool {
	return !event.IsZero() && (asset.EventsUpTo == nil || Seconds(event).After(asset.EventsUpTo.Time))
}

// ThingOf goes by the address or the handle, which is what a cloud's own tools can find.
func ThingOf(asset v1alpha1.Asset) v1alpha1.Thing {
	switch {
	case len(asset.IDs) == 0:
		return reap.Thing(string(asset.Kind), asset.Object, "its Service had no address")
	case asset.Kind == v1alpha1.AssetVolume:
		return reap.Thing(string(asset.Kind), asset.IDs[0], "PersistentVolume "+asset.Object)
	}
	return reap.Thing(string(asset.Kind), asset.IDs[0], "Service "+asset.Object)
}

// Missing gives the assets of a kind that a teardown's inventory has from the time of the deletion, but
// that a step has neither recorded nor just listed.
func Missing(teardown *v1alpha1.Teardown, kind v1alpha1.AssetKind, recorded []v1alpha1.Asset, listed sets.Set[types.UID]) (missing []v1alpha1.Asset) {
	if teardown.Status.Inventory == nil || teardown.Spec.Cluster.DeletionTimestamp == nil {
		return nil
	}
	b := book{Inventory: *teardown.Status.Inventory.DeepCopy(), deletedAt: teardown.Spec.Cluster.DeletionTimestamp.Time}
	b.forgetThePast(b.deletedAt)
	b.forgetVolumesOfLastInterval(listed, time.Now())
	for _, asset := range b.Assets {
		if asset.Kind == kind && !listed.Has(asset.UID) && Find(recorded, asset.UID) == nil {
			asset.Vanished = true
			missing = append(missing, asset)
		}
	}
	return missing
}

// Doubts reports whether a teardown's inventory has a volume, and no sign that it was reclaimed.
func Doubts(teardown *v1alpha1.Teardown, uid types.UID) bool {
	asset := Find(ptr.Deref(teardown.Status.Inventory, v1alpha1.Inventory{}).Assets, uid)
	return asset != nil && asset.State != v1alpha1.AssetGone && !asset.Reclaiming
}

// Unconfirmed gives the leftovers among a step's assets, and lists their IDs. One stands for whatever
// the teardown's inventory may have missed.
func Unconfirmed(teardown *v1alpha1.Teardown, assets []v1alpha1.Asset) (things []v1alpha1.Thing, list string) {
	var ids []string
	for _, asset := range assets {
		if asset.State == v1alpha1.AssetUnconfirmed {
			things, ids = append(things, ThingOf(asset)), append(ids, ThingOf(asset).ID)
		}
	}
	if inventory, deletedAt := teardown.Status.Inventory, teardown.Spec.Cluster.DeletionTimestamp; inventory != nil && deletedAt != nil {
		if gap := cmp.Or(inventory.Gap, lateness(*inventory, deletedAt.Time, teardown.Status.StartedAt.Time)); gap != "" {
			things, ids = append(things, v1alpha1.Thing{Kind: "Inventory", ID: "gap", Note: gap}), append(ids, "whatever the inventory has missed")
		}
	}
	return things, text.List(ids)
}

// Seconds is a time as the status keeps it.
func Seconds(at time.Time) metav1.Time { return metav1.NewTime(at.Truncate(time.Second)) }

// WhyKept is empty for a volume that goes when its claim does.
func WhyKept(volume *corev1.PersistentVolume) string {
	switch policy := volume.Spec.PersistentVolumeReclaimPolicy; {
	case reap.IsNoCleanup(volume):
		return reap.ReasonNoCleanup
	case policy != corev1.PersistentVolumeReclaimDelete:
		return "its reclaim policy is " + string(policy)
	case volume.Spec.ClaimRef == nil || volume.Spec.ClaimRef.UID == "":
		return "nothing has claimed it, so nothing reclaims it"
	}
	return ""
}

// HandleOf knows the in-tree sources too, because migration to CSI leaves old volumes as they are.
func HandleOf(volume *corev1.PersistentVolume) (handle string) {
	switch source := volume.Spec.PersistentVolumeSource; {
	case source.CSI != nil:
		handle = source.CSI.VolumeHandle
	case source.AWSElasticBlockStore != nil:
		handle = source.AWSElasticBlockStore.VolumeID
	case source.GCEPersistentDisk != nil:
		handle = source.GCEPersistentDisk.PDName
	case source.AzureDisk != nil:
		handle = source.AzureDisk.DataDiskURI
	case source.Cinder != nil:
		handle = source.Cinder.VolumeID
	case source.VsphereVolume != nil:
		handle = source.VsphereVolume.VolumePath
	}
	return cmp.Or(handle, volume.Name)
}

// reclaimFinalizers keep a volume until its disk is gone, even if someone deletes the volume first.
var reclaimFinalizers = []string{"external-provisioner.volume.kubernetes.io/finalizer", "kubernetes.io/pv-controller"}

// Forsaken reports whether a volume has been deleted with nothing that makes it wait for its disk.
func Forsaken(volume *corev1.PersistentVolume) bool {
	return volume.DeletionTimestamp != nil && !slices.ContainsFunc(volume.Finalizers, func(finalizer string) bool { return slices.Contains(reclaimFinalizers, finalizer) })
}

// Find points into assets, or is nil.
func Find(assets []v1alpha1.Asset, uid types.UID) *v1alpha1.Asset {
	if i := slices.IndexFunc(assets, func(asset v1alpha1.Asset) bool { return asset.UID == uid }); i >= 0 {
		return &assets[i]
	}
	return nil
}
