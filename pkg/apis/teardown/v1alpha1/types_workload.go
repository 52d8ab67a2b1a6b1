package v1alpha1

import "k8s.io/apimachinery/pkg/runtime"

// PodStep runs one pod for each attempt.
type PodStep struct {
	Workload `json:",inline"`

	// Template is a pod template: metadata (labels and annotations) and spec. Nothing is substituted into it. Mistakes
	// in it show in the policy's Valid condition. It may be a whole Pod, whose name and status are ignored. It may not
	// set a namespace, activeDeadlineSeconds, nodeName, or a restartPolicy other than Never. The volumes teardown,
	// teardown-cluster-access and teardown-input-*, and the path /teardown, are reserved. It has to define each volume
	// that it mounts, except Gardener's kube-api-access-gardener. terminationMessagePolicy is always File, so that a
	// Shoot's owner cannot read logs.
	// +kubebuilder:pruning:PreserveUnknownFields
	Template runtime.RawExtension `json:"template"`
}

// JobStep runs one Job for each attempt.
type JobStep struct {
	Workload `json:",inline"`

	// Template is a Job template, as a CronJob has, or a whole Job, whose name and status are ignored. The rules of a
	// pod step's template apply to its pods. The controller does the retries and keeps the deadlines. So backoffLimit
	// and backoffLimitPerIndex may only be 0, and podReplacementPolicy only Failed. The Job may not set
	// activeDeadlineSeconds, ttlSecondsAfterFinished, suspend, successPolicy, managedBy or a selector. parallelism and
	// completions may be 100 each. With several pods, a sidecar has to be an init container with restartPolicy: Always.
	// The controller has to see each pod succeed, even if the Job is Complete. A Job that another program suspends
	// waits until the deadline. When an attempt is stopped, the controller suspends a Job that could still create pods.
	// +kubebuilder:pruning:PreserveUnknownFields
	Template runtime.RawExtension `json:"template"`
}

// Workload holds the settings of a step that runs pods.
type Workload struct {
	// Container names the container whose exit decides the attempt. The default is the first. When it has exited, the
	// other containers are stopped.
	// +kubebuilder:validation:MaxLength=63
	Container string `json:"container,omitempty"`
	// RunIn chooses the namespace of a Shoot's pods; the default is ControlPlane. For other kinds of
	// cluster, pods always run in the work namespace.
	RunIn Placement `json:"runIn,omitempty"`
	// Inputs are Secrets and ConfigMaps from the cluster's namespace, mounted at /teardown/inputs/NAME. An input from
	// another namespace than the pod's is copied for the attempt, and the copy is renewed each minute. While a step
	// waits for a retry, its inputs are read every 10s.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	Inputs []Input `json:"inputs,omitempty"`
	// ClusterAccess gives the pods a KUBECONFIG for the dying cluster, for as long as an attempt runs. A Shoot's token
	// is renewed by Gardener, and needs runIn: ControlPlane. Any other token lasts for the timeout plus 10m. Getting it
	// counts towards creationTimeout. The ServiceAccount and its binding are deleted after the attempt. If that fails
	// for 30s, the attempt's cleaning.problem names them.
	ClusterAccess *ClusterAccess `json:"clusterAccess,omitempty"`
	// Verify is the proof. Once the main container has exited, a second pod runs this in its place. The step has
	// succeeded if, and only if, that exits 0. It does not run if the first pod did not start, timed out or was
	// interrupted. Both pods share one timeout, and each has its own creationTimeout. In a job step it is a single pod.
	Verify *Command `json:"verify,omitempty"`
	// Preflight is what a rehearsal runs in the main container, while the cluster lives. It must change nothing, and
	// should prove the credentials and the network. It gets no clusterAccess, init containers, sidecars, hooks or
	// probes. It has 2m to start and 5m in all, and TEARDOWN_ATTEMPT is "rehearsal".
	Preflight *Command `json:"preflight,omitempty"`
}

// ClusterAccess says what pods may do in the dying cluster.
type ClusterAccess struct {
	// ClusterRole is one that the dying cluster has, such as view.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9:._-]*$`
	// +kubebuilder:validation:MaxLength=253
	ClusterRole string `json:"clusterRole"`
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

// Input is a Secret or ConfigMap in the cluster's namespace, or in a Shoot's control-plane namespace.
//
// +kubebuilder:validation:XValidation:rule="(has(self.secret) ? 1 : 0) + (has(self.configMap) ? 1 : 0) + (has(self.shootResource) ? 1 : 0) == 1",message="exactly one of secret, configMap and shootResource is required"
// +kubebuilder:validation:XValidation:rule="!(has(self.shared) && self.shared && (has(self.shootResource) || has(self.keepCopy) && self.keepCopy))",message="a shared input outlives the cluster, and takes neither keepCopy nor shootResource"
type Input struct {
	// Name is the directory under /teardown/inputs.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=40
	Name string `json:"name"`
	// Secret names a Secret. ${cluster.name}, ${cluster.namespace}, ${cluster.uid} and ${cluster.technicalID} are
	// expanded. For a cluster-scoped kind, it is in the work namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Secret string `json:"secret,omitempty"`
	// ConfigMap names a ConfigMap. ${params.NAME} is expanded as well.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ConfigMap string `json:"configMap,omitempty"`
	// ShootResource names an entry of the Shoot's spec.resources: a Secret, a ConfigMap or a WorkloadIdentity. The pod
	// gets gardenlet's copy.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ShootResource string `json:"shootResource,omitempty"`
	// KeepCopy saves a copy while the cluster lives. It is used only if the object itself is gone, and is removed when
	// the teardown ends. The copy is in the work namespace, and status.savedInputs lists it. Once the object is gone,
	// nothing renews a token in the copy.
	KeepCopy bool `json:"keepCopy,omitempty"`
	// Shared takes the Secret or ConfigMap from the work namespace, for all clusters. Its name has no variables. A pod
	// in a Shoot's control-plane namespace gets a copy; runIn: WorkNamespace avoids that.
	Shared bool `json:"shared,omitempty"`
}

// Command replaces the main container's command and arguments.
type Command struct {
	// Command is the program and its first arguments.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	Command []string `json:"command"`
	// Args follow it.
	// +listType=atomic
	Args []string `json:"args,omitempty"`
}
