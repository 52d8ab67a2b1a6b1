package aws

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

// documentedActions reads a policy of example/cloud. Route 53's statements must be ones that can be left out.
func documentedActions(g *WithT, name string) (actions []string) {
	content, err := os.ReadFile(checkout + "/example/cloud/aws-" + name + "-policy.json")
	g.Expect(err).NotTo(HaveOccurred())
	var policy struct{ Statement []struct{ Action []string } }
	g.Expect(json.Unmarshal(content, &policy)).To(Succeed())
	for _, statement := range policy.Statement {
		g.Expect(statement.Action).To(Or(HaveEach(HavePrefix("route53:")), HaveEach(Not(HavePrefix("route53:")))))
		actions = append(actions, statement.Action...)
	}
	return actions
}

// actions leaves out STS, whose calls need no permission.
func (a *account) actions() (actions []string) {
	for _, call := range a.Calls() {
		if !strings.HasPrefix(call.Name, "sts:") && !slices.Contains(actions, call.Action()) {
			actions = append(actions, call.Action())
		}
	}
	return actions
}

func TestTheDocumentedPoliciesAllowExactlyTheCallsThatAreMade(t *testing.T) {
	a, g := newAccount(t)
	plantLeaks(a)
	a.PlantGateway(awscloud.Tags{awscloud.ClusterTag(prod): "owned", "teardown-keep": ""})
	a.plantWhatHoldsNoData(prod)
	a.plantServicesAddress(prod)
	a.plantGroupWith("workers", awscloud.Tags{awscloud.ClusterTag(prod): "1"}, mtuRule)
	inventory := a.inventory(meantToGo("Volume", "vol-00000000"), meantToGo("Snapshot", "snap-00000000"),
		meantToGo("LoadBalancer", "a1-2.eu-west-1.elb.amazonaws.com"))

	g.Expect(a.list(inventory)).To(exitWith(exitLeft))
	g.Expect(a.actions()).NotTo(ContainElement(HavePrefix("route53:")))

	g.Expect(a.list(withDNS(inventory)...)).To(exitWith(exitLeft))
	g.Expect(a.actions()).To(ConsistOf(documentedActions(g, "report")))

	g.Expect(a.delete(withDNS(inventory, allDisks, allSnapshots, "--addresses=all", "--even-if-alive")...)).
		To(exitWith(exitClean))
	g.Expect(a.actions()).To(ConsistOf(documentedActions(g, "delete")))

	a.plantWhatHoldsDataOrWorkloads(prod)
	g.Expect(a.delete("--kinds=Machine,AccessPoint", allDisks, "--even-if-alive")).To(exitWith(exitClean))
	g.Expect(a.actions()).
		To(ConsistOf(append(documentedActions(g, "delete"), documentedActions(g, "machines")...)))
}
