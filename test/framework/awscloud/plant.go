package awscloud

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Tags are a resource's. Where a Plant method takes some, they add to the controller's tags or replace them.
type Tags map[string]string

// Without is the value of a tag that is to be left out.
const Without = "\x00"

// ClusterTag is the key of the tag that says owned or shared.
func ClusterTag(clusterID string) string { return "kubernetes.io/cluster/" + clusterID }

// LoadBalancer is what a controller makes for a Service or an Ingress. It has the parts that its type needs.
type LoadBalancer struct {
	// ID is a classic load balancer's name, or else an ARN.
	ID, Name, DNSName          string
	SecurityGroup, TargetGroup string
}

// IDs are those of the load balancer and its parts.
func (l LoadBalancer) IDs() []string {
	return slices.DeleteFunc([]string{l.ID, l.SecurityGroup, l.TargetGroup}, func(id string) bool { return id == "" })
}

// PlantClassicLoadBalancer does what the cloud controller does for a Service, which is namespace/name.
func (a *Account) PlantClassicLoadBalancer(clusterID, service string, tags ...Tags) LoadBalancer {
	name := balancerName()
	group := a.PlantSecurityGroup("k8s-elb-"+name, Tags{ClusterTag(clusterID): "owned"})
	_, subnet := a.defaultNetwork()
	a.do(newCall("elb:CreateLoadBalancer", append(tagParams("Tags.member", serviceTags(clusterID, service), tags),
		"LoadBalancerName", name, "Subnets.member.1", subnet, "SecurityGroups.member.1", group,
		"Listeners.member.1.Protocol", "TCP", "Listeners.member.1.LoadBalancerPort", "443",
		"Listeners.member.1.InstancePort", "30443")...))
	return LoadBalancer{ID: name, Name: name, DNSName: hostName(name, ""), SecurityGroup: group}
}

// PlantNetworkLoadBalancer does what the cloud controller does for a Service that asks for one.
func (a *Account) PlantNetworkLoadBalancer(clusterID, service string, tags ...Tags) LoadBalancer {
	return a.plantBalancer("network", "TCP", "", serviceTags(clusterID, service), tags)
}

// PlantApplicationLoadBalancer does what the AWS Load Balancer Controller does for an Ingress.
func (a *Account) PlantApplicationLoadBalancer(clusterID, ingress string, tags ...Tags) LoadBalancer {
	marks := Tags{"elbv2.k8s.aws/cluster": clusterID, "ingress.k8s.aws/stack": ingress}
	return a.plantBalancer("application", "HTTP", a.PlantSecurityGroup("k8s-"+randomHex(10), marks), marks, tags)
}

// plantBalancer gives the test's tags to the load balancer alone.
func (a *Account) plantBalancer(balancerType, protocol, group string, marks Tags, tags []Tags) LoadBalancer {
	name := balancerName()
	vpc, subnet := a.defaultNetwork()
	create := newCall("elbv2:CreateLoadBalancer", append(tagParams("Tags.member", marks, tags),
		"Name", name, "Type", balancerType, "Subnets.member.1", subnet)...).with("SecurityGroups.member.1", group)
	balancer := LoadBalancer{
		ID: a.do(create).text("LoadBalancerArn"), Name: name, DNSName: hostName(name, balancerType),
		SecurityGroup: group,
	}
	balancer.TargetGroup = a.do(newCall("elbv2:CreateTargetGroup", append(tagParams("Tags.member", marks, nil),
		"Name", "k8s-"+randomHex(10), "Protocol", protocol, "Port", "30443", "VpcId", vpc)...)).text("TargetGroupArn")
	a.do(newCall("elbv2:CreateListener", "LoadBalancerArn", balancer.ID, "Protocol", protocol, "Port", "80",
		"DefaultActions.member.1.Type", "forward", "DefaultActions.member.1.TargetGroupArn", balancer.TargetGroup))
	return balancer
}

// Protect turns on the deletion protection of a network or application load balancer.
func (a *Account) Protect(arn string) {
	a.do(newCall("elbv2:ModifyLoadBalancerAttributes", "LoadBalancerArn", arn,
		"Attributes.member.1.Key", "deletion_protection.enabled", "Attributes.member.1.Value", "true"))
}

// PlantSecurityGroup makes one that has only these tags.
func (a *Account) PlantSecurityGroup(name string, tags Tags) string {
	return a.plantGroup(name, "Security group "+name, tags)
}

// PlantManagedGroup does what the cloud controller does for a network load balancer, if it is told to.
func (a *Account) PlantManagedGroup(clusterID, name string) string {
	return a.plantGroup(name, "[k8s] Managed SecurityGroup for LoadBalancer", Tags{ClusterTag(clusterID): "owned"})
}

