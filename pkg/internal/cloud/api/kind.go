package api

import (
	"cmp"
	"slices"
)

// Kind is a kind of resource.
type Kind string

// The kinds that can be asked for by name, and deleted.
const (
	DNSRecord    Kind = "DNSRecord"
	LoadBalancer Kind = "LoadBalancer"
	// LoadBalancerPart is what a cloud keeps as a resource of its own, such as a backend service or a health check.
	LoadBalancerPart Kind = "LoadBalancerPart"
	TargetGroup      Kind = "TargetGroup"
	FloatingIP       Kind = "FloatingIP"
	NetworkInterface Kind = "NetworkInterface"
	SecurityGroup    Kind = "SecurityGroup"
	Route            Kind = "Route"
	Snapshot         Kind = "Snapshot"
	Volume           Kind = "Volume"
	LaunchTemplate   Kind = "LaunchTemplate"
	InstanceProfile  Kind = "InstanceProfile"
	// These hold data or run workloads. Most of their makers are OnRequest.
	Machine     Kind = "Machine"
	Backup      Kind = "Backup"
	AccessPoint Kind = "AccessPoint"
	Share       Kind = "Share"
)

// The kinds that cannot be asked for by name.
const (
	// SecurityGroupRule comes with SecurityGroup.
	SecurityGroupRule Kind = "SecurityGroupRule"
	// Network is a network or any of its parts, such as a subnet or a gateway.
	Network Kind = "Network"
	// Other is anything else that has the cluster's ID.
	Other Kind = "Other"
)

// Kinds can be asked for by name. They are in the order in which deletions are started.
var Kinds = []Kind{
	DNSRecord, LoadBalancer, LoadBalancerPart, TargetGroup, FloatingIP, NetworkInterface, SecurityGroup, Route,
	Snapshot, Volume, Backup, AccessPoint, Share, Machine, LaunchTemplate, InstanceProfile,
}

var allKinds = slices.Concat(Kinds, []Kind{SecurityGroupRule, Network, Other})

// CompareKinds gives the order of deletions, and of a report.
func CompareKinds(a, b Kind) int {
	return cmp.Compare(slices.Index(allKinds, a), slices.Index(allKinds, b))
}

// CanBeRetained reports whether an owner may want a resource of the kind to outlive its cluster. No cloud shows that.
func (k Kind) CanBeRetained() bool {
	return slices.Contains([]Kind{Volume, Snapshot, FloatingIP, Backup, AccessPoint, Share}, k)
}

// IsMadeByPlatforms reports whether Gardener, Cluster API and their like make resources of the kind, and delete them.
func (k Kind) IsMadeByPlatforms() bool {
	return slices.Contains(
		[]Kind{Network, NetworkInterface, Machine, Volume, LoadBalancer, TargetGroup, SecurityGroup, FloatingIP}, k)
}

// IsKnown reports whether a report can have the kind.
func (k Kind) IsKnown() bool { return slices.Contains(allKinds, k) }

// InInventory gives the kind under which an inventory has the resource. A VolumeSnapshot's handle may be a backup's ID,
// and a PersistentVolume's a share's.
func (k Kind) InInventory() Kind {
	return cmp.Or(map[Kind]Kind{Backup: Snapshot, Share: Volume}[k], k)
}

// WithItsLike gives the kinds for which an operator's word about this one counts.
func (k Kind) WithItsLike() []Kind {
	return append([]Kind{k}, map[Kind][]Kind{Volume: {AccessPoint, Share}, Snapshot: {Backup}}[k]...)
}
