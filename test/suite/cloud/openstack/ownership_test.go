package openstack

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

// lostThings were in the inventory, and the cloud has none of them.
var lostThings = []thing{
	{Kind: "LoadBalancer", ID: "203.0.113.9", State: "Unconfirmed"},
	{Kind: "Volume", ID: "ffffffff-0000-4000-8000-000000000001", State: "Unconfirmed", Driver: csiDriver},
	{Kind: "Snapshot", ID: "ffffffff-0000-4000-8000-000000000002", State: "Unconfirmed", Driver: csiDriver},
}

func (p *project) plantLeaks() {
	p.loadBalancer("prod", "shop/web")
	// The machines of these members are gone.
	p.loadBalancer("prod", "shop/api", openstackcloud.Member{Name: "node-1", Address: "192.0.2.1"},
		openstackcloud.Member{Name: "node-2", Address: "192.0.2.2"})
	p.snapshot("prod", "snapshot-1", p.volume("prod", "pvc-1"))
	p.volume("prod", "pvc-2")
}

func leaksOfProd(state string) (lines []string) {
	for _, leak := range []string{
		"LoadBalancer shop/web", "FloatingIP shop/web", "SecurityGroup shop/web",
		"LoadBalancer shop/api", "FloatingIP shop/api", "SecurityGroup shop/api",
		"Volume pvc-1", "Volume pvc-2", "Snapshot snapshot-1",
	} {
		lines = append(lines, leak+": "+state)
	}
	return lines
}

func (p *project) listLeaks() {
	r := p.run("list", "--cluster-id=prod", "--disks=all", p.inventory(lostThings...))
	var lines []OmegaMatcher
	for _, line := range leaksOfProd("Left") {
		lines = append(lines, HavePrefix(line))
	}
	p.expectLike(r, exitLeft, lines...)
	p.Expect(r.Gone).To(HaveLen(len(lostThings)))
	p.Expect(r.Region).To(Equal("RegionOne"))
}

func TestListOnlyReadsAndDeleteRemovesEveryKindFromEveryPage(t *testing.T) {
	p := newProject(t)
	p.proxy.PageSize = 1
	p.proxy.SimulateNova()
	p.proxy.OfferManila()
	p.plantLeaks()

	p.listLeaks()
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())
	p.Expect(formsOf(p.proxy.Calls())).To(ConsistOf(documentedCalls(p, "Report")))
	p.expectGone()

	listed := len(p.proxy.Calls())
	r := p.run(deleteAll("prod", p.inventory(lostThings...))...)
	p.expect(r, exitClean, leaksOfProd("Deleted")...)
	p.Expect(r.Gone).To(HaveLen(len(lostThings)))
	calls := p.proxy.Calls()[listed:]
	p.Expect(calls).To(ContainElement(Satisfy(openstackcloud.Call.IsLaterPage)))
	p.expectGone(p.planted...)

	p.backup("prod", "snapshot-2", p.volume("prod", "pvc-3"))
	p.share("prod", sharePrefix+"1")
	p.expect(p.run(deleteAll("prod", "--kinds=Volume,Backup,Share")...), exitClean,
		"Volume pvc-3: Deleted", "Backup snapshot-2: Deleted", "Share "+sharePrefix+"1: Deleted")
	p.Expect(formsOf(p.proxy.Calls()[listed:])).To(ConsistOf(documentedCalls(p, "Delete")))
	p.expectGone(p.planted...)
}

func TestOnlyThisClustersResourcesGo(t *testing.T) {
	p := newProject(t)
	own := partsOf(p.loadBalancer("prod", "shop/web"))
	own = append(own, p.volume("prod", "pvc-prod"))
	for _, neighbour := range []string{"prod2", "prod_eu"} {
		p.loadBalancer(neighbour, "shop/web")
		p.volume(neighbour, "pvc-"+neighbour)
	}
	p.volume("Prod", "pvc-upper-case")
	p.octavia(openstackcloud.LoadBalancerName("prod_eu", "shop/api"), "")
	p.octavia(
		openstackcloud.LoadBalancerName("prod", "shop/old"),
		openstackcloud.LoadBalancerDescription("prod2", "shop/old"),
	)

	const ambiguous = "Left, its marks are ambiguous: it could belong to "
	p.expect(p.run(deleteAll("prod")...), exitLeft,
		"LoadBalancer shop/web: Deleted", "FloatingIP shop/web: Deleted", "SecurityGroup shop/web: Deleted",
		"Volume pvc-prod: Deleted",
		"LoadBalancer kube_service_prod_eu_shop_api: "+ambiguous+"prod or prod_eu",
		"LoadBalancer shop/old: "+ambiguous+"prod or prod2",
	)
	p.expectGone(own...)
}

