package engine

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// written is a world whose plan is built from policies in YAML.
type written struct {
	*world
	library plan.Library
}

func underPolicy(t *testing.T, spec string) *written {
	w := &written{world: newWorld(t), library: plan.Library{Snapshots: map[string]plan.Policy{}}}
	w.Teardown.Spec.Cluster.Kind = "DemoCluster.example.com"
	w.rebuild = func() {
		w.Plan, w.Now = plan.Build(w.Teardown, w.library), w.Now.Add(time.Millisecond)
		for _, step := range w.Plan.Steps {
			w.Admitted[step.ID] = true
		}
	}
	w.apply("dns", spec)
	return w
}

// apply takes a spec in which SEND stands for a request, and FIND for a look-up with the output id.
func (w *written) apply(name, source string) {
	source = strings.NewReplacer("SEND", "http: {request: {url: 'https://a.example'}}",
		"FIND}", "http: {request: {url: 'https://a.example'}, outputs: {id: .id}}}").Replace(source)
	var spec v1alpha1.TeardownPolicySpec
	w.Expect(yaml.UnmarshalStrict([]byte(source), &spec)).To(Succeed())
	policy := plan.Compile(name, spec)
	w.Expect(policy.Problem).To(BeEmpty())
	w.library.Snapshots[policy.Revision] = policy
	if last := len(w.library.Live) - 1; last >= 0 && w.library.Live[last].Name == name {
		w.library.Live = w.library.Live[:last]
	}
	w.library.Live = append(w.library.Live, policy)
}

func (w *written) running() (names []string) {
	for _, task := range Tasks(w.decide()) {
		if task.Activity == Run {
			names = append(names, task.Step.Name)
		}
	}
	return names
}

func (w *written) release() {
	w.Expect(w.answer(v1alpha1.Override{Action: v1alpha1.ActionRelease})).To(BeEmpty())
	w.Teardown.Spec.Holder.Released = true
}

func (w *written) end() v1alpha1.TeardownStatus {
	defer clear(w.Reports)
	w.Teardown.Spec.Holder.Released = true
	return w.confirmClean()
}

func skipOfStep(name string) v1alpha1.Override {
	return v1alpha1.Override{Action: v1alpha1.ActionSkip, Step: "dns/" + name}
}

func rerunOfStep(name string) v1alpha1.Override {
	return v1alpha1.Override{Action: v1alpha1.ActionRerun, Step: "dns/" + name, Rerun: &v1alpha1.Rerun{}}
}

func TestARerunPassesNoGateThatAFirstRunWouldNotPass(t *testing.T) {
	for name, destroy := range map[string]string{"a dependency": "dependsOn: [backup]", "a stage": "stage: AfterInfrastructure"} {
		t.Run(name, func(t *testing.T) {
			w := underPolicy(t, "steps: [{name: backup, SEND}, {name: destroy, "+destroy+", SEND}]")
			w.Teardown.Spec.SecondHold = &v1alpha1.SecondHold{}
			w.decide()
			w.finish("backup", failure)
			w.release()
			w.Expect(w.answer(rerunAll)).To(BeEmpty())
			w.Expect(w.running()).To(ConsistOf("backup"))

			w.finish("backup", failure)

			w.Expect(w.step("destroy")).To(And(HaveField("Phase", v1alpha1.StepNotRun), HaveField("Attempts", BeEmpty()),
				HaveField("Message", HaveSuffix("dns/backup comes before it, and has ended GivenUp"))))
			w.Expect(w.end().Phase).To(Equal(v1alpha1.PhaseIncomplete))
			w.answer(
				v1alpha1.Override{Action: v1alpha1.ActionResolve, Leftover: &v1alpha1.Thing{Kind: "Step", ID: "dns/backup"}},
			)
			w.answer(rerunAll)
			w.Expect(w.running()).To(ConsistOf("destroy"), "the backup was made by hand")
		})
	}
}

