package aws

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const otherServices = "all services that the tagging API covers"

func TestSeveralClusterIDsMeanEachOfThem(t *testing.T) {
	a, g := newAccount(t)
	first, second := a.PlantVolume("first", "pvc-1"), a.PlantVolume("second", "pvc-1")
	a.PlantVolume(neighbour, "pvc-1")

	for _, args := range [][]string{
		{"--cluster-id=first,second"},
		{"--cluster-id=first", "--cluster-id=second"},
		{"--cluster-id=@" + a.file("first\r\nsecond # since May\r\n")},
	} {
		g.Expect(a.run(t.Context(), "list", append(args, allDisks)...)).To(And(exitWith(exitLeft),
			HaveField("Resources", HaveExactElements(
				And(HaveField("ID", first), HaveField("ClusterID", "first")),
				And(HaveField("ID", second), HaveField("ClusterID", "second"))))), args[0])
	}

	a.PlantControlPlane("second")
	g.Expect(a.run(t.Context(), "delete", "--cluster-id=first,second", allDisks, "--yes")).
		To(HaveField("Error", HavePrefix("cluster second is alive")))
	g.Expect(a.Existing(first, second)).To(ConsistOf(second))
}

func TestSeveralRegionsMeanEachOfThem(t *testing.T) {
	a, g := newAccount(t)
	here, there := a.PlantVolume(prod, "pvc-1"), a.PlantVolumeIn("us-east-2", prod, "pvc-2")

	result := a.delete(allDisks, "--region=us-east-2")

	g.Expect(result).To(exitWith(exitClean))
	g.Expect(result.states()).To(Equal(all("Deleted", here, there)))
	g.Expect(result.Looked).To(ConsistOf(HaveField("Region", awscloud.Region), HaveField("Region", "us-east-2")))
}

func TestAnIDThatNothingHasSaysSoWithItsNearMatches(t *testing.T) {
	a, g := newAccount(t)
	a.PlantVolume(prod, "pvc-1")
	a.PlantVolume("unrelated", "pvc-1")

	g.Expect(a.runForPeople(t.Context(), "list", "--cluster-id=prod,shoot--a--prdo").Out).To(And(
		MatchRegexp(`(?m)^Found no trace of cluster prod; .*similar IDs: %s\.$`, prod),
		MatchRegexp(`(?m)^Found no trace of cluster shoot--a--prdo; .*similar IDs: %s\.$`, prod)))
}

