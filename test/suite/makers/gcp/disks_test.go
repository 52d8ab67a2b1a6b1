package gcp

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/container-storage-interface/spec/lib/go/csi"
	pdcloud "sigs.k8s.io/gcp-compute-persistent-disk-csi-driver/pkg/gce-cloud-provider/compute"
	pd "sigs.k8s.io/gcp-compute-persistent-disk-csi-driver/pkg/gce-pd-csi-driver"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

// driverConfig writes the file without which a CSI driver asks the metadata server where it is.
func driverConfig(t *testing.T, site *gcpmakers.Site) string {
	file := filepath.Join(t.TempDir(), "cloud.conf")
	must(t, os.WriteFile(file, fmt.Appendf(nil, "[global]\nproject-id=%s\nzone=%s\n", site.ID, gcpcloud.Zone), 0o600))
	return file
}

func extraLabels(cluster gcpmakers.Cluster) map[string]string {
	if cluster.DriversLackLabel {
		return nil
	}
	return map[string]string{"k8s-cluster-name": cluster.ID}
}

func startDiskDriver(t *testing.T, site *gcpmakers.Site, cluster gcpmakers.Cluster) *pd.GCEControllerServer {
	provider, err := pdcloud.CreateCloudProvider(t.Context(), "test", driverConfig(t, site), nil,
		pdcloud.EnvironmentProduction, pdcloud.WaitForAttachConfig{}, pdcloud.ListInstancesConfig{}, false, true)
	must(t, err)
	driver := pd.GetGCEDriver()
	controller := pd.NewControllerServer(driver, provider, time.Second, time.Minute, nil, false, false,
		pd.MultiZoneVolumeHandleConfig{}, pd.ListVolumesConfig{}, pd.ProvisionableDisksConfig{}, false,
		&pd.GCEControllerServerArgs{})
	must(t, driver.SetupGCEDriver("pd.csi.storage.gke.io", "test", extraLabels(cluster), nil, nil, controller, nil))
	return controller
}

func createDisks(t *testing.T, site *gcpmakers.Site, cluster gcpmakers.Cluster) (deleteAll func()) {
	if len(cluster.Volumes) == 0 {
		return func() {}
	}
	ctx, controller := t.Context(), startDiskDriver(t, site, cluster)
	var deletions []func()
	volumes, snapshots := map[string]string{}, map[string]string{}
	for _, wanted := range cluster.Volumes {
		request := volumeRequest(cluster, wanted.Name, 10<<30, map[string]string{"type": "pd-balanced"})
		if wanted.Regional {
			request.Parameters["replication-type"] = "regional-pd"
		}
		request.VolumeContentSource = contentSource(volumes[wanted.ClonedFrom], snapshots[wanted.RestoredFrom])
		volume, err := controller.CreateVolume(ctx, request)
		must(t, err)
		volumeID := volume.GetVolume().GetVolumeId()
		volumes[wanted.Name] = volumeID
		deletions = append(deletions, func() {
			_, err := controller.DeleteVolume(ctx, &csi.DeleteVolumeRequest{VolumeId: volumeID})
			must(t, err)
		})
		if wanted.Snapshot == "" {
			continue
		}
		snapshot, err := controller.CreateSnapshot(ctx,
			snapshotRequest(cluster, wanted.Name, volumeID, map[string]string{"snapshot-type": string(wanted.Snapshot)}))
		must(t, err)
		snapshots[wanted.Name] = snapshot.GetSnapshot().GetSnapshotId()
		deletions = append(deletions, func() {
			_, err := controller.DeleteSnapshot(ctx, &csi.DeleteSnapshotRequest{SnapshotId: snapshots[wanted.Name]})
			must(t, err)
		})
	}
	return inReverse(deletions)
}

func contentSource(volumeID, snapshotID string) *csi.VolumeContentSource {
	switch {
	case volumeID != "":
		return &csi.VolumeContentSource{Type: &csi.VolumeContentSource_Volume{
			Volume: &csi.VolumeContentSource_VolumeSource{VolumeId: volumeID},
		}}
	case snapshotID != "":
		return &csi.VolumeContentSource{Type: &csi.VolumeContentSource_Snapshot{
			Snapshot: &csi.VolumeContentSource_SnapshotSource{SnapshotId: snapshotID},
		}}
	}
	return nil
}

// volumeRequest is the provisioner's.
func volumeRequest(
	cluster gcpmakers.Cluster,
	name string,
	size int64,
	class map[string]string,
) *csi.CreateVolumeRequest {
	if !cluster.SidecarsLackMetadata {
		maps.Copy(class, map[string]string{
			"csi.storage.k8s.io/pvc/namespace": gcpmakers.Namespace, "csi.storage.k8s.io/pvc/name": name,
			"csi.storage.k8s.io/pv/name": cluster.PVName(name),
		})
	}
	var zones []*csi.Topology
	for _, zone := range []string{gcpcloud.Zone, gcpcloud.Region + "-c"} {
		zones = append(zones, &csi.Topology{Segments: map[string]string{"topology.gke.io/zone": zone}})
	}
	return &csi.CreateVolumeRequest{
		Name: cluster.PVName(name), CapacityRange: &csi.CapacityRange{RequiredBytes: size}, Parameters: class,
		VolumeCapabilities: []*csi.VolumeCapability{{
			AccessType: &csi.VolumeCapability_Mount{Mount: &csi.VolumeCapability_MountVolume{}},
			AccessMode: &csi.VolumeCapability_AccessMode{Mode: csi.VolumeCapability_AccessMode_SINGLE_NODE_WRITER},
		}},
		AccessibilityRequirements: &csi.TopologyRequirement{Requisite: zones, Preferred: zones},
	}
}

// snapshotRequest is the snapshotter's.
func snapshotRequest(
	cluster gcpmakers.Cluster,
	name, volumeID string,
	class map[string]string,
) *csi.CreateSnapshotRequest {
	if !cluster.SidecarsLackMetadata {
		maps.Copy(class, map[string]string{
			"csi.storage.k8s.io/volumesnapshot/namespace":   gcpmakers.Namespace,
			"csi.storage.k8s.io/volumesnapshot/name":        name,
			"csi.storage.k8s.io/volumesnapshotcontent/name": "snapcontent-" + cluster.UID("snapshot/"+name),
		})
	}
	return &csi.CreateSnapshotRequest{Name: cluster.SnapshotName(name), SourceVolumeId: volumeID, Parameters: class}
}
