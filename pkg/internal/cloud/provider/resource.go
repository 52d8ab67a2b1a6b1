package provider

import (
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
)

// Maker is a row of a provider's table: a controller that runs in a cluster, and how to know what it has made.
type Maker struct {
	Name  string
	Kinds []api.Kind
	// ClusterID says where the cluster's ID is, and Mark what else the controller writes. Both are Markdown.
	ClusterID, Mark string
	// NamedOnly means that its resources are reported, and never deleted.
	NamedOnly bool
	// OnRequest means that its resources hold data or run workloads. They are deleted only if a request names their kind.
	OnRequest bool
	// NeedsWitness means that only another resource can show whose its resources are. Without that they are named, and
	// no inventory makes up for it.
	NeedsWitness bool
}

// Resource is what the cloud says of one resource.
type Resource struct {
	Kind api.Kind
	// ID is the cloud's own. It is unique among the resources of all kinds in a region.
	ID string
	// Name is for people.
	Name string
	// Addresses are what Kubernetes knows it by, beside its ID: a load balancer's host names and IP addresses, or a handle.
	Addresses []string
	// Aliases are further names by which something can point at it.
	Aliases []string
	// CreatedAt is zero if the cloud does not say.
	CreatedAt time.Time
	// Type is what its price depends on, such as gp3 or network. Size is in GiB. Each may be unknown.
	Type string
	Size int64

	// Maker is nil unless it has a maker's mark. MadeFor is the Kubernetes object that the mark names.
	Maker   *Maker
	MadeFor string
	// Owners are the cluster IDs that its marks name as its owner, spelled exactly as the cloud has them.
	Owners []string
	// SharedWith are the cluster IDs that use it without owning it.
	SharedWith []string
	// Platform means that a platform has marked it as its own, whatever its kind is.
	Platform bool
	// Ambiguous means that the marks name one of Owners, and that it cannot be told which.
	Ambiguous bool
	// Doubt says why its marks are not enough to delete it.
	Doubt string
	// Protection says why it is meant to stay, such as "it has deletion protection".
	Protection string

	// UsedBy are the IDs of the resources that have to go first, whoever they belong to.
	UsedBy []string
	// GoesAfter are the IDs of resources that go first if they go at all, because this one shows whose they are.
	GoesAfter []string
	// AttachedTo are the machines that have a disk.
	AttachedTo []string
	// Targets are what it sends traffic to, and so who would miss it.
	Targets []Target
	// PointsAt are the addresses and aliases that a DNS record or a rule names.
	PointsAt []Pointer
	// Busy says why it cannot be deleted at this moment, such as "it is attached to instance i-1".
	Busy string
	// Deleting means that the cloud is already deleting it.
	Deleting bool
}

// ClusterIDs gives all that it has, sorted.
func (r Resource) ClusterIDs() []string { return SortedSet(slices.Concat(r.Owners, r.SharedWith)) }

// Target is a backend of a load balancer.
type Target struct {
	ID string
	// ClusterIDs are those of its machine.
	ClusterIDs []string
}

// Pointer is where a DNS record or a rule leads.
type Pointer struct {
	Address string
	// Dangling means that the cloud has shown that nothing has the address.
	Dangling bool
}

// keepKey is the tag, label or metadata that keeps anything, with any value.
const keepKey = "teardown-keep"

// ReadCommonMarks takes in the tags or metadata that mean the same in every cloud.
func (r *Resource) ReadCommonMarks(marks map[string]string) {
	for key, value := range marks {
		switch key = strings.ToLower(strings.TrimSpace(key)); {
		case key == keepKey:
			r.Protection = "it is marked with " + keepKey
			return
		case key == "janitor.capi.azimuth-cloud.com/keep" && !strings.EqualFold(value, "false"):
			r.Protection = "it is marked to be kept by the OpenStack janitor"
		// Velero's plugins copy all of a volume's marks to its snapshots, and to what they restore.
		case strings.HasPrefix(key, "velero.io/") && (r.Kind == api.Snapshot || r.Kind == api.Backup):
			r.Protection = "it is a backup of Velero's"
		case strings.HasPrefix(key, "velero.io/"):
			r.Doubt = "Velero has restored it, so its marks may be those of another cluster's volume"
		}
	}
}

// ObjectOfDisk gives the PersistentVolume or the VolumeSnapshotContent for which a CSI driver was given this name.
func ObjectOfDisk(kind api.Kind, name string) string {
	if uid, found := strings.CutPrefix(name, "snapshot-"); found && kind == api.Snapshot {
		return "snapcontent-" + uid
	}
	return name
}

// SortedSet drops repeats.
func SortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
