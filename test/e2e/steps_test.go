package e2e

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestS1_AStepThatAlwaysFailsBlocksAndNeverGivesUp(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", "echo try $TEARDOWN_ATTEMPT; "+report("AccessDenied for zone example.com")+"exit 1"))

	v.awaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.ended("a", 6).Result.Outcome).To(Equal(v1alpha1.OutcomeFailed))
	s.Eventually(func() *metav1.Condition { return meta.FindStatusCondition(v.teardown().Status.Conditions, "Blocked") }).Should(And(
		HaveField("Reason", "StepKeepsFailing"),
		HaveField("Message", MatchRegexp(s.name+`/a failed on attempt \d+: container main exited 1: AccessDenied for zone example.com; next attempt at \d\d:\d\d:\d\dZ`)),
	))

	// The ninth delay would be 8 s without the cap of 5 s.
	var step v1alpha1.StepStatus
	s.Eventually(func() bool {
		step = v.step("a")
		return step.NextAttemptAt != nil && step.Attempts[4].Number >= 9
	}).Should(BeTrue())
	last := step.Attempts[4]
	s.Expect(step.NextAttemptAt.Sub(last.Result.FinishedAt.Time)).To(BeNumerically("~", 4500*time.Millisecond, 500*time.Millisecond))

	s.policy(podStep("a", "echo try $TEARDOWN_ATTEMPT"))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	var history, archived []string
	for _, attempt := range v.step("a").Attempts {
		history = append(history, fmt.Sprint(attempt.Number))
		s.Expect(v.logs(fmt.Sprint("--attempt=", attempt.Number))).To(HaveSuffix(fmt.Sprintln("try", attempt.Number)))
	}
	for _, secret := range v.secrets() {
		archived = append(archived, secret.Labels[v1alpha1.LabelAttempt])
	}
	s.Expect(history).To(And(HaveLen(5), ContainElement("1"), ConsistOf(archived)), "logs are pruned with the history")
}

func TestS2_VerifyBlocksWhatExit0OnlyClaims(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", "echo deleted lb-1", verify(`echo checking; `+report(`{"leftovers":[{"kind":"LoadBalancer","id":"lb-2"}]}`)+"exit 1")))

	s.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeFailed, "VerifyFailed"))
	s.Expect(v.ended("a", 2).Result.Message).To(Equal("verify did not pass: container main exited 1; left over: LoadBalancer lb-2"))
	s.Expect(v.step("a").Leftovers).To(ConsistOf(v1alpha1.Thing{Kind: "LoadBalancer", ID: "lb-2"}))
	s.Expect(v.logs("--attempt=1")).To(containAll("deleted lb-1", "-verify, container main\nchecking"))
	v.expectHeld()

	s.policy(podStep("a", "true", verify("true")))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.step("a").Leftovers).To(BeEmpty())
}

func TestS3_AFailureOverSomethingAlreadyGoneIsDoneIfVerifyPasses(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", report("zone not found")+"exit 1", verify("true")))

	v.expectReleased(v1alpha1.PhaseSucceeded)

	s.Expect(v.step("a").Attempts).To(ConsistOf(endedAs(v1alpha1.OutcomeSucceeded, "AlreadyClean")))
	s.Expect(s.kubectl("teardown", "status", s.name)).To(ContainSubstring("exited 1: zone not found; but verify passed"))
}

func TestS6_AFailingStepHoldsOnlyItsDependents(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("b", "true", dependsOn("a")), podStep("a", onceOnly+failsForAnHour), podStep("c", "true"))

	v.awaitStep("c", v1alpha1.StepSucceeded)
	v.awaitStep("a", v1alpha1.StepBackingOff)
	v.expectHeld()
	s.Expect(v.step("b").Message).To(Equal(s.name + "/b waits for " + s.name + "/a"))
	s.Expect(v.everCreatedFor("b")).To(BeEmpty())

	s.Expect(s.kubectl("teardown", "retry", s.name)).To(HavePrefix("Recorded: Retry by admin"))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(s.env.ledger.companions(v.everCreatedFor("b")[0])).To(BeEmpty())
}

