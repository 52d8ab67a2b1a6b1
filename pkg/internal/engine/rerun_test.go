package engine

import (
	"testing"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

var (
	rerunAll  = v1alpha1.Override{Action: v1alpha1.ActionRerun, Rerun: &v1alpha1.Rerun{}}
	rerunLeft = rerunOfStep("left")
	disk      = v1alpha1.Thing{Kind: "Volume", ID: "vol-1"}
	leaking   = v1alpha1.Result{
		Outcome: v1alpha1.OutcomeFailed,
		Details: &v1alpha1.Details{Leftovers: []v1alpha1.Thing{disk}},
	}
)

// afterASkip gives a receipt whose step "left" was skipped, and whose step "done" would be checked again.
func afterASkip(t *testing.T) *world {
	w := newWorld(t, "done", "left")
	w.Plan.Steps[0].Definition.Volumes = &v1alpha1.VolumesStep{}
	w.decide()
	w.finish("done", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Recheck: true})
	w.finish("left", leaking)
	w.answer(v1alpha1.Override{Action: v1alpha1.ActionSkip, Step: "dns/left"})
	w.confirmClean()
	w.Expect(w.report(Check, "done", Report{Result: &success}).Phase).To(Equal(v1alpha1.PhaseIncomplete))
	w.Teardown.Spec.Holder.Released, w.Now = true, w.Now.Add(time.Hour)
	clear(w.Reports)
	return w
}

func TestARerunTriesOnlyWhatIsUnfinishedAndKeepsTheFirstVerdict(t *testing.T) {
	w := afterASkip(t)
	first := w.Teardown.Status
	w.Expect(OpenLeftovers(w.Teardown)).To(HaveExactElements(HaveField("Thing", disk), HaveField("Thing.ID", "dns/left")))

	w.Expect(w.answer(rerunLeft)).To(BeEmpty())

	w.Expect(Tasks(w.Teardown.Status)).To(ConsistOf(Task{Run, id("left"), 2}))
	w.finish("left", leaking)
	w.Expect(w.confirmClean().Phase).To(Equal(v1alpha1.PhaseIncomplete), "a rerun ends by itself")
	w.Now = w.Now.Add(time.Hour)
	clear(w.Reports)
	w.Expect(w.answer(rerunAll)).To(BeEmpty())
	w.finish("left", success)
	w.Expect(w.confirmClean()).To(And(
		HaveField("Phase", v1alpha1.PhaseSucceeded),
		HaveField("Message", HaveSuffix("the first verdict was Incomplete")),
		HaveField(
			"EarlierVerdicts",
			HaveExactElements(HaveField("Message", first.Message), HaveField("Message", ContainSubstring("given up"))),
		),
	))
	w.Expect(OpenLeftovers(w.Teardown)).To(BeEmpty())
	w.Expect(w.answer(rerunAll)).To(HavePrefix("no step is unfinished"))
}

func TestPromise1_ARerunIsRefusedUnlessTheClusterIsGone(t *testing.T) {
	for want, change := range map[string]func(*world){
		"a namesake lives":   func(w *world) { w.Namesake = "a namesake lives" },
		"is still there":     func(w *world) { w.Teardown.Spec.Holder.Released = false },
		"never confirmed":    func(w *world) { w.Teardown.Spec.DeletionConfirmedAt = nil },
		"live on elsewhere":  func(w *world) { w.Teardown.Spec.Abandon = &v1alpha1.Cause{Reason: reason.Migrated} },
		"inside the cluster": func(w *world) { w.Plan.Steps[1].Definition.Volumes = &v1alpha1.VolumesStep{} },
	} {
		w := afterASkip(t)
		change(w)

		w.Expect(w.answer(rerunLeft)).To(ContainSubstring(want))

		w.Expect(w.Teardown.Status).
			To(And(HaveField("Phase", v1alpha1.PhaseIncomplete), HaveField("EarlierVerdicts", BeEmpty())))
	}
}

func TestARerunStopsWhenANamesakeAppears(t *testing.T) {
	w := afterASkip(t)
	w.answer(rerunLeft)

	w.Namesake = "a namesake lives"

	w.decide()
	w.Expect(w.last.Stop).To(HaveKey(Task{Run, id("left"), 2}))
}

func TestARerunOfAForceDeletionKeepsTheApprovalsAndTheOrderOfTheStages(t *testing.T) {
	w := newWorld(t, "late", "early", "sign-off")
	w.Plan.Steps[0].Stage = v1alpha1.StageAfterInfrastructure
	w.Plan.Steps[2].Definition.Approval, w.Plan.Steps[2].HoldsAll = &v1alpha1.ApprovalStep{}, true
	w.Teardown.Spec.Abandon, w.Teardown.Spec.Holder.Released = &v1alpha1.Cause{Reason: reason.ForceDeleted}, true
	w.Expect(w.decide().Phase).To(Equal(v1alpha1.PhaseAbandoned))

	w.Expect(w.answer(v1alpha1.Override{Action: v1alpha1.ActionRerun, Step: "dns/early", Rerun: &v1alpha1.Rerun{}})).
		To(BeEmpty())

	w.Expect(Tasks(w.Teardown.Status)).To(BeEmpty())
	w.answer(approveAll)
	w.finish("early", failure)
	w.Expect(w.confirmClean().Phase).To(Equal(v1alpha1.PhaseIncomplete))
	clear(w.Reports)
	w.answer(rerunAll)
	w.Expect(Tasks(w.Teardown.Status)).To(ConsistOf(Task{Run, id("early"), 2}))
	w.Expect(Tasks(w.finish("early", success))).To(ConsistOf(Task{Run, id("late"), 1}))
}

