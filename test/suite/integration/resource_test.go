package integration

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAClusterIsLetGoAMinuteAfterItsLastPolicy(t *testing.T) {
	s, other := parallel(t), another(t)
	s.Policy(PodStep("a", "true"))
	policy := other.Policy(PodStep("a", "true"))
	relabelled, orphaned := s.Cluster(), other.Cluster()
	finalizers := func(v *Cluster) ([]string, error) {
		err := v.Get(v.Holder)()
		return v.Holder.GetFinalizers(), err
	}
	s.Expect(finalizers(relabelled)).To(ConsistOf(v1alpha1.Finalizer))

	s.Patch(relabelled.Holder, `{"metadata":{"labels":{"test":"other"}}}`)
	s.Delete(policy)

	for _, v := range []*Cluster{relabelled, orphaned} {
		s.Eventually(func() ([]string, error) { return finalizers(v) }).WithPolling(time.Second).Should(BeEmpty())
		s.Expect(v.Teardown().Name).To(BeEmpty())
		s.Expect(v.EverCreated()).To(BeEmpty())
	}
	s.Patch(relabelled.Holder, `{"metadata":{"labels":{"test":"`+s.Name+`"}}}`)
	relabelled.AwaitPhase(v1alpha1.PhaseArmed)
}

func TestAnArmedTeardownThatIsDeletedComesBack(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", "true"))
	v := s.Cluster()
	armed := v.Teardown()

	s.Delete(armed)

	s.Eventually(v.Teardown).Should(And(HaveField("Status.Phase", v1alpha1.PhaseArmed), Not(HaveField("UID", armed.UID))))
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

	s.Expect(s.Refusal("", "delete", "teardown", v.Teardown().Name, "--cascade=foreground", "--wait=false")).
		To(Refused("in the foreground"))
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
