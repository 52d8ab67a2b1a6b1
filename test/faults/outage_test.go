package faults

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/fleet"
)

func TestAnUninstallRefusesAShootThatWasDeletedWhileTheControllerWasDown(t *testing.T) {
	tr, member := newTrial(t), host.Member(fleet.Gardener, "unnoticed", "none")
	controller := tr.launch(fleet.Alone...)
	tr.arm(member)
	controller.Kill()
	tr.Expect(member.Mark(tr.ctx)).To(Succeed())

	_, err := host.Launch(tr.ctx, host.AsController, "prepare-uninstall")

	tr.Expect(err).To(HaveOccurred())
	tr.Expect(os.ReadFile(filepath.Join(host.Tools.Root, ".dev", "fleet.log"))).To(MatchRegexp(`(?s)not uninstalling.*shoot--dev--unnoticed/teardown\W+\w*Wait`))
	tr.Expect(member.Teardown(tr.ctx)).To(HaveField("Status.Phase", v1alpha1.PhaseArmed))
}

func TestADeposedLeadersPodIsRemovedEvenAfterTheEnd(t *testing.T) {
	tr, member := newTrial(t), host.Member(fleet.Resource, "over", "over")
	tr.launch(fleet.Alone...)
	tr.policy("over", steps...)
	tr.Expect(tr.live(member)).To(Succeed())
	tr.awaitReceipts(member)
	teardown, err := member.Teardown(tr.ctx)
	tr.Expect(err).NotTo(HaveOccurred())
	late := &corev1.Pod{Spec: fleet.Shell("true")}
	late.ObjectMeta = metav1.ObjectMeta{Namespace: "teardown-work", Name: "late", Labels: member.Selector(), OwnerReferences: []metav1.OwnerReference{teardown.Reference()}}
	late.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/gate"}}

	tr.Expect(host.Client.Create(tr.ctx, late)).To(Succeed())

	tr.Eventually(host.Client.Get).WithArguments(tr.ctx, client.ObjectKeyFromObject(late), late).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}
