// Package cloudresource decides whether a cluster's load balancers, disks and snapshots are gone from the cloud. The
// inventory and the steps feed its state machine the same observations. It holds no client, and is given the time.
//
// A resource is Gone only if its object has left the API and something has confirmed that the cloud's part went
// too. In any doubt it is Unconfirmed.
package cloudresource

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// The kinds of object that stand for a resource.
const (
	Service               = "Service"
	Ingress               = "Ingress"
	Gateway               = "Gateway"
	PersistentVolume      = "PersistentVolume"
	VolumeSnapshotContent = "VolumeSnapshotContent"
	// PersistentVolumeClaim stands for a volume whose PersistentVolume was gone before anyone looked.
	PersistentVolumeClaim = "PersistentVolumeClaim"
)

// ServiceFinalizer is that of Kubernetes' service controller, which also sends the events of a Service.
const ServiceFinalizer = "service.kubernetes.io/load-balancer-cleanup"

// Observation is one state of an object that stands for a resource.
type Observation struct {
	Kind       v1alpha1.AssetKind
	ObjectKind string
	// Object is NAMESPACE/NAME, or the name alone.
	Object string
	UID    types.UID
	// IDs are the addresses or the handle.
	IDs []string
	// Driver is that of a volume or a snapshot.
	Driver string
	// KeepsAddress means that the address is meant to outlive the load balancer.
	KeepsAddress bool
	// OnlyIfKnown means that this state alone does not show that there is a resource.
	OnlyIfKnown bool

	// Wanted means that nothing has asked for the resource's removal.
	Wanted bool
	// DeletedAt is the object's deletionTimestamp.
	DeletedAt time.Time
	// Finalizers leave out those of the garbage collector.
	Finalizers []string
	// CleanupFinalizer is the one among them that is released only when the resource is gone.
	CleanupFinalizer string
	// KeptBecause is set for a resource that is meant to stay.
	KeptBecause string

	// Released means that a PersistentVolume has been handed to its provisioner, or that a snapshot's
	// driver has cleared its handle.
	Released bool
	// ReleasedAt is when a PersistentVolume became Released.
	ReleasedAt time.Time
	// DeletedWhileBound is for a PersistentVolume.
	DeletedWhileBound bool
	// Claim names the PersistentVolumeClaim or the VolumeSnapshot whose deletion removes the resource.
	Claim types.NamespacedName
	// ClaimUnknown means that the claim may not be read, so a label on it may be missed.
	ClaimUnknown bool
	// Status says where the object stands, for people.
	Status string
}

// Claim is one state of a PersistentVolumeClaim.
type Claim struct {
	Object string
	UID    types.UID
	Volume string
	// Lost is its phase once Kubernetes has noticed that the PersistentVolume is gone.
	Lost bool
}

// The reasons of the events that count.
const (
	EnsuringEvent = "EnsuringLoadBalancer"
	DeletingEvent = "DeletingLoadBalancer"
	DeletedEvent  = "DeletedLoadBalancer"

	SyncFailedEvent           = "SyncLoadBalancerFailed"
	VolumeDeleteFailedEvent   = "VolumeFailedDelete"
	SnapshotDeleteFailedEvent = "SnapshotDeleteError"
)

// Event is a Kubernetes event about an object.
type Event struct {
	UID             types.UID
	Reason, Message string
	At              time.Time
}

// history is the latest of each event about one object.
type history struct {
	ensuring, deleting, deleted time.Time
	complaint                   Event
}

// with reports false for an event that does not count.
func (h history) with(event Event) (history, bool) {
	switch event.Reason {
	case EnsuringEvent:
		h.ensuring = Later(h.ensuring, event.At)
	case DeletingEvent:
		h.deleting = Later(h.deleting, event.At)
	case DeletedEvent:
		h.deleted = Later(h.deleted, event.At)
	case SyncFailedEvent, VolumeDeleteFailedEvent, SnapshotDeleteFailedEvent:
		if !event.At.Before(h.complaint.At) {
			h.complaint = event
		}
	default:
		return h, false
	}
	return h, true
}

// Later gives the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Seconds is a time as the status keeps it.
func Seconds(at time.Time) metav1.Time { return metav1.NewTime(at.Truncate(time.Second)) }
