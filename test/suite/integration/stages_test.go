package integration

import (
	"testing"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

const infrastructureFinalizer = "example.com/infrastructure"

var afterInfrastructure = WithStep(func(step *v1alpha1.Step) { step.Stage = v1alpha1.StageAfterInfrastructure })

func withInfrastructure(object *unstructured.Unstructured) {
	object.SetFinalizers([]string{infrastructureFinalizer})
}

func expectNotTried(v *Cluster, step string) {
	v.T.Helper()
	v.Consistently(func() []v1alpha1.Attempt { return v.Step(step).Attempts }).Should(BeEmpty())
}

// betweenTheStages gives a Shoot whose first Extension has gone, and whose second one gardenlet has deleted.
func betweenTheStages(s *Scenario, late v1alpha1.Step) (*gardenlet.Shoot, *Cluster) {
	s.Policy(s.QuickStep("early"), late)
	shoot, v := s.Shoot(gardenlet.WithSecondHold)
	s.Create(shoot.Infrastructure())
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.AwaitGone()
	s.Expect(shoot.DeleteControlPlane(s.Ctx)).To(Succeed())
	v.AwaitMessage(
		"/late waits until the infrastructure is gone: Gardener is deleting Infrastructure " + shoot.Status.TechnicalID,
	)
	return shoot, v
}

func TestAShootsLateStepRunsOnlyAfterItsInfrastructureIsGone(t *testing.T) {
	s := parallel(t)
	early, late := s.Task(), s.Task()
	s.Policy(early.Step("early"), late.Step("late", afterInfrastructure))
	shoot, v := s.Shoot(gardenlet.WithSecondHold)
	s.Create(shoot.Infrastructure())
	v.AwaitReadiness("Ready")
	s.Expect(v.Status()).To(ContainSubstring("2. " + s.Name + "/late (http), after the deletion of the infrastructure"))

	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

	v.AwaitMessage("/early is on attempt 1")
	v.ExpectHeld()
	early.Finish()
	s.Expect(shoot.Extensions().WaitCleanupBeforeKubeAPIServer(s.Ctx)).To(Succeed())
	v.AwaitMessage("Gardener is deleting the control plane")
	s.Expect(shoot.DeleteControlPlane(s.Ctx)).To(Succeed())
	s.Expect(v1beta1helper.ExtractErrorCodes(s.Complaint(shoot, "is running", "Gardener is deleting Infrastructure"))).
		To(BeEmpty())
	expectNotTried(v, "late")
	s.Expect(v.Teardown()).To(And(HaveField("Status.Phase", v1alpha1.PhaseRunning), HaveField("Spec.Doubt", BeNil())))

	s.Delete(shoot.Infrastructure())

	v.AwaitMessage("/late is on attempt 1")
	s.Expect(s.Get(shoot.FinalExtension())()).To(Succeed())
	late.Finish()
	s.Expect(shoot.AwaitRelease(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	v.ExpectEachStepRanOnce()
	s.Eventually(v.Teardown).Should(And(HaveField("Spec.Holder.Released", true), HaveField("Finalizers", BeEmpty())))
}

func TestAForceDeletionRunsNoFurtherStage(t *testing.T) {
	force := func(s *Scenario, shoot *gardenlet.Shoot, v *Cluster) {
		shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
		s.Expect(shoot.ForceDelete(s.Ctx)).To(Succeed())
		s.Expect(shoot.AwaitRelease(s.Ctx)).To(Succeed())
		v.AwaitPhase(v1alpha1.PhaseAbandoned)
		s.Expect(v.Step("late")).To(And(HaveField("Phase", v1alpha1.StepAbandoned), HaveField("Attempts", BeEmpty())))
	}
	t.Run("from the start", func(t *testing.T) {
		s := parallel(t)
		s.Policy(s.QuickStep("early"), s.QuickStep("late", afterInfrastructure))
		shoot, v := s.Shoot(gardenlet.WithSecondHold)
		s.Create(shoot.Infrastructure())
		force(s, shoot, v)
		s.Expect(v.Step("early").Attempts).To(BeEmpty())
	})
	t.Run("between the stages", func(t *testing.T) {
		s := parallel(t)
		shoot, v := betweenTheStages(s, s.QuickStep("late", afterInfrastructure))
		force(s, shoot, v)
	})
	t.Parallel()
}

func TestPromise1_AShootThatLeavesAliveLeavesNeitherHold(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*Scenario, *gardenlet.Shoot) error{
		"opted out": func(s *Scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions = nil
			return shoot.Reconcile(s.Ctx)
		},
		"opted out just before the deletion": func(s *Scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions = nil
			return shoot.Delete(s.Ctx)
		},
		"migrated": func(s *Scenario, shoot *gardenlet.Shoot) error { return shoot.Migrate(s.Ctx) },
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Policy(PodStep("late", "true", afterInfrastructure))
			shoot, v := s.Shoot(gardenlet.WithSecondHold)

			s.Expect(leave(s, shoot)).To(Succeed())

			v.AwaitGone()
			s.AwaitDeleted(shoot.FinalExtension())
			s.Expect(v.Teardown().Name).To(BeEmpty())
			v.ExpectNothingStarted()
		})
	}
}