func TestARerunOfOneStepIsRefusedBehindAShutGate(t *testing.T) {
	w := underPolicy(t, "steps: [{name: backup, SEND}, {name: destroy, dependsOn: [backup], SEND}]")
	w.decide()
	w.finish("backup", failure)
	w.release()

	w.Expect(w.answer(rerunOfStep("destroy"))).To(ContainSubstring("dns/backup comes before it, and has ended Abandoned"))
}

func TestARerunLeavesAloneWhatAnOperatorHasDecided(t *testing.T) {
	w := underPolicy(t, "steps: [{name: held, SEND}, {name: resolved, SEND}, {name: failed, SEND}]")
	w.decide()
	w.finish("held", failure)
	w.finish("resolved", leaking)
	w.finish("failed", failure)
	w.answer(skipOfStep("held"))
	w.release()
	w.answer(v1alpha1.Override{Action: v1alpha1.ActionResolve, Leftover: &disk})

	w.answer(rerunAll)

	w.Expect(w.running()).To(ConsistOf("failed"))
	w.finish("failed", success)
	w.Expect(w.end().Phase).To(Equal(v1alpha1.PhaseIncomplete))
	w.Expect(w.answer(rerunAll)).To(ContainSubstring("an operator has skipped or resolved dns/held, dns/resolved"))
	w.answer(rerunOfStep("held"))
	w.Expect(w.running()).To(ConsistOf("held"))
}

func TestAnOwnerCannotEditAnApprovalAway(t *testing.T) {
	const policy = `{parameters: [{name: tier, enum: [prod, test], default: test}], steps: [{name: first, SEND},
		{name: sign-off, dependsOn: [first], when: "params.tier == 'prod'", approval: {}}, {name: destroy, dependsOn: [sign-off], SEND}]}`
	choose := func(tier string) []v1alpha1.PolicyChoice {
		return []v1alpha1.PolicyChoice{{Name: "dns", Parameters: map[string]string{"tier": tier}}}
	}
	for name, edited := range map[string]v1alpha1.TeardownSpec{
		"another value": {Choices: choose("test")}, "no value": {}, "a refused value": {Choices: choose("x")},
		"an unreadable config": {ConfigError: "unreadable"},
	} {
		t.Run(name, func(t *testing.T) {
			w := underPolicy(t, policy)
			w.Teardown.Spec.Choices = choose("prod")
			w.decide()
			plan.KeepAsAtDeletion(w.Teardown, &edited)
			spec := &w.Teardown.Spec
			spec.Choices, spec.ConfigError, spec.AtDeletion = edited.Choices, edited.ConfigError, edited.AtDeletion

			w.finish("first", success)

			w.Expect(w.step("sign-off").AwaitsApproval).To(BeTrue())
			w.Expect(w.running()).To(BeEmpty())
		})
	}
}

func TestWhatNeedsASkippedStepsOutputIsNotRunAndNorAreItsDependents(t *testing.T) {
	for name, retire := range map[string]string{
		"a variable":  "http: {request: {url: 'https://a.example/${steps.find.outputs.id}'}}",
		"a condition": "when: has(steps.find.outputs.id), SEND",
		"an optional": `when: "steps.find.outputs[?'id'].hasValue()", SEND`,
		"a pod":       "pod: {template: {spec: {containers: [{name: main, image: x, args: ['rm -r backups/$TEARDOWN_OUTPUT_FIND_ID']}]}}}",
	} {
		t.Run(name, func(t *testing.T) {
			w := underPolicy(
				t,
				"steps: [{name: find, FIND}, {name: retire, dependsOn: [find], onFailure: Continue, "+retire+"}, "+
					"{name: announce, dependsOn: [retire], SEND}, {name: other, dependsOn: [find], SEND}, "+
					`{name: apologise, dependsOn: [find], when: "steps.find.phase == 'Skipped' || has(steps.find.outputs.id)", SEND}]`,
			)
			w.decide()
			w.finish("find", failure)

			w.answer(skipOfStep("find"))

			w.Expect(w.running()).To(ConsistOf("other", "apologise"))
			w.Expect([]v1alpha1.StepStatus{w.step("retire"), w.step("announce")}).
				To(HaveEach(And(HaveField("Phase", v1alpha1.StepNotRun), HaveField("Reason", reason.DependencyNotDone))))
		})
	}
}

