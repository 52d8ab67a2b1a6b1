package aws

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/clouddemo/story"
)

func TestListOnlyReadsAndItsExitCodeSaysWhetherAnythingIsLeft(t *testing.T) {
	a, g := newAccount(t)
	g.Expect(a.list()).To(exitWith(exitClean))
	ids := a.plantEveryKind(prod)

	g.Expect(a.list("--disks=all")).To(And(exitWith(exitLeft), HaveField("Resources", HaveLen(len(ids)))))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestDeleteAsksFirst(t *testing.T) {
	a, g := newAccount(t)
	nic := a.PlantNetworkInterface(prod)

	for _, a.input = range []string{"", "n\n"} {
		g.Expect(a.run(t.Context(), "delete", "--cluster-id", prod)).To(And(exitWith(exitLeft),
			HaveField("Log", And(ContainSubstring(nic), ContainSubstring("from account "+a.ID)))))
	}
	g.Expect(a.changes()).To(BeEmpty())

	a.input = "yes\n"
	g.Expect(a.run(t.Context(), "delete", "--cluster-id", prod)).To(exitWith(exitClean))
	g.Expect(a.Exists(nic)).To(BeFalse())
}

func TestAnIDThatCouldMatchManyClustersIsRefusedBeforeAnyCall(t *testing.T) {
	a, g := newAccount(t)
	for _, id := range []string{"", "kubernetes", "shoot--a--*", "shoot--a--prod?"} {
		g.Expect(a.run(t.Context(), "delete", "--yes", "--cluster-id", id)).To(exitWith(exitUnknown), id)
	}
	g.Expect(a.Calls()).To(BeEmpty())
}

func TestOrphansNamesWhatEachDeadClusterHasLeft(t *testing.T) {
	a, g := newAccount(t)
	zone := a.PlantZone("example.com", false)
	a.PlantRecords(zone, address("web.example.com", "A"), mark("a-web.example.com", prod),
		address("shop.example.com", "A"), mark("a-shop.example.com", neighbour))
	expected := all(prod, append(a.plantEveryKind(prod), zone+"/web.example.com/A")...)
	expected[a.PlantVolume("older", "pvc-1")] = "older"
	a.PlantVolume(prod, "pvc-2", awscloud.Tags{awscloud.ClusterTag(neighbour): "shared"})
	a.PlantInfrastructure("older")
	a.plantEveryKind(neighbour)

	result := a.run(t.Context(), "orphans", "--living", neighbour, "--dns-zone=example.com")

	clusters := map[string]string{}
	for _, orphan := range result.Resources {
		clusters[orphan.ID] = orphan.ClusterID
	}
	g.Expect(result).To(exitWith(exitLeft))
	g.Expect(clusters).To(Equal(expected))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestTheDemoCleansUpOneClusterAndKeepsItsRetainDisk(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	var out strings.Builder

	g.Expect(story.Tell(t.Context(), mock, &out)).To(Succeed(), out.String)

	commands := strings.Split(out.String(), "$ teardown-cloud ")[1:]
	g.Expect(commands).To(HaveExactElements(
		And(HavePrefix("orphans"), ContainSubstring("shop/web")),
		And(HavePrefix("list"), ContainSubstring("it can be deleted")),
		And(HavePrefix("delete"), ContainSubstring("1 kept, nothing is left")),
		And(HavePrefix("orphans"), ContainSubstring("pvc-orders"), Not(ContainSubstring("shop/web")))))
	g.Expect(commands).NotTo(ContainElement(ContainSubstring("blog/web")))
}
