package gcp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
)

const (
	diskDriver = "pd.csi.storage.gke.io"
	// The driver's description is a sentence that ends with driverSentence or, with --extra-create-metadata, JSON.
	driverSentence = " created by GCE-PD CSI Driver"
	createdByKey   = "storage.gke.io/created-by"
	volumeKey      = "kubernetes.io/created-for/pv/name"
	contentKey     = "kubernetes.io/created-for/volumesnapshotcontent/name"
)

// describeStorage reads the mark of a disk, a snapshot or an image. objectKey is the one that names its Kubernetes object.
func (l *look) describeStorage(one item, kind api.Kind, maker *provider.Maker, objectKey string) provider.Resource {
	resource, marks, object := l.describe(one, kind), one.marks(), provider.ObjectOfDisk(kind, one.Name)
	// A PersistentVolume from before CSI has only the name.
	resource.Aliases, resource.Size = []string{one.Name}, cmp.Or(one.SizeGB, one.DiskSizeGB)
	switch named := marks[objectKey]; {
	case strings.HasSuffix(one.Description, driverSentence):
		resource.Maker, resource.MadeFor = maker, object
	case marks[createdByKey] == diskDriver && (named != "" || kind == api.Volume):
		resource.Maker, resource.MadeFor = maker, cmp.Or(named, object)
		// Backup tools copy a description along with the disk.
		if kind == api.Volume && resource.MadeFor != one.Name {
			resource.Doubt = cmp.Or(resource.Doubt, "its description names the PersistentVolume "+named+", so it may be a copy")
		}
	}
	if one.Status == "CREATING" || one.Status == "RESTORING" || one.Status == "UPLOADING" {
		resource.Busy = "its status is " + string(one.Status)
	}
	return resource
}

func (l *look) listDisks() (resources []provider.Resource, _ error) {
	disks, disksErr := l.disks()
	instant, instantErr := l.instantSnapshots()
	var snapshots []item
	var snapshotsErr error
	if l.query.Wants(api.Snapshot) {
		snapshots, snapshotsErr = l.snapshots()
	}
	instantOf, snapshotsOf := idsBySource(instant), idsBySource(snapshots)
	for _, disk := range disks {
		resource := l.describeStorage(disk, api.Volume, diskMaker, volumeKey)
		resource.Owners, resource.Type = ownersByLabels(disk.Labels), disk.Type.name()
		if levelOf(disk.Self) == "region" {
			resource.Type = "regional-" + resource.Type
		}
		if location := disk.Labels[gkeLocationLabel]; location != "" {
			resource.Doubt = cmp.Or(resource.Doubt, l.whyOutside(l.path()+"/locations/"+location))
		}
		// GCP deletes a disk's instant snapshots with it.
		resource.UsedBy, resource.GoesAfter = instantOf[disk.Number], snapshotsOf[disk.Number]
		for _, user := range disk.Users {
			resource.AttachedTo, resource.Busy = append(resource.AttachedTo, string(user)), "it is attached to "+user.name()
		}
		resources = append(resources, resource)
	}
	return resources, cmp.Or(disksErr, instantErr, snapshotsErr)
}

func idsBySource(snapshots []item) map[string][]string {
	ids := map[string][]string{}
	for _, snapshot := range snapshots {
		ids[snapshot.SourceDiskNumber] = append(ids[snapshot.SourceDiskNumber], string(snapshot.Self))
	}
	return ids
}

// listSnapshots takes the owner from the disk, because the driver puts no cluster's ID on a snapshot.
func (l *look) listSnapshots() (resources []provider.Resource, _ error) {
	snapshots, snapshotsErr := l.snapshots()
	images, imagesErr := l.images()
	disks, disksErr := l.disks()
	byNumber := map[string]item{}
	for _, disk := range disks {
		byNumber[disk.Number] = disk
	}
	for _, snapshot := range slices.Concat(snapshots, images) {
		maker := snapshotMaker
		if snapshot.Self.collection() == "images" {
			maker = imageMaker
		}
		resource, disk := l.describeStorage(snapshot, api.Snapshot, maker, contentKey), byNumber[snapshot.SourceDiskNumber]
		resource.Doubt = cmp.Or(resource.Doubt, l.whyOutside(string(snapshot.SourceDisk)))
		// Any backup points at the same disk, so only the driver's snapshots take its owner.
		if resource.Owners = ownersByLabels(snapshot.Labels); resource.Maker != nil && len(resource.Owners) == 0 {
			shown := l.witness("disk "+snapshot.SourceDiskNumber, l.claimOfDisk(disk))
			resource.Owners, resource.Doubt = shown.owners, cmp.Or(resource.Doubt, shown.doubt)
		}
		resources = append(resources, resource)
	}
	return resources, cmp.Or(snapshotsErr, imagesErr, disksErr)
}

// claimOfDisk is what a disk shows about its snapshots.
func (l *look) claimOfDisk(disk item) claim {
	shown := claim{owners: ownersByLabels(disk.Labels)}
	shown.doubt = phrase.Optional("of its disk: %s", l.describeStorage(disk, api.Volume, diskMaker, volumeKey).Doubt)
	machines, _ := l.machines() // without them, no disk is known to have moved
	isOwner := func(id string) bool { return slices.Contains(shown.owners, id) }
	for _, user := range disk.Users {
		if others := machines[user].Owners; len(others) > 0 && !slices.ContainsFunc(others, isOwner) {
			shown.doubt = "its disk was seen attached to " + user.name() + ", whose cluster may have made it"
		}
	}
	return shown
}
