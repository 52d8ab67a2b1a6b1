package openstack

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

func TestABackupGoesOnlyIfKindsNamesItAndItWasMeantTo(t *testing.T) {
	p := newProject(t)
	source := p.volume("", "source")
	reclaimed, retained := p.backup("prod", "snapshot-1", source), p.backup("prod", "snapshot-2", source)
	unknown := p.backup("prod", "snapshot-3", source)
	p.backup("prod", "snapshot-4", source, metadata{"velero.io/backup": "daily"})
	p.backup("", "before-upgrade", source, metadata{clusterKey: "prod"})
	p.backup("prod2", "snapshot-5", source)
	inventory := p.inventory(thing{Kind: "Snapshot", ID: reclaimed.ID, State: "Unconfirmed", Driver: csiDriver},
		thing{Kind: "Snapshot", ID: retained.ID, State: "Kept", Driver: csiDriver})
	withDecoys := func(lines ...string) []string {
		return append(lines, "Backup snapshot-2: Kept, the inventory says that it is meant to stay",
			"Backup snapshot-4: Kept, it is a backup of Velero's", "Backup before-upgrade: Left, "+notTheDriversName)
	}

	const notNamed = ": Left, a Backup of the Cinder CSI driver is deleted only if kinds names it"
	for _, args := range [][]string{{inventory}, {inventory, "--kinds=Snapshot"}} {
		r := p.run(deleteAll("prod", args...)...)
		p.expect(r, exitLeft, withDecoys("Backup snapshot-1"+notNamed, "Backup snapshot-3"+notNamed)...)
		p.Expect(r.Gone).To(BeEmpty())
	}
	p.expectGone()

	r := p.run("delete", "--yes", "--cluster-id=prod", "--kinds=Backup", "--disks=all", inventory)
	p.expect(r, exitLeft, withDecoys("Backup snapshot-1: Deleted", "Backup snapshot-3"+noInventory)...)
	p.Expect(r.Gone).To(ConsistOf(HaveField("ID", reclaimed.ID)))
	p.expectGone(reclaimed)

	p.expect(
		p.run(deleteAll("prod", "--kinds=Backup", inventory)...),
		exitLeft,
		withDecoys("Backup snapshot-3: Deleted")...)
	p.expectGone(reclaimed, unknown)
}

func TestBackupsThatCannotBeListedAreNeverPassedOverInSilence(t *testing.T) {
	p := newProject(t)
	p.volume("prod", "pvc-1")
	listWith := func(status int, args ...string) result {
		p := connect(t, p.Project)
		p.proxy.Fault = func(call openstackcloud.Call) int {
			if strings.HasSuffix(call.Path, "/backups/detail") {
				return status
			}
			return 0
		}
		return p.run(append([]string{"list", "--cluster-id=prod", "--disks=all", p.inventory(lostThings[2])}, args...)...)
	}

	for _, status := range []int{http.StatusForbidden, http.StatusNotFound, http.StatusNotAcceptable} {
		r := listWith(status)
		p.expect(r, exitLeft, "Volume pvc-1: Left, it can be deleted")
		p.Expect(r.Looked[0].NotSearched).To(ConsistOf(And(
			HavePrefix("Backup: Cinder: GET /v3/backups/detail: "), ContainSubstring(http.StatusText(status)))))
		p.Expect(r.Looked[0].Kinds).To(And(ContainElement("Snapshot"), Not(ContainElement("Backup"))))
		p.Expect(r.Gone).To(BeEmpty())
	}
	for _, r := range []result{listWith(http.StatusNotImplemented), listWith(http.StatusForbidden, "--kinds=Volume,Backup")} {
		p.Expect(r.Exit).To(Equal(exitUnknown))
		p.Expect(r.notChecked()).To(ConsistOf("Backup"))
		p.Expect(r.Gone).To(BeEmpty())
	}
}
