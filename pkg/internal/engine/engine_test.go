package engine

import (
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// world plays controller and supervisor. Its status goes through JSON, as a saved one does.
type world struct {
	*WithT
	Facts
	last Decision
	// rebuild, if it is set, makes the plan anew before each decision.
	rebuild func()
}

func id(name string) plan.StepID { return plan.StepID{Policy: "dns", Name: name} }

func newWorld(t *testing.T, steps ...string) *world {
	w := &world{WithT: NewWithT(t), Facts: Facts{
		Teardown: &v1alpha1.Teardown{Spec: v1alpha1.TeardownSpec{DeletionConfirmedAt: &metav1.Time{}}},
		Plan:     plan.Plan{Policies: []v1alpha1.PolicySnapshot{{Name: "dns", Revision: "1"}}},
		Reports:  map[Task]Report{},
		Admitted: map[plan.StepID]bool{},
		Backoff:  DefaultBackoff,
		Now:      time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC),
	}}
	for _, name := range steps {
		w.Plan.Steps = append(w.Plan.Steps, plan.Step{ID: id(name), Revision: "1"})
		w.Admitted[id(name)] = true
	}
	return w
}

// decide also checks that an unchanged world would write nothing.
func (w *world) decide() v1alpha1.TeardownStatus {
	if w.rebuild != nil {
		w.rebuild()
	}
	w.last = Decide(w.Facts)
	saved, _ := json.Marshal(w.last.Status)
	w.Teardown.Status = v1alpha1.TeardownStatus{}
	w.Expect(json.Unmarshal(saved, &w.Teardown.Status)).To(Succeed())
	again, _ := json.Marshal(Decide(w.Facts).Status)
	w.Expect(string(again)).To(Equal(string(saved)))
	return w.Teardown.Status
}

func (w *world) step(name string) v1alpha1.StepStatus { return Find(w.Teardown.Status, id(name)) }

func (w *world) report(activity Activity, step string, report Report) v1alpha1.TeardownStatus {
	w.Reports[Task{Activity: activity, Step: id(step), Attempt: Latest(w.step(step)).Number}] = report
	return w.decide()
}

func (w *world) finish(step string, result v1alpha1.Result) v1alpha1.TeardownStatus {
	w.report(Run, step, Report{Result: &result})
	return w.report(Clean, step, Report{Cleaned: true})
}

func (w *world) confirmClean() v1alpha1.TeardownStatus {
	w.Expect(Tasks(w.Teardown.Status)).To(ConsistOf(finalCleaning))
	w.Reports[finalCleaning] = Report{Cleaned: true}
	return w.decide()
}

var (
	success = v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Message: "container main exited 0"}
	failure = v1alpha1.Result{
		Outcome: v1alpha1.OutcomeFailed,
		Message: "container main exited 3",
		Details: &v1alpha1.Details{LastLines: []string{"log"}},
	}
)

func TestAnArmedTeardownStartsNothing(t *testing.T) {
	w := newWorld(t, "a", "b")
	w.Teardown.Spec.DeletionConfirmedAt = nil
	w.Expect(w.decide()).
		To(And(HaveField("Phase", v1alpha1.PhaseArmed), HaveField("Message", "2 steps from dns will run when the cluster is deleted")))

	w.Teardown.Spec.Doubt = &v1alpha1.Cause{Reason: "Paused", Message: "it is paused"}
	w.Expect(w.decide()).
		To(And(HaveField("Blocked()", true), HaveField("Message", "nothing has been started: it is paused")))
	w.Expect(Tasks(w.Teardown.Status)).To(BeEmpty())
}

func TestSuccessNeedsEveryResultEveryCleaningAndTheFinalOne(t *testing.T) {
	w := newWorld(t, "a", "b")
	w.Expect(Tasks(w.decide())).To(ConsistOf(Task{Run, id("a"), 1}, Task{Run, id("b"), 1}))
	w.finish("a", success)
	w.Expect(Tasks(w.report(Run, "b", Report{Result: &success}))).To(ConsistOf(Task{Clean, id("b"), 1}))
	w.Expect(w.report(Clean, "b", Report{TimedOut: true, Progress: "pod x is stuck"})).To(And(
		HaveField("Phase", v1alpha1.PhaseBlocked), HaveField("Message", HaveSuffix("pod x is stuck"))))
	w.Expect(w.report(Clean, "b", Report{Cleaned: true}).Phase).To(Equal(v1alpha1.PhaseRunning))

	w.Expect(w.confirmClean()).To(And(HaveField("Phase", v1alpha1.PhaseSucceeded), HaveField("FinishedAt", Not(BeNil()))))
}

