package engine

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

var (
	swept    = v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Message: "all gone", Recheck: true}
	cameBack = v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Reason: "CameBack", Message: "found again: Service web"}
)

func TestAnObjectionReopensItsStepAndEveryCheckIsMadeAgain(t *testing.T) {
	w := newWorld(t, "a", "b", "c")
	w.decide()
	w.finish("a", swept)
	w.finish("b", swept)
	w.finish("c", success)
	w.Expect(Tasks(w.confirmClean())).To(ConsistOf(Task{Check, id("a"), 1}, Task{Check, id("b"), 1}))
	w.Expect(w.report(Check, "b", Report{Result: &success}).Message).
		To(HaveSuffix("checking that nothing has come back since dns/a"))

	w.Expect(w.report(Check, "a", Report{Result: &cameBack}).Message).
		To(HavePrefix("dns/a was reopened by the final check: found again: Service web; next attempt"))

	clear(w.Reports)
	w.Now = w.last.WakeAt
	w.Expect(Tasks(w.decide())).To(ConsistOf(Task{Run, id("a"), 2}))
	w.finish("a", swept)
	w.Expect(Tasks(w.confirmClean())).To(ConsistOf(Task{Check, id("a"), 2}, Task{Check, id("b"), 1}))
	w.report(Check, "a", Report{Result: &success})
	w.Expect(w.report(Check, "b", Report{Result: &success}).Phase).To(Equal(v1alpha1.PhaseSucceeded))
}

func TestAReopenedStepThatIsGivenUpLeavesTheTeardownIncomplete(t *testing.T) {
	w := newWorld(t, "a")
	w.Plan.Steps[0].Definition = v1alpha1.Step{OnFailure: v1alpha1.FailureContinues, MaxAttempts: 1}
	w.decide()
	w.finish("a", swept)
	w.confirmClean()

	w.Expect(w.report(Check, "a", Report{Result: &cameBack})).
		To(And(HaveField("Phase", v1alpha1.PhaseIncomplete), HaveField("Message", ContainSubstring("given up: dns/a"))))
}

func TestAnIncompleteStepCountsUntilAllOfItsLeftoversAreResolved(t *testing.T) {
	one, two := v1alpha1.Thing{
		Kind: "LoadBalancer", ID: "1", Note: "Service web",
	}, v1alpha1.Thing{
		Kind: "LoadBalancer", ID: "2",
	}
	for phase, resolved := range map[v1alpha1.Phase][]v1alpha1.Thing{v1alpha1.PhaseIncomplete: {two}, v1alpha1.PhaseSucceeded: {{Kind: "LoadBalancer", ID: "1"}, two}} {
		w := newWorld(t, "a", "b")
		w.decide()
		w.finish("a", v1alpha1.Result{
			Outcome: v1alpha1.OutcomeIncomplete, Details: &v1alpha1.Details{Leftovers: []v1alpha1.Thing{one, two}},
		})
		w.Expect(w.step("a").Phase).To(Equal(v1alpha1.StepIncomplete))

		w.finish("b", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Details: &v1alpha1.Details{Resolved: resolved}})

		w.Expect(w.confirmClean().Phase).To(Equal(phase))
		w.Expect(w.step("a").Phase).To(BeEquivalentTo(phase))
	}
}

func TestReopeningAStepDoesNotUndoWhatAnotherHasResolved(t *testing.T) {
	resources := []v1alpha1.Thing{{Kind: "LoadBalancer", ID: "1"}}
	unconfirmed := v1alpha1.Result{
		Outcome: v1alpha1.OutcomeIncomplete, Recheck: true, Details: &v1alpha1.Details{Leftovers: resources},
	}
	w := newWorld(t, "a", "b")
	w.decide()
	w.finish("a", unconfirmed)
	w.finish("b", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Details: &v1alpha1.Details{Resolved: resources}})
	w.confirmClean()
	w.Now = w.Now.Add(time.Minute)
	w.report(Check, "a", Report{Result: &cameBack})
	clear(w.Reports)

	w.finish("a", unconfirmed)

	w.Expect(w.step("a")).
		To(And(HaveField("Phase", v1alpha1.StepSucceeded), HaveField("Attempts", HaveLen(2)), HaveField("Leftovers", BeEmpty())))
}

func TestARecordOnlyMovesOnAndAnIdentityNever(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()
	w.report(Run, "a", Report{Identity: "first", Record: &v1alpha1.Record{Revision: 2, Removed: 7}})

	w.Expect(w.report(Run, "a", Report{Identity: "second", Record: &v1alpha1.Record{Revision: 1}}).KubeSystemUID).
		To(BeEquivalentTo("first"))

	w.Expect(w.step("a").Record).To(HaveField("Removed", int32(7)))
}
