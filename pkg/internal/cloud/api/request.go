// Package api is all that the controller and teardown-cloud share: a request, a plan and a report.
//
//	request ──▶ provider.List ──▶ rules ──▶ plan ──▶ apply ──▶ provider.Delete
//	                 ▲                                 │
//	                 └────────── lists again ◀─────────┴──▶ report
package api

import (
	"slices"
	"time"
)

// Version is that of a Request's and of a Report's JSON.
const Version = 1

// DefaultMaxDeletions is more than most clusters leave.
const DefaultMaxDeletions = 200

// Action is what a request asks for.
type Action string

const (
	// Check lists once, and tries each permission that a listing may need. It proves nothing clean.
	Check Action = "Check"
	// List changes nothing.
	List Action = "List"
	// Delete deletes what the rules allow, and waits until it is gone.
	Delete Action = "Delete"
)

// Request is one job for teardown-cloud. Its flags make one, and so does the cloud step. A field that is not set never
// allows a deletion.
type Request struct {
	Version int    `json:"version"`
	Action  Action `json:"action"`

	Provider string `json:"provider"`
	Endpoint string `json:"endpoint,omitempty"`
	// Regions is empty for the region of the credentials.
	Regions []string `json:"regions,omitempty"`
	// Expected is where the credentials have to lead. An empty part matches anything.
	Expected Location `json:"expected,omitzero"`

	ClusterIDs []string `json:"clusterIDs"`
	// CreatedAt is the cluster's. An ID is only a name, so what is older may be an earlier cluster's.
	CreatedAt time.Time `json:"createdAt,omitzero"`
	// Kinds is empty for whatever has the cluster's ID.
	Kinds []Kind `json:"kinds,omitempty"`
	DNS   DNS    `json:"dns,omitzero"`

	// Orphans, if it is set, chooses the clusters in place of ClusterIDs.
	Orphans *Orphans `json:"orphans,omitempty"`

	Evidence

	// MaxDeletions is compared with a whole plan, before any of it is deleted.
	MaxDeletions int `json:"maxDeletions,omitempty"`
	// Wait limits the time for deletions. With next to none, each is asked for once and not awaited.
	Wait time.Duration `json:"wait,omitempty"`
}

// Orphans are the clusters that show no sign of life, and that nobody has named as living.
type Orphans struct {
	// Living has an entry for each cluster that exists: its names as any tool may print them, with spaces between them. It
	// is nil if nobody has said.
	Living []string `json:"living"`
	// Match has patterns such as ci-*. If there is one, a cluster has to fit one.
	Match []string `json:"match,omitempty"`
	// Before spares a cluster that has a newer resource. It may be in the middle of its creation.
	Before time.Time `json:"before"`
}

// Evidence is what the caller knows, and no cloud can show.
type Evidence struct {
	// Going means that the cluster is being deleted, whatever signs of life it shows.
	Going bool `json:"going,omitempty"`
	// InfrastructureGone means that the cluster's platform has deleted all that it will.
	InfrastructureGone bool `json:"infrastructureGone,omitempty"`
	// PlatformDeletesLoadBalancers means that the platform goes on to delete every load balancer of the cluster.
	PlatformDeletesLoadBalancers bool `json:"platformDeletesLoadBalancers,omitempty"`
	// OwnCredentials means that they are the cluster's own. Its owner cannot reach more by forging the inventory.
	OwnCredentials bool `json:"ownCredentials,omitempty"`
	// SeenHere means that the cluster is known to have been in the expected account and region.
	SeenHere bool `json:"seenHere,omitempty"`
	// MarkedZones are the IDs of DNS zones in which external-dns's marks have been seen.
	MarkedZones []string `json:"markedZones,omitempty"`

	Inventory Inventory `json:"inventory,omitzero"`
	// All are the kinds of which the operator says that they may go, unless something keeps them.
	All []Kind `json:"all,omitempty"`
	// Keep are the kinds that one of the cluster's policies keeps.
	Keep []Kind `json:"keep,omitempty"`
}

// Wants reports whether a kind is asked for. Backups are listed with the snapshots, because a handle may be either's.
func (r Request) Wants(kind Kind) bool {
	if kind == SecurityGroupRule {
		kind = SecurityGroup
	} else if kind == Backup && r.Wants(Snapshot) {
		return true
	}
	return (len(r.Kinds) == 0 || slices.Contains(r.Kinds, kind)) && (kind != DNSRecord || len(r.DNS.Zones) > 0)
}

// DNS says where external-dns keeps a cluster's records, and how it names the TXT records that say whose they are.
type DNS struct {
	// Owner is to records what the cluster ID is to other resources. Without it, the cluster IDs are the owners.
	Owner string `json:"owner,omitempty"`
	// Zones are domain names or the IDs of zones.
	Zones     []string `json:"zones,omitempty"`
	TXTPrefix string   `json:"txtPrefix,omitempty"`
	TXTSuffix string   `json:"txtSuffix,omitempty"`
	// TXTWildcardReplacement stands for the asterisk in the name of a wildcard's TXT record.
	TXTWildcardReplacement string `json:"txtWildcardReplacement,omitempty"`
}

// Location is where resources are looked for.
type Location struct {
	// Account is the ID of an account or a project.
	Account string `json:"account"`
	Region  string `json:"region"`
}

func (l Location) String() string { return "account " + l.Account + " in region " + l.Region }

// Mismatch says that the location is not the expected one.
func (l Location) Mismatch(expected Location) string {
	return "the credentials now lead to " + l.String() + ", not to " + expected.String() + ", so nothing was deleted"
}