func TestASkipDoesNotAnswerAnApprovalThatReadsTheSkippedStep(t *testing.T) {
	w := underPolicy(
		t,
		"steps: [{name: find, FIND}, {name: sign-off, dependsOn: [find], when: has(steps.find.outputs.id), approval: {}}]",
	)
	w.decide()
	w.finish("find", failure)

	w.answer(skipOfStep("find"))

	w.Expect(w.step("sign-off").AwaitsApproval).To(BeTrue())
}

func TestAnEmptyOutputIsNotSet(t *testing.T) {
	pod := func(name, argument string) string {
		return "{name: " + name + ", dependsOn: [find], pod: {template: {spec: {containers: [{name: main, image: x, args: ['" + argument + "']}]}}}}, "
	}
	w := underPolicy(
		t,
		"steps: [{name: find, FIND}, {name: if-set, dependsOn: [find], when: has(steps.find.outputs.id), SEND}, "+
			pod("needs", "backups/${TEARDOWN_OUTPUT_FIND_ID}")+pod("copes", "backups/${TEARDOWN_OUTPUT_FIND_ID:-none}")+"]",
	)
	w.decide()

	w.finish("find", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Outputs: map[string]string{"id": ""}})

	w.Expect(w.running()).To(ConsistOf("copes"))
	w.Expect(w.step("needs").Reason).To(Equal(reason.OutputMissing))
	w.Expect(w.step("if-set").Message).To(HaveSuffix("its when is false; not set: ${steps.find.outputs.id}"))
}

func TestAnOutputThatIsRenamedHalfWayIsNotTakenForAbsent(t *testing.T) {
	const policy = "steps: [{name: find, http: {request: {url: 'https://a.example'}, outputs: {KEY: .id}}}, {name: wait, dependsOn: [find], SEND}, " +
		"{name: retire, dependsOn: [wait], when: has(steps.find.outputs.KEY), SEND}]"
	w := underPolicy(t, strings.ReplaceAll(policy, "KEY", "id"))
	w.decide()
	w.finish("find", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Outputs: map[string]string{"id": "7"}})

	w.apply("dns", strings.ReplaceAll(policy, "KEY", "entry"))

	w.finish("wait", success)
	w.Expect(w.running()).To(ConsistOf("retire"))
}

func TestARunningTeardownTakesAWholeEditOrNoneOfIt(t *testing.T) {
	w := underPolicy(t, "steps: [{name: a, SEND}]")
	w.decide()
	w.finish("a", v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Reason: "Broken", Permanent: true})
	harmless := Latest(w.step("a")).Revision

	w.apply("dns", "steps: [{name: backup, SEND}, {name: sign-off, dependsOn: [backup], approval: {}}, "+
		"{name: a, dependsOn: [sign-off], http: {request: {method: DELETE, url: 'https://a.example'}}}]")

	w.Expect(w.running()).To(BeEmpty())
	w.Expect(w.Teardown.Status.Message).To(HaveSuffix("does not take the edit of policy dns, which adds step backup"))
	w.Now = w.Now.Add(time.Hour)
	w.Expect(w.running()).To(ConsistOf("a"))
	w.Expect(Latest(w.step("a")).Revision).To(Equal(harmless))
}

func TestAConditionThatIsAddedToAFailingStepGivesItUp(t *testing.T) {
	w := underPolicy(t, "steps: [{name: a, SEND}, {name: b, dependsOn: [a], SEND}]")
	w.decide()
	w.finish("a", failure)

	w.apply("dns", "steps: [{name: a, when: 'false', SEND}, {name: b, dependsOn: [a], SEND}]")

	w.Expect(w.running()).To(ConsistOf("b"))
	w.finish("b", success)
	w.Expect(w.end()).
		To(And(HaveField("Phase", v1alpha1.PhaseIncomplete), HaveField("Message", HaveSuffix("given up: dns/a"))))
}

