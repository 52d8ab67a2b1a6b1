package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

func (w *world) override(action v1alpha1.Action, step string) v1alpha1.TeardownStatus {
	w.Now = w.Now.Add(time.Second)
	w.Teardown.Spec.Overrides = append(w.Teardown.Spec.Overrides, v1alpha1.Override{Action: action, Step: step, Reason: "why", By: "admin"})
	return w.decide()
}

func TestAReleaseWaitsForLogsButNotForEver(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()

	w.Expect(w.override(v1alpha1.ActionRelease, "").Phase).To(Equal(v1alpha1.PhaseRunning))
	w.Expect(w.last.Stop).To(HaveLen(1))

	w.Now = w.last.WakeAt
	w.Expect(w.decide()).To(And(HaveField("Phase", v1alpha1.PhaseAbandoned), HaveField("Message", "released by admin: why; not done: dns/a")))
}

func TestARetryThatNamesNoStepStopsNothingAndWorksOnce(t *testing.T) {
	w := newWorld(t, "waiting", "running")
	w.decide()
	w.Expect(w.override(v1alpha1.ActionRetry, "").Overrides).To(ConsistOf(HaveField("Refusal", "no step is waiting to be tried again")))
	w.finish("waiting", failure)

	w.Expect(Tasks(w.override(v1alpha1.ActionRetry, ""))).To(ConsistOf(Task{Run, id("waiting"), 2}, Task{Run, id("running"), 1}))
	w.Expect(w.last.Stop).To(BeEmpty())
	w.finish("waiting", failure)
	w.Expect(w.step("waiting").Phase).To(Equal(v1alpha1.StepBackingOff))
}

func TestAStepThatCannotStartCanBeSkipped(t *testing.T) {
	w := newWorld(t, "a")
	w.Plan.Steps[0].Hold = &v1alpha1.Cause{Reason: plan.ReasonInvalidPolicy, Message: "invalid"}
	w.Expect(w.decide().Phase).To(Equal(v1alpha1.PhaseBlocked))

	w.override(v1alpha1.ActionSkip, "dns/a")

	w.Expect(w.confirmClean()).To(And(HaveField("Phase", v1alpha1.PhaseIncomplete), HaveField("Message", HaveSuffix("skipped: dns/a"))))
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
		w.finish("a", v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Inputs: "old", RetryAfter: &metav1.Duration{Duration: 99 * time.Hour}})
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

func TestTheLargestTeardownStillFitsInEtcd(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprintf("%s%03d", strings.Repeat("s", 60), i))
	}
	w, long := newWorld(t, names...), strings.Repeat("x", 4096)
	details := &v1alpha1.Details{TerminationMessage: long, LastLines: []string{long[:2000]}, Events: []string{long[:1500]}}
	for i := range 15 {
		details.Leftovers = append(details.Leftovers, v1alpha1.Thing{Kind: long[:63], ID: fmt.Sprint(i, long[:197])})
	}
	result := &v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Message: long[:maxCause], Logs: &v1alpha1.Logs{Namespace: "teardown-work", Secret: long[:55]}}
	now := metav1.NewMicroTime(w.Now)
	for _, name := range names {
		step := v1alpha1.StepStatus{Policy: "dns", Name: name, Leftovers: details.Leftovers}
		for number := range int32(MaxHistory) {
			step.Attempts = append(step.Attempts, v1alpha1.Attempt{
				Number: number + 1, StartedAt: now, Revision: long[:63], Result: result.DeepCopy(), Cleaning: &v1alpha1.Cleaning{StartedAt: now, FinishedAt: &now},
				Objects: []v1alpha1.Object{{Kind: "Pod", Namespace: long[:40], Name: long[:50], UID: types.UID(long[:36]), LaunchedAt: now}},
			})
		}
		Latest(step).Result.Details = details
		w.Teardown.Status.Steps = append(w.Teardown.Status.Steps, step)
	}

	status := Decide(w.Facts).Status

	w.Expect(len(encode(status))).To(BeNumerically("<", 1300<<10))
	w.Expect(status.Steps[0].Attempts).To(HaveExactElements(HaveField("Number", int32(1)), HaveField("Number", int32(5)), HaveField("Number", int32(6))))
	w.Expect(status.Steps[0].Leftovers).NotTo(BeEmpty())
}
