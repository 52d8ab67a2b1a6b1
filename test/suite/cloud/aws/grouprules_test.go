package aws

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
)

const binding = "elbv2.k8s.aws/targetGroupBinding=shared"

var mtuRule = awscloud.Rule{
	Protocol:    "icmp",
	From:        3,
	To:          4,
	Peer:        "0.0.0.0/0",
	Description: "kubernetes.io/rule/nlb/mtu",
}

func tcp(port int, peer, description string) awscloud.Rule {
	return awscloud.Rule{Protocol: "tcp", From: port, To: port, Peer: peer, Description: description}
}

func clientRule(port int, balancer string) awscloud.Rule {
	return tcp(port, "0.0.0.0/0", "kubernetes.io/rule/nlb/client="+balancer)
}

func (a *account) plantGroupWith(name string, tags awscloud.Tags, rules ...awscloud.Rule) string {
	group := a.PlantSecurityGroup(name, tags)
	for _, rule := range rules {
		a.Allow(group, rule)
	}
	return group
}

func ownedBy(clusterID string) awscloud.Tags {
	return awscloud.Tags{awscloud.ClusterTag(clusterID): "owned"}
}

func TestTheMakersRulesAreRevokedSoThatTheirGroupsCanGoAndOtherRulesStay(t *testing.T) {
	a, g := newAccount(t)
	classic, nlb := a.PlantClassicLoadBalancer(prod, "shop/web"), a.PlantNetworkLoadBalancer(prod, "shop/db")
	alb, managed := a.PlantApplicationLoadBalancer(prod, "shop/ingress"), a.PlantManagedGroup(prod, "k8s-shop-db-1")
	byHand := []awscloud.Rule{tcp(22, "0.0.0.0/0", ""), tcp(23, "0.0.0.0/0", "not "+binding)}
	nodes := a.plantGroupWith("workers", ownedBy(prod), append([]awscloud.Rule{
		{Peer: classic.SecurityGroup}, clientRule(30443, nlb.Name), clientRule(30444, "gone"), mtuRule,
		tcp(30445, "::/0", "kubernetes.io/rule/nlb/health="+nlb.Name),
		tcp(8080, alb.SecurityGroup, binding), tcp(8081, "10.0.0.0/16", binding),
	}, byHand...)...)
	theirRules := []awscloud.Rule{clientRule(30443, "gone"), mtuRule, tcp(8081, "10.0.0.0/16", binding)}
	neighbours, unowned := a.plantGroupWith(
		"theirs",
		ownedBy(neighbour),
		theirRules...), a.plantGroupWith(
		"nobody",
		nil,
		theirRules...)

	result := a.delete()

	g.Expect(result.Resources).To(HaveEach(Or(HaveField("State", "Deleted"), HaveField("ID", nodes))))
	g.Expect(a.Existing(slices.Concat(classic.IDs(), nlb.IDs(), alb.IDs(), []string{managed})...)).To(BeEmpty())
	g.Expect(a.Rules(nodes)).To(ConsistOf(byHand))
	g.Expect(a.Rules(neighbours)).To(ConsistOf(theirRules))
	g.Expect(a.Rules(unowned)).To(ConsistOf(theirRules))
	// In the wrong order, some would have been refused and asked for again.
	g.Expect(a.changes()).To(HaveLen(len(result.Resources) - 1))
}

func TestARuleInAGroupThatIsNotTheClustersOwnIsNamedAndNeverRevoked(t *testing.T) {
	t.Parallel()
	for name, tags := range map[string]awscloud.Tags{
		"a neighbour's": ownedBy(neighbour), "nobody's": nil, "a shared one": tagged("shared"),
	} {
		t.Run(name, func(t *testing.T) {
			a, g := newAccount(t)
			classic, nlb := a.PlantClassicLoadBalancer(prod, "shop/web"), a.PlantNetworkLoadBalancer(prod, "shop/db")
			rules := []awscloud.Rule{{Peer: classic.SecurityGroup}, clientRule(30443, nlb.Name)}
			group := a.plantGroupWith("database", tags, rules...)

			result, rule := a.delete(), group+"/all/"+classic.SecurityGroup

			g.Expect(result).To(exitWith(exitLeft))
			g.Expect(result.states()).To(And(
				HaveKeyWithValue(rule, "Left: it is in the security group "+group+", which is not the cluster's own"),
				HaveKeyWithValue(classic.SecurityGroup, "Left: it is used by "+rule+", which is not deleted")))
			g.Expect(a.Rules(group)).To(ConsistOf(rules))
		})
	}
}

