package openstack

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

const serverID = "aaaaaaaa-0000-4000-8000-000000000001"

func gardenersServer(clusterID, status string) openstackcloud.Simulated {
	return openstackcloud.Simulated{
		Name: "node-of-" + clusterID, Status: status, Metadata: metadata{"kubernetes.io-cluster-" + clusterID: "1"},
	}
}

func (p *project) expectRefusal(clusterID, sign string, args ...string) {
	p.t.Helper()
	r := p.run(deleteAll(clusterID, args...)...)
	p.Expect(r.Error).To(And(HavePrefix("cluster "+clusterID+" is alive: "+sign), ContainSubstring("--even-if-alive")))
	p.Expect(r.Clusters).To(ConsistOf(HaveField("Life", "Alive")))
	p.Expect(r.Exit).To(Equal(exitLeft))
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())
}

func TestAClusterWithAMachineInAnyStateIsRefused(t *testing.T) {
	p := newProject(t)
	p.proxy.PageSize = 1
	volume := p.volume("prod", "pvc-1")
	for _, status := range []string{"ACTIVE", "SHUTOFF", "SHELVED_OFFLOADED", "ERROR"} {
		p.proxy.SimulateNova(gardenersServer("prod2", ""), gardenersServer("prod", status))
		p.expectRefusal("prod", "its machine node-of-prod exists")
	}
	p.expectRefusal("prod", "its machine node-of-prod exists", "--kinds=Volume")

	r := p.run(deleteAll("prod", "--even-if-alive")...)
	p.expect(r, exitClean, "Volume pvc-1: Deleted")
	p.Expect(r.Platform).To(ConsistOf(HaveField("Name", "node-of-prod")))
	p.expectGone(volume)
}

func TestADeletedMachineOrANeighboursIsNoSignOfLife(t *testing.T) {
	p := newProject(t)
	p.volume("prod", "pvc-1")
	p.securityGroup("prod2", "Cluster Nodes")
	p.securityGroup("k8s-cluster-default-preprod-secgroup-worker", "Cluster API managed group")
	p.proxy.SimulateNova(gardenersServer("prod2", ""), gardenersServer("prod", "DELETED"))
	r := p.run(deleteAll("prod")...)
	p.expect(r, exitClean, "Volume pvc-1: Deleted")
	p.Expect(r.Clusters).To(ConsistOf(HaveField("Life", "NoSign")))
}

func TestThePlatformsInfrastructureIsASignOfLife(t *testing.T) {
	p := newProject(t)
	for _, id := range []string{"shoot", "capo", "capo-api"} {
		p.volume(id, "pvc-"+id)
	}
	p.securityGroup("shoot", "Cluster Nodes")
	p.securityGroup("k8s-cluster-default-capo-secgroup-worker", "Cluster API managed group")
	p.octavia("k8s-clusterapi-cluster-default-capo-api-kubeapi", "")

	p.expectRefusal("shoot", "its platform still has the security group shoot")
	p.expectRefusal("shoot", "its platform still has the security group shoot", "--kinds=Volume")
	p.expectRefusal("capo", "its platform still has the security group k8s-cluster-default-capo-secgroup-worker")
	p.expectRefusal("default-capo", "its platform still has the security group k8s-cluster-default-capo-secgroup-worker")
	p.expectRefusal("capo-api", "its platform still has the load balancer k8s-clusterapi-cluster-default-capo-api-kubeapi")
}

func TestOnlyANetworkOrARouterIsUnsureAndStopsNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"network", "router"} {
		t.Run(kind, func(t *testing.T) {
			p := newProject(t)
			plant := p.PlantNetwork
			if kind == "router" {
				plant = p.PlantRouter
			}
			platforms, volume := p.note(plant(t.Context(), "prod")), p.volume("prod", "pvc-1")
			r := p.run(deleteAll("prod")...)
			p.expect(r, exitClean, "Volume pvc-1: Deleted")
			p.Expect(r.Clusters).To(ConsistOf(HaveField("Life", "Unsure")))
			p.Expect(r.Platform).To(ConsistOf(HaveField("ID", platforms.ID)))
			p.expectGone(volume)
		})
	}
}

func TestNothingIsDeletedIfTheSignsOfLifeCannotBeRead(t *testing.T) {
	p := newProject(t)
	volume := p.volume("prod", "pvc-1")
	p.proxy.SimulateNova()
	p.refuse(openstackcloud.Nova)
	r := p.run(deleteAll("prod", "--kinds=Volume")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(HavePrefix("the signs of life cannot be read: Nova: GET /servers/detail: 403"))
	p.expectGone()

	r = p.run(deleteAll("prod", "--even-if-alive")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.notChecked()).To(ConsistOf("Machine"))
	p.expectGone(volume)
}

// loadBalancerFor makes the cluster's load balancer with one member, whose address the simulated server has.
func (p *project) loadBalancerFor(memberName string) openstackcloud.LoadBalancer {
	port, address, err := p.PlantServersPort(p.t.Context(), serverID)
	p.note(port, err)
	return p.loadBalancer("prod", "shop/web", openstackcloud.Member{Name: memberName, Address: address})
}

func TestANodeWithoutAnyMarkIsKnownByItsLoadBalancer(t *testing.T) {
	p := newProject(t)
	lb := p.loadBalancerFor("worker-1")
	p.proxy.SimulateNova(openstackcloud.Simulated{ID: serverID, Name: "worker-1"})
	p.expectRefusal("prod", "its machine worker-1 exists")
	p.expectRefusal("prod", "its machine worker-1 exists", "--kinds=Volume")

	p.Expect(p.run(deleteAll("prod", "--even-if-alive")...).Exit).To(Equal(exitClean))
	p.expectGone(partsOf(lb)...)
}

func TestALoadBalancerThatServesAnotherClustersMachineIsLeft(t *testing.T) {
	p := newProject(t)
	lb := p.loadBalancerFor("added-by-hand")
	p.proxy.SimulateNova(gardenersServer("next", ""))
	used := ": Left, it is used by " + lb.ID + ", which is not deleted"
	p.expect(p.run(deleteAll("prod")...), exitLeft, "FloatingIP shop/web"+used, "SecurityGroup shop/web"+used,
		"LoadBalancer shop/web: Left, it sends traffic to instance "+serverID+", which is of cluster next")
	p.expectGone()
}

func TestALivingClusterIsRefusedAndStopsNoOther(t *testing.T) {
	p := newProject(t)
	dead := p.volume("dead", "pvc-1")
	p.volume("prod", "pvc-2")
	p.proxy.SimulateNova(gardenersServer("prod", ""))
	r := p.run(deleteAll("dead,prod")...)
	p.Expect(r.Exit).To(Equal(exitLeft))
	p.Expect(r.Error).To(HavePrefix("cluster prod is alive"))
	p.Expect(r.lines()).To(ConsistOf("Volume pvc-1: Deleted", HavePrefix("Volume pvc-2: Left, cluster prod is alive")))
	p.expectGone(dead)
}
