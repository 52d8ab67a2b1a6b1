package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

const snapshotFinalizer = "snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection"

func serveSnapshots(s *Scenario) {
	const crd = "config/crd/snapshot.storage.k8s.io_"
	serve(s, "github.com/kubernetes-csi/external-snapshotter/client/v4", crd+"volumesnapshots.yaml",
		crd+"volumesnapshotcontents.yaml")
}

func volumeSnapshot(name string) string {
	return "{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {namespace: NAME, name: " + name + "}, " +
		"spec: {source: {persistentVolumeClaimName: data}}}"
}

// takeSnapshot plays the snapshot controller. The snapshot's handle is snap-NAME.
func takeSnapshot(s *Scenario, name, deletionPolicy string) {
	s.Apply(volumeSnapshot(name), "{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, "+
		"metadata: {name: "+name+", finalizers: ["+snapshotFinalizer+"]}, spec: {deletionPolicy: "+deletionPolicy+", driver: example.com, "+
		"source: {volumeHandle: disk}, volumeSnapshotRef: {namespace: NAME, name: "+name+"}}}")
	setStatus(s, "volumesnapshot -n NAME "+name, `{"boundVolumeSnapshotContentName":"`+name+`"}`)
	setStatus(s, "volumesnapshotcontent "+name, `{"snapshotHandle":"snap-`+name+`"}`)
}

func TestASnapshotIsNamedAndDeletedOnlyIfTheStepAsks(t *testing.T) {
	p := inOwnCluster(t)
	serveSnapshots(p.Inside)
	takeSnapshot(p.Inside, "nightly", "Delete")
	takeSnapshot(p.Inside, "archive", "Retain")
	again := func(settings string) *Cluster {
		next := NewPair(another(t), p.Inside.Env)
		return next.Deleted(next.BuiltIn("volumes: {quietPeriod: 1s, snapshots: " + settings + "}"))
	}

	v := p.Deleted(p.BuiltIn(VolumesStep))

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Message()).To(HaveSuffix("left over: Snapshot snap-nightly"))
	p.Expect(v.Status()).To(ContainAll("snapshots: Delete", "Kept: Snapshot snap-archive"))
	again("Keep").ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Inside.ExpectUntouched("volumesnapshots -n NAME nightly archive")

	v = again("Delete")

	v.AwaitMessage("VolumeSnapshotContent", "snap-nightly")
	p.Expect(p.Inside.Names("volumesnapshots -n NAME")).To(ConsistOf(HaveSuffix("/archive")))
	p.Inside.ExpectUntouched("volumesnapshotcontents")
	p.Inside.Run("delete volumesnapshotcontent nightly --wait=false")
	p.Inside.SetFinalizers("volumesnapshotcontent nightly")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Record("a").Assets).
		To(ConsistOf(Asset("nightly", v1alpha1.AssetGone, "snap-nightly"), Asset("archive", v1alpha1.AssetKept, "snap-archive")))
}
