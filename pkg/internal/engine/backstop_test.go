package engine

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// waitUntil lets time pass as the engine asks, with no word from any task.
func (w *world) waitUntil(reached func(v1alpha1.TeardownStatus) bool) (waited time.Duration) {
	began := w.Now
	for !reached(w.decide()) {
		w.Expect(w.last.WakeAt).NotTo(BeZero(), "it would wait for ever: %s", w.Teardown.Status.Message)
		w.Now = w.last.WakeAt
	}
	return w.Now.Sub(began)
}

func isBlocked(status v1alpha1.TeardownStatus) bool { return status.Blocked() }

func isCleaning(status v1alpha1.TeardownStatus) bool {
	return status.Steps[0].Phase == v1alpha1.StepCleaning
}

func TestATaskThatNeverAnswersBlocksByItsDeadline(t *testing.T) {
	for name, test := range map[string]struct {
		begin  func(*world)
		limit  time.Duration
		reason string
	}{
		"an attempt":         {func(*world) {}, 21 * time.Minute, reason.Overdue},
		"one that is stuck":  {func(w *world) { w.report(Run, "a", Report{Stuck: true, Progress: "403"}) }, 20 * time.Minute, reason.Overdue},
		"a cleaning":         {func(w *world) { w.report(Run, "a", Report{Result: &success}) }, 20*time.Minute + reportMargin, "CleaningTimedOut"},
		"the final cleaning": {func(w *world) { w.finish("a", success) }, 20*time.Minute + reportMargin, "CleaningTimedOut"},
		"a final check":      {func(w *world) { w.finish("a", swept); w.confirmClean() }, 2*time.Minute + reportMargin, reason.Overdue},
	} {
		w := newWorld(t, "a")
		w.decide()
		test.begin(w)

		w.Expect(w.waitUntil(isBlocked)).To(Equal(test.limit), name)

		w.Expect(w.Teardown.Status.Conditions).To(ConsistOf(HaveField("Reason", test.reason)), name)
		w.override(v1alpha1.ActionRelease, "")
		w.Expect(w.waitUntil(func(status v1alpha1.TeardownStatus) bool { return status.Phase == v1alpha1.PhaseAbandoned })).
			To(BeNumerically("<=", 2*time.Minute), name)
	}
}

func TestAnAttemptThatWillNotStopCanBeSkipped(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()
	w.report(Run, "a", Report{Stuck: true, Progress: "the log Secret is refused"})
	w.waitUntil(isBlocked)
	w.Expect(w.Teardown.Status.Message).To(ContainSubstring("the log Secret is refused"))

	w.override(v1alpha1.ActionSkip, "dns/a")

	w.Expect(w.waitUntil(isCleaning)).To(Equal(stuckPatience))
	w.report(Clean, "a", Report{Cleaned: true})
	w.Expect(w.confirmClean().Phase).To(Equal(v1alpha1.PhaseIncomplete))
}

func TestANewLeaderHearsItsTasksBeforeItCallsThemOverdue(t *testing.T) {
	w := newWorld(t, "a")
	w.decide()
	w.Now = w.Now.Add(time.Hour)
	w.ResumedAt = w.Now

	w.Expect(w.waitUntil(isBlocked)).To(Equal(resumeGrace))
}

func TestTheBlockerNamesTheStepItsReasonAndItsObjects(t *testing.T) {
	w, disk := newWorld(t, "fine", "a"), v1alpha1.Thing{Kind: "Disk", ID: "d-1"}
	w.decide()
	w.Expect(w.finish("fine", success).Blocker).To(BeNil())

	status := w.finish("a", v1alpha1.Result{
		Outcome:   v1alpha1.OutcomeFailed,
		Reason:    "Denied",
		Permanent: true,
		Details:   &v1alpha1.Details{Leftovers: []v1alpha1.Thing{disk}},
	})

	w.Expect(status.Blocker).
		To(Equal(&v1alpha1.Blocker{Policy: "dns", Step: "a", Reason: "Denied", Objects: []v1alpha1.Thing{disk}}))
	w.Expect(w.override(v1alpha1.ActionSkip, "dns/a").Blocker).To(BeNil())
}
