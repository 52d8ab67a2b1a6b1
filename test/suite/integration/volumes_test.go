package integration

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestThePodGoesThenItsClaimAndThenTheVolumeIsAwaited(t *testing.T) {
	p := inOwnCluster(t)
	claim, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	_, retained := p.Inside.Disk("archive", corev1.PersistentVolumeReclaimRetain)
	handle, kept := volume.Spec.CSI.VolumeHandle, retained.Spec.CSI.VolumeHandle
	// No kubelet confirms the end of a pod here, so these have no grace period.
	const onANode = "nodeName: local, terminationGracePeriodSeconds: 0, containers: [{name: main, image: localhost/none}], "
	p.Inside.Apply(
		"{apiVersion: v1, kind: Pod, metadata: {namespace: NAME, name: user, finalizers: [example.com/slow]}, spec: {"+onANode+"volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}",
		"{apiVersion: v1, kind: Pod, metadata: {namespace: NAME, name: other}, spec: {"+onANode+"}}",
	)
	resume := p.StallCloud()

	v := p.Deleted(p.BuiltIn(VolumesStep))

	v.AwaitMessage("0 gone, 4 left", "Pod "+p.Name+"/user (held by finalizer example.com/slow; on node local)")
	p.Expect(p.Inside.Get(claim)()).To(Succeed())
	p.Expect(claim.DeletionTimestamp).To(BeNil())
	p.Inside.Run("patch pod -n NAME user --type=merge -p " + StripFinalizers)

	v.AwaitMessage("1 left", handle+", Released, and not yet deleted by disk.testcloud.example.com")
	v.ExpectHeld()
	p.Expect(p.Inside.Names("pvc,pods -n NAME")).To(ConsistOf("pod/other"))
	p.Expect(p.Inside.Get(volume)()).To(Succeed())
	p.Expect(volume.DeletionTimestamp).To(BeNil())
	resume()

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Cloud.Disks(p.Name)).To(ConsistOf(kept))
	p.Expect(p.Inside.Get(retained)()).To(Succeed())
	p.Expect(retained.DeletionTimestamp).To(BeNil())
	p.Expect(v.Record("a").Assets).
		To(ConsistOf(Asset(volume.Name, v1alpha1.AssetGone, handle), Asset(retained.Name, v1alpha1.AssetKept, kept)))
	p.Expect(v.Status()).To(ContainAll("reclaimed: "+handle, "Kept: Volume "+kept, "its reclaim policy is Retain"))
}

func TestAVolumeThatWasDeletedWhileBoundIsLeftOver(t *testing.T) {
	p := inOwnCluster(t)
	_, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	p.Inside.Delete(volume)

	v := p.Deleted(p.BuiltIn(VolumesStep))

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Step("a").Leftovers).To(ConsistOf(HaveField("ID", volume.Spec.CSI.VolumeHandle)))
	p.Expect(p.Cloud.Disks(p.Name)).To(ConsistOf(volume.Spec.CSI.VolumeHandle))
}

func TestAVolumeThatIsDeletedWhileTheStepWaitsOrBetweenAttemptsIsLeftOver(t *testing.T) {
	p := inOwnCluster(t)
	_, watched := p.Inside.Disk("watched", corev1.PersistentVolumeReclaimDelete)
	lost, unwatched := p.Inside.Disk("unwatched", corev1.PersistentVolumeReclaimDelete)
	p.Inside.SetFinalizers("pvc -n NAME watched", "example.com/slow")
	p.Inside.SetFinalizers("pvc -n NAME unwatched", "example.com/slow")
	v := p.Deleted(p.BuiltIn(VolumesStep))
	v.AwaitMessage("example.com/slow")

	p.Inside.Delete(watched)
	p.Eventually(func() []v1alpha1.Asset { return v.Record("a").Assets }).
		Should(ContainElement(HaveField("NeedsProof", true)))
	p.Inside.SetFinalizers("pvc -n NAME watched")
	v.AwaitMessage("2 gone")
	mend := p.Bridge.Cut()
	p.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeFailed, "ClusterUnreachable"))
	p.Inside.Delete(unwatched)
	p.Inside.SetFinalizers("pv " + unwatched.Name)
	p.Eventually(func() (corev1.PersistentVolumeClaimPhase, error) {
		err := p.Inside.Get(lost)()
		return lost.Status.Phase, err
	}).Should(Equal(corev1.ClaimLost))
	mend()
	p.Eventually(func() []v1alpha1.Asset { return v.Record("a").Assets }).
		Should(HaveEach(HaveField("State", v1alpha1.AssetUnconfirmed)))
	p.Inside.SetFinalizers("pvc -n NAME unwatched")

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	handles := []string{watched.Spec.CSI.VolumeHandle, unwatched.Spec.CSI.VolumeHandle}
	p.Expect(v.Step("a").Leftovers).To(ConsistOf(HaveField("ID", handles[0]), HaveField("ID", handles[1])))
	p.Expect(p.Cloud.Disks(p.Name)).To(ConsistOf(handles))
}

