package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestVerifyBlocksWhatExit0OnlyClaims(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(
		PodStep("a", "echo deleted lb-1",
			Verify(`echo checking; `+report(`{"leftovers":[{"kind":"LoadBalancer","id":"lb-2"}]}`)+"exit 1")),
	)

	s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeFailed, "VerifyFailed"))
	s.Expect(v.Ended("a", 2).Result.Message).
		To(Equal("verify did not pass: container main exited 1; left over: LoadBalancer lb-2"))
	s.Expect(v.Step("a").Leftovers).To(ConsistOf(v1alpha1.Thing{Kind: "LoadBalancer", ID: "lb-2"}))
	s.Expect(v.Logs("--attempt=1")).To(ContainAll("deleted lb-1", "-verify, container main\nchecking"))
	v.ExpectHeld()

	s.Policy(PodStep("a", "true", Verify("true")))
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Step("a").Leftovers).To(BeEmpty())
}

func TestAFailureOverSomethingAlreadyGoneIsDoneIfVerifyPasses(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", report("zone not found")+"exit 1", Verify("true")))

	v.ExpectReleased(v1alpha1.PhaseSucceeded)

	s.Expect(v.Step("a").Attempts).To(ConsistOf(EndedAs(v1alpha1.OutcomeSucceeded, "AlreadyClean")))
	s.Expect(s.Kubectl("teardown", "status", s.Name)).To(ContainSubstring("exited 1: zone not found; but verify passed"))
}

func TestAContinueStepThatTimesOutLetsTheClusterGoIncomplete(t *testing.T) {
	s := parallel(t)
	const left = `{"leftovers":[{"kind":"Disk","id":"d-1"},{"kind":"Disk","id":"d-2"}]}`
	v := s.Deleted(
		PodStep("a", report(left)+hang, Timeout(15),
			WithStep(func(step *v1alpha1.Step) { step.OnFailure, step.MaxAttempts = v1alpha1.FailureContinues, 2 })),
		PodStep("b", report(`{"resolved":[{"kind":"Disk","id":"d-1"}]}`), DependsOn("a")),
	)

	v.ExpectReleased(v1alpha1.PhaseIncomplete)

	s.Expect(v.Step("a").Attempts).To(And(HaveLen(2), HaveEach(HaveField("Result.Outcome", v1alpha1.OutcomeTimedOut))))
	s.Expect(v.Message()).To(HaveSuffix("given up: " + s.Name + "/a; left over: Disk d-2"))
	s.Expect(metrics(s)).To(And(MatchRegexp(`teardown_ended_total\{phase="Incomplete"\} [1-9]`), ContainAll(
		`teardown_steps_ended_total{phase="GivenUp",policy="`+s.Name+`",step="a"} 1`,
		`teardown_leftovers_total{policy="`+s.Name+`",step="a"} 1`)))
}

func TestAStepCanSayThatRetryingIsFutile(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", report(`{"message":"the account is closed","permanent":true,"retryAfter":600}`)+"exit 1"))

	v.AwaitStep("a", v1alpha1.StepBackingOff)

	s.Expect(v.Teardown().Status).
		To(And(HaveField("Phase", v1alpha1.PhaseBlocked), HaveField("Message", ContainSubstring("exited 1: the account is closed; next"))))
	s.Expect(v.Step("a").NextAttemptAt.Sub(v.Ended("a", 1).Result.FinishedAt.Time)).To(Equal(10 * time.Minute))
}
