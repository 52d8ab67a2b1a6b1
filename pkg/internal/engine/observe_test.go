package engine

import (
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// observing makes the named steps those of a policy in the mode Observe.
func (w *world) observing(names ...string) *world {
	for _, name := range names {
		for i := range w.Plan.Steps {
			if step := &w.Plan.Steps[i]; step.ID.Name == name {
				step.Observes = true
				step.Definition = v1alpha1.Step{OnFailure: v1alpha1.FailureContinues, Cloud: &v1alpha1.CloudStep{}}
			}
		}
	}
	return w
}

// The oracle is the promise itself. Time moves only as far as the engine asks, so a missing wake-up fails too.
func TestWhateverHappensObservingNeverBlocksAndEndsWithinFiveMinutes(t *testing.T) {
	phases := map[v1alpha1.Phase]int{}
	for seed := range uint64(300) {
		random, w := rand.New(rand.NewPCG(seed, 0)), newWorld(t, "a", "b").observing("a", "b")
		chance := func(percent int) bool { return random.IntN(100) < percent }
		cause, began := &v1alpha1.Cause{Reason: reason.DeletionNotBegun, Message: "why"}, w.Now
		w.Suspended, w.Admitted[id("b")] = chance(10), !chance(10)
		switch {
		case chance(15):
			w.Teardown.Spec.DeletionConfirmedAt, w.Teardown.Spec.Doubt = nil, cause
		case chance(10):
			w.Unverified = cause
		case chance(12):
			w.Plan.Steps[0].Hold = cause
		}
		for status := w.decide(); !status.Phase.Ended(); status = w.decide() {
			w.Expect(status.Blocked()).To(BeFalse(), "seed %d: %s", seed, status.Message)
			answered := false
			for _, task := range Tasks(status) {
				results := []v1alpha1.Result{success, success, failure, {Outcome: v1alpha1.OutcomeFailed, Permanent: true}}
				switch {
				case chance(25):
					w.Reports[task] = Report{Progress: "stuck", Stuck: chance(50), TimedOut: chance(50)}
				case task.Activity == Run:
					w.Reports[task], answered = Report{Result: &results[random.IntN(len(results))]}, true
				default:
					w.Reports[task], answered = Report{Cleaned: true}, true
				}
			}
			if !answered {
				w.Expect(w.last.WakeAt).NotTo(BeZero(), "seed %d: %s", seed, status.Message)
				w.Now = w.last.WakeAt
			}
			w.Expect(w.Now.Sub(began)).To(BeNumerically("<", 5*time.Minute), "seed %d", seed)
		}
		status := w.Teardown.Status
		if phases[status.Phase]++; status.Phase == v1alpha1.PhaseSucceeded {
			w.Expect(status.Steps).To(HaveEach(HaveField("Phase", v1alpha1.StepSucceeded)), "seed %d", seed)
		}
	}
	NewWithT(t).Expect(phases).To(And(HaveLen(3), HaveEach(BeNumerically(">", 10))))
}

func TestAnObserverLooksAfterTheStepsThatCleanAndItsTimeCountsFromThen(t *testing.T) {
	w := newWorld(t, "look", "clean").observing("look")
	w.Expect(Tasks(w.decide())).To(ConsistOf(Task{Run, id("clean"), 1}))
	w.Now = w.Now.Add(15 * time.Minute)
	w.Expect(Tasks(w.finish("clean", success))).To(ConsistOf(Task{Run, id("look"), 1}))

	w.Now = w.Now.Add(4 * time.Minute)
	w.decide()
	w.Expect(w.last.Stop).To(HaveKey(Task{Run, id("look"), 1}))
	w.finish("look", v1alpha1.Result{Outcome: v1alpha1.OutcomeInterrupted, Message: "stopped"})

	w.Expect(w.confirmClean()).
		To(And(HaveField("Phase", v1alpha1.PhaseIncomplete), HaveField("Message", HaveSuffix("not checked: dns/look"))))
}

func TestAnObserverNeverReleasesAClusterThatAnotherPolicyHolds(t *testing.T) {
	w := newWorld(t, "look", "clean").observing("look")
	w.decide()
	w.finish("clean", v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Reason: "InvalidImageName", Permanent: true})
	w.Now = w.Now.Add(time.Hour)
	w.Expect(w.decide().Phase).To(Equal(v1alpha1.PhaseBlocked))

	w = newWorld(t, "look", "clean").observing("look")
	w.Teardown.Spec.DeletionConfirmedAt, w.Teardown.Spec.Doubt = nil, &v1alpha1.Cause{Reason: reason.ClusterUnknown}
	w.decide()
	w.Now = w.Now.Add(time.Hour)
	w.Expect(w.decide()).To(And(HaveField("Phase", v1alpha1.PhaseArmed), HaveField("Blocked()", true)))
}

func TestAnObserverWithoutAnAnswerNamesTheCauseAndWhatTheInventoryCouldNotConfirm(t *testing.T) {
	w := newWorld(t, "look").observing("look")
	w.Teardown.Status.Inventory = &v1alpha1.Inventory{Assets: []v1alpha1.Asset{
		{Kind: v1alpha1.AssetVolume, IDs: []string{"vol-1"}, State: v1alpha1.AssetUnconfirmed},
		{Kind: v1alpha1.AssetVolume, IDs: []string{"vol-2"}, State: v1alpha1.AssetGone},
		{Kind: v1alpha1.AssetVolume, IDs: []string{"vol-3"}, State: v1alpha1.AssetKept},
	}}
	w.decide()

	w.finish("look", v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Message: "the key has expired", Permanent: true})

	w.Expect(w.step("look").Message).To(MatchRegexp("^not checked: .*the key has expired"))
	w.Expect(w.confirmClean().Message).To(HaveSuffix("not checked: dns/look; left over: Volume vol-1"))
}

func TestALeftoverThatTwoStepsFindIsNamedOnce(t *testing.T) {
	w, found := newWorld(t, "look", "clean").observing("look"), success
	found.Details = &v1alpha1.Details{Leftovers: []v1alpha1.Thing{{Kind: "Volume", ID: "vol-1"}}}
	w.decide()
	w.finish("clean", found)
	w.finish("look", found)

	w.Expect(w.confirmClean().Message).To(HaveSuffix("left over: Volume vol-1"))
}