func TestWhatIsResolvedByHandStaysSoUntilAStepFindsItAgain(t *testing.T) {
	w, resolve := afterASkip(t), v1alpha1.Override{Action: v1alpha1.ActionResolve, Leftover: &disk}

	w.Expect(w.answer(resolve)).To(BeEmpty())

	w.Expect(OpenLeftovers(w.Teardown)).To(ConsistOf(HaveField("Thing.ID", "dns/left")))
	w.Expect(w.Teardown.Status.Phase).To(Equal(v1alpha1.PhaseIncomplete))
	w.Expect(w.answer(resolve)).To(Equal("no open leftover has that kind and ID"))
	w.Now = w.Now.Add(time.Hour)
	w.answer(rerunLeft)
	w.finish("left", leaking)
	w.confirmClean()
	w.Expect(OpenLeftovers(w.Teardown)).To(HaveLen(2))
	w.Expect(w.answer(v1alpha1.Override{Action: v1alpha1.ActionResolve})).To(BeEmpty())
	w.Expect(OpenLeftovers(w.Teardown)).To(BeEmpty())
}

// forceDeleted gives a receipt of which no step has run.
func forceDeleted(t *testing.T, define func(steps []plan.Step), steps ...string) *world {
	w := newWorld(t, steps...)
	define(w.Plan.Steps)
	w.Teardown.Spec.Abandon, w.Teardown.Spec.Holder.Released = &v1alpha1.Cause{Reason: reason.ForceDeleted}, true
	w.decide()
	return w
}

func TestARerunRunsNothingThatAnApprovalHolds(t *testing.T) {
	for name, when := range map[string]string{"it waits": "", "its when fails": "cluster.labels.tier == 'a'"} {
		t.Run(name, func(t *testing.T) {
			w := forceDeleted(t, func(steps []plan.Step) {
				steps[0].Definition = v1alpha1.Step{Approval: &v1alpha1.ApprovalStep{}, When: when}
				steps[1].DependsOn, steps[1].Definition.Volumes = []plan.StepID{id("sign-off")}, &v1alpha1.VolumesStep{}
				steps[2].DependsOn = []plan.StepID{id("inside")}
			}, "sign-off", "inside", "retire")

			w.Expect(w.answer(rerunAll)).To(BeEmpty())

			w.Expect(w.step("retire")).
				To(And(HaveField("Attempts", BeEmpty()), HaveField("Message", ContainSubstring("dns/sign-off"))))
		})
	}
}

func TestARerunEvaluatesAConditionAgainThatReadsItsSteps(t *testing.T) {
	w := newWorld(t, "find", "retire")
	w.Plan.Steps[1].DependsOn, w.Plan.Steps[1].Definition.When = []plan.StepID{
		id("find"),
	}, "steps.find.phase == 'Succeeded'"
	w.decide()
	w.finish("find", failure)
	w.answer(v1alpha1.Override{Action: v1alpha1.ActionSkip, Step: "dns/find"})
	w.Expect(w.confirmClean().Phase).To(Equal(v1alpha1.PhaseIncomplete))
	w.Teardown.Spec.Holder.Released = true
	w.answer(rerunOfStep("find"))

	status := w.finish("find", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Outputs: map[string]string{"id": "7"}})

	w.Expect(Tasks(status)).To(ConsistOf(Task{Run, id("retire"), 2}))
}

func TestARerunGivesOneCredentialToOneSystem(t *testing.T) {
	w := forceDeleted(t, func(steps []plan.Step) {
		for i := range steps {
			steps[i].Definition.HTTP = &v1alpha1.HTTPStep{
				Token: &v1alpha1.HTTPToken{SecretKey: v1alpha1.SecretKey{Secret: steps[i].ID.Name}},
			}
		}
	}, "cmdb", "zone")
	rerun := v1alpha1.Override{
		Action: v1alpha1.ActionRerun,
		Rerun:  &v1alpha1.Rerun{Inputs: map[string]string{"token": "new"}},
	}

	w.Expect(w.answer(rerun)).To(HaveSuffix("name one step"))
	rerun.Step = "dns/zone"
	w.Expect(w.answer(rerun)).To(BeEmpty())
}

func TestAClusterThatMayLiveHasNoPlainLeftovers(t *testing.T) {
	w := afterASkip(t)

	w.Teardown.Spec.DeletionConfirmedAt = nil
	w.Expect(OpenLeftovers(w.Teardown)).To(HaveEach(HaveField("Thing.Note", HavePrefix("the cluster may be alive"))))
	w.Teardown.Spec.Abandon = &v1alpha1.Cause{Reason: reason.Migrated}
	w.Expect(OpenLeftovers(w.Teardown)).To(BeEmpty())
}
