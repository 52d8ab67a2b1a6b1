package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Record is what a built-in step has found and done. A later attempt goes on from it.
type Record struct {
	// Revision grows with each change.
	Revision int64 `json:"revision"`
	// Removed counts the objects that the step has seen go.
	Removed int32 `json:"removed,omitempty"`
	// Remaining counts those that it is still waiting for.
	Remaining int32 `json:"remaining,omitempty"`
	// Kept are the first 50 of the things that were spared, each with the reason.
	// +listType=atomic
	Kept []Thing `json:"kept,omitempty"`
	// Stripped are the first 50 of the objects whose finalizers were removed by force.
	// +listType=atomic
	Stripped []Thing `json:"stripped,omitempty"`
	// Assets are the load balancers, volumes or snapshots that the step has found. It holds 500, and 200 KiB. Those
	// that are gone or kept are left out first.
	// +listType=atomic
	Assets []Asset `json:"assets,omitempty"`
	// Gap says why Assets lacks some that may still exist. For an attempt that goes on from it, that is a leftover.
	Gap string `json:"gap,omitempty"`
	// OmitsKept means that Assets lacks some that are meant to stay.
	OmitsKept bool `json:"omitsKept,omitempty"`
	// Awaited has the start of the UID of each object that a sweep deletes and that may be slow to go. Such an
	// object is awaited even if its labels change.
	// +listType=atomic
	Awaited []string `json:"awaited,omitempty"`
	// Resources are what the policy's names stood for when they were first looked up.
	// +listType=atomic
	Resources []ResolvedName `json:"resources,omitempty"`
	// Fence is set once a fence has been seen to refuse a request.
	Fence *FenceRecord `json:"fence,omitempty"`
	// RequestedIn is the latest attempt whose HTTP request was accepted.
	RequestedIn int32 `json:"requestedIn,omitempty"`
	// HTTP is what the answers to an HTTP step have shown, in any attempt.
	// +optional
	HTTP HTTPRecord `json:"http,omitzero"`
	// OnTimeout is set once an HTTP step's onTimeout request is due.
	OnTimeout *LastResortRecord `json:"onTimeout,omitempty"`
	// Cloud is set once a cloud has answered a cloud step.
	Cloud *CloudRecord `json:"cloud,omitempty"`
	// AwaitsNamesake means that a cloud step would have begun to delete, but for another cluster with the same ID.
	AwaitsNamesake bool `json:"awaitsNamesake,omitempty"`
}

// Asset is something in the cloud that an object in the cluster stands for.
type Asset struct {
	// Kind is LoadBalancer, Volume or Snapshot.
	Kind AssetKind `json:"kind"`
	// ObjectKind is Service, Ingress, Gateway, PersistentVolume or VolumeSnapshotContent. It is PersistentVolumeClaim
	// for a volume whose PersistentVolume was never seen. If it is empty, it is Service or PersistentVolume.
	ObjectKind string `json:"objectKind,omitempty"`
	// Object names the object in the cluster.
	Object string `json:"object"`
	// UID is that object's.
	UID types.UID `json:"uid"`
	// IDs are a load balancer's addresses, or the handle of a volume or a snapshot.
	// +listType=atomic
	IDs []string `json:"ids,omitempty"`
	// Driver is that of a volume or a snapshot. It tells which storage system the handle belongs to.
	Driver string `json:"driver,omitempty"`
	// State is Awaited, Gone, Assumed, Unconfirmed or Kept.
	State AssetState `json:"state"`
	// Since is when it came into that state.
	Since metav1.Time `json:"since"`
	// Vanished means that somebody else has removed its object.
	Vanished bool `json:"vanished,omitempty"`
	// Unwatched means that its owner may have asked to keep it without being seen: its object went while nothing
	// watched, or its VolumeSnapshot may not be read.
	Unwatched bool `json:"unwatched,omitempty"`
	// KeepsAddress means that a Service has asked that its floating IP outlive it.
	KeepsAddress bool `json:"keepsAddress,omitempty"`
	// Reclaiming means that a volume was seen released to its provisioner, which then deletes it, or that a
	// snapshot's driver was seen to clear its handle.
	Reclaiming bool `json:"reclaiming,omitempty"`
	// Stalled means that the provisioner has failed to delete a released volume, or has not done so for 15 minutes.
	// The removal of its PersistentVolume then confirms nothing, because a person may have forced it.
	Stalled bool `json:"stalled,omitempty"`
	// Finalizer is the cleanup finalizer whose release confirms that it is gone. Without one, an event does.
	Finalizer string `json:"finalizer,omitempty"`
	// NeedsProof means that the release of that finalizer confirms nothing, because it may have been stripped.
	NeedsProof bool `json:"needsProof,omitempty"`
	// FinalizerLost means that the finalizer of the load balancer's controller went before a step asked for the removal.
	FinalizerLost bool `json:"finalizerLost,omitempty"`
	// HeldBy are a load balancer's finalizers besides service.kubernetes.io/load-balancer-cleanup, as last seen.
	// +listType=atomic
	HeldBy []string `json:"heldBy,omitempty"`
	// Complaint quotes the latest event in which the cloud has refused the removal.
	Complaint string `json:"complaint,omitempty"`
	// EventsUpTo is the time up to which events are about an earlier load balancer of the same Service.
	EventsUpTo *metav1.Time `json:"eventsUpTo,omitempty"`
}

// AssetKind is also the kind of the leftover that an asset can become.
type AssetKind string

// The kinds of asset.
const (
	AssetLoadBalancer AssetKind = "LoadBalancer"
	AssetVolume       AssetKind = "Volume"
	AssetSnapshot     AssetKind = "Snapshot"
)

// AssetState is what is known of an asset.
type AssetState string

const (
	// AssetAwaited means that it is there, or that its removal has yet to be confirmed.
	AssetAwaited AssetState = "Awaited"
	// AssetGone means that its removal was confirmed.
	AssetGone AssetState = "Gone"
	// AssetAssumed means that its object has gone, and the policy asks for no confirmation.
	AssetAssumed AssetState = "Assumed"
	// AssetUnconfirmed means that no confirmation came in time. It is a leftover.
	AssetUnconfirmed AssetState = "Unconfirmed"
	// AssetKept means that it is meant to stay.
	AssetKept AssetState = "Kept"
)

// ResolvedName keeps a short name from coming to mean another resource once the first one's CRD has gone.
type ResolvedName struct {
	// Name is as the policy spells it.
	Name string `json:"name"`
	// Resources have the form resource.group.
	// +listType=atomic
	Resources []string `json:"resources"`
}

// FenceRecord says since when a fence has held.
type FenceRecord struct {
	// Policy names the ValidatingAdmissionPolicy in the dying cluster.
	Policy string `json:"policy"`
	// ShutAt is when a dry run was first refused. The grace period counts from it.
	ShutAt metav1.MicroTime `json:"shutAt"`
	// QuietSince is the end of the grace period, once it has passed. Nothing has been admitted since.
	QuietSince *metav1.MicroTime `json:"quietSince,omitempty"`
}

// LastResortRecord says how an onTimeout request went.
type LastResortRecord struct {
	// StartedAt is what its period counts from.
	StartedAt metav1.MicroTime `json:"startedAt"`
	// Outcome is empty while it is being tried.
	Outcome string `json:"outcome,omitempty"`
}
