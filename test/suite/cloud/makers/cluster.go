package makers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
)

// Cluster says how a cluster's controllers are set up, and what they are asked for.
type Cluster struct {
	ID string

	// CloudConfig has more lines for the cloud controller's section Global.
	CloudConfig string
	Services    []Service

	// Volumes are the names of PersistentVolumes, each of which gets a snapshot.
	Volumes []string
	// DriverLacksClusterID leaves out --k8s-tag-cluster-id, as the EBS CSI driver's chart does by default.
	DriverLacksClusterID bool

	// ExternalDNSFlags come after those for the provider, the zone and the owner, which is the cluster's ID.
	ExternalDNSFlags []string
	Records          []Record
}

// Service has the type LoadBalancer.
type Service struct {
	Name string
	NLB  bool
}

// UID is the same in each run, because the cloud controller makes its names from it.
func (c Cluster) UID(object string) string {
	sum := sha256.Sum256([]byte(c.ID + "/" + object))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// Record is what external-dns is asked for.
type Record struct {
	Name string
	// Service makes it point at that Service's load balancer. Otherwise it has a Type and a Target.
	Service      string
	Type, Target string
	// ServiceOf is the ID of the cluster that has the Service, if that is another one.
	ServiceOf string
	// SetID makes it a weighted record.
	SetID string
}

// Source is the Kubernetes object that asks for the record. external-dns writes it into the record's marks.
func (r Record) Source() string {
	return "crd/shop/" + strings.ToLower(strings.ReplaceAll(r.Name, "*", "any")+"."+cmp.Or(r.Type, r.Service))
}

// keys are those that the record can have in a State.
func (r Record) keys() (keys []string) {
	for recordType := range strings.FieldsSeq(cmp.Or(r.Type, "A AAAA CNAME")) {
		keys = append(keys, strings.TrimSuffix(recordKind+" "+r.Name+"/"+recordType+"/"+r.SetID, "/"))
	}
	return keys
}
