package openstack

import (
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	cloudController   = "the OpenStack cloud controller"
	ingressController = "the Octavia ingress controller"
	cinderDriver      = "the Cinder CSI driver"
	manilaDriver      = "the Manila CSI driver"
	inDescription     = "The end of the description"
)

var (
	balancerMaker = &provider.Maker{
		Name: cloudController, Kinds: []api.Kind{api.LoadBalancer},
		ClusterID: "The name `" + namePrefix + "ID_NAMESPACE_NAME`",
		Mark:      "the description `Kubernetes external service NAMESPACE/NAME from cluster ID`",
	}
	addressMaker = &provider.Maker{
		Name: cloudController, Kinds: []api.Kind{api.FloatingIP}, ClusterID: inDescription,
		Mark: "the description `Floating IP for Kubernetes external service NAMESPACE/NAME from cluster ID`",
	}
	groupMaker = &provider.Maker{
		Name: cloudController, Kinds: []api.Kind{api.SecurityGroup},
		ClusterID: "The description `Security Group for NAMESPACE/NAME Service LoadBalancer in cluster ID`",
		Mark:      "a name that starts with `" + groupPrefix + "`",
	}
	diskMaker = &provider.Maker{
		Name:      cinderDriver,
		Kinds:     []api.Kind{api.Volume, api.Snapshot},
		ClusterID: "Metadata `" + clusterKey + "=ID`",
		Mark: "the name `pvc-UID`, `pv-ID-UID`, `snapshot-UID` or `ID-UID`, or a name that fits the Kubernetes object in its " +
			"metadata, or any name that ends with a UID if the description is `" + driverDescription + "`",
	}
	backupMaker = &provider.Maker{
		Name: cinderDriver, Kinds: []api.Kind{api.Backup}, OnRequest: true,
		ClusterID: diskMaker.ClusterID, Mark: "the name that it gives a snapshot",
	}
	ingressMaker = &provider.Maker{
		Name: ingressController, Kinds: []api.Kind{api.LoadBalancer, api.SecurityGroup},
		ClusterID: "The name `" + ingressPrefix + "ID_NAMESPACE_NAME`",
		Mark: "the description `Kubernetes Ingress NAME in namespace NAMESPACE from cluster ID`, or " +
			"`Security group created for Ingress NAMESPACE/NAME from cluster ID`",
	}
	ingressAddressMaker = &provider.Maker{
		Name: ingressController, Kinds: []api.Kind{api.FloatingIP}, ClusterID: inDescription,
		Mark: "the description `Floating IP for Kubernetes ingress NAME in namespace NAMESPACE from cluster ID`",
	}
	shareMaker = &provider.Maker{
		Name:      manilaDriver,
		Kinds:     []api.Kind{api.Share},
		OnRequest: true,
		ClusterID: "Metadata `" + shareClusterKey + "=ID`",
		Mark:      "the description `" + shareDescription + "`, and a name that ends with a UID or fits the PersistentVolume in its metadata",
	}
)

// Makers gives the table, for the docs.
func Makers() []provider.Maker {
	return []provider.Maker{
		*balancerMaker,
		*addressMaker,
		*groupMaker,
		*diskMaker,
		*backupMaker,
		*ingressMaker,
		*ingressAddressMaker,
		*shareMaker,
	}
}
