// Package cloud finds, removes and accounts for what a cluster has left in a cloud. It holds the ownership rules and
// the delete loop, and no SDK. Each provider has a folder below it, and only lists and deletes.
package cloud

import (
	"context"
	"time"
)

// Kind is a kind of resource.
type Kind string

// The kinds of resource.
const (
	DNSRecord        Kind = "DNSRecord"
	LoadBalancer     Kind = "LoadBalancer"
	TargetGroup      Kind = "TargetGroup"
	FloatingIP       Kind = "FloatingIP"
	NetworkInterface Kind = "NetworkInterface"
	SecurityGroup    Kind = "SecurityGroup"
	Snapshot         Kind = "Snapshot"
	Volume           Kind = "Volume"
)

// Kinds are in the order in which deletions are started, and in which a report lists them.
var Kinds = []Kind{DNSRecord, LoadBalancer, TargetGroup, FloatingIP, NetworkInterface, SecurityGroup, Snapshot, Volume}

// Connection is all that a provider may use. It must not look for credentials or settings anywhere else.
type Connection struct {
	Credentials Credentials
	// Region and Endpoint may be empty.
	Region, Endpoint string
}

// ConnectFunc logs in. It fails unless the cloud has said which account the credentials are for.
type ConnectFunc func(ctx context.Context, connection Connection) (Provider, error)

// Provider is one account in one region. It is safe for concurrent use, waits out throttling and brief server
// errors itself, and names the call in each error.
type Provider interface {
	// Location is what the cloud has said at the login.
	Location() Location
	// Kinds are those that the provider has.
	Kinds() []Kind
	// List gives the resources of the query's kinds that have a maker's mark. It may give other clusters' resources
	// too. If any page of any listing fails, List fails.
	List(ctx context.Context, query Query) ([]Resource, error)
	// Delete asks for the deletion of a resource from the latest listing, and does not wait. It never detaches or
	// forces. It gives nil for a resource that is gone, and an InUseError for one that cannot go yet.
	Delete(ctx context.Context, resource Resource) error
	// Exists looks handles up, whatever marks their resources have. It leaves out each handle that may belong to
	// another cloud or region, because only an answer of false proves that something is gone.
	Exists(ctx context.Context, handles []Handle) (map[Handle]bool, error)
}

// Location is where resources are looked for. The wrong one looks clean.
type Location struct {
	// Account is an AWS account's or an OpenStack project's ID.
	Account string `json:"account"`
	Region  string `json:"region"`
}

func (l Location) String() string { return "account " + l.Account + " in region " + l.Region }

// Mismatch says that the location is not the expected one.
func (l Location) Mismatch(expected Location) string {
	return "the credentials now lead to " + l.String() + ", not to " + expected.String() + ", so nothing was looked at"
}

// Query says what to list.
type Query struct {
	Kinds []Kind
	// ClusterID may narrow a listing. It is empty when every cluster's resources are wanted.
	ClusterID string
	DNS       DNS
}

// DNS says where external-dns keeps a cluster's records, and how it names the TXT records that say whose they are.
type DNS struct {
	// Owner is to records what the cluster ID is to other resources.
	Owner string
	// Zones are domain names or the IDs of zones. One that does not exist is an error.
	Zones                []string
	TXTPrefix, TXTSuffix string
	// TXTWildcardReplacement stands for the asterisk in the name of a wildcard's TXT record.
	TXTWildcardReplacement string
}

// Resource is what the cloud says of one thing. It holds facts, and Rules decides.
type Resource struct {
	Kind Kind
	// ID is the cloud's own. It is unique among the resources of all kinds.
	ID string
	// Name is for people, such as the Service or the PersistentVolume that the resource was made for.
	Name string
	// Addresses are the host names and IP addresses by which Kubernetes knows a load balancer.
	Addresses []string

	// Maker is the mark of the controller in the cluster that has made it. Without one it is no cluster's leftover.
	Maker string
	// Owners are the cluster IDs that its marks name as its owner, spelled exactly as the cloud has them.
	Owners []string
	// Ambiguous means that the marks name one of Owners, and that it cannot be told which.
	Ambiguous bool
	// Doubt says why its marks are not enough to delete it.
	Doubt string
	// SharedWith are the cluster IDs that use it without owning it.
	SharedWith []string
	// Protection says why it is meant to stay, such as "it has deletion protection".
	Protection string
	// CreatedAt is zero if the cloud does not say.
	CreatedAt time.Time

	// UsedBy are the IDs of the resources that have to go first, whoever they belong to.
	UsedBy []string
	// Busy says why it cannot be deleted at this moment, such as "it is attached to instance i-1".
	Busy string
	// Deleting means that the cloud is already deleting it.
	Deleting bool
}

// Handle is how a Kubernetes object names a resource: a load balancer's address, or a volume's or snapshot's handle.
type Handle struct {
	Kind Kind
	ID   string
	// Controller is a CSI driver, or the finalizer of a load balancer's controller. It is empty for the cloud
	// controller manager's load balancers, and where it is unknown.
	Controller string
}

// InUseError is a refusal to delete that may pass.
type InUseError struct{ Cause string }

func (e InUseError) Error() string { return e.Cause }
