package makers

import (
	"testing"

	"github.com/container-storage-interface/spec/lib/go/csi"
	"github.com/kubernetes-sigs/aws-ebs-csi-driver/pkg/cloud"
	"github.com/kubernetes-sigs/aws-ebs-csi-driver/pkg/driver"
	"github.com/kubernetes-sigs/aws-ebs-csi-driver/pkg/util"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/makers"
)

func init() { util.SetDriverName("ebs.csi.aws.com") }

func startDriver(t *testing.T, site *makers.Site, cluster makers.Cluster) *driver.ControllerService {
	defer useAccount(t, site)()
	options := &driver.Options{KubernetesClusterID: cluster.ID}
	if cluster.DriverLacksClusterID {
		options.KubernetesClusterID = ""
	}
	return driver.NewControllerService(cloud.NewCloud(awscloud.Region, false, "", false, false), options)
}

// createDisks passes the parameters of the sidecars' --extra-create-metadata, which the driver's chart turns on.
func createDisks(t *testing.T, site *makers.Site, cluster makers.Cluster) (deleteAll func()) {
	controller := startDriver(t, site, cluster)
	var snapshots []*csi.Snapshot
	for _, name := range cluster.Volumes {
		volume, err := controller.CreateVolume(t.Context(), volumeRequest(name))
		must(t, err)
		snapshot, err := controller.CreateSnapshot(t.Context(), &csi.CreateSnapshotRequest{
			Name: "snapshot-of-" + name, SourceVolumeId: volume.GetVolume().GetVolumeId(),
			Parameters: map[string]string{
				driver.VolumeSnapshotNamespaceKey: "shop", driver.VolumeSnapshotNameKey: "nightly",
				driver.VolumeSnapshotContentNameKey: "snapcontent-of-" + name,
			},
		})
		must(t, err)
		snapshots = append(snapshots, snapshot.GetSnapshot())
	}
	return func() {
		for _, snapshot := range snapshots {
			_, err := controller.DeleteSnapshot(t.Context(), &csi.DeleteSnapshotRequest{SnapshotId: snapshot.GetSnapshotId()})
			must(t, err)
			_, err = controller.DeleteVolume(t.Context(), &csi.DeleteVolumeRequest{VolumeId: snapshot.GetSourceVolumeId()})
			must(t, err)
		}
	}
}

func volumeRequest(name string) *csi.CreateVolumeRequest {
	return &csi.CreateVolumeRequest{
		Name: name, CapacityRange: &csi.CapacityRange{RequiredBytes: 1 << 30},
		Parameters: map[string]string{driver.PVCNamespaceKey: "shop", driver.PVCNameKey: "data", driver.PVNameKey: name},
		VolumeCapabilities: []*csi.VolumeCapability{{
			AccessType: &csi.VolumeCapability_Mount{Mount: &csi.VolumeCapability_MountVolume{}},
			AccessMode: &csi.VolumeCapability_AccessMode{Mode: csi.VolumeCapability_AccessMode_SINGLE_NODE_WRITER},
		}},
		AccessibilityRequirements: &csi.TopologyRequirement{
			Requisite: []*csi.Topology{{Segments: map[string]string{corev1.LabelTopologyZone: zone}}},
		},
	}
}
