package gcp

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
)

const (
	labelled    = `"labels": {"k8s-cluster-name": "shoot--a--prod"}`
	byDriver    = `"description": "Disk created by GCE-PD CSI Driver"`
	byFilestore = `"fileShares": [{"name": "vol1", "capacityGb": "1024"}], "tier": "STANDARD",
		"labels": {"k8s-cluster-name": "shoot--a--prod", "storage_gke_io_created-by": "filestore_csi_storage_gke_io"`
	inLocation = "locations/" + gcpcloud.Zone + "/"
)

func TestWhatAllDisksDoesNotCover(t *testing.T) {
	p := newProject(t)
	withInstant := p.PlantDisk(prod, "pvc-instant")
	p.Put(inZone+"instantSnapshots/now", fmt.Sprintf(`{"sourceDisk": %q}`, withInstant))
	copied := p.Put(
		inZone+"disks/restored",
		`{"description": "{\"storage.gke.io/created-by\":\"pd.csi.storage.gke.io\",\"kubernetes.io/created-for/pv/name\":\"pvc-1\"}", `+labelled+"}",
	)
	states := map[string]string{
		withInstant: "Left: it is used by .*instantSnapshots/now",
		copied:      "Left: .* may be a copy",
		p.Put(inZone+"disks/boot", "{"+labelled+"}"):                                                                            "Left: .* no mark of a known controller",
		p.Put("zones/us-central1-a/disks/pvc-far", "{"+labelled+", "+byDriver+"}"):                                              "Left: it belongs to the region us-central1",
		p.Put(inZone+"disks/pvc-keep", `{"labels": {"k8s-cluster-name": "shoot--a--prod", "teardown-keep": ""}, `+byDriver+"}"): "Kept",
		p.Put(inLocation+"instances/pvc-protected", `{"deletionProtectionEnabled": true, `+byFilestore+"}}"):                    "Kept: it has deletion protection",
		p.Put(inLocation+"instances/fs-1", "{"+byFilestore+`, "storage_gke_io_storage-class-id": "a"}}`):                        "Left: .* several PersistentVolumes",
		p.Put(inRegion+"disks/pvc-regional", "{"+labelled+", "+byDriver+"}"):                                                    "Deleted",
		p.Put(inLocation+"instances/pvc-share", "{"+byFilestore+"}}"):                                                           "Deleted",
	}

	report := p.delete(allDisks, "--region", gcpcloud.Region)

	for id, state := range states {
		p.Expect(report).To(say(id, state))
		p.Expect(p.Exists(id)).To(Equal(state != "Deleted"), id)
	}
}

func TestARetainedDiskStaysHoweverTheInventorySpellsIt(t *testing.T) {
	p := newProject(t)
	var entries, ids []string
	for i, form := range []string{
		"%[2]s", "%[1]s", "https://www.googleapis.com/compute/v1/%[2]s", "projects/UNSPECIFIED/zones/UNSPECIFIED/disks/%[1]s",
		"projects/" + p.ID + "/zones/multi-zone/disks/%[1]s",
	} {
		name := fmt.Sprint("pvc-", i)
		ids = append(ids, p.PlantDisk(prod, name))
		entries = append(entries, "{kind: Volume, state: Kept, object: other, id: '"+fmt.Sprintf(form, name, ids[i])+"'}")
	}
	ids = append(ids, p.Put(inLocation+"instances/pvc-share", "{"+byFilestore+"}}"))
	entries = append(
		entries,
		"{kind: Volume, state: Kept, object: other, id: modeInstance/"+gcpcloud.Zone+"/pvc-share/vol1}",
	)
	p.PlantDisk(prod, "pvc-leaked")

	p.Expect(p.delete(allDisks, p.inventory(entries...))).To(exitWith(exitClean))
	p.Expect(p.IDs()).To(ConsistOf(ids))
}

func TestOnlyTheDriversSnapshotTakesTheOwnerOfItsDisk(t *testing.T) {
	p := newProject(t)
	disk, gone := p.PlantDisk(prod, "pvc-1"), p.PlantDisk(prod, "pvc-2")
	own, ownerless := p.PlantSnapshot("snapshot-1", disk), p.PlantSnapshot("snapshot-2", gone)
	p.Remove(gone)
	// Velero copies the disk's description.
	backup := p.Put("global/snapshots/velero", fmt.Sprintf(`{"sourceDisk": %q, "description": %q}`, disk,
		`{"storage.gke.io/created-by":"pd.csi.storage.gke.io","velero.io/backup":"nightly"}`))

	report := p.delete(allDisks, allSnapshots)

	p.Expect(report).To(And(exitWith(exitClean), say(own, "Deleted"), say(disk, "Deleted")))
	p.Expect(idsOf(report.Unattributed)).To(ConsistOf(ownerless))
	p.Expect(p.IDs()).To(ConsistOf(ownerless, backup))
}

func TestASnapshotThatStaysIsStillLeftAfterItsDiskHasGone(t *testing.T) {
	p := newProject(t)
	disk := p.PlantDisk(prod, "pvc-1")
	snapshot := p.PlantSnapshot("snapshot-1", disk)

	p.Expect(p.delete(allDisks)).
		To(And(exitWith(exitLeft), say(disk, "Deleted"), say(snapshot, "Left: no inventory says")))
}

