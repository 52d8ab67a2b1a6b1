package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ConditionValid says whether a policy can run. An invalid policy holds the deletion of every
// cluster that it matches, unless it only observes.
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
//
// +kubebuilder:validation:XValidation:rule="has(self.steps) || has(self.mode) && self.mode == 'Observe'",message="steps are required, unless mode is Observe",fieldPath=".steps",reason=FieldValueRequired
type TeardownPolicySpec struct {
	// Selector chooses clusters by their labels. {} chooses all. A selector that is invalid counts as choosing all.
	Selector metav1.LabelSelector `json:"selector"`
	// Mode is Enforce, the default, or Observe. A policy that observes keeps the inventory and asks the cloud what is
	// left. It deletes nothing, never blocks, and holds a deletion for at most five minutes.
	Mode Mode `json:"mode,omitempty"`
	// Namespaces limits the policy to clusters in these. Unlike labels, a cluster's owner cannot change
	// its namespace. A Shoot's is its project's.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespaces []string `json:"namespaces,omitempty"`
	// Kinds limits the policy to these, each as Kind.group, or as Kind for any group.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:Pattern=`^[A-Z][A-Za-z0-9]*(\.[a-z0-9.-]+)?$`
	Kinds []string `json:"kinds,omitempty"`
	// OptIn limits the policy to clusters whose TeardownConfig names it. If the owner removes the name, a policy with
	// parameters does not run, even during the deletion, because the owner's values are gone.
	OptIn bool `json:"optIn,omitempty"`
	// After names policies whose steps end first, where they apply too. They have to exist. A step never waits for a
	// step of a later stage.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	After []string `json:"after,omitempty"`
	// MaxConcurrent limits the running steps of this policy, across clusters. A step counts until its pods are gone,
	// its cleaningTimeout is over, or it is Overdue. A step that waits for a retry does not count. Queued steps start
	// in the order in which they became ready, also after a restart, and do not delay other policies.
	// +kubebuilder:validation:Minimum=1
	MaxConcurrent int32 `json:"maxConcurrent,omitempty"`
	// MaxClustersPerHour is how many clusters may begin this policy within an hour. Further clusters wait for an
	// operator's approval before the policy's first step. A cluster counts when it reaches the first step that has work
	// to do, also if it was approved. The limit also holds the policies that run after this one. One approval lifts the
	// limits of all of a cluster's policies. The count survives a restart.
	// +kubebuilder:validation:Minimum=1
	MaxClustersPerHour int32 `json:"maxClustersPerHour,omitempty"`
	// Suspend starts no new attempt. Running ones go on, and deletions stay held. Deleting the policy ends the
	// suspension, and its steps then run from the saved copy.
	Suspend bool `json:"suspend,omitempty"`
	// Inventory records the living cluster's load balancers, volumes and snapshots, and watches them from the
	// moment its deletion is seen. Pods get it as /teardown/inventory.json.
	Inventory bool `json:"inventory,omitempty"`
	// Parameters are the values that a cluster's owner may set. A value may have 256 bytes, and no control characters.
	// The owner's TeardownConfig may have 16 KiB, or 32 KiB with its YAML aliases expanded.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Parameters []Parameter `json:"parameters,omitempty"`
	// Steps are the work to do. Those that do not depend on each other run side by side. A policy that observes needs
	// none, and may have only steps that read. One cluster may have 300 steps, from all policies.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	Steps []Step `json:"steps,omitempty"`
}

// Mode says whether a policy may hold a deletion until its steps have succeeded.
//
// +kubebuilder:validation:Enum=Enforce;Observe
type Mode string