func TestAnIDMayHaveAnUnderscore(t *testing.T) {
	p := newProject(t)
	own := p.loadBalancer("prod_eu", "shop/web")
	p.octavia(
		openstackcloud.LoadBalancerName("prod", "eu/shop"),
		openstackcloud.LoadBalancerDescription("prod", "eu/shop"),
	)
	p.expect(p.run(deleteAll("prod_eu")...), exitClean,
		"LoadBalancer shop/web: Deleted", "FloatingIP shop/web: Deleted", "SecurityGroup shop/web: Deleted")
	p.expectGone(partsOf(own)...)
}

func TestWhatHasTheIDAndNoMakersMarkIsNamedAndNeverDeleted(t *testing.T) {
	p := newProject(t)
	p.octavia("api", "API server of cluster prod", "kubernetes.io/cluster/prod")
	p.octavia(openstackcloud.LoadBalancerName("prod", "shop/web"), "")
	p.floatingIP("Bastion", "", "kubernetes.io-cluster-prod=1")
	p.securityGroup("nodes", openstackcloud.SecurityGroupDescription("prod", "shop/web"))
	p.volume("", "etcd", metadata{"KubernetesCluster": "prod"})
	p.volume("", "by-hand", metadata{clusterKey: "prod"})

	const unmarked = ": Left, it has the cluster's ID, and no mark of a known controller"
	p.expect(p.run(deleteAll("prod")...), exitLeft,
		"LoadBalancer api"+unmarked, "FloatingIP "+unmarked, "SecurityGroup nodes"+unmarked, "Volume etcd"+unmarked,
		"LoadBalancer kube_service_prod_shop_web: Left, its name and its description do not both name the cluster",
		"Volume by-hand: Left, "+notTheDriversName)
	p.expectGone()
}

func TestFreeTextThatMentionsTheIDIsNoMark(t *testing.T) {
	p := newProject(t)
	p.octavia("prod", "API server of cluster prod")
	p.floatingIP("Bastion from cluster prod", "")
	p.securityGroup("lb-sg-by-hand", "Nodes in cluster prod")
	p.volume("", "prod")
	p.expect(p.run(deleteAll("prod")...), exitClean)
	p.expectGone()
}

func TestADiskGoesOnlyIfItWasMeantTo(t *testing.T) {
	p := newProject(t)
	reclaimed, retained := p.volume("prod", "reclaimed"), p.volume("prod", "retained")
	unknown := p.volume("prod", "unknown")
	inventory := p.inventory(thing{Kind: "Volume", ID: reclaimed.ID, State: "Unconfirmed", Driver: csiDriver},
		thing{Kind: "Volume", ID: retained.ID, State: "Kept", Driver: csiDriver})
	const kept = "Volume retained: Kept, the inventory says that it is meant to stay"

	p.expect(p.run("delete", "--yes", "--cluster-id=prod", inventory), exitLeft,
		"Volume reclaimed: Deleted", kept, "Volume unknown: Left, no inventory says that it was meant to go")
	p.expectGone(reclaimed)

	p.expect(p.run(deleteAll("prod", inventory)...), exitClean, kept, "Volume unknown: Deleted")
	p.expectGone(reclaimed, unknown)
}

func TestAHandleThatNamesAnotherClustersDiskDeletesNothing(t *testing.T) {
	p := newProject(t)
	foreign := p.volume("other", "pvc-1")
	r := p.run(deleteAll("prod", p.inventory(
		thing{Kind: "Volume", ID: foreign.ID, State: "Unconfirmed", Driver: csiDriver, Object: "stolen"},
		thing{Kind: "Volume", ID: "../snapshots/detail", State: "Unconfirmed", Driver: csiDriver},
		thing{Kind: "Volume", ID: lostThings[1].ID, State: "Unconfirmed", Driver: "manila.csi.openstack.org"},
	))...)
	p.expect(
		r,
		exitLeft,
		"Volume stolen: Left, the inventory names it, but it lacks the marks of cluster prod; it has the ID other",
	)
	p.Expect(r.Gone).To(BeEmpty())
	p.expectGone()
}

