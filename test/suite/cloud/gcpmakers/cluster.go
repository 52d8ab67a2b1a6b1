package gcpmakers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
)

// Cluster says what a cluster's makers are asked for.
type Cluster struct {
	// ID is Gardener's technical ID. Network is the VPC's name, which is the ID unless the user has brought a VPC.
	ID, Network string

	Volumes []Volume
	Shares  []Share
	// DriversLackLabel leaves out Gardener's --extra-labels, and SidecarsLackMetadata --extra-create-metadata.
	DriversLackLabel, SidecarsLackMetadata bool

	Services []Service
	HasRoute bool

	Records          []Record
	ExternalDNSFlags []string
}

// Volume is a PersistentVolume of the persistent disk CSI driver.
type Volume struct {
	Name     string
	Regional bool
	Snapshot SnapshotType
	// RestoredFrom and ClonedFrom name an earlier volume.
	RestoredFrom, ClonedFrom string
}

// SnapshotType is the parameter snapshot-type of a VolumeSnapshotClass.
type SnapshotType string

// The forms of a VolumeSnapshot.
const (
	AsSnapshot SnapshotType = "snapshots"
	AsImage    SnapshotType = "images"
)

// Share is a PersistentVolume of the Filestore CSI driver.
type Share struct {
	Name      string
	HasBackup bool
}

// Exposure says which controller exposes a Service, and how.
type Exposure int

// The first two are the cloud controller's, and the others are ingress-gce's.
const (
	External Exposure = iota
	Internal
	L4Internal
	L4External
	L4ExternalOnInstanceGroups
	StandaloneNEG
	Ingress
	IngressWithV1Names
)

// Service is in the namespace Namespace.
type Service struct {
	Name     string
	Exposure Exposure
	// Local is externalTrafficPolicy: Local.
	Local, DualStack bool
	// HasUsersAddress gives it the address that the site has reserved under the name UsersAddress.
	HasUsersAddress bool
	// IsUnfinished means that the cloud has refused the forwarding rule, so the cloud controller keeps its address.
	IsUnfinished bool
	Annotations  map[string]string
}

// IsIngressGCEs reports whether ingress-gce exposes the Service.
func (s Service) IsIngressGCEs() bool { return s.Exposure > Internal }

// Record is one of external-dns's. It points at Target, or else at a Service of the cluster ServiceOf or of its own.
type Record struct {
	Name, Type, Target string
	Service, ServiceOf string
}

// Source is the Kubernetes object that the record's mark names. It is unique, so that a mark tells its record.
func (r Record) Source() string {
	return "service/" + Namespace + "/" + strings.ToLower(r.Type) + "-" + strings.ReplaceAll(r.Name, "*", "any")
}

// NetworkName is that of the cluster's VPC.
func (c Cluster) NetworkName() string { return cmp.Or(c.Network, c.ID) }

// SubnetName is not Gardener's name for the nodes' subnet, which would be a sign of life.
func (c Cluster) SubnetName() string { return "subnet-" + c.UID("subnet")[:8] }

// NodeName is that of the cluster's only machine.
func (c Cluster) NodeName() string { return c.ID + "-worker-z1-5d8f7-x2k4p" }

// UID gives the same UID in each run for the cluster's object of a name.
func (c Cluster) UID(name string) string {
	sum := sha256.Sum256([]byte(c.ID + "/" + name))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// KubeSystemUID is that of the namespace kube-system.
func (c Cluster) KubeSystemUID() string { return c.UID("kube-system") }

// IngressUID is the value in the ConfigMap kube-system/ingress-uid.
func (c Cluster) IngressUID() string { return strings.ReplaceAll(c.UID("ingress-uid"), "-", "")[:16] }

// PVName is the name that the provisioner gives a volume, with Gardener's prefix.
func (c Cluster) PVName(volume string) string { return "pv--" + c.UID(volume) }

// SnapshotName is the name that the snapshotter gives a volume's snapshot.
func (c Cluster) SnapshotName(volume string) string { return "snapshot-" + c.UID("snapshot/"+volume) }

// aliases gives pairs of a generated part of a name, and the word by which the cases call it.
func (c Cluster) aliases() []string {
	pairs := []string{c.IngressUID(), "{ingress-uid}", c.UID("node"), "{node}"}
	add := func(name string) {
		pairs = append(pairs, c.PVName(name), "{"+name+"}", c.SnapshotName(name), "{"+name+"}")
	}
	for _, volume := range c.Volumes {
		add(volume.Name)
	}
	for _, share := range c.Shares {
		add(share.Name)
	}
	for _, service := range c.Services {
		pairs = append(pairs, "a"+strings.ReplaceAll(c.UID(service.Name), "-", "")[:31], "{"+service.Name+"}")
	}
	return pairs
}
