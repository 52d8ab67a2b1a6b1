package gcp

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/container-storage-interface/spec/lib/go/csi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	filecloud "sigs.k8s.io/gcp-filestore-csi-driver/pkg/cloud_provider"
	filestore "sigs.k8s.io/gcp-filestore-csi-driver/pkg/csi_driver"

	"github.com/cluster-teardown/gardener-extension-teardown/test/suite/cloud/gcpmakers"
)

// startFilestoreDriver talks to the driver over its socket, because it does not export its controller.
func startFilestoreDriver(t *testing.T, site *gcpmakers.Site, cluster gcpmakers.Cluster) csi.ControllerClient {
	provider, err := filecloud.NewCloud(t.Context(), "test", driverConfig(t, site), "", "")
	must(t, err)
	driver, err := filestore.NewGCFSDriver(&filestore.GCFSDriverConfig{
		Name: "filestore.csi.storage.gke.io", Version: "test", RunController: true, Cloud: provider,
		ExtraVolumeLabels: extraLabels(cluster), TagManager: filecloud.NewTagManager(provider),
		FeatureOptions: &filestore.GCFSDriverFeatureOptions{
			FeatureLockRelease: &filestore.FeatureLockRelease{}, FeatureNFSv4Support: &filestore.FeatureNFSv4Support{},
		},
	})
	must(t, err)
	// The path of t.TempDir is too long for a socket.
	dir, err := os.MkdirTemp("", "csi")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	socket := filepath.Join(dir, "csi.sock")
	go driver.Run("unix://" + socket)
	waitUntil(t, "the Filestore driver listens", func() bool {
		_, err := os.Stat(socket)
		return err == nil
	})
	connection, err := grpc.NewClient("unix://"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.WaitForReady(true)))
	must(t, err)
	t.Cleanup(func() { must(t, connection.Close()) })
	return csi.NewControllerClient(connection)
}

func createShares(t *testing.T, site *gcpmakers.Site, cluster gcpmakers.Cluster) (deleteAll func()) {
	if len(cluster.Shares) == 0 {
		return func() {}
	}
	ctx, controller := t.Context(), startFilestoreDriver(t, site, cluster)
	var deletions []func()
	for _, wanted := range cluster.Shares {
		// The driver's default tier is in lower case, which the discovery document does not have.
		class := map[string]string{"network": cluster.NetworkName(), "tier": "BASIC_HDD"}
		volume, err := controller.CreateVolume(ctx, volumeRequest(cluster, wanted.Name, 1<<40, class))
		must(t, err)
		volumeID := volume.GetVolume().GetVolumeId()
		deletions = append(deletions, func() {
			_, err := controller.DeleteVolume(ctx, &csi.DeleteVolumeRequest{VolumeId: volumeID})
			must(t, err)
		})
		if !wanted.HasBackup {
			continue
		}
		backup, err := controller.CreateSnapshot(ctx,
			snapshotRequest(cluster, wanted.Name, volumeID, map[string]string{"type": "backup"}))
		must(t, err)
		deletions = append(deletions, func() {
			_, err := controller.DeleteSnapshot(
				ctx,
				&csi.DeleteSnapshotRequest{SnapshotId: backup.GetSnapshot().GetSnapshotId()},
			)
			must(t, err)
		})
	}
	return inReverse(deletions)
}