func TestWhatHasTheIDInAnyServiceIsNamedAndNeverDeleted(t *testing.T) {
	a, g := newAccount(t)
	gateway := a.PlantGateway(tagged("owned"))
	share := a.PlantInOtherService("elasticfilesystem", "file-system/fs-1", tagged("owned"))
	queue := a.PlantInOtherService("sqs", "interruptions", awscloud.Tags{"eks:eks-cluster-name": prod})
	a.PlantInOtherService("sqs", "neighbours", awscloud.Tags{"eks:eks-cluster-name": neighbour})

	result := a.delete(allDisks)

	expected := all("Left: the tagging API, which may lag, lists it with the cluster's ID", share, queue)
	expected[gateway] = "Left: " + unmarked
	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(result.states()).To(Equal(expected))
	g.Expect(result.Looked[0].Searched).To(ConsistOf("EC2", otherServices))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestWhatASearchHasFoundBeforeItFailedIsNamed(t *testing.T) {
	a, g := newAccount(t)
	gateway, queue := a.PlantGateway(tagged("owned")), a.PlantInOtherService("sqs", "interruptions", tagged("owned"))
	a.Deny("ec2:DescribeNatGateways")
	a.after("tag:GetResources", 1, func() { a.Deny("tag:GetResources") })

	result := a.list()

	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(idsOf(result.Resources)).To(ConsistOf(gateway, queue))
	g.Expect(result.Looked[0].NotSearched).To(HaveLen(2))
}

// gardenersPolicy has all of its actions that the tool could use.
var gardenersPolicy = []string{"ec2:*", "elasticloadbalancing:*"}

func TestGardenersPolicyCleansEveryKindAndTheReportSaysWhichServicesThatCovers(t *testing.T) {
	a, g := newAccount(t)
	ids := a.plantEveryKind(prod)
	a.AllowOnly(gardenersPolicy...)

	result := a.runForPeople(t.Context(), "delete", "--cluster-id", prod, "--yes", allDisks, allSnapshots)

	g.Expect(result).To(exitWith(exitClean))
	g.Expect(a.Existing(ids...)).To(BeEmpty())
	g.Expect(result.Out).To(And(
		ContainSubstring("Listed in eu-west-1: LoadBalancer, TargetGroup, FloatingIP, NetworkInterface, SecurityGroup, "+
			"Snapshot, Volume, Machine, LaunchTemplate, SecurityGroupRule, Network; searched for the ID: EC2.\n"),
		ContainSubstring("Not searched in eu-west-1: "+otherServices+": tag:GetResources failed"),
		ContainSubstring("Not searched in eu-west-1: eks:ListClusters failed"),
		HaveSuffix("nothing is left.\n")))
}

func TestAKindThatCannotBeListedIsNotCheckedAndTheOthersAreCleaned(t *testing.T) {
	t.Parallel()
	marked := records{dangling("web.example.com", "A"), mark("a-web.example.com", prod)}
	for name, test := range map[string]struct {
		records             records
		denied, kind, cause string
	}{
		"no permission for snapshots": {marked, "ec2:DescribeSnapshots", "Snapshot", "ec2:DescribeSnapshots failed"},
		"no permission for Route 53":  {marked, "route53:*", "DNSRecord", "route53:ListHostedZones failed"},
		"a zone without any owner":    {marked[:1], "", "DNSRecord", "zone example.com has no TXT record of any owner"},
		"encrypted TXT records": {
			records{marked[0], record("a-web.example.com", "TXT", `"`+strings.Repeat("c2VjcmV0", 24)+`"`)},
			"", "DNSRecord", "zone example.com has encrypted TXT records",
		},
	} {
		t.Run(name, func(t *testing.T) {
			a, g := newAccount(t)
			disk := a.PlantVolume(prod, "pvc-1")
			a.PlantRecords(a.PlantZone("example.com", false), test.records...)
			a.Deny(test.denied)

			result := a.delete(withDNS(allDisks)...)

			g.Expect(result).To(And(exitWith(exitUnknown), HaveField("Partial", true),
				HaveField("Error", And(HavePrefix(test.cause), HaveSuffix("(not checked: "+test.kind+")")))))
			g.Expect(result.Looked[0].Kinds).To(And(ContainElement("Volume"), Not(ContainElement(test.kind))))
			g.Expect(result.states()).To(HaveKeyWithValue(disk, "Deleted"))
		})
	}
}

func TestDetachedDisksOfNoKnownClusterAreCountedAndNeverDeleted(t *testing.T) {
	a, g := newAccount(t)
	noID := awscloud.Tags{awscloud.ClusterTag(prod): awscloud.Without, "KubernetesCluster": awscloud.Without}
	first, second := a.PlantVolume(prod, "pvc-1", noID), a.PlantVolume(prod, "pvc-2", noID)
	a.Attach(a.PlantVolume(prod, "pvc-in-use", noID), a.PlantMachine(nil))

	result := a.runForPeople(t.Context(), "delete", "--cluster-id", prod, "--yes", allDisks)

	g.Expect(result.Out).To(And(ContainSubstring("Of no known cluster: 2 Volumes ("), ContainSubstring(first),
		ContainSubstring(second), HaveSuffix("nothing with the cluster's ID is left.\n")))
	g.Expect(a.changes()).To(BeEmpty())
}
