package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/scenario"
)

func TestAClusterIsHeldOnlyWhileAPolicyMatches(t *testing.T) {
	s := parallel(t)
	policy := s.Policy(PodStep("a", "true"))
	v := s.Cluster()
	finalizers := func() ([]string, error) {
		err := s.Get(v.Holder)()
		return v.Holder.GetFinalizers(), err
	}
	expectLetGo := func() {
		s.Eventually(finalizers).Should(BeEmpty())
		s.Expect(v.Teardown().Name).To(BeEmpty())
	}
	s.Expect(finalizers()).To(ConsistOf(v1alpha1.Finalizer))

	s.Patch(v.Holder, `{"metadata":{"labels":{"test":"other"}}}`)
	expectLetGo()
	s.Patch(v.Holder, `{"metadata":{"labels":{"test":"`+s.Name+`"}}}`)
	v.AwaitPhase(v1alpha1.PhaseArmed)

	armed := v.Teardown()
	s.Delete(armed)
	s.Eventually(v.Teardown).Should(And(HaveField("Status.Phase", v1alpha1.PhaseArmed), Not(HaveField("UID", armed.UID))))

	s.Delete(policy)
	expectLetGo()
	v.ExpectNothingStarted()
}

func TestAMarkedClusterStartsNothing(t *testing.T) {
	t.Parallel()
	for marker, patches := range map[string][2]string{
		"annotation example.com/delete-for-move": {
			`{"metadata":{"annotations":{"example.com/delete-for-move":""}}}`, `{"metadata":{"annotations":null}}`,
		},
		"field spec.paused": {`{"spec":{"paused":true}}`, `{"spec":{"paused":false}}`},
	} {
		t.Run(marker, func(t *testing.T) {
			s := parallel(t)
			s.Policy(s.QuickStep("a"))
			v := s.Cluster()

			s.Patch(v.Holder, patches[0])
			s.Delete(v.Holder)

			v.AwaitMessage("nothing has been started", marker)
			v.ExpectNothingStarted()
			v.ExpectHeld()

			s.Patch(v.Holder, patches[1])
			v.ExpectReleased(v1alpha1.PhaseSucceeded)
		})
	}
}

func TestDeletingARunningTeardownLosesNothingAndReleasesNothing(t *testing.T) {
	s := parallel(t)
	task := s.Task()
	v := s.Deleted(task.Step("a"))
	v.AwaitMessage("Busy")

	s.Expect(s.Refusal("", "delete", "teardown", v.Teardown().Name, "--cascade=foreground", "--wait=false")).To(Refused("in the foreground"))
	s.Delete(v.Teardown())
	v.ExpectHeld()
	task.Finish()

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Eventually(v.Teardown).Should(HaveField("Spec.Holder.Released", true))
	s.Expect(v.Logs()).To(ContainSubstring(`the state is "Gone"`))
	v.ExpectEachStepRanOnce()
}

func TestPromise7_ARunningTeardownStopsWhenAnotherClusterTakesItsName(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", ""))
	v.LaunchedPod("a")

	s.Patch(v.Holder, StripFinalizers)
	namesake := s.Cluster()

	s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeInterrupted, "Stopped"))
	v.AwaitMessage("cannot start", "another has its name")
	s.Expect(v.Phase()).To(Equal(v1alpha1.PhaseBlocked))
	s.Consistently(v.EverCreated).Should(HaveLen(1))
	s.Expect(namesake.Teardown().Started()).To(BeFalse())

	// The namesake counts for as long as it exists.
	s.Patch(namesake.Holder, `{"metadata":{"labels":null,"finalizers":["example.com/slow"]}}`)
	s.Eventually(namesake.Phase).Should(BeEmpty())
	s.Delete(namesake.Holder)
	s.Consistently(v.Message).Should(ContainSubstring("another has its name"))
	s.Patch(namesake.Holder, StripFinalizers)
}
