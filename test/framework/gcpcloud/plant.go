package gcpcloud

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
)

const (
	inZone   = "zones/" + Zone + "/"
	inRegion = "regions/" + Region + "/"
)

func (p *Project) plant(resource string, o object) (id string) {
	return p.Put(resource, string(encode(o)))
}

// PlantDisk makes a disk as the persistent disk CSI driver does under Gardener.
func (p *Project) PlantDisk(clusterID, pvName string) (id string) {
	return p.plant(inZone+"disks/"+pvName, object{
		"sizeGb": "10", "type": inZone + "diskTypes/pd-balanced", "labels": object{"k8s-cluster-name": clusterID},
		"description": string(encode(object{
			"kubernetes.io/created-for/pv/name": pvName, "kubernetes.io/created-for/pvc/name": "data",
			"kubernetes.io/created-for/pvc/namespace": "shop", "storage.gke.io/created-by": "pd.csi.storage.gke.io",
		})),
	})
}

// PlantSnapshot makes a snapshot as the driver does under Gardener: with no label and no metadata.
func (p *Project) PlantSnapshot(name, diskID string) (id string) {
	return p.plant("global/snapshots/"+name, object{
		"description": "Snapshot created by GCE-PD CSI Driver", "sourceDisk": diskID,
	})
}

// PlantMachine makes a node as Gardener does, but without a boot disk.
func (p *Project) PlantMachine(name, clusterID string, attachedDiskIDs ...string) (id string) {
	var disks []object
	for _, disk := range attachedDiskIDs {
		disks = append(disks, object{"source": disk, "deviceName": path.Base(disk), "mode": "READ_WRITE"})
	}
	return p.plant(inZone+"instances/"+name, withItems(object{
		"machineType":  inZone + "machineTypes/n2-standard-2",
		"canIpForward": true,
		"labels":       object{"k8s-cluster-name": clusterID, "name": clusterID[strings.LastIndex(clusterID, "-")+1:]},
		"tags": object{
			"items": []string{clusterID, "kubernetes-io-cluster-" + clusterID, "kubernetes-io-role-node"},
		},
		"networkInterfaces": []object{{"name": "nic0", "network": "global/networks/" + clusterID}},
	}, "disks", disks))
}

// PlantLoadBalancer makes the forwarding rule, the target pool and the firewall of the cloud controller's external load
// balancer, and gives their IDs in that order. It leaves out the health check that all of a cluster's Services share.
// service is "namespace/name", or a name in the namespace default.
func (p *Project) PlantLoadBalancer(clusterID, service string) (ids []string, ip string) {
	if !strings.Contains(service, "/") {
		service = "default/" + service
	}
	name := fmt.Sprintf("a%x", sha256.Sum256([]byte(clusterID+"/"+service)))[:32]
	description := fmt.Sprintf(`{"kubernetes.io/service-name":%q}`, service)
	pool := p.plant(inRegion+"targetPools/"+name, object{"description": description, "sessionAffinity": "NONE"})
	rule := p.plant(inRegion+"forwardingRules/"+name, object{
		"description": description, "IPProtocol": "TCP", "portRange": "443-443", "target": pool,
	})
	ip = text(p.mustDecode(p.Get(rule)), "IPAddress")
	firewall := p.plant("global/firewalls/k8s-fw-"+name, object{
		"description": fmt.Sprintf(`{"kubernetes.io/service-name":%q, "kubernetes.io/service-ip":%q}`, service, ip),
		"network":     "global/networks/" + clusterID, "targetTags": []string{clusterID},
		"sourceRanges": []string{"0.0.0.0/0"}, "destinationRanges": []string{ip},
		"allowed": []object{{"IPProtocol": "tcp", "ports": []string{"443"}}},
	})
	return []string{rule, pool, firewall}, ip
}
