package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// ConditionValid says whether a policy can run. An invalid policy holds the deletion of every
// cluster that it matches.
const ConditionValid = "Valid"

// TeardownPolicy says what has to run before a cluster may be deleted. Operators write it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=tdp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Valid,type=string,JSONPath=`.status.conditions[?(@.type=="Valid")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.conditions[?(@.type=="Valid")].message`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="metadata.name may have at most 63 characters, because it becomes a label"
type TeardownPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which clusters the policy applies to, and what runs for them.
	Spec TeardownPolicySpec `json:"spec"`
	// Status says whether the policy is valid.
	// +optional
	Status TeardownPolicyStatus `json:"status,omitzero"`
}

// TeardownPolicyList is a list of policies.
//
// +kubebuilder:object:root=true
type TeardownPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TeardownPolicy `json:"items"`
}

// TeardownPolicySpec says which clusters a policy applies to, and what runs for them.
type TeardownPolicySpec struct {
	// Selector chooses clusters by their labels. {} chooses all.
	Selector metav1.LabelSelector `json:"selector"`
	// Parameters are the values that a cluster's owner may set.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Parameters []Parameter `json:"parameters,omitempty"`
	// Steps are the work to do.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	Steps []Step `json:"steps"`
}

// Parameter is a value that a cluster's owner may set. Pods get it as TEARDOWN_PARAM_<NAME>.
//
// +kubebuilder:validation:XValidation:rule="has(self.pattern) != has(self.enum)",message="exactly one of pattern and enum is required"
type Parameter struct {
	// Name is written in upper case, with _ for -, in the pod's environment.
	// +kubebuilder:validation:Pattern=`^[a-zA-Z][a-zA-Z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Default applies when the owner sets no value. Without one, the owner has to.
	// +kubebuilder:validation:MaxLength=256
	Default *string `json:"default,omitempty"`
	// Pattern is a regular expression (RE2) that the whole value has to match.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Pattern string `json:"pattern,omitempty"`
	// Enum lists the values that are allowed.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=256
	Enum []string `json:"enum,omitempty"`
}

// Step is one piece of cleanup. It runs at least once, so it has to be safe to repeat.
//
// +kubebuilder:validation:XValidation:rule="has(self.pod)",message="pod is required"
type Step struct {
	// Name is unique within the policy.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// CreationTimeout limits the time until the main container runs: admission, scheduling, mounts,
	// image pulls and init containers. The default is 5m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 90s or 5m"
	CreationTimeout *metav1.Duration `json:"creationTimeout,omitempty"`
	// Timeout limits a whole attempt. The default is 20m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 90s or 5m"
	Timeout *metav1.Duration `json:"timeout,omitempty"`
	// CleaningTimeout is how long an attempt's pods may take to go away before the teardown reports
	// that it is blocked. It keeps waiting after that. The default is 20m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 90s or 5m"
	CleaningTimeout *metav1.Duration `json:"cleaningTimeout,omitempty"`
	// Pod runs one pod for each attempt.
	Pod *PodStep `json:"pod,omitempty"`
}

// PodStep runs one pod for each attempt.
type PodStep struct {
	Workload `json:",inline"`

	// Template is a pod template: metadata (labels and annotations) and spec. Nothing is substituted
	// into it. Mistakes in it show in the policy's Valid condition.
	// +kubebuilder:pruning:PreserveUnknownFields
	Template runtime.RawExtension `json:"template"`
}

// Workload holds the settings of a step that runs pods.
type Workload struct {
	// Container names the container whose exit decides the attempt. The default is the first.
	// +kubebuilder:validation:MaxLength=63
	Container string `json:"container,omitempty"`
	// RunIn chooses the namespace of a Shoot's pods; the default is ControlPlane. For other kinds of
	// cluster, pods always run in the work namespace.
	RunIn Placement `json:"runIn,omitempty"`
}

// Placement is where pods run.
//
// +kubebuilder:validation:Enum=ControlPlane;WorkNamespace
type Placement string

const (
	// RunInControlPlane is the Shoot's control-plane namespace.
	RunInControlPlane Placement = "ControlPlane"
	// RunInWorkNamespace is the controller's work namespace.
	RunInWorkNamespace Placement = "WorkNamespace"
)

// TeardownPolicyStatus says whether a policy is valid.
type TeardownPolicyStatus struct {
	// Conditions holds Valid.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
