package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FenceStep installs an admission policy in the dying cluster, and proves that it bites. Deletions and
// the removal of finalizers go on working.
type FenceStep struct {
	// Resources, spelled as kubectl accepts them, are those of which no new object is admitted. The default is
	// LoadBalancer Services, Ingresses, Gateways, PersistentVolumeClaims and VolumeSnapshots. A list replaces the
	// default. The fence then also refuses one ConfigMap with its own name, which the dry run tries to create.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	Resources []string `json:"resources,omitempty"`
	// GracePeriod is the wait for requests that were in flight when the fence shut. The default is 1m.
	GracePeriod *Duration `json:"gracePeriod,omitempty"`
}

// Removal holds the settings of a step that deletes objects.
type Removal struct {
	// QuietPeriod is how long nothing may come back after the last object has gone. The default is 5s. What comes back
	// is deleted again. The third time, the attempt fails as Recreated.
	QuietPeriod *Duration `json:"quietPeriod,omitempty"`
	// SkipFinalCheck leaves out the last look before release. Set it if a later step takes the
	// cluster's API server away.
	SkipFinalCheck bool `json:"skipFinalCheck,omitempty"`
}

// SweepStep deletes objects by label, and waits until they are gone.
//
// +kubebuilder:validation:XValidation:rule="has(self.resources) || has(self.preset)",message="resources or preset is required"
type SweepStep struct {
	Removal `json:",inline"`

	// Target is Cluster, the default, for the dying cluster, or Host for the one that the controller runs in. On the
	// Host, a sweep keeps the controller's namespace, the work namespace, the namespace garden, Teardowns,
	// TeardownPolicies, and the object that holds the deletion with its namespace. Inside a selected namespace it sees
	// only what the chart's hostSweep.rules cover.
	Target SweepTarget `json:"target,omitempty"`
	// Namespace limits the sweep to the objects in it, so that it needs no rights in any other. It has no variables. It
	// cannot be combined with preset.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
	// Preset adds to the resources. Workload stands for ClusterRoleBindings, ClusterRoles, webhook
	// configurations, StorageClasses, all custom resources, CRDs and namespaces.
	Preset SweepPreset `json:"preset,omitempty"`
	// Resources are spelled as kubectl accepts them. An unknown resource blocks the step, unless it is written with a
	// custom API group. A version that is not served blocks too.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	Resources []string `json:"resources,omitempty"`
	// Selector chooses what is deleted, and has to require a label. Variables such as ${cluster.uid} are expanded in
	// its values. On the Host it has to identify one cluster. One value then has ${cluster.uid} or
	// ${cluster.technicalID}. Or the values have ${cluster.namespace} and ${cluster.name}, in two labels or joined by .
	// or _. Such a value may have fixed text but no other variable, and no selector on the Host may read an output.
	Selector metav1.LabelSelector `json:"selector"`
	// Exclude chooses what is kept, along with its namespace and its CRD.
	Exclude *metav1.LabelSelector `json:"exclude,omitempty"`
	// StripFinalizers removes finalizers that nobody else does. What they guard may be left behind. It also applies
	// inside a selected namespace, but not to the unselected custom resources of a selected CRD.
	StripFinalizers *StripFinalizers `json:"stripFinalizers,omitempty"`
	// IgnoreGroups are API groups that are not looked at, such as one whose server has gone. While any other group does
	// not answer, no namespace is deleted. If the sweep covers a namespace, has a preset, or may name a resource of
	// that group, it then deletes only custom resources and webhook configurations.
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9][a-z0-9.-]*$`
	IgnoreGroups []string `json:"ignoreGroups,omitempty"`
}

// SweepTarget is the cluster that is swept.
//
// +kubebuilder:validation:Enum=Cluster;Host
type SweepTarget string

const (
	// SweepCluster is the dying cluster.
	SweepCluster SweepTarget = "Cluster"
	// SweepHost is the cluster that the controller runs in.
	SweepHost SweepTarget = "Host"
)

// SweepPreset names a set of resources.
//
// +kubebuilder:validation:Enum=Workload
type SweepPreset string

// PresetWorkload is what a workload leaves at cluster scope.
const PresetWorkload SweepPreset = "Workload"

// StripFinalizers says which finalizers may be removed by force, and when.
type StripFinalizers struct {
	// Names are whole names. There is no wildcard.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	Names []string `json:"names"`
	// After is how long an object has to have been terminating.
	After Duration `json:"after"`
}

// LoadBalancersStep deletes every LoadBalancer Service, and every Ingress and Gateway with a load balancer of
// its own. It waits until their controllers have confirmed that the load balancers are gone.
type LoadBalancersStep struct {
	Removal `json:",inline"`

	// Confirmation is Required, the default: the release of a cleanup finalizer or, for a Service without one, a
	// DeletedLoadBalancer event. None is for a provider that gives neither. With None, the receipt says Assumed. After
	// a DeletingLoadBalancer or SyncLoadBalancerFailed event, only DeletedLoadBalancer confirms. For an Ingress or a
	// Gateway of an unknown controller, its first finalizer is the cleanup finalizer.
	Confirmation Confirmation `json:"confirmation,omitempty"`
	// ConfirmWithin counts from the cluster's deletion, across attempts. What is unconfirmed by then is left over, and
	// the step ends Incomplete. The default is 2h. A load balancer that is found late still gets up to 5m. The event is
	// awaited for only 15s once a Service with a cleanup finalizer is gone, and for 5s if only the inventory knows the
	// Service.
	ConfirmWithin *Duration `json:"confirmWithin,omitempty"`
	// Finalizers are a Service's cleanup finalizers besides service.kubernetes.io/load-balancer-cleanup and
	// service.k8s.aws/resources. Any finalizer is awaited, but only the release of these confirms.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	Finalizers []string `json:"finalizers,omitempty"`
}

// Confirmation says whether a provider confirms that a load balancer is gone.
//
// +kubebuilder:validation:Enum=Required;None
type Confirmation string

const (
	// ConfirmationRequired waits for a finalizer's release or an event.
	ConfirmationRequired Confirmation = "Required"
	// ConfirmationNone takes a Service that has gone for a load balancer that has.
	ConfirmationNone Confirmation = "None"
)

// VolumesStep deletes the pods that use claims, then the claims, and waits until the volumes with the
// reclaim policy Delete are gone. It never deletes a PersistentVolume itself.
type VolumesStep struct {
	Removal `json:",inline"`

	// Snapshots says what happens to VolumeSnapshots with the deletion policy Delete. Report, the default, names
	// them as leftovers. Delete deletes them. Keep lists them as kept.
	Snapshots SnapshotAction `json:"snapshots,omitempty"`
}

// SnapshotAction is what a volumes step does with snapshots.
//
// +kubebuilder:validation:Enum=Report;Delete;Keep
type SnapshotAction string

const (
	// SnapshotsReport deletes none, and ends the step Incomplete if there are any.
	SnapshotsReport SnapshotAction = "Report"
	// SnapshotsDelete deletes the VolumeSnapshots, and waits until their contents are gone.
	SnapshotsDelete SnapshotAction = "Delete"
	// SnapshotsKeep says that they are meant to stay.
	SnapshotsKeep SnapshotAction = "Keep"
)
