package engine

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	_ "github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/kinds"
)

// answer adds an override, and gives its refusal.
func (w *world) answer(override v1alpha1.Override) string {
	override.By, override.Reason = "operator", "checked"
	w.Teardown.Spec.Overrides = append(w.Teardown.Spec.Overrides, override)
	answers := w.decide().Overrides
	return answers[len(answers)-1].Refusal
}

var approveAll = v1alpha1.Override{Action: v1alpha1.ActionApprove}

func TestAnApprovalWithoutDependenciesHoldsEveryStepAndNoneIsGivenInAdvance(t *testing.T) {
	w := newWorld(t, "work", "first", "second")
	w.Plan.Steps[1].Definition.Approval, w.Plan.Steps[1].HoldsAll = &v1alpha1.ApprovalStep{}, true
	w.Plan.Steps[2].Definition.Approval, w.Plan.Steps[2].DependsOn = &v1alpha1.ApprovalStep{}, []plan.StepID{id("first")}
	w.Expect(w.decide().Blocker).
		To(Equal(&v1alpha1.Blocker{Policy: "dns", Step: "first", Reason: reason.AwaitingApproval}))
	w.Expect(Tasks(w.Teardown.Status)).To(BeEmpty())
	w.Expect(w.answer(v1alpha1.Override{Action: v1alpha1.ActionApprove, Step: "dns/second"})).
		To(Equal("step dns/second is not waiting for approval"))

	w.Expect(w.answer(approveAll)).To(BeEmpty())

	w.Expect(w.step("first").Message).To(Equal("dns/first was approved by operator: checked"))
	w.Expect(w.step("second").AwaitsApproval).To(BeTrue())
	w.Expect(Tasks(w.Teardown.Status)).To(ConsistOf(Task{Run, id("work"), 1}))
	w.finish("work", success)
	w.Expect(w.answer(approveAll)).
		To(HavePrefix("operator has already answered a request"), "that was meant for the first")
	w.Expect(w.answer(v1alpha1.Override{Action: v1alpha1.ActionApprove, Step: "dns/second"})).To(BeEmpty())
	w.Expect(w.answer(approveAll)).To(Equal("no step is waiting for approval"))
	w.Expect(w.confirmClean().Phase).To(Equal(v1alpha1.PhaseSucceeded))
}

func TestAClusterBeyondTheRateWaitsForApprovalEvenWhenTheHourHasPassed(t *testing.T) {
	w := newWorld(t, "a", "b")
	w.Plan.Steps[0].MaxClustersPerHour, w.Plan.Steps[1].MaxClustersPerHour = 2, 2
	w.Expect(Decide(w.Facts).RateQuestions).To(Equal(map[string]int32{"dns": 2}))
	w.WithinRate = map[string]bool{"dns": false}
	w.Expect(w.decide().Blocker.Reason).To(Equal(reason.TooManyClusters))
	w.WithinRate["dns"] = true
	w.Expect(Tasks(w.decide())).To(BeEmpty())

	w.Expect(w.answer(v1alpha1.Override{Action: v1alpha1.ActionApprove, Step: "dns/b"})).To(BeEmpty())

	w.Expect(Tasks(w.Teardown.Status)).To(HaveLen(2))
}

func TestAConditionEndsAStepOrBlocksIt(t *testing.T) {
	w := newWorld(t, "false", "broken", "late")
	w.Plan.Steps[0].Definition.When, w.Plan.Steps[1].Definition.When = "false", "cluster.labels.tier == 'a'"
	w.Plan.Steps[2].Definition.When, w.Plan.Steps[2].Stage = "false", v1alpha1.StageAfterInfrastructure

	w.Expect(w.decide().Blocker).To(Equal(&v1alpha1.Blocker{Policy: "dns", Step: "broken", Reason: reason.WhenFailed}))

	w.Expect(Tasks(w.Teardown.Status)).To(BeEmpty())
	w.Plan.Steps[1].Definition.When = "has(cluster.labels.tier)"
	w.decide()
	w.Expect(w.confirmClean()).To(And(HaveField("Phase", v1alpha1.PhaseSucceeded),
		HaveField("Message", HaveSuffix("not applicable: dns/false, dns/broken, dns/late"))))
}

func TestAStepWaitsForTheOutputThatItNeeds(t *testing.T) {
	for name, test := range map[string]struct {
		when    string
		outputs map[string]string
		want    string
	}{
		"set":      {outputs: map[string]string{"id": "7"}, want: "is on attempt 1"},
		"missing":  {want: "cannot start: it needs ${steps.find.outputs.id}, and step find has set no output id"},
		"optional": {when: "has(steps.find.outputs.id)", want: "not applicable"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "find", "retire")
			request := &v1alpha1.HTTPRequest{
				HTTPEndpoint: v1alpha1.HTTPEndpoint{URL: "https://a.example/${steps.find.outputs.id}"},
			}
			w.Plan.Steps[1].DependsOn = []plan.StepID{id("find")}
			w.Plan.Steps[1].Definition = v1alpha1.Step{
				DependsOn: []string{"find"}, When: test.when, HTTP: &v1alpha1.HTTPStep{Request: request},
			}
			w.decide()

			w.finish("find", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Outputs: test.outputs})

			w.Expect(w.step("retire").Message).To(ContainSubstring(test.want))
		})
	}
}
