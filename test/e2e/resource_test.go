package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const stripFinalizers = `{"metadata":{"finalizers":null}}`

func TestAClusterIsHeldOnlyWhileAPolicyMatches(t *testing.T) {
	s := parallel(t)
	policy := s.policy(podStep("a", "true"))
	v := s.cluster()
	finalizers := func() ([]string, error) {
		err := s.get(v.holder)()
		return v.holder.GetFinalizers(), err
	}
	expectLetGo := func() {
		s.Eventually(finalizers).Should(BeEmpty())
		s.Expect(v.teardown().Name).To(BeEmpty())
	}
	s.Expect(finalizers()).To(ConsistOf(v1alpha1.Finalizer))

	s.patch(v.holder, `{"metadata":{"labels":{"test":"other"}}}`)
	expectLetGo()
	s.patch(v.holder, `{"metadata":{"labels":{"test":"`+s.name+`"}}}`)
	v.awaitPhase(v1alpha1.PhaseArmed)

	armed := v.teardown()
	s.delete(armed)
	s.Eventually(v.teardown).Should(And(HaveField("Status.Phase", v1alpha1.PhaseArmed), Not(HaveField("UID", armed.UID))))

	s.delete(policy)
	expectLetGo()
	v.expectNothingStarted()
}

func TestL5_AMarkedClusterStartsNothing(t *testing.T) {
	t.Parallel()
	for marker, patches := range map[string][2]string{
		"annotation example.com/delete-for-move": {
			`{"metadata":{"annotations":{"example.com/delete-for-move":""}}}`, `{"metadata":{"annotations":null}}`,
		},
		"field spec.paused": {`{"spec":{"paused":true}}`, `{"spec":{"paused":false}}`},
	} {
		t.Run(marker, func(t *testing.T) {
			s := parallel(t)
			s.policy(podStep("a", "true"))
			v := s.cluster()

			s.patch(v.holder, patches[0])
			s.delete(v.holder)

			v.awaitMessage("nothing has been started", marker)
			v.expectNothingStarted()
			v.expectHeld()

			s.patch(v.holder, patches[1])
			v.expectReleased(v1alpha1.PhaseSucceeded)
		})
	}
}

func TestDeletingARunningTeardownLosesNothingAndReleasesNothing(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", untilSignalled+"; echo finished"))
	pod := v.runningPod("a")

	s.Expect(s.refusal("", "delete", "teardown", v.teardown().Name, "--cascade=foreground", "--wait=false")).To(refused("in the foreground"))
	s.delete(v.teardown())
	v.expectHeld()
	v.signal(pod)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Eventually(v.teardown).Should(HaveField("Spec.Holder.Released", true))
	s.Expect(v.logs()).To(ContainSubstring("finished"))
	s.Expect(v.everCreated()).To(HaveLen(1))
}
func TestPromise7_ARunningTeardownStopsWhenAnotherClusterTakesItsName(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", savesWhenStopped))
	v.runningPod("a")

	s.patch(v.holder, stripFinalizers)
	namesake := s.cluster()

	s.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeInterrupted, "Stopped"))
	v.awaitMessage("cannot start", "another has its name")
	s.Expect(v.phase()).To(Equal(v1alpha1.PhaseBlocked))
	s.Consistently(v.everCreated).Should(HaveLen(1))
	s.Expect(namesake.teardown().Started()).To(BeFalse())

	// The namesake counts for as long as it exists.
	s.patch(namesake.holder, `{"metadata":{"labels":null,"finalizers":["example.com/slow"]}}`)
	s.Eventually(namesake.phase).Should(BeEmpty())
	s.delete(namesake.holder)
	s.Consistently(v.message).Should(ContainSubstring("another has its name"))
	s.patch(namesake.holder, stripFinalizers)
}