func TestOnlyABuiltInStepHasNoWorkInAClusterThatIsGone(t *testing.T) {
	const pod = "pod: {clusterAccess: {clusterRole: view}, template: {spec: {containers: [{name: main, image: x}]}}}"
	w := underPolicy(
		t,
		"steps: [{name: volumes, volumes: {}}, {name: backup, "+pod+"}, {name: optional, onFailure: Continue, "+pod+"}, "+
			"{name: a, dependsOn: [volumes], SEND}, {name: b, dependsOn: [backup], SEND}, {name: c, dependsOn: [optional], SEND}]",
	)
	w.Teardown.Spec.Unheld = "nothing holds it"

	w.Expect(w.running()).To(ConsistOf("a", "c"))
	w.Expect(w.step("b").Phase).To(Equal(v1alpha1.StepNotRun))
}

func TestOneApprovalLiftsTheLimitsOfAllPolicies(t *testing.T) {
	w := underPolicy(t, "{maxClustersPerHour: 1, steps: [{name: a, SEND}]}")
	w.apply("later", "{maxClustersPerHour: 1, after: [dns], steps: [{name: b, SEND}]}")
	w.WithinRate = map[string]bool{"dns": false, "later": false}
	w.Expect(w.running()).To(BeEmpty())

	w.answer(approveAll)

	w.finish("a", success)
	w.Expect(w.running()).To(ConsistOf("b"))
	w.Expect(w.Teardown.Status.Admissions).To(HaveEach(HaveField("AdmittedAt", Not(BeNil()))), "it counts for both")
}

func TestATeardownThatHasCheckedNothingSaysSo(t *testing.T) {
	withoutPolicy, withoutStep := newWorld(t), underPolicy(t, "steps: [{name: a, when: 'false', SEND}]").world
	for _, w := range []*world{withoutPolicy, withoutStep} {
		w.decide()
		w.Expect(w.confirmClean()).To(And(HaveField("Message", HavePrefix("nothing was checked")),
			HaveField("Conditions", ConsistOf(HaveField("Reason", reason.NothingChecked)))))
	}
}

func TestARetryForManyStopsNoAttempt(t *testing.T) {
	w := underPolicy(t, "steps: [{name: a, SEND}]")
	w.decide()
	retry := v1alpha1.Override{Action: v1alpha1.ActionRetry, Step: "dns/a", KeepRunning: true}

	w.Expect(w.answer(retry)).To(BeEmpty())

	w.Expect(w.last.Stop).To(BeEmpty())
	w.finish("a", failure)
	w.answer(retry)
	w.Expect(w.running()).To(ConsistOf("a"))
}

func TestWhatASuccessHasNotShownToBeGoneIsALeftover(t *testing.T) {
	w := newWorld(t, "sweep", "retire")
	w.decide()
	w.report(
		Run,
		"sweep",
		Report{Record: &v1alpha1.Record{Revision: 1, Stripped: []v1alpha1.Thing{{Kind: "Bucket", ID: "b"}}}},
	)
	w.finish("sweep", success)
	w.finish("retire", v1alpha1.Result{Outcome: v1alpha1.OutcomeSucceeded, Reason: reason.NeverSeen})

	w.Expect(w.confirmClean().Phase).To(Equal(v1alpha1.PhaseSucceeded))

	w.Expect(OpenLeftovers(w.Teardown)).
		To(HaveExactElements(HaveField("Thing.ID", "b"), HaveField("Thing.ID", "dns/retire")))
	w.answer(v1alpha1.Override{Action: v1alpha1.ActionResolve})
	w.Expect(OpenLeftovers(w.Teardown)).To(BeEmpty())
}