func TestAWrongClusterIDDoesNotLookClean(t *testing.T) {
	p := newProject(t)
	lb := p.loadBalancer("prod", "shop/web")
	inventory := p.inventory(thing{Kind: "LoadBalancer", ID: lb.Address + ".nip.io", State: "Unconfirmed", Object: "web"})
	p.expect(p.run(deleteAll("typo", inventory)...), exitLeft,
		"LoadBalancer web: Left, the inventory names it, but it lacks the marks of cluster typo; it has the ID prod")

	r := p.run(deleteAll("prod", inventory)...)
	p.Expect(r.Exit).To(Equal(exitClean))
	p.Expect(r.Gone).To(ConsistOf(HaveField("ID", lb.Address+".nip.io")))
	p.Expect(r.Resources[0].Addresses).To(ContainElements(lb.Address, lb.VIP))
}

func TestAnAttachedVolumeIsAwaitedAndNeverDetached(t *testing.T) {
	p := newProject(t)
	volume := p.volume("prod", "pvc-1")
	p.Expect(p.Attach(t.Context(), volume)).To(Succeed())
	p.expectLike(p.run(deleteAll("prod", "--wait=1s")...), exitLeft,
		HavePrefix("Volume pvc-1: Left, it is attached to instance "))
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())

	var listings atomic.Int32
	p.connectThrough(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if listsVolumes(r) && listings.Add(1) == 2 {
			if err := p.Detach(t.Context(), volume); err != nil {
				t.Error(err)
			}
		}
		p.proxy.ServeHTTP(w, r)
	}))
	p.expect(p.run(deleteAll("prod")...), exitClean, "Volume pvc-1: Deleted")
	p.expectGone(volume)
}

func TestASharedLoadBalancerIsKeptWithAllThatItUses(t *testing.T) {
	p := newProject(t)
	web, api := openstackcloud.LoadBalancerName("prod", "shop/web"), openstackcloud.LoadBalancerName("prod", "shop/api")
	shared := p.octavia(
		web,
		openstackcloud.LoadBalancerDescription("prod", "shop/web"),
		web,
		openstackcloud.LoadBalancerName("prod_eu", "shop/web"),
	)
	p.floatingIP(openstackcloud.FloatingIPDescription("prod", "shop/web"), shared.PortID)
	p.securityGroup("lb-sg-1-shop-web", openstackcloud.SecurityGroupDescription("prod", "shop/web"))
	p.octavia("made-by-hand", "", openstackcloud.LoadBalancerName("prod", "shop/guest"))
	own := p.octavia(
		api,
		openstackcloud.LoadBalancerDescription("prod", "shop/api"),
		api,
		openstackcloud.LoadBalancerName("prod", "shop/admin"),
	)

	used := ": Kept, it is used by " + shared.ID + ", which is not deleted"
	p.expect(p.run(deleteAll("prod")...), exitClean,
		"LoadBalancer shop/web: Kept, it is shared with cluster prod_eu",
		"FloatingIP shop/web"+used, "SecurityGroup shop/web"+used,
		"LoadBalancer made-by-hand: Kept, it is marked as shared", "LoadBalancer shop/api: Deleted")
	p.expectGone(own.Resource)
}

func TestWhatSomethingElseUsesIsLeft(t *testing.T) {
	p := newProject(t)
	neighbour := p.octavia(
		openstackcloud.LoadBalancerName("other", "shop/web"),
		openstackcloud.LoadBalancerDescription("other", "shop/web"),
	)
	p.floatingIP(openstackcloud.FloatingIPDescription("prod", "shop/moved"), neighbour.PortID)
	node := p.note(
		p.PlantPort(
			t.Context(),
			p.securityGroup("lb-sg-1-shop-web", openstackcloud.SecurityGroupDescription("prod", "shop/web")),
		),
	)
	p.floatingIP(openstackcloud.FloatingIPDescription("prod", "shop/reused"), node.ID)
	backup := p.snapshot("", "by-hand", p.volume("prod", "pvc-1"))

	usedBy := func(id string) string { return ": Left, it is used by " + id + ", which is not deleted" }
	p.expect(p.run(deleteAll("prod")...), exitLeft,
		"FloatingIP shop/moved"+usedBy(neighbour.ID), "FloatingIP shop/reused"+usedBy("port "+node.ID),
		"SecurityGroup shop/web"+usedBy("port "+node.ID), "Volume pvc-1"+usedBy(backup.ID))
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())
}