func (a *Account) plantGroup(name, description string, tags Tags) string {
	vpc, _ := a.defaultNetwork()
	return a.create("ec2:CreateSecurityGroup", "security-group", tags, nil,
		"GroupName", name, "GroupDescription", description, "VpcId", vpc).text("groupId")
}

// AllowFrom adds a rule that refers to another security group, as the cloud controller does to the nodes' group.
func (a *Account) AllowFrom(group, source string) { a.Allow(group, Rule{Peer: source}) }

// PlantVolume does what the EBS CSI driver does for a PersistentVolume.
func (a *Account) PlantVolume(clusterID, persistentVolume string, tags ...Tags) string {
	return a.PlantVolumeOf(1, clusterID, persistentVolume, tags...)
}

// PlantVolumeOf is PlantVolume with a size in GiB.
func (a *Account) PlantVolumeOf(size int, clusterID, persistentVolume string, tags ...Tags) string {
	marks := Tags{
		ClusterTag(clusterID): "owned", "KubernetesCluster": clusterID, "ebs.csi.aws.com/cluster": "true",
		"Name": clusterID + "-dynamic-" + persistentVolume, "CSIVolumeName": persistentVolume,
		"kubernetes.io/created-for/pv/name": persistentVolume,
	}
	return a.create("ec2:CreateVolume", "volume", marks, tags, "Size", strconv.Itoa(size), "AvailabilityZone", Region+"a").
		text("volumeId")
}

// PlantVolumes plants many, for pvc-0 and so on.
func (a *Account) PlantVolumes(clusterID string, count int) (ids []string) {
	for i := range count {
		ids = append(ids, a.PlantVolume(clusterID, fmt.Sprint("pvc-", i)))
	}
	return ids
}

// PlantSnapshot does what the EBS CSI driver does for a VolumeSnapshotContent.
func (a *Account) PlantSnapshot(clusterID, name, volumeID string, tags ...Tags) string {
	return a.create("ec2:CreateSnapshot", "snapshot", snapshotTags(clusterID, name), tags, "VolumeId", volumeID).
		text("snapshotId")
}

// PlantImageSnapshot plants a snapshot like PlantSnapshot's, from which an AMI has been made.
func (a *Account) PlantImageSnapshot(clusterID, name string) (snapshot, image string) {
	// moto makes a snapshot of its own for each image.
	image = a.do(newCall("ec2:RegisterImage", "Name", name)).text("imageId")
	snapshot = a.do(newCall(imageKind.list, "ImageId.1", image)).text("snapshotId")
	a.tag(snapshot, snapshotTags(clusterID, name))
	return snapshot, image
}

// PlantNetworkInterface makes a detached one, as the VPC CNI leaves them.
func (a *Account) PlantNetworkInterface(clusterID string, tags ...Tags) string {
	_, subnet := a.defaultNetwork()
	marks := Tags{"cluster.k8s.amazonaws.com/name": clusterID, "node.k8s.amazonaws.com/instance_id": "i-0123456789"}
	return a.create("ec2:CreateNetworkInterface", "network-interface", marks, tags,
		"SubnetId", subnet, "Description", "aws-K8S-i-0123456789").text("networkInterfaceId")
}

// PlantInfrastructure makes what a platform makes for a cluster: a VPC, a NAT gateway, a security group and an
// instance with its root disk. Each has the cluster's tag, and no maker's mark.
func (a *Account) PlantInfrastructure(clusterID string) (instance, rootDisk, securityGroup string) {
	owned := Tags{ClusterTag(clusterID): "owned"}
	a.PlantNetwork(owned)
	a.PlantGateway(owned)
	instance = a.PlantMachine(owned)
	return instance, a.TagRootDisk(instance, owned), a.PlantSecurityGroup(clusterID+"-nodes", owned)
}

// TagRootDisk gives the ID of the disk that goes with an instance.
func (a *Account) TagRootDisk(instance string, tags Tags) string {
	disk := a.do(newCall(volumeKind.list, "Filter.1.Name", "attachment.instance-id", "Filter.1.Value.1", instance)).
		text("volumeId")
	a.tag(disk, tags)
	return disk
}

// PlantMachine makes a running instance that has only these tags.
func (a *Account) PlantMachine(tags Tags) string {
	_, subnet := a.defaultNetwork()
	return a.create("ec2:RunInstances", "instance", tags, nil,
		"ImageId", "ami-12345678", "MinCount", "1", "MaxCount", "1", "SubnetId", subnet).text("instanceId")
}

// StopMachine stops an instance, as a hibernation may.
func (a *Account) StopMachine(id string) { a.do(newCall("ec2:StopInstances", "InstanceId.1", id)) }

