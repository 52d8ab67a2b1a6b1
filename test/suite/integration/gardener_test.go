package integration

import (
	"testing"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestPromise1_AShootThatLeavesAliveStartsNothing(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*Scenario, *gardenlet.Shoot) error{
		"extension removed": func(s *Scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions = nil
			return shoot.Reconcile(s.Ctx)
		},
		"extension disabled": func(s *Scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions[0].Disabled = new(true)
			return shoot.Reconcile(s.Ctx)
		},
		"extension removed just before the deletion": func(s *Scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions = nil
			return shoot.Delete(s.Ctx)
		},
		"Extension deleted by hand": func(s *Scenario, shoot *gardenlet.Shoot) error { return s.Env.Client.Delete(s.Ctx, ExtensionOf(shoot)) },
		"migrated":                  func(s *Scenario, shoot *gardenlet.Shoot) error { return shoot.Migrate(s.Ctx) },
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Policy(PodStep("a", "true"))
			shoot, v := s.Shoot()

			s.Expect(leave(s, shoot)).To(Succeed())

			v.AwaitGone()
			s.Expect(v.Teardown().Name).To(BeEmpty())
			v.ExpectNothingStarted()
		})
	}
}

func TestAShootIsArmedThroughHibernationAndRestoration(t *testing.T) {
	s := parallel(t)
	s.Policy(s.QuickStep("a"))
	shoot, v := s.Shoot()

	shoot.Spec.Hibernation, shoot.Status.IsHibernated = &gardencorev1beta1.Hibernation{Enabled: new(true)}, true
	s.Expect(shoot.Reconcile(s.Ctx)).To(Succeed())
	s.Expect(shoot.Migrate(s.Ctx)).To(Succeed())
	s.Expect(shoot.Restore(s.Ctx)).To(Succeed())
	v.AwaitPhase(v1alpha1.PhaseArmed)
	v.ExpectNothingStarted()

	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	v.ExpectEachStepRanOnce()
}

func TestWithoutAClusterResourceNothingIsDecided(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", "true"))
	shoot, v := s.Shoot()

	s.Delete(ClusterResourceOf(shoot))
	s.Expect(shoot.Extensions().Destroy(s.Ctx)).To(Succeed())

	_ = s.Complaint(shoot, "cannot decide", "there is no Cluster resource "+shoot.Status.TechnicalID)
	v.AwaitMessage("nothing has been started", "there is no Cluster resource")
	v.ExpectNothingStarted()
	v.ExpectHeld()

	s.Expect(shoot.Sync(s.Ctx, gardencorev1beta1.LastOperationTypeReconcile, gardencorev1beta1.LastOperationStateSucceeded)).
		To(Succeed())
	v.AwaitGone()
	v.ExpectNothingStarted()
}

func TestAFailedShootResumesWithoutRepeatingAStep(t *testing.T) {
	s := parallel(t)
	task := s.Task()
	s.Policy(s.QuickStep("done"), task.Step("a"))
	shoot, v := s.Shoot()
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.AwaitStep("done", v1alpha1.StepSucceeded)
	v.AwaitMessage("Busy")

	s.Expect(shoot.Sync(s.Ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateFailed)).
		To(Succeed())
	v.ExpectHeld()
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	task.Fail()
	v.Ended("a", 1)
	task.Finish()

	s.Expect(shoot.AwaitRelease(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Step("done").Attempts).To(HaveLen(1))
}

func TestATeardownThatEndsWhileItsShootIsFailedReleasesIt(t *testing.T) {
	s := parallel(t)
	task := s.Task()
	s.Policy(task.Step("a"))
	shoot, v := s.Shoot()
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.AwaitMessage("Busy")

	s.Expect(shoot.Sync(s.Ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateFailed)).
		To(Succeed())
	task.Finish()

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestADeletionThatFailedBeforeTheControllerSawItIsTornDown(t *testing.T) {
	s := parallel(t)
	s.Policy(s.QuickStep("a"))
	shoot, v := s.Shoot()

	shoot.DeletionTimestamp = new(metav1.Now())
	s.Expect(shoot.Sync(s.Ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateFailed)).
		To(Succeed())
	s.Eventually(v.Teardown).ShouldNot(HaveField("Spec.Cluster.DeletionTimestamp", BeNil()))
	s.Expect(shoot.Extensions().Destroy(s.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	v.ExpectEachStepRanOnce()
}

func TestAMalformedProviderConfigIsReportedWhileTheShootLives(t *testing.T) {
	s := parallel(t)
	s.Policy(s.QuickStep("a"))
	shoot, v := s.Shoot()
	shoot.Spec.Extensions[0].ProviderConfig = &runtime.RawExtension{
		Raw: []byte(`{"policies":[{"name":"dns","image":"mine"}]}`),
	}
	shoot.Patience = 2 * time.Second

	s.Eventually(func() error { return shoot.Reconcile(s.Ctx) }).Should(And(
		MatchError(ContainSubstring(`unknown field "policies[0].image"`)),
		WithTransform(v1beta1helper.ExtractErrorCodes, ConsistOf(gardencorev1beta1.ErrorConfigurationProblem))))

	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	v.ExpectEachStepRanOnce() // a policy that needs no config still runs
}

func TestAForceDeletionOfABlockedShootStopsItsPodsAndAbandons(t *testing.T) {
	s := parallel(t)
	task := s.Task()
	task.Fail()
	s.Policy(task.Step("broken"), PodStep("hangs", ""))
	shoot, v := s.Shoot()
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	s.Expect(v.LaunchedPod("hangs").Namespace).To(Equal(shoot.Status.TechnicalID))
	blocked := s.Complaint(shoot, "is blocked", "Broken")
	s.Expect(v1beta1helper.ExtractErrorCodes(blocked)).To(ConsistOf(gardencorev1beta1.ErrorCleanupClusterResources))

	shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

	s.Expect(shoot.AwaitRelease(s.Ctx)).To(Succeed())
	v.AwaitPhase(v1alpha1.PhaseAbandoned)
	s.Eventually(v.Pods).Should(BeEmpty())
}
