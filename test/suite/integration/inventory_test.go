package integration

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func withInventory(p *Pair) (*gardenlet.Shoot, *Cluster) {
	p.PolicyNamed(p.Name, v1alpha1.TeardownPolicySpec{
		Inventory: true,
		Steps:     []v1alpha1.Step{p.BuiltIn(LoadBalancersStep), p.BuiltIn("name: b, " + VolumesStep)},
	})
	return p.ShootWithAPIServer(p.Kubeconfig())
}

func TestTheReceiptNamesWhatGardenerHasLeaked(t *testing.T) {
	p := inOwnCluster(t)
	web := p.Inside.LoadBalancer("web")
	claim, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	leak, handle := AddressOf(web), volume.Spec.CSI.VolumeHandle
	shoot, v := withInventory(p)
	v.AwaitInventory(Asset("/web", v1alpha1.AssetAwaited, leak), Asset(volume.Name, v1alpha1.AssetAwaited, handle))
	p.StallCloud()
	v.BeginDeletion(shoot)
	p.Inside.Force(web)
	p.Inside.Force(volume)
	p.Inside.Delete(claim)

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Message()).To(HaveSuffix("left over: LoadBalancer " + leak + ", Volume " + handle))
	p.Expect(append(p.Cloud.LoadBalancers(p.Name), p.Cloud.Disks(p.Name)...)).To(ConsistOf(leak, handle))
}

func TestAnInventoryRaisesNoFalseAlarmWithAPromptCloud(t *testing.T) {
	p := inOwnCluster(t)
	early, web := p.Inside.LoadBalancer("early"), p.Inside.LoadBalancer("web")
	earlyClaim, _ := p.Inside.Disk("early", corev1.PersistentVolumeReclaimDelete)
	claim, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	shoot, v := withInventory(p)
	p.Eventually(v.Inventory).Should(HaveField("Assets", HaveLen(4)))
	// What goes in normal life drops out.
	p.Inside.Delete(early)
	p.Inside.Delete(earlyClaim)
	v.AwaitInventory(Asset("/web", v1alpha1.AssetAwaited, AddressOf(web)),
		Asset(volume.Name, v1alpha1.AssetAwaited, volume.Spec.CSI.VolumeHandle))
	v.BeginDeletion(shoot)
	p.Inside.Delete(web)
	p.Inside.Delete(claim)
	v.AwaitInventory(HaveField("State", v1alpha1.AssetGone), HaveField("State", v1alpha1.AssetGone))
	// By the teardown's turn, only what was saved is left of the confirmation.
	p.Inside.Run("delete events -n NAME --all")

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Teardown().Status.Steps).
		To(HaveEach(And(HaveField("Leftovers", BeEmpty()), HaveField("Attempts", ConsistOf(EndedAs(v1alpha1.OutcomeSucceeded, "Clean"))))))
}

func TestTheInventoryTakesNoStrippedFinalizerForAConfirmation(t *testing.T) {
	p := inOwnCluster(t)
	serveSnapshots(p.Inside)
	web := p.Inside.LoadBalancer("web", heldByAWS)
	p.Inside.Apply(ingress("alb", "ingress.k8s.aws/resources"))
	setStatus(p.Inside, "ingress -n NAME alb", hostname("alb.example.com"))
	takeSnapshot(p.Inside, "nightly", "Delete")
	shoot, v := withInventory(p)
	p.Eventually(v.Inventory).Should(HaveField("Assets", Not(BeEmpty())))
	v.BeginDeletion(shoot)

	p.Inside.Delete(web)

	awaitEvent(p.Inside, "DeletedLoadBalancer")
	p.Eventually(v.Status).Should(ContainSubstring("/web, held by finalizer " + awsFinalizer))
	p.Inside.Run("delete --wait=false -n NAME ingress/alb volumesnapshot/nightly volumesnapshotcontent/nightly")
	for _, object := range []string{"service -n NAME web", "ingress -n NAME alb", "volumesnapshotcontent nightly"} {
		p.Inside.SetFinalizers(object)
	}
	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Message()).
		To(ContainAll("LoadBalancer "+AddressOf(web), "LoadBalancer alb.example.com", "Snapshot snap-nightly"))
}

func TestTheInventoryRemembersEachDiskThatIsMeantToStay(t *testing.T) {
	p := inOwnCluster(t)
	serveSnapshots(p.Inside)
	claim, retained := p.Inside.Disk("archive", corev1.PersistentVolumeReclaimRetain)
	_, spared := p.Inside.Disk("spared", corev1.PersistentVolumeReclaimDelete)
	takeSnapshot(p.Inside, "nightly", "Delete")
	p.Inside.Run("label -n NAME pvc/spared volumesnapshot/nightly " + v1alpha1.LabelNoCleanup + "=true")
	web := p.Inside.LoadBalancer("web")
	shoot, v := withInventory(p)
	kept := func() []any {
		return []any{
			Asset(retained.Name, v1alpha1.AssetKept, retained.Spec.CSI.VolumeHandle),
			Asset(
				spared.Name,
				v1alpha1.AssetKept,
				spared.Spec.CSI.VolumeHandle,
			),
			Asset("nightly", v1alpha1.AssetKept, "snap-nightly"),
		}
	}
	v.AwaitInventory(append(kept(), HaveField("Kind", v1alpha1.AssetLoadBalancer))...)

	p.Inside.Delete(claim)
	p.Inside.Force(retained)
	p.Inside.Delete(web)

	// The Service drops out at the second list that lacks it, and the PersistentVolume has gone before it.
	v.AwaitInventory(kept()...)
	v.BeginDeletion(shoot)
	v.AwaitInventory(kept()...)
	p.StallCloud()
	p.Inside.Run("delete pvc -n NAME spared")
	p.Eventually(v.Inventory).
		Should(HaveField("Assets", ContainElement(Asset(spared.Name, v1alpha1.AssetAwaited, spared.Spec.CSI.VolumeHandle))))
	p.Inside.Run("delete --wait=false -n NAME volumesnapshot/nightly volumesnapshotcontent/nightly")
	p.Inside.SetFinalizers("volumesnapshotcontent nightly")
}
