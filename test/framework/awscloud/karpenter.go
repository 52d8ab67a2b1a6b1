package awscloud

import (
	"fmt"
	"math/rand/v2"
)

// KarpenterTags are those of a machine of Karpenter's, and of its disk and its interface.
func KarpenterTags(clusterID string) Tags {
	return merge(nodeClassTags(clusterID), []Tags{{"karpenter.sh/nodepool": "default"}})
}

func nodeClassTags(clusterID string) Tags {
	return Tags{
		ClusterTag(clusterID): "owned", "eks:eks-cluster-name": clusterID, "karpenter.k8s.aws/ec2nodeclass": "default",
	}
}

// PlantLaunchTemplate does what Karpenter does for an EC2NodeClass.
func (a *Account) PlantLaunchTemplate(clusterID string, tags ...Tags) string {
	return a.create("ec2:CreateLaunchTemplate", "launch-template", nodeClassTags(clusterID), tags,
		"LaunchTemplateName", "karpenter.k8s.aws/"+randomHex(16), "LaunchTemplateData.ImageId", "ami-12345678").
		text("launchTemplateId")
}

// PlantKarpenterProfile does what Karpenter does for an EC2NodeClass in a region. Its older versions set no path.
func (a *Account) PlantKarpenterProfile(region, clusterID string, withPath bool, tags ...Tags) string {
	path := "/"
	if withPath {
		path = "/karpenter/" + region + "/" + clusterID + "/" + randomHex(8) + "/"
	}
	marks := merge(nodeClassTags(clusterID), append([]Tags{{"topology.kubernetes.io/region": region}}, tags...))
	return a.PlantInstanceProfile(path, fmt.Sprint(clusterID, "_", rand.Uint64()), marks)
}

// PlantAutoModeLoadBalancer does what EKS Auto Mode does for an Ingress.
func (a *Account) PlantAutoModeLoadBalancer(clusterID, ingress string) LoadBalancer {
	marks := Tags{"eks:eks-cluster-name": clusterID, "ingress.eks.amazonaws.com/stack": ingress}
	return a.plantBalancer("application", "HTTP", a.PlantSecurityGroup("k8s-"+randomHex(10), marks), marks, nil)
}

// PlantAutoModeVolume does what EKS Auto Mode does for a PersistentVolume.
func (a *Account) PlantAutoModeVolume(clusterID, persistentVolume string) string {
	marks := Tags{"eks:eks-cluster-name": clusterID, "CSIVolumeName": persistentVolume}
	id := a.create("ec2:CreateVolume", "volume", marks, nil, "Size", "20", "VolumeType", "gp3",
		"AvailabilityZone", Region+"a").text("volumeId")
	a.Manage(id)
	return id
}

// Manage makes a resource EKS's. EC2 then lists it only for a call that has IncludeManagedResources.
func (a *Account) Manage(id string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.managed[id] = true
}
