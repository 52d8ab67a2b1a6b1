package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Teardown is the cleanup of one cluster. The controller makes it while the cluster lives, and keeps
// it afterwards as the receipt.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=td
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Kind,type=string,JSONPath=`.spec.cluster.kind`,priority=1
// +kubebuilder:printcolumn:name=Namespace,type=string,JSONPath=`.spec.cluster.namespace`
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.cluster.name`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.message`
type Teardown struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what is known about the cluster.
	Spec TeardownSpec `json:"spec"`
	// Status is where the cleanup stands.
	// +optional
	Status TeardownStatus `json:"status,omitzero"`
}

// Started reports whether the teardown is past being armed.
func (t *Teardown) Started() bool {
	return t.Status.StartedAt != nil || t.Spec.DeletionConfirmedAt != nil || t.Spec.Abandon != nil
}

// Alive reports whether the cluster is known to live, with no deletion asked for.
func (t *Teardown) Alive() bool {
	return !t.Started() && t.Spec.Doubt == nil && t.Spec.Cluster.DeletionTimestamp == nil
}

// Reference makes the Teardown the owner of an object.
func (t *Teardown) Reference() metav1.OwnerReference {
	return metav1.OwnerReference{
		APIVersion: SchemeGroupVersion.String(),
		Kind:       "Teardown",
		Name:       t.Name,
		UID:        t.UID,
		Controller: new(true),
	}
}

// TeardownList is a list of Teardowns.
//
// +kubebuilder:object:root=true
type TeardownList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Teardown `json:"items"`
}

// TeardownSpec is what the controller knows about a cluster, and what operators have decided.
//
// +kubebuilder:validation:XValidation:rule="self.cluster.uid == oldSelf.cluster.uid",message="cluster.uid cannot change"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.deletionConfirmedAt) || has(self.deletionConfirmedAt)",message="a deletion cannot be taken back"
type TeardownSpec struct {
	// Cluster identifies the cluster. It is fixed once the teardown starts.
	Cluster Cluster `json:"cluster"`
	// Holder is the object whose finalizer holds the deletion: a Shoot's Extension, or the cluster.
	Holder Holder `json:"holder"`
	// Choices are from the TeardownConfig of the cluster's owner.
	// +listType=atomic
	Choices []PolicyChoice `json:"choices,omitempty"`
	// AtDeletion has the choices as they were when the deletion began. It is set if they have changed since.
	AtDeletion *EarlierChoices `json:"atDeletion,omitempty"`
	// ConfigError says why the owner's TeardownConfig cannot be read.
	ConfigError string `json:"configError,omitempty"`
	// Unheld says why the cluster's deletion does not wait for the teardown. The steps then run once the
	// cluster is gone or while it goes, and those that work inside it do not run.
	Unheld string `json:"unheld,omitempty"`
	// SecondHold is what steps of the stage AfterInfrastructure wait for.
	SecondHold *SecondHold `json:"secondHold,omitempty"`
	// APIServer is what the cluster's object has said of its API server: Started, NeverStarted, or nothing.
	APIServer APIServerState `json:"apiServer,omitempty"`
	// DeletionConfirmedAt is when the cluster was found to be really being deleted. It starts the
	// teardown.
	DeletionConfirmedAt *metav1.Time `json:"deletionConfirmedAt,omitempty"`
	// Doubt says why nothing starts, although the cluster seems to be going. Once the teardown has
	// started, only the reason ClusterReplaced stops it.
	Doubt *Cause `json:"doubt,omitempty"`
	// Abandon says why the cluster has gone without waiting for its teardown.
	Abandon *Cause `json:"abandon,omitempty"`
	// Overrides are operators' decisions. Add to the end of the list; nothing in it can be changed.
	// +listType=atomic
	// +kubebuilder:default={}
	// +kubebuilder:validation:MaxItems=500
	Overrides []Override `json:"overrides,omitempty"`
}

// EarlierChoices are what a TeardownConfig used to say. The conditions of steps read these.
type EarlierChoices struct {
	// Choices are from the TeardownConfig of the cluster's owner.
	// +listType=atomic
	Choices []PolicyChoice `json:"choices,omitempty"`
}

