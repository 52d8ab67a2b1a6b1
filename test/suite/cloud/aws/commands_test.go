package aws

import (
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/cmd/clouddemo/story"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

func TestListOnlyReadsAndItsExitCodeSaysWhetherAnythingIsLeft(t *testing.T) {
	a, g := newAccount(t)
	g.Expect(a.list()).To(exitWith(exitClean))
	ids := a.plantEveryKind(prod)

	g.Expect(a.list(allDisks, allSnapshots)).To(And(exitWith(exitLeft), HaveField("Resources", HaveLen(len(ids)))))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestDeleteAsksFirst(t *testing.T) {
	a, g := newAccount(t)
	nic := a.PlantNetworkInterface(prod)

	for _, answer := range []string{"", "n\n"} {
		a.input = strings.NewReader(answer)
		g.Expect(a.run(t.Context(), "delete", "--cluster-id", prod)).To(And(exitWith(exitLeft),
			HaveField("Log", And(ContainSubstring(nic), ContainSubstring("from account "+a.ID)))))
	}
	g.Expect(a.changes()).To(BeEmpty())

	a.input = strings.NewReader("yes\n")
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
	a.PlantRecords(zone, dangling("web.example.com", "A"), mark("a-web.example.com", prod),
		dangling("shop.example.com", "A"), mark("a-shop.example.com", neighbour))
	expected := all(prod, append(a.plantEveryKind(prod), zone+"/web.example.com/A")...)
	expected[a.PlantVolume("older", "pvc-1")] = "older"
	a.PlantVolume(prod, "pvc-2", awscloud.Tags{awscloud.ClusterTag(neighbour): "shared"})
	expected[a.PlantSecurityGroup("bastion", awscloud.Tags{awscloud.ClusterTag("older"): "owned"})] = "older"
	// Nobody has named it as living.
	a.PlantInfrastructure("forgotten")
	a.PlantVolume("forgotten", "pvc-1")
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

func TestTheDemoShowsTheThreeJobsAndTheREADMEHasItsFirstScreen(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	var out strings.Builder
	self, err := os.Executable()
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(story.Tell(t.Context(), mock, &out, self, asTool+"=true")).To(Succeed(), out.String)

	withoutComments := regexp.MustCompile(`(?m)^#.*$`).ReplaceAllString(out.String(), "")
	commands := strings.Split(withoutComments, "$ teardown-cloud ")[1:]
	g.Expect(commands).To(HaveExactElements(
		And(ContainSubstring("3 accounts"), Not(ContainSubstring("shop2")), Not(ContainSubstring("ci-4790"))),
		ContainSubstring("Cluster ci-4801 is not in the plan"),
		ContainSubstring("nothing is left"),
		ContainSubstring("k8s-elb-"),
		ContainSubstring("2 deleted, 0 kept, 1 left"),
		ContainSubstring("cluster shop2 is alive")))
	readme, err := os.ReadFile(checkout + "/README.md")
	table, _, _ := strings.Cut(commands[0], "\nAsked")
	_, table, _ = strings.Cut(table, "\n")
	// Each account gets the next free ID, and the newest cluster ages while the test runs.
	steady := func(text string) string { return regexp.MustCompile(`\d{12}|\d+(s|m\w*) +`).ReplaceAllString(text, "") }
	g.Expect(steady(string(readme)), err).To(ContainSubstring(steady(table)))
}
