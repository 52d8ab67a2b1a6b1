package gcp

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

const ofService = `"description": "{\"kubernetes.io/service-name\":\"shop/web\"}"`

func TestARunThatIsCutOffAfterAnyDeletionCanBeResumed(t *testing.T) {
	t.Parallel()
	for cutAfter := range int32(5) {
		t.Run(fmt.Sprint(cutAfter+1), func(t *testing.T) {
			p := newProject(t)
			ids, _ := p.PlantLoadBalancer(prod, "web")
			disk := p.PlantDisk(prod, "pvc-1")
			ids = append(ids, disk, p.PlantSnapshot("snapshot-1", disk))
			others, _ := p.PlantLoadBalancer(neighbour, "web")
			ctx, cancel := context.WithCancel(t.Context())
			var deletions atomic.Int32
			p.Intercept(func(call gcpcloud.Call, pass func() gcpcloud.Answer) gcpcloud.Answer {
				if call.Method == http.MethodDelete && deletions.Add(1) > cutAfter {
					defer cancel()
				}
				return pass()
			})
			p.Expect(p.runWith(ctx, "delete", "--yes", "--cluster-id", prod, allDisks, allSnapshots)).To(exitWith(exitUnknown))

			p.Expect(p.delete(allDisks, allSnapshots)).To(And(exitWith(exitClean), HaveField("Unattributed", BeEmpty())))
			p.Expect(p.Existing(append(ids, others...)...)).To(Equal(others))
		})
	}
}

func TestALoadBalancerWithoutItsFirewallIsNamedAndStays(t *testing.T) {
	p := newProject(t)
	ids, ip := p.PlantLoadBalancer(prod, "shop/web")
	p.Remove(ids[2])

	p.Expect(idsOf(p.delete().Unattributed)).To(ConsistOf(ids[:2]))
	p.Expect(p.delete(p.inventory("{kind: LoadBalancer, state: Unconfirmed, object: shop/web, id: " + ip + "}"))).
		To(And(exitWith(exitLeft), say(ip, "Left: the inventory names it, but it lacks the marks")))
	p.Expect(p.delete("--inventory=" + p.file("{things: [], problem: the cluster cannot be listed}"))).
		To(And(exitWith(exitUnknown), HaveField("Error", HaveSuffix("(not checked: LoadBalancer)"))))
	p.Expect(p.Existing(ids...)).To(Equal(ids[:2]))
}

func TestTheFirewallStaysWhileAnythingThatItIsTheWitnessForDoes(t *testing.T) {
	p := newProject(t)
	ids, _ := p.PlantLoadBalancer(prod, "web")
	reserved := p.Put(inRegion+"addresses/"+path.Base(ids[0]), `{"address": "203.0.113.77", `+ofService+"}")
	users := p.Put(inRegion+"addresses/shop", `{"address": "203.0.113.78", `+ofService+"}")

	p.Expect(p.delete("--kinds=SecurityGroup")).To(And(exitWith(exitLeft), say(ids[2], "Left: it is used by")))
	p.Expect(p.delete()).
		To(And(exitWith(exitLeft), say(reserved, "no inventory says"), say(ids[2], "it is used by "+reserved)))
	p.Expect(p.delete("--addresses=all")).To(exitWith(exitClean))
	p.Expect(p.IDs()).To(ConsistOf(users))
}

func TestALoadBalancerThatServesAnotherClustersMachineStays(t *testing.T) {
	p := newProject(t)
	ids, _ := p.PlantLoadBalancer(prod, "web")
	machine := p.PlantMachine("node", neighbour)
	p.Put(
		inRegion+"targetPools/"+path.Base(ids[1]),
		fmt.Sprintf(`{"instances": [%q, %q], %s}`, machine, machine+"-gone", ofService),
	)

	p.Expect(p.delete()).To(And(exitWith(exitLeft), say(ids[0], "sends traffic to "+machine)))
	p.Expect(p.Existing(ids...)).To(Equal(ids))
}

func TestWhoseFirewallItIs(t *testing.T) {
	t.Parallel()
	for tags, state := range map[string]string{
		`"shoot--a--prod", "shoot--a--prod-control-plane"`: "Deleted",
		`"shoot--a--prod", "shoot--a--prod2"`:              "Kept: it is shared with cluster " + neighbour,
		`"shoot--a--prod-control-plane"`:                   "Left: its firewall has the tag",
		`"gke-shoot--a--prod-0123abcd-node"`:               "Left: .* GKE may have cut",
	} {
		t.Run(tags, func(t *testing.T) {
			p := newProject(t)
			ids, _ := p.PlantLoadBalancer(prod, "web")
			p.Put("global/firewalls/"+path.Base(ids[2]), `{"targetTags": [`+tags+"]}")
			p.Expect(p.delete()).To(And(say(ids[0], state), say(ids[2], state)))
		})
	}
}

func TestAnotherClustersPrivateAddressDoesNotStandForTheInventorys(t *testing.T) {
	p := newProject(t)
	p.PlantLoadBalancer(prod, "web")
	others, _ := p.PlantLoadBalancer(neighbour, "shop/web")
	p.Put(inRegion+"forwardingRules/"+path.Base(others[0]), `{"IPAddress": "10.250.0.5", `+ofService+"}")

	p.Expect(p.delete(p.inventory("{kind: LoadBalancer, state: Unconfirmed, object: shop/web, id: 10.250.0.5}"))).
		To(And(exitWith(exitClean), HaveField("Gone", ConsistOf(HaveField("ID", "10.250.0.5")))))
	p.Expect(p.IDs()).To(ConsistOf(others))
}