// APIServerState says whether a cluster has ever had an API server.
type APIServerState string

const (
	// APIServerStarted means that it has had one, whether or not it still does.
	APIServerStarted APIServerState = "Started"
	// APIServerNeverStarted means that the cluster's creation never got that far.
	APIServerNeverStarted APIServerState = "NeverStarted"
)

// Cluster identifies a cluster. Pods get it as /teardown/cluster.json.
type Cluster struct {
	// Kind has the form Kind.group, such as Shoot.core.gardener.cloud.
	Kind string `json:"kind"`
	// Namespace is the cluster's. For a Shoot it is the project's.
	Namespace string `json:"namespace,omitempty"`
	// Name is the cluster's.
	Name string `json:"name"`
	// UID is the cluster's.
	UID types.UID `json:"uid"`
	// Labels are the cluster's. Its owner controls them until its deletion begins.
	Labels map[string]string `json:"labels,omitempty"`
	// CreationTimestamp is that of the cluster's object.
	CreationTimestamp *metav1.Time `json:"creationTimestamp,omitempty"`
	// DeletionTimestamp is when the cluster's deletion was asked for.
	DeletionTimestamp *metav1.Time `json:"deletionTimestamp,omitempty"`
	// Shoot is set for Gardener's Shoots.
	Shoot *Shoot `json:"shoot,omitempty"`
}

// Shoot is what else is known about a Gardener Shoot.
type Shoot struct {
	// Project is the name of the Shoot's project.
	Project string `json:"project,omitempty"`
	// TechnicalID is the name under which Gardener makes the Shoot's infrastructure.
	TechnicalID string `json:"technicalID,omitempty"`
	// Provider is the infrastructure type, such as aws.
	Provider string `json:"provider,omitempty"`
	// Region is the infrastructure's region.
	Region string `json:"region,omitempty"`
	// Purpose is the Shoot's, such as production.
	Purpose string `json:"purpose,omitempty"`
	// Hibernated means that the Shoot is asleep, or is going to sleep or waking up.
	Hibernated bool `json:"hibernated,omitempty"`
	// Workerless means that the Shoot has no nodes, and so no infrastructure.
	Workerless bool `json:"workerless,omitempty"`
	// DeletionConfirmedBy is the user who has confirmed the Shoot's deletion in the garden.
	DeletionConfirmedBy string `json:"deletionConfirmedBy,omitempty"`
	// Resources are the Shoot's referenced Secrets, ConfigMaps and workload identities.
	// +listType=atomic
	Resources []ShootResource `json:"resources,omitempty"`
}

// ShootResource is an entry of a Shoot's spec.resources, as gardenlet has copied it to the seed.
type ShootResource struct {
	// Name is the entry's.
	Name string `json:"name"`
	// Kind is that of the copy: Secret or ConfigMap.
	Kind string `json:"kind"`
	// Copy names the object in the control-plane namespace.
	Copy string `json:"copy"`
}

// Holder is the object whose finalizer holds a deletion.
type Holder struct {
	// Kind has the form Kind.group.
	Kind string `json:"kind"`
	// Namespace is the object's.
	Namespace string `json:"namespace,omitempty"`
	// Name is the object's.
	Name string `json:"name"`
	// Declared records that the Shoot was seen to name the extension. If it no longer does, it has
	// opted out.
	Declared bool `json:"declared,omitempty"`
	// Released records that the teardown has ended and the finalizer has been removed.
	Released bool `json:"released,omitempty"`
}

// The reasons of a doubt that no override can start a teardown under.
const (
	// ReasonClusterReplaced means that the cluster vanished, and another has its name.
	ReasonClusterReplaced = "ClusterReplaced"
	// ReasonClusterUnidentified means that only the holder is known, so no policy can be chosen.
	ReasonClusterUnidentified = "ClusterUnidentified"
)

// ReasonAwaitingTurn is that of a doubt which needs no operator: the cluster's own controller goes first.
const ReasonAwaitingTurn = "AwaitingTurn"

// Cause is why something is as it is.
type Cause struct {
	// Reason is for programs.
	Reason string `json:"reason"`
	// Message is for people.
	Message string `json:"message"`
}
