package openstack

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

const csiDriver = "cinder.csi.openstack.org"

// Keys in the metadata.
const (
	clusterKey = csiDriver + "/cluster"
	// The driver puts the first on volumes and the second on snapshots, if its sidecars pass them.
	persistentVolumeKey, volumeSnapshotKey = "csi.storage.k8s.io/pv/name", "csi.storage.k8s.io/volumesnapshot/name"
	// Cinder adds this when it restores a backup, together with the metadata of the volume that was backed up.
	restoredKey = "src_backup_id"
)

// disk is a volume or a snapshot.
type disk struct {
	common

	Status   string            `json:"status"`
	Metadata map[string]string `json:"metadata"`
	// VolumeID is a snapshot's.
	VolumeID    string `json:"volume_id"`
	Attachments []struct {
		ServerID string `json:"server_id"`
		HostName string `json:"host_name"`
	} `json:"attachments"`
}

// deletableStatuses are those in which Cinder deletes without force.
var deletableStatuses = []string{"available", "error", "error_restoring", "error_extending", "error_managing"}

func storageOf(kind cloud.Kind) collection {
	if kind == cloud.Snapshot {
		return snapshots
	}
	return volumes
}

func (p *provider) listStorage(ctx context.Context, query cloud.Query) (resources []cloud.Resource, _ error) {
	var allVolumes, allSnapshots []disk
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		allSnapshots, err = list[disk](ctx, p, snapshots)
		return err
	})
	if slices.Contains(query.Kinds, cloud.Volume) {
		group.Go(func() (err error) {
			allVolumes, err = list[disk](ctx, p, volumes)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	snapshotsOf := map[string][]string{}
	for _, snapshot := range allSnapshots {
		snapshotsOf[snapshot.VolumeID] = append(snapshotsOf[snapshot.VolumeID], snapshot.ID)
		resources = append(resources, snapshot.describe(cloud.Snapshot))
	}
	for _, volume := range allVolumes {
		resource := volume.describe(cloud.Volume)
		resource.UsedBy = snapshotsOf[volume.ID]
		resources = append(resources, resource)
	}
	return resources, nil
}

func (d disk) describe(kind cloud.Kind) cloud.Resource {
	resource := cloud.Resource{Kind: kind, ID: d.ID, Name: d.Name, CreatedAt: d.CreatedAt.Time}
	if id := d.Metadata[clusterKey]; id != "" {
		resource.Maker, resource.Owners = csiDriver, []string{id}
	}
	if d.hasCopiedMarks(kind) {
		resource.Doubt = "its metadata seems to be copied from another volume or snapshot"
	}
	switch {
	case d.Status == "deleting":
		resource.Deleting = true
	case len(d.Attachments) > 0:
		resource.Busy = "it is attached to instance " + cmp.Or(
			d.Attachments[0].ServerID,
			d.Attachments[0].HostName,
			"(unknown)",
		)
	case !slices.Contains(deletableStatuses, d.Status):
		resource.Busy = "its status is " + d.Status
	}
	return resource
}

// hasCopiedMarks reports whether the metadata was written for something else. Backups and their tools copy it, and
// the copy may be another cluster's disk, or somebody's only backup.
func (d disk) hasCopiedMarks(kind cloud.Kind) bool {
	persistentVolume := d.Metadata[persistentVolumeKey]
	if kind == cloud.Snapshot {
		return persistentVolume != ""
	}
	// The driver gives a volume the name of its PersistentVolume.
	return persistentVolume != "" && persistentVolume != d.Name ||
		d.Metadata[volumeSnapshotKey] != "" || d.Metadata[restoredKey] != ""
}
