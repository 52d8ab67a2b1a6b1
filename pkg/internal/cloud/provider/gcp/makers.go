package gcp

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/externaldns"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	cloudController = "the GCP cloud controller"
	ingressGCE      = "ingress-gce"
	diskCSI         = "the persistent disk CSI driver"
	filestoreCSI    = "the Filestore CSI driver"

	inLabels = "The label `" + gardenerLabel + "`, `" + gkeNameLabel + "` or `" + ownershipLabel + "`"
)

var (
	partKinds = []api.Kind{api.LoadBalancer, api.LoadBalancerPart, api.FloatingIP, api.SecurityGroup}

	serviceMaker = &provider.Maker{
		Name: cloudController, Kinds: partKinds, NeedsWitness: true,
		ClusterID: "The target tag of the firewall `k8s-fw-NAME`, which goes last",
		Mark:      "the NAME `a` and the Service's UID, and `" + serviceNameKey + "` in the description",
	}
	sharedMaker = &provider.Maker{
		Name:         cloudController,
		Kinds:        []api.Kind{api.LoadBalancerPart, api.SecurityGroup},
		NeedsWitness: true,
		ClusterID:    "The target tag of a firewall with the same KEY, or the owner of a backend service that uses the instance group",
		Mark:         "the name `k8s-KEY-node`, `k8s-KEY-node-hc`, `k8s-KEY-node-http-hc`, `k8s-KEY-internal-*` or `k8s-ig--KEY`",
	}
	routeMaker = &provider.Maker{
		Name: cloudController, Kinds: []api.Kind{api.Route}, NeedsWitness: true,
		ClusterID: "The name `ID-UID`. If the ID is cut at 26 characters, also its machine's tag or its network's name",
		Mark:      "the description `" + routeDescription + "`",
	}
	ingressMaker = &provider.Maker{
		Name:         ingressGCE,
		Kinds:        partKinds,
		NeedsWitness: true,
		ClusterID:    "The HASH of kube-system's UID, which the inventory gives",
		Mark:         "the name `k8s2-HASH-*` or `k8s2-TYPE-HASH-*`, or a Service's forwarding rule in front of such a backend service",
	}
	backendMaker = &provider.Maker{
		Name:         ingressGCE,
		Kinds:        partKinds,
		NeedsWitness: true,
		ClusterID:    "kube-system's UID in an endpoint group's description. For the rest, such a group or a firewall with the same KEY",
		Mark:         "`" + clusterUIDKey + "` in the description, or the name `k8s1-KEY-*`, or `k8s-TYPE-*--KEY`",
	}
	diskMaker = &provider.Maker{
		Name:      diskCSI,
		Kinds:     []api.Kind{api.Volume},
		ClusterID: inLabels,
		Mark:      "a description with `" + createdByKey + "` that names the disk, or one that ends with `" + driverSentence[1:] + "`",
	}
	snapshotMaker = &provider.Maker{
		Name: diskCSI, Kinds: []api.Kind{api.Snapshot}, ClusterID: "That of its disk, while the disk exists",
		Mark: "a description that names its VolumeSnapshotContent, or the same sentence",
	}
	imageMaker = &provider.Maker{
		Name: diskCSI, Kinds: []api.Kind{api.Snapshot}, NamedOnly: true,
		ClusterID: snapshotMaker.ClusterID, Mark: "the same, on an image",
	}
	shareMaker = &provider.Maker{
		Name: filestoreCSI, Kinds: []api.Kind{api.Share}, ClusterID: inLabels, Mark: "the label `" + filestoreCreatedBy + "`",
	}
	backupMaker = &provider.Maker{
		Name: filestoreCSI, Kinds: []api.Kind{api.Backup}, NamedOnly: true, ClusterID: inLabels, Mark: shareMaker.Mark,
	}
)

// Makers gives the table, for the docs.
func Makers() []provider.Maker {
	return []provider.Maker{
		*serviceMaker, *sharedMaker, *routeMaker, *ingressMaker, *backendMaker,
		*diskMaker, *snapshotMaker, *imageMaker, *shareMaker, *backupMaker, *externaldns.Maker,
	}
}