func TestWithoutASecondHoldALateStepIsNotRun(t *testing.T) {
	t.Parallel()
	expectNotRun := func(v *Cluster, why string) {
		v.ExpectReleased(v1alpha1.PhaseIncomplete)
		v.Expect(v.Step("late")).To(And(HaveField("Phase", v1alpha1.StepNotRun), HaveField("Message", ContainSubstring(why))))
	}
	t.Run("the registration of an earlier release", func(t *testing.T) {
		s := parallel(t)
		s.Policy(s.QuickStep("early"), s.QuickStep("late", afterInfrastructure))
		shoot, v := s.Shoot()
		v.AwaitReadiness("NoSecondHold", "/late would fail", "no Extension of type teardown-final")
		s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
		expectNotRun(v, "no Extension of type teardown-final")
	})
	t.Run("switched off just before the deletion", func(t *testing.T) {
		s := parallel(t)
		early := s.Task()
		s.Policy(early.Step("early"), s.QuickStep("late", afterInfrastructure))
		shoot, v := s.Shoot(gardenlet.WithSecondHold)
		s.Create(shoot.Infrastructure())
		shoot.Spec.Extensions = shoot.Spec.Extensions[:1]
		s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
		// gardenlet deletes no infrastructure before this wait is over.
		s.Expect(shoot.Extensions().WaitCleanupStaleResources(s.Ctx)).To(Succeed())
		early.Finish()
		v.AwaitPhase(v1alpha1.PhaseIncomplete)
		expectNotRun(v, "teardown-final")
	})
	t.Run("no longer wanted by gardenlet, with no change to the Shoot", func(t *testing.T) {
		s := parallel(t)
		s.Policy(s.QuickStep("late", afterInfrastructure))
		shoot, v := s.Shoot(gardenlet.WithSecondHold)
		s.Kubectl("create", "deployment", "-n", shoot.Status.TechnicalID, v1beta1constants.DeploymentNameKubeAPIServer,
			"--replicas=0", "--image=localhost/none")
		s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
		v.AwaitMessage("Gardener is deleting the control plane")
		s.Delete(shoot.FinalExtension())
		s.AwaitDeleted(shoot.FinalExtension())
		v.AwaitPhase(v1alpha1.PhaseIncomplete)
		expectNotRun(v, "teardown-final")
	})
	t.Run("the second Extension's finalizer removed", func(t *testing.T) {
		s := parallel(t)
		shoot, v := betweenTheStages(s, s.QuickStep("late", afterInfrastructure))
		s.Patch(shoot.FinalExtension(), StripFinalizers)
		v.AwaitPhase(v1alpha1.PhaseIncomplete)
		expectNotRun(v, "before its infrastructure was gone")
	})
	t.Run("all finalizers removed, as a move does", func(t *testing.T) {
		s := parallel(t)
		s.Policy(s.QuickStep("late", afterInfrastructure))
		v := s.Cluster(withInfrastructure)
		s.Delete(v.Holder)
		v.AwaitMessage(infrastructureFinalizer)
		s.Patch(v.Holder, StripFinalizers)
		v.AwaitPhase(v1alpha1.PhaseIncomplete)
		expectNotRun(v, "without the finalizer "+v1alpha1.FinalizerFinal)
	})
}

func TestALateStepWaitsForEveryOtherFinalizer(t *testing.T) {
	s := parallel(t)
	early, late := s.Task(), s.Task()
	s.Policy(early.Step("early"))
	v := s.Cluster(withInfrastructure)
	finalizers := func() ([]string, error) {
		err := s.Get(v.Holder)()
		return v.Holder.GetFinalizers(), err
	}
	s.Expect(finalizers()).To(ConsistOf(infrastructureFinalizer, v1alpha1.Finalizer))
	s.Policy(early.Step("early"), late.Step("late", afterInfrastructure))
	s.Eventually(finalizers).Should(HaveLen(3))

	s.Delete(v.Holder)

	v.AwaitMessage("/early is on attempt 1")
	s.Expect(finalizers()).To(HaveLen(3))
	early.Finish()
	v.AwaitMessage("the DemoCluster still has the finalizer " + infrastructureFinalizer)
	s.Expect(finalizers()).To(ConsistOf(infrastructureFinalizer, v1alpha1.FinalizerFinal))
	s.Patch(
		v.Holder,
		`{"metadata": {"annotations": {"example.com/paused": ""}, "finalizers": ["`+v1alpha1.FinalizerFinal+`"]}}`,
	)
	v.AwaitMessage("may be paused or moving")
	expectNotTried(v, "late")
	s.Expect(v.Phase()).To(Equal(v1alpha1.PhaseRunning))

	s.Patch(v.Holder, `{"metadata": {"annotations": null}}`)

	v.AwaitMessage("/late is on attempt 1")
	s.Expect(finalizers()).To(ConsistOf(v1alpha1.FinalizerFinal))
	late.Finish()
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestPromise6_ThereIsAWayOutBetweenTheStages(t *testing.T) {
	t.Parallel()
	for phase, override := range map[v1alpha1.Phase][]string{
		v1alpha1.PhaseIncomplete: {"skip", "late", "--reason=stuck"}, v1alpha1.PhaseAbandoned: {"release", "--yes", "--reason=stuck"},
	} {
		t.Run(override[0], func(t *testing.T) {
			s := parallel(t)
			shoot, v := betweenTheStages(s, s.QuickStep("late", afterInfrastructure))

			v.Override(override...)

			s.Expect(shoot.AwaitRelease(s.Ctx)).To(Succeed())
			v.ExpectReleased(phase)
		})
	}
}