func TestOnlyAHandleOfThisProjectCanBeGone(t *testing.T) {
	p := newProject(t)
	p.PlantDisk(prod, "pvc-1")
	disk, share := "projects/"+p.ID+"/"+inZone+"disks/pvc-gone", "modeInstance/"+gcpcloud.Zone+"/pvc-gone/vol1"
	entry := func(driver, id string) string {
		return "{kind: Volume, state: Unconfirmed, driver: " + driver + ".csi.storage.gke.io, id: " + id + "}"
	}
	p.Put(inLocation+"instances/pvc-there", "{"+byFilestore+"}}")

	report := p.list(
		p.inventory(entry("pd", disk), entry("pd", strings.Replace(disk, p.ID, "other", 1)), entry("other", disk+"2"),
			entry("filestore", share), entry("filestore", strings.Replace(share, "gone", "there", 1))),
	)

	p.Expect(report.Gone).To(ConsistOf(HaveField("ID", disk), HaveField("ID", share)))
}

func TestFilestoreIsOptionalUnlessTheClusterHasUsedIt(t *testing.T) {
	p := newProject(t)
	p.DisableAPI("file")
	p.DisableAPI("container")

	report := p.list()
	p.Expect(report).To(exitWith(exitClean))
	p.Expect(report.Looked[0].Kinds).To(And(ContainElement("Volume"), Not(ContainElement("Share"))))
	p.Expect(report.Looked[0].NotSearched).To(ContainElement(MatchRegexp("Share: .* not enabled")))

	p.Expect(p.list(p.inventory("{kind: Volume, state: Unconfirmed, driver: filestore.csi.storage.gke.io, id: modeInstance/a/b/c}"))).
		To(And(exitWith(exitUnknown), HaveField("Error", ContainSubstring("not checked: "))))
}

func TestACleanReportSaysWhereElseItsKindsCanBe(t *testing.T) {
	p := newProject(t)
	sharedVPC, regional := ContainSubstring("Shared VPC"), ContainSubstring("regional snapshots")

	p.Expect(p.list().Looked[0].NotSearched).To(ConsistOf(sharedVPC, regional))
	p.Expect(p.list("--kinds=Snapshot").Looked[0].NotSearched).To(ConsistOf(regional))
	p.Expect(p.list("--kinds=Volume").Looked[0].NotSearched).To(BeEmpty())
}

func TestAPartialListingIsAFailedOne(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ path, answer string }{
		{"/aggregated/disks", `{"unreachables": ["zones/us-east1-b"]}`},
		{"/aggregated/disks", `{"warning": {"code": "PARTIAL_SUCCESS"}}`},
		{"/aggregated/disks", `{"items": {"zones/us-east1-b": {"warning": {"code": "UNREACHABLE"}}}}`},
		{"/aggregated/targetPools", `{"nextPageToken": "same"}`},
		{"/-/instances", `{"unreachable": ["us-east1"]}`},
		{"/-/clusters", `{"missingZones": ["us-east1-b"]}`},
	} {
		t.Run(test.answer, func(t *testing.T) {
			p := newProject(t)
			p.Intercept(func(call gcpcloud.Call, pass func() gcpcloud.Answer) gcpcloud.Answer {
				if strings.HasSuffix(call.Path, test.path) {
					return gcpcloud.Answer{Status: http.StatusOK, Body: []byte(test.answer)}
				}
				return pass()
			})
			p.Expect(p.list()).To(And(exitWith(exitUnknown), HaveField("Error", MatchRegexp("is partial|in a circle"))))
		})
	}
}

func TestAFinishedOperationCanHoldTheError(t *testing.T) {
	p := newProject(t)
	disk := p.PlantDisk(prod, "pvc-1")
	p.Intercept(func(call gcpcloud.Call, pass func() gcpcloud.Answer) gcpcloud.Answer {
		answer := `{"name": "operation-1", "status": "RUNNING"}`
		if call.Collection == "operations" {
			answer = `{"status": "DONE", "httpErrorStatusCode": 412, "error": {"errors": [{"code": "CONDITION_NOT_MET", "message": "a policy forbids it"}]}}`
		} else if call.Method != http.MethodDelete {
			return pass()
		}
		return gcpcloud.Answer{Status: http.StatusOK, Body: []byte(answer)}
	})

	p.Expect(p.delete(allDisks, "--wait=6s")).
		To(And(exitWith(exitLeft), say(disk, "Left: compute.disks.delete: 412 a policy forbids it")))
}

func TestASnapshotSharesTheDoubtAboutItsDisk(t *testing.T) {
	p := newProject(t)
	restored := p.Put(inZone+"disks/pvc-1", `{"description": "{\"velero.io/backup\":\"nightly\"}", `+labelled+"}")
	moved := p.PlantDisk(prod, "pvc-2")
	p.PlantMachine("node", neighbour, moved)
	snapshots := []string{p.PlantSnapshot("snapshot-1", restored), p.PlantSnapshot("snapshot-2", moved)}

	p.Expect(p.delete(allSnapshots)).
		To(And(say(snapshots[0], "Left: of its disk: Velero"), say(snapshots[1], "Left: its disk was seen attached")))
}