func TestAVolumeBeyondWhatARecordHoldsIsAccountedFor(t *testing.T) {
	p := inOwnCluster(t)
	t.Cleanup(func() { p.Inside.Run("delete --raw /api/v1/persistentvolumes?labelSelector=test=NAME") })
	for i := range 599 {
		p.Inside.Create(&corev1.PersistentVolume{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("a-", i), Labels: p.Labels()},
			Spec: corev1.PersistentVolumeSpec{
				AccessModes: []corev1.PersistentVolumeAccessMode{
					corev1.ReadOnlyMany,
				},
				Capacity: p.NewClaim("").Spec.Resources.Requests,
				PersistentVolumeSource: corev1.PersistentVolumeSource{
					CSI: &corev1.CSIPersistentVolumeSource{Driver: "example.com", VolumeHandle: "idle"},
				},
			},
		})
	}
	_, last := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	p.Inside.Delete(last)

	v := p.Deleted(p.BuiltIn(VolumesStep))

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Step("a").Leftovers).To(ConsistOf(HaveField("ID", last.Spec.CSI.VolumeHandle)))
	p.Inside.Run("delete --raw /api/v1/persistentvolumes?labelSelector=test=NAME")
	p.Eventually(p.Inside.Names).WithArguments("pv -l test=NAME").WithPolling(2 * time.Second).Should(BeEmpty())
}

func TestAClaimThatHadLostItsVolumeBeforeTheStepIsALeftover(t *testing.T) {
	p := inOwnCluster(t)
	_, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	p.Inside.Force(volume)
	p.Inside.Run("wait -n NAME pvc/data --for=jsonpath={.status.phase}=Lost")

	v := p.Deleted(p.BuiltIn(VolumesStep))

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Step("a").Leftovers).
		To(ConsistOf(And(HaveField("ID", volume.Name), HaveField("Note", ContainSubstring(p.Name+"/data")))))
}

func TestAVolumeThatGoesUnseenWithItsClaimIsALeftover(t *testing.T) {
	p := inOwnCluster(t)
	claim, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	p.Inside.SetFinalizers("pvc -n NAME data", "example.com/slow")
	v := p.Deleted(p.BuiltIn(VolumesStep))
	v.AwaitMessage("example.com/slow")

	mend := p.Bridge.Cut()
	p.Inside.Force(volume)
	p.Inside.Force(claim)
	mend()

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Step("a").Leftovers).To(ConsistOf(HaveField("ID", volume.Spec.CSI.VolumeHandle)))
}

func TestTheProvisionersComplaintIsQuotedAndForcingTheVolumeAwayLeavesALeftover(t *testing.T) {
	p := inOwnCluster(t)
	_, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	p.Cloud.Refuse(p.Name, "VolumeInUse: it is attached to i-0abc")

	v := p.Deleted(p.BuiltIn(VolumesStep))

	v.AwaitMessage("VolumeFailedDelete", "it is attached to i-0abc")
	p.Inside.Force(volume)

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Step("a").Leftovers).To(ConsistOf(HaveField("ID", volume.Spec.CSI.VolumeHandle)))
}
