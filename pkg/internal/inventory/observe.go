package inventory

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	snapshotv1 "github.com/kubernetes-csi/external-snapshotter/client/v4/apis/volumesnapshot/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// The cleanup finalizers of well-known controllers. One that ends in a slash is a prefix.
var (
	serviceFinalizers = []string{cloudresource.ServiceFinalizer, "service.k8s.aws/resources"}
	routeFinalizers   = []string{"ingress.k8s.aws/resources", "group.ingress.k8s.aws/", "gateway.k8s.aws/"}
	// These keep a PersistentVolume until its disk is gone, even if someone deletes it first.
	volumeFinalizers   = []string{"external-provisioner.volume.kubernetes.io/finalizer", "kubernetes.io/pv-controller"}
	snapshotFinalizers = []string{"snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection"}
)

// These have OpenStack's controllers leave a Service's or an Ingress's floating IP. They make no mark in the cloud.
const (
	keepFloatingIP        = "loadbalancer.openstack.org/keep-floatingip"
	keepIngressFloatingIP = "octavia.ingress.kubernetes.io/keep-floatingip"
)

// maxDriver is the longest name that CSI allows.
const maxDriver = 63

// observeMetadata fills in what all kinds have in common.
func observeMetadata(
	kind v1alpha1.AssetKind, object metav1.Object, cleanupFinalizers []string, ids ...string,
) cloudresource.Observation {
	seen := cloudresource.Observation{
		Kind:   kind,
		Object: printable.Line(path.Join(object.GetNamespace(), object.GetName()), 317),
	}
	if deleted := object.GetDeletionTimestamp(); deleted != nil {
		seen.DeletedAt = deleted.Time
	} else if seen.Wanted = true; IsNoCleanup(object) {
		seen.KeptBecause = ReasonNoCleanup
	}
	for _, finalizer := range object.GetFinalizers() {
		if finalizer == metav1.FinalizerDeleteDependents || finalizer == metav1.FinalizerOrphanDependents {
			continue
		}
		seen.Finalizers = append(seen.Finalizers, finalizer)
		isCleanup := slices.ContainsFunc(cleanupFinalizers, func(known string) bool {
			return finalizer == known || strings.HasSuffix(known, "/") && strings.HasPrefix(finalizer, known)
		})
		// The service controller also puts its finalizer on a Service that another controller looks after.
		if isCleanup && (finalizer != cloudresource.ServiceFinalizer || seen.CleanupFinalizer == "") {
			seen.CleanupFinalizer = finalizer
		}
	}
	for _, id := range ids {
		if id != "" {
			seen.IDs = append(seen.IDs, printable.Line(id, 300))
		}
	}
	return seen
}

func observeService(service *corev1.Service, finalizers []string) (cloudresource.Observation, bool) {
	var addresses []string
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		addresses = append(addresses, cmp.Or(ingress.Hostname, ingress.IP))
	}
	finalizers = slices.Concat(serviceFinalizers, finalizers)
	seen := observeMetadata(v1alpha1.AssetLoadBalancer, service, finalizers, addresses...)
	seen.KeepsAddress, _ = strconv.ParseBool(service.Annotations[keepFloatingIP]) // anything else is false
	isLoadBalancer := service.Spec.Type == corev1.ServiceTypeLoadBalancer
	seen.Wanted = seen.Wanted && isLoadBalancer
	return seen, isLoadBalancer || seen.CleanupFinalizer != ""
}

func observeIngress(ingress *networkingv1.Ingress) (cloudresource.Observation, bool) {
	var addresses []string
	for _, entry := range ingress.Status.LoadBalancer.Ingress {
		addresses = append(addresses, cmp.Or(entry.Hostname, entry.IP))
	}
	seen, tracked := observeRoute(ingress, addresses)
	seen.KeepsAddress, _ = strconv.ParseBool(ingress.Annotations[keepIngressFloatingIP]) // anything else is false
	return seen, tracked
}

func observeGateway(gateway *gatewayv1.Gateway) (cloudresource.Observation, bool) {
	var addresses []string
	for _, address := range gateway.Status.Addresses {
		addresses = append(addresses, address.Value)
	}
	return observeRoute(gateway, addresses)
}