// TerminateMachine leaves the instance in the listings, as AWS does for an hour.
func (a *Account) TerminateMachine(id string) {
	a.do(newCall("ec2:TerminateInstances", "InstanceId.1", id))
}

// PlantNetwork makes a VPC that has only these tags.
func (a *Account) PlantNetwork(tags Tags) string {
	return a.create("ec2:CreateVpc", "vpc", tags, nil, "CidrBlock", "10.250.0.0/16").text("vpcId")
}

// PlantGateway makes a NAT gateway that has only these tags.
func (a *Account) PlantGateway(tags Tags) string {
	_, subnet := a.defaultNetwork()
	return a.create("ec2:CreateNatGateway", "natgateway", tags, nil, "SubnetId", subnet, "ConnectivityType", "private").
		text("natGatewayId")
}

// PlantVolumeIn is like PlantVolume, in another region than Region.
func (a *Account) PlantVolumeIn(region, clusterID, persistentVolume string) string {
	marks := Tags{ClusterTag(clusterID): "owned", "CSIVolumeName": persistentVolume}
	call := newCall("ec2:CreateVolume", append(tagParams("TagSpecification.1.Tag", marks, nil),
		"TagSpecification.1.ResourceType", "volume", "Size", "1", "AvailabilityZone", region+"a")...)
	call.Region = region
	return a.do(call).text("volumeId")
}

// Register makes an instance a target of a load balancer.
func (a *Account) Register(balancer LoadBalancer, instance string) {
	if balancer.TargetGroup == "" {
		a.do(newCall("elb:RegisterInstancesWithLoadBalancer", "LoadBalancerName", balancer.ID,
			"Instances.member.1.InstanceId", instance))
		return
	}
	a.do(newCall("elbv2:RegisterTargets", "TargetGroupArn", balancer.TargetGroup, "Targets.member.1.Id", instance))
}

// Attach attaches a volume or a network interface to an instance.
func (a *Account) Attach(id, instance string) {
	if kindOf(id) == interfaceKind {
		a.do(newCall("ec2:AttachNetworkInterface", "NetworkInterfaceId", id, "InstanceId", instance, "DeviceIndex", "1"))
		return
	}
	a.do(newCall("ec2:AttachVolume", "VolumeId", id, "InstanceId", instance, "Device", "/dev/xvdf"))
}

// Detach undoes Attach for a volume.
func (a *Account) Detach(volume, instance string) {
	a.do(newCall("ec2:DetachVolume", "VolumeId", volume, "InstanceId", instance, "Device", "/dev/xvdf"))
}

func (a *Account) create(name, resourceType string, marks Tags, tags []Tags, params ...string) *element {
	if tagged := tagParams("TagSpecification.1.Tag", marks, tags); len(tagged) > 0 {
		params = slices.Concat(params, tagged, []string{"TagSpecification.1.ResourceType", resourceType})
	}
	return a.do(newCall(name, params...))
}

func (a *Account) tag(id string, tags Tags) {
	a.do(newCall("ec2:CreateTags", append(tagParams("Tag", tags, nil), "ResourceId.1", id)...))
}

func (a *Account) defaultNetwork() (vpc, subnet string) {
	a.network.Do(func() {
		subnets := a.do(newCall("ec2:DescribeSubnets"))
		a.network.vpc, a.network.subnet = subnets.text("vpcId"), subnets.text("subnetId")
	})
	return a.network.vpc, a.network.subnet
}

func serviceTags(clusterID, service string) Tags {
	return Tags{ClusterTag(clusterID): "owned", "kubernetes.io/service-name": service}
}

func snapshotTags(clusterID, name string) Tags {
	return Tags{ClusterTag(clusterID): "owned", "CSIVolumeSnapshotName": name, "ebs.csi.aws.com/cluster": "true"}
}

func merge(marks Tags, tags []Tags) Tags {
	all := Tags{}
	for _, more := range append([]Tags{marks}, tags...) {
		maps.Copy(all, more)
	}
	maps.DeleteFunc(all, func(_, value string) bool { return value == Without })
	return all
}

func tagParams(prefix string, marks Tags, tags []Tags) (params []string) {
	all := merge(marks, tags)
	for i, key := range slices.Sorted(maps.Keys(all)) {
		member := fmt.Sprint(prefix, ".", i+1)
		params = append(params, member+".Key", key, member+".Value", all[key])
	}
	return params
}

// balancerName is like the cloud controller's, which it makes from a Service's UID.
func balancerName() string { return "a" + randomHex(31) }

func randomHex(digits int) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(rand.Text())))[:digits]
}

// DefaultVPC gives the VPC that the Plant methods use.
func (a *Account) DefaultVPC() string {
	vpc, _ := a.defaultNetwork()
	return vpc
}