// The modes of a policy.
const (
	ModeEnforce Mode = "Enforce"
	ModeObserve Mode = "Observe"
)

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
// +kubebuilder:validation:XValidation:rule="[has(self.pod), has(self.job), has(self.fence), has(self.sweep), has(self.loadBalancers), has(self.volumes), has(self.http), has(self.cloud), has(self.approval)].exists_one(set, set)",message="exactly one of pod, job, fence, sweep, loadBalancers, volumes, http, cloud and approval is required"
// +kubebuilder:validation:XValidation:rule="!has(self.maxAttempts) || has(self.onFailure) && self.onFailure == 'Continue'",message="maxAttempts needs onFailure: Continue"
type Step struct {
	// Name is unique within the policy.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// DependsOn names steps of this policy that come first. Each has to succeed, be skipped, or be given up under
	// onFailure: Continue. Its pods have to be gone too.
	// +listType=set
	// +kubebuilder:validation:MaxItems=99
	DependsOn []string `json:"dependsOn,omitempty"`
	// Stage is BeforeInfrastructure, the default, or AfterInfrastructure. A step of the later stage starts once every
	// other step has ended and the platform has deleted the cluster's machines and network.
	Stage Stage `json:"stage,omitempty"`
	// When is a CEL expression over cluster, params and steps. If it is false, the step ends as not applicable. It has
	// CEL's optional values and string functions, and may cost 100,000 units, which allows no loop inside a loop. It is
	// evaluated when the dependencies have ended, and again only after an edit. If it becomes false after an attempt,
	// the step ends GivenUp. If it reads an output of a step that was skipped or given up, the step ends NotRun, but an
	// approval is asked for. A comparison with a phase, purpose or parameter value that cannot occur makes the policy
	// invalid. cluster.kind compares as kinds does, with or without the group.
	// +kubebuilder:validation:MaxLength=2048
	When string `json:"when,omitempty"`
	// OnFailure is Block, the default, to retry for ever, or Continue, to give up after maxAttempts. Continue also
	// gives up after one permanent failure. An invalid policy or a refused parameter is no attempt, so the step waits
	// in both cases.
	OnFailure FailurePolicy `json:"onFailure,omitempty"`
	// MaxAttempts is how often a Continue step is tried. The default is 3.
	// +kubebuilder:validation:Minimum=1
	MaxAttempts int32 `json:"maxAttempts,omitempty"`
	// CreationTimeout limits the time until the main container runs: admission, scheduling, mounts, image pulls and
	// init containers. The default is 5m. It is part of timeout. A pod that starts late because the controller was down
	// still gets half of it, and at most 2m. Only for steps that run pods.
	CreationTimeout *Duration `json:"creationTimeout,omitempty"`
	// Timeout limits a whole attempt. The default is 20m. The pod then gets SIGTERM, and the attempt has timed out even
	// if the container exits 0. A restart of the controller moves no deadline. While the controller is down, the
	// kubelet enforces it, a few seconds late.
	Timeout *Duration `json:"timeout,omitempty"`
	// CleaningTimeout is how long an attempt's pods may take to go away before the teardown reports
	// that it is blocked. It keeps waiting after that. The default is 20m.
	CleaningTimeout *Duration `json:"cleaningTimeout,omitempty"`
	// Pod runs one pod for each attempt.
	Pod *PodStep `json:"pod,omitempty"`
	// Job runs one Job for each attempt.
	Job *JobStep `json:"job,omitempty"`
	// Fence makes the dying cluster refuse new load balancers, volumes and snapshots. After the grace period it repeats
	// the dry run that proves this.
	Fence *FenceStep `json:"fence,omitempty"`
	// Sweep deletes objects by label, and waits until they are gone. It waits for a deleted object even if the label is
	// removed. Between attempts it remembers 5,000 objects, and finds the rest by their labels.
	Sweep *SweepStep `json:"sweep,omitempty"`
	// LoadBalancers deletes the dying cluster's Services, Ingresses and Gateways that have one, and waits for the
	// cloud. An Ingress or a Gateway has one if it has an address and a finalizer, or a finalizer of the AWS Load
	// Balancer Controller. The step tracks at most 10,000.
	LoadBalancers *LoadBalancersStep `json:"loadBalancers,omitempty"`
	// Volumes deletes the dying cluster's PersistentVolumeClaims and their pods, and waits for the volumes. The step
	// tracks at most 10,000. A PersistentVolume that is deleted while Bound counts as reclaimed only if a finalizer
	// keeps it until it is Released.
	Volumes *VolumesStep `json:"volumes,omitempty"`
	// HTTP asks another system, and waits until it reports that it is done. A request may take 30s, and an answer may
	// have 1 MiB. It follows 5 redirects, but none to another host or scheme. It refuses link-local addresses and those
	// of cloud metadata services. Behind a proxy, the proxy has to refuse their host names.
	HTTP *HTTPStep `json:"http,omitempty"`
	// Cloud finds what the cluster has left in its cloud, and reports or deletes it.
	Cloud *CloudStep `json:"cloud,omitempty"`
	// Approval waits until an operator approves. Without dependencies, it holds the steps of every policy. It has no
	// deadline, and takes neither timeout nor onFailure: Continue.
	Approval *ApprovalStep `json:"approval,omitempty"`
}

// ApprovalStep has no settings, and no deadline.
type ApprovalStep struct{}

// Duration is at least 1s, such as 90s, 5m or 24h.
//
// +kubebuilder:validation:Type=string
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 90s, 5m or 24h"
type Duration struct {
	metav1.Duration `json:"-"`
}

// FailurePolicy says what a step's failures lead to.
//
// +kubebuilder:validation:Enum=Block;Continue
type FailurePolicy string

const (
	// FailureBlocks holds the deletion until the step succeeds or is skipped.
	FailureBlocks FailurePolicy = "Block"
	// FailureContinues gives the step up, and makes the teardown Incomplete.
	FailureContinues FailurePolicy = "Continue"
)

// TeardownPolicyStatus says whether a policy is valid.
type TeardownPolicyStatus struct {
	// Conditions holds Valid. Its message also has the warnings, which leave a policy valid. The message is cut at 8
	// KiB.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