func TestAnEndpointGroupGoesOnlyWithTheUIDOfKubeSystem(t *testing.T) {
	p := newProject(t)
	const own, others = "11111111-2222-3333-4444-555555555555", "99999999-2222-3333-4444-555555555555"
	plant := func(name, uid string) string {
		return p.Put(inZone+"networkEndpointGroups/"+name, `{"description": "{\"cluster-uid\":\"`+uid+`\"}"}`)
	}
	groups := []string{plant("web", own), plant("shop", others)}
	withUID := func(uid string) string { return "--inventory=" + p.file("things: []\nkubeSystemUID: "+uid) }

	p.Expect(idsOf(p.delete().Unattributed)).To(ConsistOf(groups))
	p.Expect(p.delete(withUID(own), withUID(others)).Resources).To(BeEmpty(), "nothing says which is the cluster's")
	p.Expect(p.delete(withUID(own), "--cluster-id", neighbour).Resources).To(BeEmpty(), "nothing says whose it is")
	p.Expect(p.delete(withUID(own[1:]))).To(HaveField("Error", ContainSubstring("kubeSystemUID")))
	p.Expect(p.delete(withUID(own))).To(say(groups[0], "Deleted"))
	p.Expect(p.IDs()).To(Equal(groups[1:]))
}

func TestARouteIsNeverMatchedByTheStartOfAnID(t *testing.T) {
	p := newProject(t)
	const long, count = "shoot--project--production-eu", "-00000000-0000-0000-0000-00000000000"
	plant := func(name, network, machine string) string {
		return p.Put(
			"global/routes/"+name,
			fmt.Sprintf(
				`{"description": "k8s-node-route", "network": "global/networks/%s", "nextHopInstance": "%sinstances/%s"}`,
				network,
				inZone,
				machine,
			),
		)
	}
	inOwnNetwork, inSharedNetwork := plant(long[:26]+count+"1", long, "gone"), plant(long[:26]+count+"2", "shared", "gone")
	p.PlantMachine("node", long+"-2")
	others := []string{
		plant(
			long[:26]+count+"3",
			long,
			"node",
		),
		plant(long[:26]+count+"4", long+"-2", "gone"),
		plant(long[:20]+count+"5", long, "gone"),
	}

	report := p.run("delete", "--yes", "--cluster-id", long)

	p.Expect(report).To(And(say(inOwnNetwork, "Deleted"), say(inSharedNetwork, "Left: its name shows only the start")))
	p.Expect(slices.Concat(p.Existing(others...), p.Existing(inSharedNetwork))).To(HaveLen(4))
}

func TestAnIPv6RuleIsKnownByItsFirstAddress(t *testing.T) {
	p := newProject(t)
	ids, _ := p.PlantLoadBalancer(prod, "shop/web")
	p.Put(inRegion+"forwardingRules/"+path.Base(ids[0]), `{"IPAddress": "2001:db8:0:1:0:0:0:0/96", `+ofService+"}")
	p.Put("global/urlMaps/strangers", `{"status": {"quotaUsage": {"units": "1"}}}`)

	p.Expect(p.delete(p.inventory("{kind: LoadBalancer, state: Kept, object: shop/web, id: '2001:db8:0:1::'}"))).
		To(say(ids[0], "Kept"))
	p.Remove(ids[2])
	p.Expect(p.delete(p.inventory("{kind: LoadBalancer, state: Unconfirmed, object: shop/web, id: '2001:db8:0:1::'}"))).
		To(And(exitWith(exitLeft), HaveField("Gone", BeEmpty())))
}

func TestLosingADoubtfulWitnessAllowsNoDeletion(t *testing.T) {
	p := newProject(t)
	ids, _ := p.PlantLoadBalancer(prod, "web")
	p.Put("global/firewalls/"+path.Base(ids[2]), `{"targetTags": ["gke-shoot--a--prod-0123abcd-node"]}`)
	p.Intercept(func(call gcpcloud.Call, pass func() gcpcloud.Answer) gcpcloud.Answer {
		if call.Collection == "firewalls" {
			defer p.Remove(ids[2])
		}
		return pass()
	})

	p.Expect(p.delete()).To(And(exitWith(exitLeft), say(ids[0], "GKE may have cut")))
}

func TestWhatNoRealMakerHasBeenSeenToCreateIsOnlyNamed(t *testing.T) {
	p := newProject(t)
	ids, _ := p.PlantLoadBalancer(prod, "web")
	regional := p.Put(inRegion+"urlMaps/"+path.Base(ids[0]), "{"+ofService+"}")
	cut := p.Put(
		"global/forwardingRules/k8s-fw-shop-long--012",
		`{"description": "{\"kubernetes.io/ingress-name\": \"shop/long\"}"}`,
	)

	report := p.delete()

	p.Expect(report).To(say(regional, "Left: .* by hand"))
	p.Expect(idsOf(report.Unattributed)).To(ConsistOf(cut))
}