func TestARuleStaysWhileALoadBalancerThatStaysNeedsIt(t *testing.T) {
	a, g := newAccount(t)
	shared := a.PlantClassicLoadBalancer(prod, "shop/web", awscloud.Tags{awscloud.ClusterTag(neighbour): "shared"})
	kept := a.PlantNetworkLoadBalancer(prod, "shop/db", awscloud.Tags{"teardown-keep": ""})
	going, theirs := a.PlantNetworkLoadBalancer(prod, "shop/cache"), a.PlantNetworkLoadBalancer(neighbour, "shop/db")
	protected := a.PlantApplicationLoadBalancer(prod, "shop/ingress")
	a.Protect(protected.ID)
	needed := []awscloud.Rule{
		{Peer: shared.SecurityGroup}, clientRule(30443, kept.Name), clientRule(30444, theirs.Name), mtuRule,
		tcp(8080, protected.SecurityGroup, binding), tcp(8081, "10.0.0.0/16", binding),
	}
	nodes := a.plantGroupWith("workers", ownedBy(prod), append(needed, clientRule(30445, going.Name))...)

	g.Expect(a.delete().states()).To(And(
		HaveKeyWithValue(nodes+"/tcp:30443-30443/0.0.0.0/0", "Kept: it is used by "+kept.ID+", which is not deleted"),
		HaveKeyWithValue(nodes+"/tcp:30444-30444/0.0.0.0/0", "Left: it is used by "+theirs.ID+", which is not deleted")))
	g.Expect(a.Rules(nodes)).To(ConsistOf(needed))
}

func TestABindingsRuleStaysWhileAStrangersLoadBalancerCanReachTheNodes(t *testing.T) {
	a, g := newAccount(t)
	stranger, node := a.PlantNetworkLoadBalancer(neighbour, "shop/db"), a.PlantMachine(ownedBy(prod))
	nodes := a.plantGroupWith("workers", ownedBy(prod), tcp(8081, "10.0.0.0/16", binding))
	rule := nodes + "/tcp:8081-8081/10.0.0.0/16"

	g.Expect(a.delete("--even-if-alive").states()).
		To(Equal(all("Left: it is used by "+stranger.ID+", which is not deleted", rule)))

	a.TerminateMachine(node)
	g.Expect(a.delete().states()).To(HaveKeyWithValue(rule, "Deleted"))
}

func TestNoRuleIsRevokedWhileLoadBalancersCannotBeListedOrAreLeftOut(t *testing.T) {
	a, g := newAccount(t)
	a.plantGroupWith(
		"workers",
		ownedBy(prod),
		clientRule(30443, a.PlantNetworkLoadBalancer(prod, "shop/db").Name),
		mtuRule,
	)

	g.Expect(a.delete("--kinds=SecurityGroup")).To(exitWith(exitLeft))
	a.Deny("elasticloadbalancing:DescribeLoadBalancers")
	g.Expect(a.delete().Looked[0].NotChecked).To(ContainElement(HaveField("Kind", "SecurityGroupRule")))
	g.Expect(a.changes()).To(BeEmpty())
}

func TestOnAShootOnlyTheRulesThatHoldAGroupAreRevoked(t *testing.T) {
	a, g := newAccount(t)
	alb := a.PlantApplicationLoadBalancer(prod, "shop/ingress")
	nodes := a.plantGroupWith(prod+"-nodes", tagged("1"), tcp(8080, alb.SecurityGroup, binding), mtuRule)
	a.AllowOnly(gardenersPolicy...)

	result, _ := a.step("Delete", `"platformDeletesLoadBalancers": true`)

	g.Expect(result).To(exitWith(exitClean))
	g.Expect(a.Existing(alb.IDs()...)).To(BeEmpty())
	g.Expect(a.Rules(nodes)).To(ConsistOf(mtuRule))
}
