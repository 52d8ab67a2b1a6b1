package aws

import (
	"path"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const nodeClassTag, without = "karpenter.k8s.aws/ec2nodeclass", awscloud.Without

// plantInterfaceWith makes a detached one that has only these tags.
func (a *account) plantInterfaceWith(tags awscloud.Tags) string {
	return a.PlantNetworkInterface("", awscloud.Tags{
		"cluster.k8s.amazonaws.com/name": without, "node.k8s.amazonaws.com/instance_id": without,
	}, tags)
}

func (a *account) plantServicesAddress(clusterID string) string {
	return a.PlantAddress(awscloud.Tags{"elbv2.k8s.aws/cluster": clusterID, "service.k8s.aws/stack": "shop/db"})
}

// plantWhatHoldsNoData gives the IDs of what goes without anybody's word.
func (a *account) plantWhatHoldsNoData(clusterID string) []string {
	return append(a.PlantAutoModeLoadBalancer(clusterID, "shop/ingress").IDs(),
		a.plantInterfaceWith(awscloud.Tags{
			awscloud.ClusterTag(clusterID): "owned", "eks:eni:owner": "eks-vpc-resource-controller",
		}),
		a.plantInterfaceWith(awscloud.KarpenterTags(clusterID)), a.PlantLaunchTemplate(clusterID),
		a.PlantKarpenterProfile(awscloud.Region, clusterID, true), a.PlantKarpenterProfile(awscloud.Region, clusterID, false))
}

func (a *account) plantWhatHoldsDataOrWorkloads(clusterID string) []string {
	return []string{
		a.PlantMachine(awscloud.KarpenterTags(clusterID)), a.PlantAccessPoint(clusterID),
		a.PlantAutoModeVolume(clusterID, "pvc-1"),
	}
}

func TestWhatKarpenterAutoModeAndPodsLeaveIsDeletedAndNothingOfANeighbour(t *testing.T) {
	a, g := newAccount(t)
	a.SetPageSize(2)
	theirs, ours := a.plantWhatHoldsNoData(neighbour), a.plantWhatHoldsNoData(prod)
	theirs = append(
		theirs,
		a.PlantKarpenterProfile("us-east-2", prod, true),
		a.PlantKarpenterProfile("us-east-2", prod, false),
	)

	result := a.delete()

	g.Expect(result).To(exitWith(exitClean))
	g.Expect(result.states()).To(Equal(all("Deleted", ours...)))
	g.Expect(a.Existing(slices.Concat(ours, theirs)...)).To(Equal(theirs))
}

func TestWhatHoldsDataOrRunsWorkloadsIsOnlyReportedUntilKindsNamesIt(t *testing.T) {
	a, g := newAccount(t)
	ours, theirs := a.plantWhatHoldsDataOrWorkloads(prod), a.plantWhatHoldsDataOrWorkloads(neighbour)

	reported := a.delete(allDisks)

	g.Expect(reported.Clusters).To(ConsistOf(HaveField("Life", "NoSign")))
	g.Expect(idsOf(reported.Resources)).To(ConsistOf(ours))
	g.Expect(reported.states()).To(HaveEach(HaveSuffix("is deleted only if kinds names it")))
	g.Expect(a.changes()).To(BeEmpty())

	const kinds = "--kinds=Machine,AccessPoint,Volume"
	g.Expect(a.delete(kinds)).To(exitWith(exitLeft))
	g.Expect(a.Existing(ours...)).To(Equal(ours[1:]), "data needs the operator's word too")

	g.Expect(a.delete(kinds, allDisks).states()).To(Equal(all("Deleted", ours[1:]...)))
	g.Expect(a.Existing(slices.Concat(ours, theirs)...)).To(Equal(theirs))
}

func TestWhatLacksItsMakersMarkOrIsManagedByAWSIsNamedAndNeverDeleted(t *testing.T) {
	a, g := newAccount(t)
	noMark := awscloud.Tags{nodeClassTag: without}
	expected := all("Left: "+unmarked,
		a.PlantLaunchTemplate(prod, noMark), a.PlantKarpenterProfile(awscloud.Region, prod, true, noMark),
		a.PlantAccessPoint(prod, awscloud.Tags{"efs.csi.aws.com/cluster": without}), a.PlantAddress(ownedBy(prod)),
		a.plantInterfaceWith(ownedBy(prod)))
	managed, tags := a.PlantMachine(awscloud.KarpenterTags(prod)), awscloud.KarpenterTags(prod)
	a.Manage(managed)
	tags["aws:autoscaling:groupName"] = "workers"
	expected[managed] = "Left: it is managed by eks.amazonaws.com"
	expected[a.PlantMachine(tags)] = "Left: it belongs to the Auto Scaling group workers"

	g.Expect(a.delete(
		allDisks,
		"--addresses=all",
		"--kinds=LaunchTemplate,InstanceProfile,AccessPoint,FloatingIP,NetworkInterface,Machine",
	).states()).To(Equal(expected))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestAnInstanceProfileGoesOnlyAfterItsMachines(t *testing.T) {
	a, g := newAccount(t)
	profile, machine := a.PlantKarpenterProfile(awscloud.Region, prod, true), a.PlantMachine(awscloud.KarpenterTags(prod))
	a.UseProfile(machine, profile)

	g.Expect(a.delete().states()).To(HaveKeyWithValue(profile, "Left: it is used by "+machine+", which is not deleted"))
	g.Expect(a.delete("--kinds=Machine,InstanceProfile").states()).To(Equal(all("Deleted", machine, profile)))
	g.Expect(a.changes()).
		To(HaveExactElements("ec2:TerminateInstances", "iam:RemoveRoleFromInstanceProfile", "iam:DeleteInstanceProfile"))
}

func TestAMachineStaysIfItsTerminationWouldDeleteAKeptDiskOrAPersistentVolume(t *testing.T) {
	a, g := newAccount(t)
	plain := a.PlantMachine(awscloud.KarpenterTags(prod))
	a.TagRootDisk(plain, awscloud.KarpenterTags(prod))
	expected := all("Deleted", plain)
	for _, tags := range []awscloud.Tags{{"teardown-keep": ""}, {"CSIVolumeName": "pvc-1"}} {
		machine := a.PlantMachine(awscloud.KarpenterTags(prod))
		expected[machine] = "Left: its termination would delete the volume " + a.TagRootDisk(machine, tags)
	}

	g.Expect(a.delete("--kinds=Machine").states()).To(Equal(expected))
}

func TestAMachineWithTerminationProtectionIsLeftAndNotAskedForAgain(t *testing.T) {
	a, g := newAccount(t)
	machine := a.PlantMachine(awscloud.KarpenterTags(prod))
	a.Inject(
		awscloud.Fault{Call: "ec2:TerminateInstances", Times: awscloud.Always, Status: 400, Code: "OperationNotPermitted"},
	)

	g.Expect(a.delete("--kinds=Machine").states()).To(HaveKeyWithValue(machine, ContainSubstring("OperationNotPermitted")))
	g.Expect(a.changes()).To(HaveLen(1))
}

func TestAnElasticIPNeedsTheOperatorsWordAndIsNeverDisassociated(t *testing.T) {
	a, g := newAccount(t)
	free, used, theirs := a.plantServicesAddress(prod), a.plantServicesAddress(prod), a.plantServicesAddress(neighbour)
	user := a.plantInterfaceWith(nil)
	a.Associate(used, user)

	g.Expect(a.delete().states()).To(Equal(all("Left: no inventory says that it was meant to go", free, used)))
	g.Expect(a.delete("--addresses=all", "--wait=0s").states()).
		To(Equal(map[string]string{free: "Deleted", used: "Left: it is associated with " + user}))
	g.Expect(a.Existing(free, used, theirs)).To(ConsistOf(used, theirs))
}

func TestTheAccessPointOfARetainedPersistentVolumeIsKept(t *testing.T) {
	a, g := newAccount(t)
	retained, other := a.PlantAccessPoint(prod), a.PlantAccessPoint(prod)

	result := a.delete("--kinds=AccessPoint", allDisks, a.inventory(meantToStay("Volume", "fs-1::"+path.Base(retained))))

	g.Expect(result.states()).
		To(Equal(map[string]string{retained: "Kept: the inventory says that it is meant to stay", other: "Deleted"}))
}

func TestTheRegionsOfAnAccountShareEachCallToIAM(t *testing.T) {
	a, g := newAccount(t)
	a.SetPageSize(2)
	here, there := a.PlantKarpenterProfile(awscloud.Region, prod, false), a.PlantKarpenterProfile("us-east-2", prod, true)
	a.PlantKarpenterProfile(awscloud.Region, neighbour, true)
	a.PlantInstanceProfile("/", "bastion", nil)

	result := a.list("--region=us-east-2,us-west-2", "--kinds=InstanceProfile")

	g.Expect(result.Resources).To(ConsistOf(And(HaveField("ID", here), HaveField("Region", awscloud.Region)),
		And(HaveField("ID", there), HaveField("Region", "us-east-2"))))
	g.Expect(a.count("iam:ListInstanceProfiles")).To(Equal(2))
	g.Expect(a.count("iam:GetInstanceProfile")).To(Equal(2))
}