func TestAKindThatIsLeftOutStillHoldsWhatItUses(t *testing.T) {
	p := newProject(t)
	lb, snapshot := p.loadBalancer("prod", "shop/web"), p.snapshot("prod", "snapshot-1", p.volume("prod", "pvc-1"))
	p.expectLike(p.run(deleteAll("prod", "--kinds=FloatingIP,SecurityGroup,Volume")...), exitLeft,
		ContainSubstring("FloatingIP shop/web: Left, it is used by "+lb.ID),
		ContainSubstring("SecurityGroup shop/web: Left, it is used by "+lb.ID),
		ContainSubstring("Volume pvc-1: Left, it is used by "+snapshot.ID))
	p.expectGone()
}

func TestAFloatingIPThatAUserBroughtStays(t *testing.T) {
	p := newProject(t)
	lb := p.octavia(
		openstackcloud.LoadBalancerName("prod", "shop/web"),
		openstackcloud.LoadBalancerDescription("prod", "shop/web"),
	)
	p.floatingIP("The shop's address", lb.PortID)
	p.expect(p.run(deleteAll("prod")...), exitClean, "LoadBalancer shop/web: Deleted")
	p.expectGone(lb.Resource)
}

func TestAVolumeWithCopiedMarksIsLeft(t *testing.T) {
	p := newProject(t)
	snapshot := p.snapshot("", "backup", p.volume("", "source"))
	p.note(p.PlantCopy(t.Context(), "prod", "restored", "pvc-1", snapshot))
	p.expectLike(
		p.run(deleteAll("prod")...),
		exitLeft,
		HavePrefix("Volume restored: Left, its metadata seems to be copied"),
	)
	p.expectGone()
}

func TestAPendingLoadBalancerIsNotAskedToGo(t *testing.T) {
	p := newProject(t)
	p.octavia(
		openstackcloud.LoadBalancerName("prod", "shop/web"),
		openstackcloud.LoadBalancerDescription("prod", "shop/web"),
		openstackcloud.StaysPending,
	)
	p.expect(p.run(deleteAll("prod", "--wait=1s")...), exitLeft,
		"LoadBalancer shop/web: Left, its status is PENDING_CREATE")
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())
}

func TestANamesakesResourcesAreLeft(t *testing.T) {
	p := newProject(t)
	p.loadBalancer("prod", "shop/web")
	p.snapshot("prod", "snapshot-1", p.volume("prod", "pvc-1"))
	older := ContainSubstring(": Left, it is older than this cluster")
	p.expectLike(p.run(deleteAll("prod", "--cluster-created=2999-01-01")...), exitLeft,
		slices.Repeat([]OmegaMatcher{older}, len(p.planted))...)
	p.expectGone()
}

func TestNothingIsDeletedAboveTheLimit(t *testing.T) {
	p := newProject(t)
	p.volume("prod", "pvc-1")
	p.volume("prod", "pvc-2")
	r := p.run(deleteAll("prod", "--max-deletions=1")...)
	p.Expect(r.Exit).To(Equal(exitLeft))
	p.Expect(r.Error).To(HavePrefix("2 resources would be deleted"))
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())
}

func TestDNSRecordsAreRefused(t *testing.T) {
	p := newProject(t)
	r := p.run(deleteAll("prod", "--dns-zone=example.com", "--dns-owner=prod")...)
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.Error).To(ContainSubstring("DNS records are not supported on openstack"))
}

func TestAnAdminSeesOnlyItsOwnProject(t *testing.T) {
	p := newProject(t)
	p.proxy.PageSize = 1
	own := p.loadBalancer("twin", "shop/web")
	other := &project{client: p.client, Project: must(p.Cloud().NewProject(t.Context()))(p)}
	other.loadBalancer("twin", "shop/api")
	other.snapshot("twin", "snapshot-1", other.volume("twin", "pvc-1"))
	p.Expect(p.Grant(t.Context(), "admin")).To(Succeed())

	p.expect(p.run(deleteAll("twin")...), exitClean,
		"LoadBalancer shop/web: Deleted", "FloatingIP shop/web: Deleted", "SecurityGroup shop/web: Deleted")
	p.expectGone(partsOf(own)...)
	other.expectGone()
}
