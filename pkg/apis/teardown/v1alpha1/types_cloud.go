package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CloudStep asks a cloud what the cluster has left in it. It runs teardown-cloud in a pod, and turns the inventory on.
type CloudStep struct {
	// Action is Report, the default, to name what is left, or Delete.
	Action CloudAction `json:"action,omitempty"`
	// Provider is aws, gcp or openstack. A Shoot's default is its own; if that is another, the step ends Incomplete as not
	// checked, and does not block. A workerless Shoot has no cloud to check, unless this is set.
	// +kubebuilder:validation:Enum=aws;gcp;openstack
	Provider string `json:"provider,omitempty"`
	// Region may have variables and parameters, but no output. A Shoot's default is its own. On GCP the whole project is
	// listed, and the region limits only what may be deleted.
	// +kubebuilder:validation:MaxLength=255
	Region string `json:"region,omitempty"`
	// ClusterID is the ID with which the cluster's controllers mark what they make. Its only variables are
	// ${cluster.name}, ${cluster.namespace}, ${cluster.uid} and ${cluster.technicalID}. A Shoot's default is its technical
	// ID. An ID is refused if it is empty, kubernetes or default, or if it has a wildcard.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ClusterID string `json:"clusterID,omitempty"`
	// Credentials are the only ones that are used. The default is the Secret cloudprovider.
	Credentials *CloudCredentials `json:"credentials,omitempty"`
	// Kinds limits the step to these. The default is all that the provider has. A kind that the provider lacks is ignored,
	// but one must remain. Some kinds are deleted only if they are named here: Machine and AccessPoint on AWS, and Backup
	// and Share on OpenStack.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:Enum=LoadBalancer;TargetGroup;SecurityGroup;NetworkInterface;FloatingIP;Volume;Snapshot;DNSRecord;Backup;AccessPoint;Share;Machine;LaunchTemplate;InstanceProfile;LoadBalancerPart;Route
	Kinds []string `json:"kinds,omitempty"`
	// Disks says which volumes may go. Reclaimable, the default, is those that were seen with the policy Delete during
	// the cluster's deletion. All adds those of which that is unknown. One that was seen with the policy Retain stays.
	// If the inventory had no room for a retained volume, All acts like Reclaimable.
	Disks CloudDisks `json:"disks,omitempty"`
	// Snapshots says the same of snapshots. With All, those of a backup tool may go too.
	Snapshots CloudDisks `json:"snapshots,omitempty"`
	// Addresses says the same of floating IPs, which a Service can ask to keep.
	Addresses CloudDisks `json:"addresses,omitempty"`
	// DNS makes the step look at the records of external-dns too. On OpenStack, a step that sets it blocks.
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
	// Secret names a Secret in the cluster's namespace, or in a Shoot's control-plane namespace. The default is
	// cloudprovider.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Secret string `json:"secret,omitempty"`
	// Shared takes the Secret from the work namespace, for all clusters. Its name has no variables. The pod then runs in
	// the work namespace, also for a Shoot. A cluster's owner chooses its name, which must not lead to another cluster's
	// resources. So clusterID, dns.ownerID, and a TXT prefix or suffix that has a variable, must each contain one of these
	// and no other variable: ${cluster.uid}; ${cluster.technicalID}; or ${cluster.namespace} and ${cluster.name} with a dot
	// or an underscore between them.
	Shared bool `json:"shared,omitempty"`
	// KeepCopy saves a copy while the cluster lives, as it does for an input.
	KeepCopy bool `json:"keepCopy,omitempty"`
}

// CloudDNS repeats the settings of the cluster's external-dns. They take the same variables as clusterID.
//
// +kubebuilder:validation:XValidation:rule="!has(self.txtPrefix) || !has(self.txtSuffix)",message="external-dns takes txtPrefix or txtSuffix, not both"
type CloudDNS struct {
	// OwnerID is its --txt-owner-id. The rules of clusterID apply.
	// +kubebuilder:validation:MaxLength=255
	OwnerID string `json:"ownerID"`
	// Zones are domain names, or the IDs of zones. A domain name means every zone of that name, public and private.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=255
	Zones []string `json:"zones"`
	// TXTPrefix is its --txt-prefix. It may have %{record_type}.
	// +kubebuilder:validation:MaxLength=255
	TXTPrefix string `json:"txtPrefix,omitempty"`
	// TXTSuffix is its --txt-suffix. It may have %{record_type}.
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
	// balancers was there. A Confirmed place replaces a Seen one. It is Contradicted if all of its volumes were missing; the
	// step then blocks with DifferentAccount. Without a match, a listing that finds nothing proves nothing: the step ends
	// with CloudNotChecked, and resolves no leftover.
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
	// Omitted counts the resources that do not fit in 400 KiB, which holds more than 1,000. The attempts' logs name all of
	// them, under the container report.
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
