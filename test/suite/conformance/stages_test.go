package conformance

import (
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func testStages(l *landscape) {
	s := l.shootWithBothHolds("dns", "late")
	s.Expect(s.client.Create(s.ctx, s.flows.Infrastructure())).To(Succeed())

	s.delete()

	s.Expect(s.flows.Extensions().WaitCleanupBeforeKubeAPIServer(s.ctx)).To(Succeed())
	s.Expect(s.logs()).To(ContainSubstring("deleting " + s.flows.Status.TechnicalID))
	s.Expect(s.flows.DeleteControlPlane(s.ctx)).To(Succeed())
	s.Eventually(s.briefly(s.flows.AwaitRelease)).
		Should(MatchError(ContainSubstring("late/prove waits until the infrastructure is gone: Gardener is deleting Infrastructure")))
	s.Expect(s.teardown().Status).To(And(HaveField("Phase", v1alpha1.PhaseRunning),
		HaveField("Steps", ContainElement(And(HaveField("Name", "prove"), HaveField("Attempts", BeEmpty()))))))

	s.Expect(s.client.Delete(s.ctx, s.flows.Infrastructure())).To(Succeed())

	s.finish(v1alpha1.PhaseSucceeded)
	s.Expect(s.logs()).To(ContainSubstring("nothing is left of " + s.flows.Status.TechnicalID))
}

// The deletion has failed before it came to the extensions.
func testForceDeletionOfBothStages(l *landscape) {
	s := l.shootWithBothHolds("dns", "late")
	s.Expect(s.client.Create(s.ctx, s.flows.Infrastructure())).To(Succeed())
	s.patch(`{"metadata":{"annotations":{"` + v1beta1constants.ConfirmationDeletion + `":"true"}}}`)
	s.Eventually(func() error { return l.garden.Delete(s.ctx, s.object()) }).Should(Succeed())
	s.patchStatus(`{"status":{"lastErrors":[{"description":"stuck","codes":["` +
		string(gardencorev1beta1.ErrorCleanupClusterResources) + `"]}]}}`)
	s.patch(force)

	s.Expect(s.flows.ForceDelete(s.ctx)).To(Succeed())

	s.finish(v1alpha1.PhaseAbandoned)
	s.Expect(s.teardown().Status.Steps).
		To(And(HaveLen(2), HaveEach(And(HaveField("Phase", v1alpha1.StepAbandoned), HaveField("Attempts", BeEmpty())))))
}
