package openstack

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

const (
	shareClusterKey = "manila.csi.openstack.org/cluster"
	shareDriver     = "nfs.manila.csi.openstack.org"
	// sharePrefix and a digit are the name of a PersistentVolume.
	sharePrefix = "pvc-eeeeeeee-0000-4000-8000-00000000020"
)

func (p *project) share(clusterID, name string) resource {
	p.t.Helper()
	return p.note(p.PlantShare(p.t.Context(), name, openstackcloud.ShareDescription, metadata{shareClusterKey: clusterID}))
}

func TestAShareGoesOnlyIfKindsNamesItAndItWasMeantTo(t *testing.T) {
	p := newProject(t)
	p.proxy.PageSize = 2
	p.proxy.OfferManila()
	reclaimed, retained := p.share("prod", sharePrefix+"1"), p.share("prod", sharePrefix+"2")
	unknown := p.share("prod", sharePrefix+"3")
	p.share("prod2", sharePrefix+"4")
	p.share("prod", sharePrefix+"1-copy")
	p.note(p.PlantShare(t.Context(), "by-hand", "", metadata{shareClusterKey: "prod"}))
	inventory := p.inventory(thing{Kind: "Volume", ID: reclaimed.ID, State: "Unconfirmed", Driver: shareDriver},
		thing{Kind: "Volume", ID: retained.ID, State: "Kept", Driver: shareDriver})
	const share = "Share " + sharePrefix
	withDecoys := func(lines ...string) []string {
		return append(lines, share+"2: Kept, the inventory says that it is meant to stay",
			share+"1-copy: Left, its name is not one that the Manila CSI driver gives, so it may be a copy",
			"Share by-hand: Left, it has the cluster's ID, and no mark of a known controller")
	}

	const notNamed = ": Left, a Share of the Manila CSI driver is deleted only if kinds names it"
	p.expect(p.run(deleteAll("prod", inventory)...), exitLeft, withDecoys(share+"1"+notNamed, share+"3"+notNamed)...)
	p.Expect(deletions(p.proxy.Calls())).To(BeEmpty())

	r := p.run("delete", "--yes", "--cluster-id=prod", "--kinds=Share", "--snapshots=all", inventory)
	p.expect(r, exitLeft, withDecoys(share+"1: Deleted", share+"3"+noInventory)...)
	p.Expect(r.Gone).To(ConsistOf(HaveField("ID", reclaimed.ID)))
	p.Expect(r.Resources).To(HaveEach(And(HaveField("Size", int64(1)), HaveField("Type", "default"))))
	p.expectGone(reclaimed)

	p.expect(p.run(deleteAll("prod", "--kinds=Share", inventory)...), exitLeft, withDecoys(share+"3: Deleted")...)
	p.expectGone(reclaimed, unknown)
}

func TestManilasRefusalIsNamedAndFailsOnlyARequestForShares(t *testing.T) {
	p := newProject(t)
	p.proxy.OfferManila()
	p.refuse(openstackcloud.Manila)
	r := p.run("list", "--cluster-id=prod")
	p.expect(r, exitClean)
	p.Expect(r.Looked[0].Kinds).NotTo(ContainElement("Share"))
	p.Expect(r.Looked[0].NotSearched).To(ConsistOf(ContainSubstring("GET /shares/detail: 403")))

	r = p.run("list", "--cluster-id=prod", "--kinds=Share")
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.notChecked()).To(ConsistOf("Share"))

	// An outage is no refusal.
	p = connect(t, p.Project)
	p.proxy.OfferManila()
	p.proxy.Fault = func(call openstackcloud.Call) int {
		if strings.HasSuffix(call.Path, "/shares/detail") {
			return http.StatusNotImplemented
		}
		return 0
	}
	r = p.run("list", "--cluster-id=prod")
	p.Expect(r.Exit).To(Equal(exitUnknown))
	p.Expect(r.notChecked()).To(ConsistOf("Share"))
}
