package openstack

import (
	"net/http"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

const (
	noInventory       = ": Left, no inventory says that it was meant to go"
	notTheDriversName = "its name is not one that the Cinder CSI driver gives, so it may be a copy"
)

func TestADetachedFloatingIPGoesOnlyIfItWasMeantTo(t *testing.T) {
	p := newProject(t)
	plant := func(service string) (resource, string) {
		ip, address, err := p.PlantFloatingIP(t.Context(), openstackcloud.FloatingIPDescription("prod", service), "")
		return p.note(ip, err), address
	}
	unknown, _ := plant("shop/unknown")
	known, knownAddress := plant("shop/known")
	_, keptAddress := plant("shop/kept")
	inventory := p.inventory(thing{Kind: "LoadBalancer", ID: knownAddress, State: "Unconfirmed"},
		thing{Kind: "LoadBalancer", ID: keptAddress, State: "Gone", KeepsAddress: true})
	const kept = "FloatingIP shop/kept: Kept, the inventory says that it is meant to stay"

	p.expect(p.run("delete", "--yes", "--cluster-id=prod", "--disks=all", "--snapshots=all", inventory), exitLeft,
		"FloatingIP shop/unknown"+noInventory, "FloatingIP shop/known: Deleted", kept)
	p.expectGone(known)

	p.expect(p.run("delete", "--yes", "--cluster-id=prod", "--addresses=all", inventory), exitClean,
		"FloatingIP shop/unknown: Deleted", kept)
	p.expectGone(known, unknown)
}

func TestALoadBalancerGoesWithoutAFloatingIPThatNoInventoryKnows(t *testing.T) {
	p := newProject(t)
	lb := p.loadBalancer("prod", "shop/web")
	p.expect(p.run("delete", "--yes", "--cluster-id=prod"), exitLeft,
		"LoadBalancer shop/web: Deleted", "SecurityGroup shop/web: Deleted", "FloatingIP shop/web"+noInventory)
	p.expectGone(lb.Resource, lb.SecurityGroup)
}

func TestAllDisksDoesNotCoverSnapshots(t *testing.T) {
	p := newProject(t)
	snapshot := p.snapshot("prod", "snapshot-1", p.volume("prod", "pvc-1"))
	p.expect(p.run("delete", "--yes", "--cluster-id=prod", "--disks=all"), exitLeft,
		"Snapshot snapshot-1"+noInventory, "Volume pvc-1: Left, it is used by "+snapshot.ID+", which is not deleted")
	p.expectGone()
}

func TestTheKeepMarkKeepsEveryKind(t *testing.T) {
	p := newProject(t)
	p.octavia(openstackcloud.LoadBalancerName("prod", "shop/web"),
		openstackcloud.LoadBalancerDescription("prod", "shop/web"), "teardown-keep")
	p.floatingIP(openstackcloud.FloatingIPDescription("prod", "shop/api"), "", "teardown-keep=false")
	p.securityGroup("lb-sg-1", openstackcloud.SecurityGroupDescription("prod", "shop/api"), "teardown-keep:audit")
	p.snapshot(
		"prod",
		"snapshot-1",
		p.volume("prod", "pvc-1", metadata{"teardown-keep": ""}),
		metadata{"Teardown-Keep": "no"},
	)

	const kept = ": Kept, it is marked with teardown-keep"
	p.expect(p.run(deleteAll("prod")...), exitClean, "LoadBalancer shop/web"+kept, "FloatingIP shop/api"+kept,
		"SecurityGroup shop/api"+kept, "Volume pvc-1"+kept, "Snapshot snapshot-1"+kept)
	p.expectGone()
}

func TestBackupsRestoresAndTheJanitorsKeepMarkOutlastTheOperatorsWord(t *testing.T) {
	t.Parallel()
	const uid = "eeeeeeee-0000-4000-8000-00000000010"
	// Gardener's sidecars have prefixes of their own, and pass no metadata about the Kubernetes object.
	for name, prefixes := range map[string][2]string{"plain": {"pvc-", "snapshot-"}, "Gardener": {"pv-prod-", "prod-"}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			volumeName, snapshotName := prefixes[0]+uid, prefixes[1]+uid
			marksOf := func(source string) metadata {
				if name == "Gardener" {
					return metadata{clusterKey: "prod"}
				}
				return metadata{clusterKey: "prod", "csi.storage.k8s.io/pv/name": source}
			}
			leak := p.volume("", volumeName+"1", marksOf(volumeName+"1"))
			leakedSnapshot := p.snapshot("", snapshotName+"1", leak, metadata{clusterKey: "prod"})
			velero := metadata{"velero.io/backup": "daily"}
			source := p.volume(
				"",
				volumeName+"2",
				marksOf(volumeName+"2"),
				metadata{"janitor.capi.azimuth-cloud.com/keep": "true"},
			)
			p.snapshot("", snapshotName+"2", source, marksOf(volumeName+"2"), velero)
			p.volume("", volumeName+"3", marksOf(volumeName+"3"), velero)
			// These have their source's metadata, and nothing else.
			p.volume("", volumeName+"2-restored", marksOf(volumeName+"2"))
			p.snapshot("", "snapshot-before-upgrade", source, marksOf(volumeName+"2"))

			copied := notTheDriversName
			if name == "plain" {
				copied = "its metadata seems to be copied from another volume or snapshot"
			}
			p.expect(p.run(deleteAll("prod")...), exitLeft,
				"Volume "+volumeName+"1: Deleted", "Snapshot "+snapshotName+"1: Deleted",
				"Volume "+volumeName+"2: Kept, it is marked to be kept by the OpenStack janitor",
				"Snapshot "+snapshotName+"2: Kept, it is a backup of Velero's",
				"Volume "+volumeName+"3: Left, Velero has restored it, so its marks may be those of another cluster's volume",
				"Volume "+volumeName+"2-restored: Left, "+copied, "Snapshot snapshot-before-upgrade: Left, "+copied)
			p.expectGone(leak, leakedSnapshot)
		})
	}
}

func (p *project) refuse(service openstackcloud.Service) {
	p.proxy.Fault = func(call openstackcloud.Call) int {
		if call.Service == service {
			return http.StatusForbidden
		}
		return 0
	}
}