func TestS7_AContinueStepThatTimesOutLetsTheClusterGoIncomplete(t *testing.T) {
	s := parallel(t)
	const left = `{"leftovers":[{"kind":"Disk","id":"d-1"},{"kind":"Disk","id":"d-2"}]}`
	v := s.deleted(
		podStep("a", report(left)+hang, timeout(15), withStep(func(step *v1alpha1.Step) { step.OnFailure, step.MaxAttempts = v1alpha1.FailureContinues, 2 })),
		podStep("b", report(`{"resolved":[{"kind":"Disk","id":"d-1"}]}`), dependsOn("a")),
	)

	v.expectReleased(v1alpha1.PhaseIncomplete)

	s.Expect(v.step("a").Attempts).To(And(HaveLen(2), HaveEach(HaveField("Result.Outcome", v1alpha1.OutcomeTimedOut))))
	s.Expect(v.message()).To(HaveSuffix("given up: " + s.name + "/a; left over: Disk d-2"))
	s.Expect(s.metrics()).To(And(MatchRegexp(`teardown_ended_total\{phase="Incomplete"\} [1-9]`), containAll(
		`teardown_steps_ended_total{phase="GivenUp",policy="`+s.name+`",step="a"} 1`,
		`teardown_leftovers_total{policy="`+s.name+`",step="a"} 1`,
	)))
}

func TestAStepCanSayThatRetryingIsFutile(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", report(`{"message":"the account is closed","permanent":true,"retryAfter":600}`)+"exit 1"))

	v.awaitStep("a", v1alpha1.StepBackingOff)

	s.Expect(v.teardown().Status).To(And(HaveField("Phase", v1alpha1.PhaseBlocked), HaveField("Message", ContainSubstring("exited 1: the account is closed; next"))))
	s.Expect(v.step("a").NextAttemptAt.Sub(v.ended("a", 1).Result.FinishedAt.Time)).To(Equal(10 * time.Minute))
}

func TestPoliciesRunInTheirOrderAndOnlyWhereTheyApply(t *testing.T) {
	s := parallel(t)
	spec := func(step string, change func(*v1alpha1.TeardownPolicySpec)) *v1alpha1.TeardownPolicy {
		spec := v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{podStep(step, "sleep 1")}}
		change(&spec)
		return s.policyNamed(s.name+"-"+step, spec)
	}
	second := spec("second", func(spec *v1alpha1.TeardownPolicySpec) { spec.After = []string{s.name + "-zero", s.name + "-shoots"} })
	s.awaitValid(second, metav1.ConditionFalse, "there is no such policy")
	spec("shoots", func(spec *v1alpha1.TeardownPolicySpec) { spec.Kinds = []string{"Shoot.core.gardener.cloud"} })
	spec("zero", func(spec *v1alpha1.TeardownPolicySpec) { spec.After = []string{second.Name} })
	s.awaitValid(second, metav1.ConditionFalse, "a cycle: "+second.Name+" -> "+s.name+"-zero -> "+second.Name)
	spec("zero", func(spec *v1alpha1.TeardownPolicySpec) { spec.OptIn, spec.Namespaces = true, []string{s.name} })
	spec("unchosen", func(spec *v1alpha1.TeardownPolicySpec) { spec.OptIn = true })
	spec("elsewhere", func(spec *v1alpha1.TeardownPolicySpec) { spec.Namespaces = []string{"elsewhere"} })
	s.awaitValid(second, metav1.ConditionTrue, "1 step")
	v := s.cluster(configured("policies: [{name: " + s.name + "-zero}, {name: " + s.name + "-elsewhere}]"))
	v.awaitMessage("2 steps", "the config names "+s.name+"-elsewhere, but no such policy applies")

	s.delete(v.holder)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(2))
	s.Expect(v.ended("second", 1).StartedAt.Time).To(BeTemporally(">=", v.ended("zero", 1).Cleaning.FinishedAt.Time))
}

func TestAPolicysLimitServesClustersInOrderAndItsQueueCostsNoDeadline(t *testing.T) {
	s := parallel(t)
	spec := v1alpha1.TeardownPolicySpec{MaxConcurrent: 1, Suspend: true, Steps: []v1alpha1.Step{podStep("a", "[ $TEARDOWN_CLUSTER_NAME != first ] || { "+untilSignalled+"; }")}}
	s.policyNamed(s.name, spec)
	var victims []*victim
	join := func(name, message string) {
		v := s.cluster(named(name))
		s.delete(v.holder)
		v.awaitMessage(message)
		victims = append(victims, v)
	}
	for _, name := range []string{"first", "z", "m"} {
		join(name, "its policy is suspended")
	}
	first := victims[0]
	s.Consistently(first.everCreated).Should(BeEmpty())
	spec.Suspend = false
	s.policyNamed(s.name, spec)
	pod := first.runningPod("a")
	join("a", "is queued")

	first.signal(pod)

	for i, v := range victims[1:] {
		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.ended("a", 1).StartedAt.Time).To(BeTemporally(">=", victims[i].ended("a", 1).Cleaning.FinishedAt.Time))
		s.Expect(s.env.ledger.companions(v.everCreated()[0])).To(BeEmpty())
	}
}
