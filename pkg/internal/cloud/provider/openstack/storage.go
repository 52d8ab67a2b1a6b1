package openstack

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	csiDriver         = "cinder.csi.openstack.org"
	driverDescription = "Created by OpenStack Cinder CSI driver"
)

// driversName is what the driver's sidecars make of a prefix and an object's UID.
var driversName = regexp.MustCompile(`^(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// Keys in the metadata.
const (
	clusterKey = csiDriver + "/cluster"
	// The driver puts the first on volumes and the others on snapshots, if its sidecars pass them.
	persistentVolumeKey = "csi.storage.k8s.io/pv/name"
	volumeSnapshotKey   = "csi.storage.k8s.io/volumesnapshot/name"
	snapshotContentKey  = "csi.storage.k8s.io/volumesnapshotcontent/name"
	// Cinder adds this when it restores a backup, together with the metadata of the volume that was backed up.
	restoredKey = "src_backup_id"
)

// disk is a volume, a snapshot or a backup.
type disk struct {
	common

	Status string `json:"status"`
	Size   int64  `json:"size"`
	// Type is a volume's.
	Type string `json:"volume_type"`
	// HasDependents is a backup's. Cinder does not say which backups depend on it.
	HasDependents bool `json:"has_dependent_backups"`
	// VolumeID is a snapshot's.
	VolumeID    string `json:"volume_id"`
	Attachments []struct {
		ServerID string `json:"server_id"`
		HostName string `json:"host_name"`
	} `json:"attachments"`
}

// deletableStatuses are those in which Cinder deletes without force.
var deletableStatuses = []string{"available", "error", "error_restoring", "error_extending", "error_managing"}

var storageOf = map[api.Kind]collection{api.Volume: volumes, api.Snapshot: snapshots, api.Backup: backups}

func (l *look) listSnapshots() (resources []provider.Resource, _ error) {
	snapshots, err := l.snapshots()
	for _, snapshot := range snapshots {
		resources = append(resources, snapshot.resource(api.Snapshot))
	}
	return resources, err
}

func (l *look) listBackups() (resources []provider.Resource, _ error) {
	backups, err := l.backups()
	for _, backup := range backups {
		resources = append(resources, backup.resource(api.Backup))
	}
	return resources, err
}

// mayBeBackup is for a VolumeSnapshot's handle. With the parameter "type: backup", that is the ID of a backup.
func (l *look) mayBeBackup(id string) bool {
	backups, err := l.backups()
	return err != nil || slices.ContainsFunc(backups, func(backup disk) bool { return backup.ID == id })
}

// isUnavailable reports whether the user, or the whole cloud, has no backups API.
func isUnavailable(err error) bool {
	return slices.Contains([]int{http.StatusForbidden, http.StatusNotFound, http.StatusNotAcceptable}, statusOf(err))
}

func (l *look) listVolumes() (resources []provider.Resource, _ error) {
	volumes, err := l.volumes()
	// Without the snapshots, Cinder still refuses to delete a volume that has one.
	snapshots, _ := l.snapshots()
	snapshotsOf := map[string][]string{}
	for _, snapshot := range snapshots {
		snapshotsOf[snapshot.VolumeID] = append(snapshotsOf[snapshot.VolumeID], snapshot.ID)
	}
	for _, volume := range volumes {
		resource := volume.resource(api.Volume)
		resource.UsedBy = snapshotsOf[volume.ID]
		resources = append(resources, resource)
	}
	return resources, err
}

func (d disk) resource(kind api.Kind) provider.Resource {
	resource := d.describe(kind)
	resource.Size, resource.Type = d.Size, d.Type
	maker := diskMaker
	// The driver names and marks a backup as it does a snapshot.
	if kind == api.Backup {
		maker, kind = backupMaker, api.Snapshot
	}
	id, hasKey := d.Metadata[clusterKey]
	// An ID that only a platform has written is not the driver's word.
	if id != "" || (hasKey || d.Description == driverDescription) && !resource.Platform {
		resource.Maker, resource.MadeFor = maker, provider.ObjectOfDisk(kind, d.Name)
	}
	if id != "" {
		resource.Owners = provider.SortedSet(append(resource.Owners, id))
	}
	switch {
	case resource.Doubt != "" || resource.Maker == nil:
	case d.hasCopiedMarks(kind):
		resource.Doubt = "its metadata seems to be copied from another volume or snapshot"
	case !d.hasDriversName(kind, id):
		resource.Doubt = "its name is not one that " + cinderDriver + " gives, so it may be a copy"
	}
	for _, attachment := range d.Attachments {
		resource.AttachedTo = append(resource.AttachedTo, cmp.Or(attachment.ServerID, attachment.HostName, "(unknown)"))
	}
	switch {
	case d.Status == "deleting":
		resource.Deleting = true
	case len(resource.AttachedTo) > 0:
		resource.Busy = "it is attached to instance " + resource.AttachedTo[0]
	case !slices.Contains(deletableStatuses, d.Status):
		resource.Busy = "its status is " + d.Status
	case d.HasDependents:
		resource.Busy = "an incremental backup depends on it"
	}
	return resource
}

// hasDriversName is exact, because people name a copy after its source. Where the sidecars pass no metadata, as on
// Gardener, only the name tells the two apart.
func (d disk) hasDriversName(kind api.Kind, clusterID string) bool {
	object, prefixes := d.Metadata[persistentVolumeKey], []string{"pvc", "pv-" + clusterID}
	if kind == api.Snapshot {
		object, prefixes = d.Metadata[snapshotContentKey], []string{"snapshot", clusterID}
	}
	match := driversName.FindStringSubmatch(d.Name)
	return object != "" && object == provider.ObjectOfDisk(kind, d.Name) ||
		match != nil && (d.Description == driverDescription || slices.Contains(prefixes, match[1]))
}

// hasCopiedMarks reports whether the metadata was written for something else. Backups and their tools copy it, and
// the copy may be another cluster's disk, or somebody's only backup.
func (d disk) hasCopiedMarks(kind api.Kind) bool {
	persistentVolume := d.Metadata[persistentVolumeKey]
	if kind == api.Snapshot {
		return persistentVolume != ""
	}
	// The driver gives a volume the name of its PersistentVolume.
	return persistentVolume != "" && persistentVolume != d.Name ||
		d.Metadata[volumeSnapshotKey] != "" || d.Metadata[restoredKey] != ""
}