// observeRoute goes by the finalizer: a controller without one, such as ingress-nginx, shows the address of its own
// Service and has nothing else in the cloud.
func observeRoute(object metav1.Object, addresses []string) (cloudresource.Observation, bool) {
	seen := observeMetadata(v1alpha1.AssetLoadBalancer, object, routeFinalizers, addresses...)
	if len(seen.Finalizers) == 0 {
		return seen, false
	}
	seen.OnlyIfKnown = seen.Wanted && len(seen.IDs) == 0 && seen.CleanupFinalizer == ""
	seen.CleanupFinalizer = cmp.Or(seen.CleanupFinalizer, seen.Finalizers[0])
	return seen, true
}

func observeVolume(volume *corev1.PersistentVolume) (cloudresource.Observation, bool) {
	handle, driver := sourceOf(volume)
	seen := observeMetadata(v1alpha1.AssetVolume, volume, volumeFinalizers, cmp.Or(handle, volume.Name))
	seen.Driver = printable.Line(driver, maxDriver)
	seen.Released = volume.Status.Phase == corev1.VolumeReleased
	if seen.Released && volume.Status.LastPhaseTransitionTime != nil {
		seen.ReleasedAt = volume.Status.LastPhaseTransitionTime.Time
	}
	seen.DeletedWhileBound = !seen.DeletedAt.IsZero() && !seen.Released
	claim := ptr.Deref(volume.Spec.ClaimRef, corev1.ObjectReference{})
	seen.Claim = types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}
	switch policy := volume.Spec.PersistentVolumeReclaimPolicy; {
	case IsNoCleanup(volume):
		seen.KeptBecause = ReasonNoCleanup
	case policy != corev1.PersistentVolumeReclaimDelete:
		seen.KeptBecause = "its reclaim policy is " + string(policy)
	case claim.UID == "":
		seen.KeptBecause = "nothing has claimed it, so nothing reclaims it"
	}
	seen.Status = fmt.Sprintf("handle %s, %s", seen.IDs[0], volume.Status.Phase)
	if seen.Released && volume.Spec.CSI != nil {
		seen.Status += ", and not yet deleted by " + volume.Spec.CSI.Driver
	} else if volume.Status.Message != "" {
		seen.Status += ": " + printable.Line(volume.Status.Message, 200)
	}
	return seen, true
}

// sourceOf knows the in-tree sources too, because migration to CSI leaves old volumes as they are.
func sourceOf(volume *corev1.PersistentVolume) (handle, driver string) {
	switch source := volume.Spec.PersistentVolumeSource; {
	case source.CSI != nil:
		return source.CSI.VolumeHandle, source.CSI.Driver
	case source.AWSElasticBlockStore != nil:
		return source.AWSElasticBlockStore.VolumeID, "kubernetes.io/aws-ebs"
	case source.GCEPersistentDisk != nil:
		return source.GCEPersistentDisk.PDName, "kubernetes.io/gce-pd"
	case source.AzureDisk != nil:
		return source.AzureDisk.DataDiskURI, "kubernetes.io/azure-disk"
	case source.Cinder != nil:
		return source.Cinder.VolumeID, "kubernetes.io/cinder"
	case source.VsphereVolume != nil:
		return source.VsphereVolume.VolumePath, "kubernetes.io/vsphere-volume"
	}
	return "", "other"
}

func observeSnapshot(content *snapshotv1.VolumeSnapshotContent) (cloudresource.Observation, bool) {
	status := ptr.Deref(content.Status, snapshotv1.VolumeSnapshotContentStatus{})
	handle := ptr.Deref(cmp.Or(status.SnapshotHandle, content.Spec.Source.SnapshotHandle), "")
	seen := observeMetadata(v1alpha1.AssetSnapshot, content, snapshotFinalizers, handle)
	seen.Driver = printable.Line(content.Spec.Driver, maxDriver)
	// The CSI sidecar clears the handle once the driver has deleted the snapshot.
	seen.Released = !seen.DeletedAt.IsZero() && content.Status != nil && status.SnapshotHandle == nil &&
		status.Error == nil
	seen.Claim = types.NamespacedName{
		Namespace: content.Spec.VolumeSnapshotRef.Namespace, Name: content.Spec.VolumeSnapshotRef.Name,
	}
	if policy := content.Spec.DeletionPolicy; policy != snapshotv1.VolumeSnapshotContentDelete {
		seen.KeptBecause = "its deletion policy is " + string(policy)
	}
	seen.Status = fmt.Sprintf("handle %s, of VolumeSnapshot %s", cmp.Or(handle, "unknown"), seen.Claim)
	return seen, true
}
