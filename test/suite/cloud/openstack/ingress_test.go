package openstack

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

// ingress makes what the Octavia ingress controller does for an Ingress in the namespace shop.
func (p *project) ingress(clusterID, name string, members ...openstackcloud.Member) openstackcloud.LoadBalancer {
	p.t.Helper()
	lb := must(p.PlantIngress(p.t.Context(), clusterID, "shop", name, members...))(p)
	p.planted = append(p.planted, partsOf(lb)...)
	return lb
}

func TestOnlyThisClustersIngressesGo(t *testing.T) {
	p := newProject(t)
	own := p.ingress("prod", "web")
	p.ingress("prod_eu", "web")
	p.octavia("kube_ingress_prod_shop_by-hand", "")
	p.octavia("kube_ingress_prod_shop_old", "Kubernetes ingress old in namespace shop from cluster prod2")
	p.securityGroup("copy", "Security group created for Ingress shop/web from cluster prod")
	p.floatingIP("Keep: ingress web in namespace shop from cluster prod", "")
	const disagree = ": Left, its name and its description do not both name the cluster"
	withDecoys := func(lines ...string) []string {
		return append(lines, "LoadBalancer kube_ingress_prod_shop_by-hand"+disagree,
			"LoadBalancer kube_ingress_prod_shop_old"+disagree, "SecurityGroup copy"+disagree)
	}

	p.expect(p.run("delete", "--yes", "--cluster-id=prod"), exitLeft,
		withDecoys("LoadBalancer shop/web: Deleted", "SecurityGroup shop/web: Deleted", "FloatingIP shop/web"+noInventory)...)
	p.expectGone(own.Resource, own.SecurityGroup)

	p.expect(p.run(deleteAll("prod")...), exitLeft, withDecoys("FloatingIP shop/web: Deleted")...)
	p.expectGone(partsOf(own)...)
}

func TestAnIngressThatIsInUseStaysWithAllThatItUses(t *testing.T) {
	p := newProject(t)
	port, address, err := p.PlantServersPort(t.Context(), serverID)
	p.note(port, err)
	lb := p.ingress("prod", "web", openstackcloud.Member{Name: "worker-1", Address: address})
	// The controller finds a group by tags that lack the cluster, so another cluster's nodes may have it.
	node := p.note(p.PlantPort(t.Context(),
		p.securityGroup("kube_ingress_prod_shop_api", "Security group created for Ingress shop/api from cluster prod")))

	p.proxy.SimulateNova(openstackcloud.Simulated{ID: serverID, Name: "worker-1"})
	p.expectRefusal("prod", "its machine worker-1 exists")

	p.proxy.SimulateNova(gardenersServer("next", ""))
	used := ": Left, it is used by " + lb.ID + ", which is not deleted"
	p.expect(p.run(deleteAll("prod")...), exitLeft, "FloatingIP shop/web"+used, "SecurityGroup shop/web"+used,
		"LoadBalancer shop/web: Left, it sends traffic to instance "+serverID+", which is of cluster next",
		"SecurityGroup shop/api: Left, it is used by port "+node.ID+", which is not deleted")
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())
}