func TestOnlyTheLastCleaningCanStandForTheFinalOne(t *testing.T) {
	for noPodsLeft, want := range map[string]v1alpha1.Phase{"a": v1alpha1.PhaseRunning, "b": v1alpha1.PhaseSucceeded} {
		w := newWorld(t, "a", "b")
		w.decide()
		for _, step := range []string{"a", "b"} {
			w.report(Run, step, Report{Result: &success})
			w.report(Clean, step, Report{Cleaned: true, NoPodsLeft: step == noPodsLeft})
		}
		w.Expect(w.Teardown.Status.Phase).To(Equal(want))
	}
}

func TestNoAttemptStartsWhileTheLastOneHasPods(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()
	w.report(Run, "a", Report{Result: &failure})
	w.Now, w.Plan.Steps[0].Revision = w.Now.Add(time.Hour), "2"

	w.Expect(Tasks(w.decide())).To(ConsistOf(Task{Clean, id("a"), 1}))
	w.Expect(Tasks(w.report(Clean, "a", Report{Cleaned: true}))).To(ConsistOf(Task{Run, id("a"), 2}))
}

func TestASavedUIDIsNeverReplaced(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()
	w.report(Run, "a", Report{Objects: []v1alpha1.Object{{Name: "pod", UID: "first"}}})
	w.report(Run, "a", Report{Objects: []v1alpha1.Object{{Name: "pod", UID: "second"}}})

	w.Expect(Latest(w.step("a")).Objects).To(ConsistOf(v1alpha1.Object{Name: "pod", UID: "first"}))
}

func TestBackoffIsSteadyThenDoublesAndBlocksAfterSixFailuresAndThreeMinutes(t *testing.T) {
	w := newWorld(t, "a")
	firstFailure := w.Now
	w.decide()
	for i, seconds := range []float64{4, 4, 4, 4, 4, 4, 4, 8, 16, 32, 64, 128, 256, 300, 300} {
		status := w.finish("a", failure)

		next := w.step("a").NextAttemptAt.Time
		w.Expect(next.Sub(w.Now).Seconds()).
			To(And(BeNumerically("<=", seconds), BeNumerically(">=", max(4, 0.8*seconds))), "failure %d", i+1)
		w.Expect(status.Blocked()).To(Equal(w.Now.Sub(firstFailure) >= 3*time.Minute), "failure %d", i+1)
		w.Expect(w.last.WakeAt).To(Or(BeTemporally("==", next), BeTemporally("==", firstFailure.Add(3*time.Minute))))
		w.Now = next.Add(-time.Millisecond)
		w.Expect(Tasks(w.decide())).To(BeEmpty())
		w.Now = next
		w.Expect(Tasks(w.decide())).To(HaveLen(1))
	}
	w.Expect(w.Teardown.Status.Phase).To(Equal(v1alpha1.PhaseBlocked), "a retry does not unblock")
	w.Expect(w.finish("a", failure).Message).
		To(MatchRegexp(`^dns/a failed on attempt 16: container main exited 3; next attempt at 03:\d\d:\d\dZ$`))
	var kept []int32
	for _, attempt := range w.step("a").Attempts {
		kept = append(kept, attempt.Number)
	}
	w.Expect(kept).To(Equal([]int32{1, 13, 14, 15, 16}))
}

func TestSlowFailuresBlockOnlyWithTheSixth(t *testing.T) {
	w := newWorld(t, "a")
	for failures := 1; failures <= 6; failures++ {
		w.Now = w.Now.Add(time.Hour)
		w.decide()
		w.Expect(w.finish("a", failure).Blocked()).To(Equal(failures == 6))
	}
}

func TestAPermanentFailureBlocksAtOnceUntilThePolicyChanges(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()
	w.Expect(w.finish("a", v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Reason: "InvalidImageName", Permanent: true}).Conditions).
		To(
			ConsistOf(HaveField("Reason", "InvalidImageName")))
	w.Expect(w.last.WakeAt.Sub(w.Now)).To(BeNumerically(">=", 4*time.Minute))

	w.Plan.Steps[0].Revision = "2"
	w.Expect(w.decide().Phase).To(Equal(v1alpha1.PhaseRunning))
	w.Expect(Latest(w.step("a"))).To(And(HaveField("Number", int32(2)), HaveField("Revision", "2")))
}

func TestAnAbandonedTeardownStopsWhatRunsAndStartsNothing(t *testing.T) {
	w := newWorld(t, "done", "running", "failed")
	w.decide()
	w.finish("done", success)
	w.finish("failed", failure)
	w.Teardown.Spec.Abandon, w.Now = &v1alpha1.Cause{
		Reason: "ForceDeleted", Message: "it was force-deleted",
	}, w.Now.Add(time.Hour)

	w.Expect(w.decide()).
		To(And(HaveField("Phase", v1alpha1.PhaseAbandoned), HaveField("Message", "it was force-deleted; not done: dns/running, dns/failed")))
	w.Expect(w.last.Stop).To(Equal(map[Task]bool{{Run, id("running"), 1}: true}))

	status := w.finish("running", success)
	w.Expect(status.Phase).To(Equal(v1alpha1.PhaseAbandoned))
	w.Expect(Tasks(status)).To(BeEmpty())
}
