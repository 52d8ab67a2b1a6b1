package engine

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

func (w *world) override(action v1alpha1.Action, step string) v1alpha1.TeardownStatus {
	w.Now = w.Now.Add(time.Second)
	w.Teardown.Spec.Overrides = append(w.Teardown.Spec.Overrides,
		v1alpha1.Override{Action: action, Step: step, Reason: "why", By: "admin"})
	return w.decide()
}

func TestAReleaseWaitsForLogsButNotForEver(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()

	w.Expect(w.override(v1alpha1.ActionRelease, "").Phase).To(Equal(v1alpha1.PhaseRunning))
	w.Expect(w.last.Stop).To(HaveLen(1))

	w.Now = w.last.WakeAt
	w.Expect(w.decide()).
		To(And(HaveField("Phase", v1alpha1.PhaseAbandoned), HaveField("Message", "released by admin: why; not done: dns/a")))
}

func TestARetryThatNamesNoStepStopsNothingAndWorksOnce(t *testing.T) {
	w := newWorld(t, "waiting", "running")
	w.decide()
	w.Expect(w.override(v1alpha1.ActionRetry, "").Overrides).
		To(ConsistOf(HaveField("Refusal", "no step is waiting to be tried again")))
	w.finish("waiting", failure)

	w.Expect(Tasks(w.override(v1alpha1.ActionRetry, ""))).
		To(ConsistOf(Task{Run, id("waiting"), 2}, Task{Run, id("running"), 1}))
	w.Expect(w.last.Stop).To(BeEmpty())
	w.finish("waiting", failure)
	w.Expect(w.step("waiting").Phase).To(Equal(v1alpha1.StepBackingOff))
}

func TestAStepThatCannotStartCanBeSkipped(t *testing.T) {
	w := newWorld(t, "a")
	w.Plan.Steps[0].Hold = &v1alpha1.Cause{Reason: reason.InvalidPolicy, Message: "invalid"}
	w.Expect(w.decide().Phase).To(Equal(v1alpha1.PhaseBlocked))

	w.override(v1alpha1.ActionSkip, "dns/a")

	w.Expect(w.confirmClean()).
		To(And(HaveField("Phase", v1alpha1.PhaseIncomplete), HaveField("Message", HaveSuffix("skipped: dns/a"))))
}

func TestWhatASuccessfulStepLeavesMakesTheTeardownIncompleteUntilItIsResolved(t *testing.T) {
	disk := []v1alpha1.Thing{{Kind: "Disk", ID: "d-1"}}
	for phase, resolved := range map[v1alpha1.Phase][]v1alpha1.Thing{v1alpha1.PhaseIncomplete: nil, v1alpha1.PhaseSucceeded: disk} {
		w := newWorld(t, "a", "b")
		w.decide()
		w.finish("a", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Details: &v1alpha1.Details{Leftovers: disk}})
		w.finish("b", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Details: &v1alpha1.Details{Resolved: resolved}})
		w.Expect(w.confirmClean().Phase).To(Equal(phase))
	}
}

func TestTheReceiptSaysThatTheConfigNamedAPolicyInVain(t *testing.T) {
	w := newWorld(t, "a")
	w.Plan.Warning = "the config names dsn, but no such policy applies"
	w.decide()
	w.finish("a", success)

	w.Expect(w.confirmClean().Message).To(HaveSuffix("; " + w.Plan.Warning))
}

func TestWhatCutsABackoffShort(t *testing.T) {
	for name, change := range map[string]func(*world){
		"a parameter": func(w *world) { w.Plan.Steps[0].Parameters = map[string]string{"zone": "new"} },
		"an input":    func(w *world) { w.Inputs = map[plan.StepID]string{id("a"): "new"} },
	} {
		w := newWorld(t, "a")
		w.decide()
		w.Inputs = map[plan.StepID]string{id("a"): "old"}
		w.finish("a", v1alpha1.Result{
			Outcome: v1alpha1.OutcomeFailed, Inputs: "old", RetryAfter: &metav1.Duration{Duration: 99 * time.Hour},
		})
		w.Expect(w.last.WakeAt).To(BeTemporally("==", w.Now.Add(maxRetryAfter)))

		change(w)
		clear(w.Admitted)
		w.decide()
		w.Inputs, w.Now = nil, w.Now.Add(time.Minute)
		w.Expect(w.decide().Steps[0].Phase).To(Equal(v1alpha1.StepQueued), name)
		w.Admitted[id("a")] = true
		w.Expect(Latest(w.decide().Steps[0]).StartedAt.Time).To(BeTemporally("==", w.Now), "the queue costs no deadline")
	}
}

func TestTheBackoffHoldsForAnAttemptThatEndedBeforeItReadItsInputs(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()
	w.finish("a", v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Reason: "InvalidStep", Permanent: true})

	w.Inputs = map[plan.StepID]string{id("a"): "token"}
	w.Expect(Tasks(w.decide())).To(BeEmpty())

	w.Inputs[id("a")] = "another token"
	w.Expect(Tasks(w.decide())).To(ConsistOf(Task{Run, id("a"), 2}))
}
