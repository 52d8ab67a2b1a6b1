package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CloudStep asks a cloud what the cluster has left in it. It runs teardown-cloud in a pod, and turns the inventory on.
type CloudStep struct {
	// Action is Report, the default, to name what is left, or Delete.
	Action CloudAction `json:"action,omitempty"`
	// Provider is aws, gcp or openstack. A Shoot's default is its own; if that is another, the cloud is not checked.
	// +kubebuilder:validation:Enum=aws;gcp;openstack
	Provider string `json:"provider,omitempty"`
	// Region may have variables and parameters. A Shoot's default is its own.
	// +kubebuilder:validation:MaxLength=255
	Region string `json:"region,omitempty"`
	// ClusterID is the ID with which the cluster's controllers mark what they make. It may have variables, but no
	// parameters. A Shoot's default is its technical ID.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ClusterID string `json:"clusterID,omitempty"`
	// Credentials are the only ones that are used. The default is the Secret cloudprovider.
	Credentials *CloudCredentials `json:"credentials,omitempty"`
	// Kinds limits the step to these. The default is all that the provider has. A Machine, a Backup, an AccessPoint or a
	// Share in OpenStack is deleted only if its kind is named here.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:Enum=LoadBalancer;TargetGroup;SecurityGroup;NetworkInterface;FloatingIP;Volume;Snapshot;DNSRecord;Backup;AccessPoint;Share;Machine;LaunchTemplate;InstanceProfile;LoadBalancerPart;Route
	Kinds []string `json:"kinds,omitempty"`
	// Disks says which volumes may go. Reclaimable, the default, is those that were seen with the policy Delete during
	// the cluster's deletion. All adds those of which that is unknown. One that was seen with the policy Retain stays.
	Disks CloudDisks `json:"disks,omitempty"`
	// Snapshots says the same of snapshots. With All, those of a backup tool may go too.
	Snapshots CloudDisks `json:"snapshots,omitempty"`
	// Addresses says the same of floating IPs, which a Service can ask to keep.
	Addresses CloudDisks `json:"addresses,omitempty"`
	// DNS has the records of external-dns looked at too.
	DNS *CloudDNS `json:"dns,omitempty"`
	// MaxDeletions guards against a wrong ID. With more to delete, the step deletes nothing and blocks. The default
	// is 200.
	// +kubebuilder:validation:Minimum=1
	MaxDeletions int32 `json:"maxDeletions,omitempty"`
	// Endpoint is the URL of all services of AWS or GCP, or of Keystone. It has no variables.
	// +kubebuilder:validation:MaxLength=2048
	Endpoint string `json:"endpoint,omitempty"`
}

// CloudProviders are the values of a cloud step's provider.
var CloudProviders = []string{"aws", "gcp", "openstack"}

// CloudAction is what a cloud step does with what it finds.
//
// +kubebuilder:validation:Enum=Report;Delete
type CloudAction string

// The actions of a cloud step.
const (
	CloudReport CloudAction = "Report"
	CloudDelete CloudAction = "Delete"
)

// CloudDisks says which volumes, snapshots or addresses a cloud step may delete.
//
// +kubebuilder:validation:Enum=Reclaimable;All
type CloudDisks string

// The choices of disks.
const (
	CloudDisksReclaimable CloudDisks = "Reclaimable"
	CloudDisksAll         CloudDisks = "All"
)

// CloudCredentials name a Secret with the keys of Gardener's cloudprovider Secret, or with a cloud's own file.
type CloudCredentials struct {
	// Secret names a Secret in the cluster's namespace, as an input does. The default is cloudprovider.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Secret string `json:"secret,omitempty"`
	// Shared takes the Secret from the work namespace, for all clusters. Its name has no variables, and clusterID
	// has to identify one cluster.
	Shared bool `json:"shared,omitempty"`
	// KeepCopy saves a copy while the cluster lives, as it does for an input.
	KeepCopy bool `json:"keepCopy,omitempty"`
}

// CloudDNS repeats the settings of the cluster's external-dns. Each may have variables, but no parameters.
//
// +kubebuilder:validation:XValidation:rule="!has(self.txtPrefix) || !has(self.txtSuffix)",message="external-dns takes txtPrefix or txtSuffix, not both"
type CloudDNS struct {
	// OwnerID is its --txt-owner-id. The rules of clusterID apply.
	// +kubebuilder:validation:MaxLength=255
	OwnerID string `json:"ownerID"`
	// Zones are domain names, or the IDs of hosted zones.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=255
	Zones []string `json:"zones"`
	// TXTPrefix is its --txt-prefix.
	// +kubebuilder:validation:MaxLength=255
	TXTPrefix string `json:"txtPrefix,omitempty"`
	// TXTSuffix is its --txt-suffix.
	// +kubebuilder:validation:MaxLength=255
	TXTSuffix string `json:"txtSuffix,omitempty"`
	// TXTWildcardReplacement is its --txt-wildcard-replacement. It has no variables.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=63
	TXTWildcardReplacement string `json:"txtWildcardReplacement,omitempty"`
}

// CloudAccount is where a cloud step's credentials lead. The step blocks if they lead elsewhere later, unless the cluster
// is found only there.
type CloudAccount struct {
	// Step has the form POLICY/STEP.
	Step string `json:"step"`
	// Account is the ID of an account or a project.
	Account string `json:"account"`
	// Region is the cloud's.
	Region string `json:"region,omitempty"`
	// ClusterID is the cluster's in that account.
	ClusterID string `json:"clusterID"`
	// RecordedAt is when the cloud first named the account.
	RecordedAt metav1.Time `json:"recordedAt"`
	// Match is Seen once something there has had the cluster's ID, and Confirmed once one of the cluster's own volumes or load
	// balancers was there. It is Contradicted if all of its volumes were missing.
	// Without a match, a listing that finds nothing proves nothing.
	Match CloudMatch `json:"match,omitempty"`
	// MarkedZones are the IDs of the DNS zones in which TXT records of external-dns have been seen, with spaces
	// between them.
	MarkedZones string `json:"markedZones,omitempty"`
	// Checked is no longer set.
	Checked string `json:"checked,omitempty"`
}

// CloudMatch says whether an account and a region are the cluster's.
type CloudMatch string

// What the cloud has shown.
const (
	CloudSeen         CloudMatch = "Seen"
	CloudConfirmed    CloudMatch = "Confirmed"
	CloudContradicted CloudMatch = "Contradicted"
)

// CloudRecord is what the cloud has told a step.
type CloudRecord struct {
	// Account is the ID of an account or a project.
	Account string `json:"account"`
	// Region is the cloud's.
	Region string `json:"region,omitempty"`
	// Kinds are those that the latest attempt has listed whole.
	// +listType=atomic
	Kinds []string `json:"kinds,omitempty"`
	// Resources are those of the latest attempt, and those that earlier attempts have deleted.
	// +listType=atomic
	Resources []CloudResource `json:"resources,omitempty"`
	// Omitted counts the resources that do not fit in a status. The attempts' logs name them.
	Omitted int32 `json:"omitted,omitempty"`
}

// CloudResource is one of the cluster's resources in a cloud.
type CloudResource struct {
	Thing `json:",inline"`

	// State is Left, Deleted or Kept.
	State string `json:"state"`
	// Deleting means that it is Left, but that the cloud has accepted its deletion.
	Deleting bool `json:"deleting,omitempty"`
}
