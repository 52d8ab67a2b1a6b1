package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const volumesStep = "volumes: {quietPeriod: 1s}"

func testVolumes(t *testing.T) {
	t.Run("C3 pod, then claim, then the wait for the volume", testOrderOfVolumes)
	t.Run("a pod that is replaced does not hold its claim, and no-cleanup is spared", testReplacedPod)
	t.Run("a volume that was deleted while it was bound is left over", testForsakenVolume)
	t.Run("so is one that is deleted while the step waits, or between its attempts", testVolumesDeletedMeanwhile)
}

func podSpecUsing(claim string) string {
	return "{terminationGracePeriodSeconds: 1, automountServiceAccountToken: false, containers: [{name: main, image: localhost/busybox:dev, command: [sleep, '3600']}], " +
		"volumes: [{name: data, persistentVolumeClaim: {claimName: " + claim + "}}]}"
}

func (s *scenario) awaitScheduled(pods int) {
	s.Eventually(func() []string { return s.names("pods -n NAME --field-selector=spec.nodeName=local") }).Should(HaveLen(pods))
}

func testOrderOfVolumes(t *testing.T) {
	p := paired(serial(t))
	claim, volume := p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
	_, retained := p.inside.disk("archive", corev1.PersistentVolumeReclaimRetain)
	handle, kept := volume.Spec.CSI.VolumeHandle, retained.Spec.CSI.VolumeHandle
	p.inside.apply(
		"{apiVersion: v1, kind: Pod, metadata: {namespace: NAME, name: user, finalizers: [example.com/slow]}, spec: "+podSpecUsing("data")+"}",
		"{apiVersion: v1, kind: Pod, metadata: {namespace: NAME, name: other}, spec: {containers: [{name: main, image: localhost/busybox:dev, command: [sleep, '3600']}]}}")
	p.inside.awaitScheduled(2)
	resume := p.stallCloud()

	v := p.deleted(p.builtIn(volumesStep))

	v.awaitMessage("0 gone, 4 left", "Pod "+p.name+"/user (held by finalizer example.com/slow; on node local)")
	p.Expect(p.inside.get(claim)()).To(Succeed())
	p.Expect(claim.DeletionTimestamp).To(BeNil())
	p.inside.run("patch pod -n NAME user --type=merge -p " + stripFinalizers)

	v.awaitMessage("1 left", handle+", Released, and not yet deleted by disk.testcloud.example.com")
	v.expectHeld()
	p.Expect(p.inside.names("pvc,pods -n NAME")).To(ConsistOf("pod/other"))
	p.Expect(p.inside.get(volume)()).To(Succeed())
	p.Expect(volume.DeletionTimestamp).To(BeNil())
	resume()

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(cloud.Disks(p.name)).To(ConsistOf(kept))
	p.Expect(p.inside.get(retained)()).To(Succeed())
	p.Expect(retained.DeletionTimestamp).To(BeNil())
	p.Expect(v.record("a").Assets).To(ConsistOf(asset(volume.Name, v1alpha1.AssetGone, handle), asset(retained.Name, v1alpha1.AssetKept, kept)))
	p.Expect(v.status()).To(containAll("reclaimed: "+handle, "Kept: Volume "+kept, "its reclaim policy is Retain"))
}

func testReplacedPod(t *testing.T) {
	p := paired(serial(t))
	p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
	_, spared := p.inside.disk("spared", corev1.PersistentVolumeReclaimDelete)
	p.inside.run("label pvc -n NAME spared shoot.gardener.cloud/no-cleanup=true")
	p.inside.apply("{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: NAME, name: db}, spec: {selector: {matchLabels: {a: b}}, " +
		"template: {metadata: {labels: {a: b}}, spec: " + podSpecUsing("data") + "}}}")
	p.inside.awaitScheduled(1)

	v := p.deleted(p.builtIn(volumesStep))

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.step("a").Attempts).To(HaveLen(1))
	p.Expect(p.inside.names("pvc -n NAME")).To(ConsistOf("persistentvolumeclaim/spared"))
	p.Expect(cloud.Disks(p.name)).To(ConsistOf(spared.Spec.CSI.VolumeHandle))
}

func testForsakenVolume(t *testing.T) {
	p := paired(serial(t))
	_, volume := p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
	p.inside.delete(volume)

	v := p.deleted(p.builtIn(volumesStep))

	v.expectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.step("a").Leftovers).To(ConsistOf(HaveField("ID", volume.Spec.CSI.VolumeHandle)))
	p.Expect(cloud.Disks(p.name)).To(ConsistOf(volume.Spec.CSI.VolumeHandle))
}

func testVolumesDeletedMeanwhile(t *testing.T) {
	p := paired(serial(t))
	_, watched := p.inside.disk("watched", corev1.PersistentVolumeReclaimDelete)
	lost, unwatched := p.inside.disk("unwatched", corev1.PersistentVolumeReclaimDelete)
	p.inside.setFinalizers("pvc -n NAME watched", "example.com/slow")
	p.inside.setFinalizers("pvc -n NAME unwatched", "example.com/slow")
	v := p.deleted(p.builtIn(volumesStep))
	v.awaitMessage("example.com/slow")

	p.inside.delete(watched)
	p.Eventually(func() []v1alpha1.Asset { return v.record("a").Assets }).Should(ContainElement(HaveField("Vanished", true)))
	p.inside.setFinalizers("pvc -n NAME watched")
	v.awaitMessage("2 gone")
	mend := p.bridge.Cut()
	p.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeFailed, "ClusterUnreachable"))
	p.inside.delete(unwatched)
	p.inside.setFinalizers("pv " + unwatched.Name)
	p.Eventually(func() (corev1.PersistentVolumeClaimPhase, error) {
		err := p.inside.get(lost)()
		return lost.Status.Phase, err
	}).Should(Equal(corev1.ClaimLost))
	mend()
	p.Eventually(func() []v1alpha1.Asset { return v.record("a").Assets }).Should(HaveEach(HaveField("State", v1alpha1.AssetUnconfirmed)))
	p.inside.setFinalizers("pvc -n NAME unwatched")

	v.expectReleased(v1alpha1.PhaseIncomplete)
	handles := []string{watched.Spec.CSI.VolumeHandle, unwatched.Spec.CSI.VolumeHandle}
	p.Expect(v.step("a").Leftovers).To(ConsistOf(HaveField("ID", handles[0]), HaveField("ID", handles[1])))
	p.Expect(cloud.Disks(p.name)).To(ConsistOf(handles))
}
