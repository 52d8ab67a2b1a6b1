package aws

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const unmarked = "it has the cluster's ID, and no mark of a known controller"

func TestEveryKindIsDeletedAndNothingOfAClusterWithALongerID(t *testing.T) {
	a, g := newAccount(t)
	ours, theirs := a.plantEveryKind(prod), a.plantEveryKind(neighbour)

	result := a.delete(allDisks, allSnapshots)

	g.Expect(result).To(And(exitWith(exitClean), HaveField("Account", a.ID), HaveField("Region", awscloud.Region)))
	g.Expect(result.states()).To(Equal(all("Deleted", ours...)))
	g.Expect(result.Resources).To(ContainElement(And(HaveField("Kind", "LoadBalancer"), HaveField("Name", "shop/web"))))
	g.Expect(a.Existing(slices.Concat(ours, theirs)...)).To(Equal(theirs))
	// In the wrong order, some would have been refused and asked for again.
	g.Expect(a.changes()).To(HaveLen(len(ours)))
}

func TestWhatHasOnlyOneOfTheTwoMarksIsNamedAndNeverDeleted(t *testing.T) {
	a, g := newAccount(t)
	instance, rootDisk, _ := a.PlantInfrastructure(prod)
	nic := a.PlantNetworkInterface(prod)
	a.Attach(nic, instance)
	noCluster := awscloud.Tags{awscloud.ClusterTag(prod): awscloud.Without}
	volume := a.PlantVolume(prod, "pvc-1", noCluster)
	snapshot := a.PlantSnapshot(prod, "", rootDisk, awscloud.Tags{"CSIVolumeSnapshotName": awscloud.Without})
	a.PlantSecurityGroup("k8s-elb-a1", nil)
	apiServer := a.PlantClassicLoadBalancer(prod, "", awscloud.Tags{"kubernetes.io/service-name": awscloud.Without})

	result := a.delete(allDisks, allSnapshots, "--even-if-alive")

	g.Expect(result.states()).To(Equal(map[string]string{
		apiServer.SecurityGroup: "Left: it is used by " + apiServer.ID + ", which is not deleted",
		volume:                  "Left: its cluster ID is not in the tag that the EBS CSI driver writes",
		snapshot:                "Left: " + unmarked,
	}))
	g.Expect(idsOf(result.Platform)).To(ContainElements(instance, rootDisk, nic, apiServer.ID))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestAClusterThatIsGoingAndHasOnlyItsInfrastructureIsClean(t *testing.T) {
	a, g := newAccount(t)
	a.PlantInfrastructure(prod)

	g.Expect(a.delete(allDisks, "--even-if-alive")).To(And(exitWith(exitClean), HaveField("Resources", BeEmpty()),
		HaveField("Platform", HaveLen(5))))
	g.Expect(a.changes()).To(BeEmpty())
	g.Expect(a.count("ec2:DescribeInstances")).To(Equal(2))
}

func TestADiskNeedsTheInventoryOrTheOperatorsWord(t *testing.T) {
	a, g := newAccount(t)
	disks := a.PlantVolumes(prod, 3)
	inventory := a.inventory(meantToGo("Volume", disks[0]), meantToStay("Volume", "aws://eu-west-1a/"+disks[1]))

	result := a.delete(inventory)

	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(result.states()).To(Equal(map[string]string{
		disks[0]: "Deleted",
		disks[1]: "Kept: the inventory says that it is meant to stay",
		disks[2]: "Left: no inventory says that it was meant to go",
	}))
	g.Expect(a.Existing(disks...)).To(Equal(disks[1:]))

	g.Expect(a.delete(inventory, allDisks)).To(exitWith(exitClean))
	g.Expect(a.Existing(disks...)).To(Equal(disks[1:2]))
}

func TestAHandleThatNamesAnotherClustersResourceDeletesNothing(t *testing.T) {
	a, g := newAccount(t)
	disk := a.PlantVolume(neighbour, "pvc-1")
	snapshot, balancer := a.PlantSnapshot(neighbour, "snapshot-1", disk), a.PlantNetworkLoadBalancer(neighbour, "a/b")

	result := a.delete(allDisks, allSnapshots, a.inventory(
		meantToGo("Volume", disk), meantToGo("Snapshot", snapshot), meantToGo("LoadBalancer", balancer.DNSName)))

	g.Expect(result.states()).To(Equal(all(
		"Left: the inventory names it, but it lacks the marks of cluster "+prod+"; it has the ID "+neighbour,
		disk, snapshot, balancer.DNSName)))
	g.Expect(result.Gone).To(BeEmpty())
	g.Expect(a.changes()).To(BeEmpty())
}

func TestOnlyHandlesOfThisCloudAndRegionAreProvenGone(t *testing.T) {
	a, g := newAccount(t)
	a.PlantVolume(neighbour, "pvc-1")
	gone := []thing{
		{Kind: "Volume", ID: "vol-0123456789abcdef0"},
		{Kind: "Snapshot", ID: "snap-0123456789abcdef0"},
		{Kind: "LoadBalancer", ID: "a1-2.eu-west-1.elb.amazonaws.com"},
	}
	things := []thing{
		meantToGo("LoadBalancer", "a1-2.us-east-1.elb.amazonaws.com"),
		{Kind: "Volume", ID: "vol-0123456789abcdef1", State: "Awaited", Driver: "csi.example.com"},
	}
	for _, thing := range gone {
		things = append(things, meantToGo(thing.Kind, thing.ID))
	}

	g.Expect(a.list(a.inventory(things...))).To(And(HaveField("Gone", BeEmpty()), HaveField("NotFound", gone)))
	g.Expect(a.list(a.inventory(things...), "--expect-account", a.ID, "--expect-region", a.region)).
		To(And(HaveField("Gone", gone), HaveField("Resources", BeEmpty())))
}

func TestAnAttachedDiskIsAwaitedAndNeverDetached(t *testing.T) {
	a, g := newAccount(t)
	instance := a.PlantMachine(nil)
	disk := a.PlantVolume(prod, "pvc-1")
	a.Attach(disk, instance)

	result := a.delete(allDisks, "--wait=0s")

	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(result.states()).To(Equal(all("Left: it is attached to instance "+instance, disk)))
	g.Expect(a.changes()).To(BeEmpty())

	a.after("ec2:DescribeVolumes", a.count("ec2:DescribeVolumes")+2, func() { a.Detach(disk, instance) })
	g.Expect(a.delete(allDisks).states()).To(Equal(all("Deleted", disk)))
	g.Expect(a.changes()).To(ConsistOf("ec2:DeleteVolume"))
}

func TestWhatIsProtectedOrSharedIsKeptWithWhatItUses(t *testing.T) {
	a, g := newAccount(t)
	protected := a.PlantApplicationLoadBalancer(prod, "shop/ingress")
	a.Protect(protected.ID)
	shared := a.PlantClassicLoadBalancer(prod, "shop/web", awscloud.Tags{awscloud.ClusterTag(neighbour): "shared"})
	sharedDisk := a.PlantVolume(prod, "pvc-1", awscloud.Tags{awscloud.ClusterTag(prod): "shared"})
	twoOwners := a.PlantVolume(prod, "pvc-2", awscloud.Tags{awscloud.ClusterTag(neighbour): "owned"})
	backup := a.PlantSnapshot(prod, "snapshot-1", sharedDisk, awscloud.Tags{"aws:backup:source-resource": sharedDisk})
	base, image := a.PlantImageSnapshot(prod, "snapshot-2")

	result := a.delete(allDisks, allSnapshots)

	g.Expect(result).To(exitWith(exitClean))
	g.Expect(result.states()).To(Equal(map[string]string{
		protected.ID:            "Kept: it has deletion protection",
		protected.TargetGroup:   "Kept: it is used by " + protected.ID + ", which is not deleted",
		protected.SecurityGroup: "Kept: it is used by " + protected.ID + ", which is not deleted",
		shared.ID:               "Kept: it is shared with cluster " + neighbour,
		shared.SecurityGroup:    "Kept: it is used by " + shared.ID + ", which is not deleted",
		sharedDisk:              "Kept: it is marked as shared",
		twoOwners:               "Kept: it is shared with cluster " + neighbour,
		backup:                  "Kept: AWS Backup has tagged it",
		base:                    "Kept: image " + image + " is made from it",
	}))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestProtectionThatIsTurnedOnAfterTheListingKeepsTheLoadBalancer(t *testing.T) {
	a, g := newAccount(t)
	balancer := a.PlantNetworkLoadBalancer(prod, "shop/db")
	a.after("elbv2:DescribeLoadBalancerAttributes", 1, func() { a.Protect(balancer.ID) })

	g.Expect(a.delete().states()).To(HaveKeyWithValue(balancer.ID, "Kept: it has deletion protection"))
	g.Expect(a.Existing(balancer.IDs()...)).To(HaveLen(2))
}

func TestASecurityGroupThatAnotherGroupsRuleNamesIsNotForced(t *testing.T) {
	a, g := newAccount(t)
	held := a.PlantClassicLoadBalancer(prod, "shop/web")
	nodes := a.PlantSecurityGroup("nodes", awscloud.Tags{awscloud.ClusterTag(prod): "owned"})
	a.Allow(nodes, tcp(5432, held.SecurityGroup, ""))
	marks := awscloud.Tags{"elbv2.k8s.aws/cluster": prod, "ingress.k8s.aws/stack": "shop/ingress"}
	front, back := a.PlantSecurityGroup("k8s-front", marks), a.PlantSecurityGroup("k8s-traffic", marks)
	a.AllowFrom(back, front)
	a.AllowFrom(back, back)

	g.Expect(a.delete().states()).To(Equal(map[string]string{
		held.ID: "Deleted", front: "Deleted", back: "Deleted", nodes: "Left: " + unmarked,
		held.SecurityGroup: "Left: it is used by " + nodes + ", which is not deleted",
	}))
	g.Expect(a.changes()).To(HaveLen(3))
}

func TestWhatALoadBalancerUsesStaysWhenKindsLeavesLoadBalancersOut(t *testing.T) {
	a, g := newAccount(t)
	balancer := a.PlantApplicationLoadBalancer(prod, "shop/ingress")

	g.Expect(a.delete("--kinds=TargetGroup,SecurityGroup").states()).To(Equal(all(
		"Left: it is used by "+balancer.ID+", which is not deleted", balancer.TargetGroup, balancer.SecurityGroup)))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestWhatANamesakeHasLeftIsNamedAndNotDeleted(t *testing.T) {
	a, g := newAccount(t)
	disks, then := a.PlantVolumes(prod, 2), time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	snapshot, balancer := a.PlantSnapshot(prod, "snapshot-1", disks[0]), a.PlantNetworkLoadBalancer(prod, "shop/db")
	for _, id := range []string{disks[0], snapshot, balancer.ID} {
		a.Backdate(id, then)
	}
	nic := a.PlantNetworkInterface(prod, awscloud.Tags{"node.k8s.amazonaws.com/createdAt": then.Format(time.RFC3339)})

	result := a.delete(allDisks, allSnapshots, "--cluster-created=2021-01-01")

	expected := all("Left: it is older than this cluster: it was made at 2020-01-02T03:04:05Z",
		disks[0], snapshot, balancer.ID, nic)
	expected[disks[1]] = "Deleted"
	expected[balancer.TargetGroup] = "Left: it is used by " + balancer.ID + ", which is not deleted"
	g.Expect(result.states()).To(Equal(expected))
	g.Expect(a.changes()).To(HaveLen(1))
}

func TestWithMoreThanMaxDeletionsNothingIsDeleted(t *testing.T) {
	a, g := newAccount(t)
	a.PlantVolumes(prod, 3)

	g.Expect(a.delete(allDisks, "--max-deletions=2")).To(And(exitWith(exitLeft),
		HaveField("Error", "3 resources would be deleted, and the limit is 2, so nothing is deleted")))
	g.Expect(a.changes()).To(BeEmpty())
}
