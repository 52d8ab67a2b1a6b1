package integration

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAStepThatAlwaysFailsBlocksAndNeverGivesUp(t *testing.T) {
	s := inSharedCluster(t)
	s.Run("delete secret -n NAME NAME-kubeconfig")
	v := s.Deleted(s.BuiltIn(SweepOf("cm")))

	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.Ended("a", 6).Result.Outcome).To(Equal(v1alpha1.OutcomeFailed))
	s.Eventually(func() *metav1.Condition { return meta.FindStatusCondition(v.Teardown().Status.Conditions, "Blocked") }).
		Should(And(
			HaveField("Reason", "StepKeepsFailing"),
			HaveField("Message",
				MatchRegexp(s.Name+`/a failed on attempt \d+: the cluster cannot be reached: .*; next attempt at \d\d:\d\d:\d\dZ`)),
		))

	// The ninth delay would be 8 s without the cap of 5 s.
	var step v1alpha1.StepStatus
	s.Eventually(func() bool {
		step = v.Step("a")
		return step.NextAttemptAt != nil && step.Attempts[4].Number >= 9
	}).Should(BeTrue())
	last := step.Attempts[4]
	s.Expect(step.NextAttemptAt.Sub(last.Result.FinishedAt.Time)).
		To(BeNumerically("~", 4500*time.Millisecond, 500*time.Millisecond))

	s.Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: s.Name + "-kubeconfig"},
		Data:       map[string][]byte{"value": s.Kubeconfig()},
	})
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	var history, archived []string
	for _, attempt := range v.Step("a").Attempts {
		history = append(history, fmt.Sprint(attempt.Number))
		s.Expect(v.Logs(fmt.Sprint("--attempt=", attempt.Number))).To(ContainSubstring(string(attempt.Result.Outcome) + ": "))
	}
	for _, secret := range v.Secrets() {
		archived = append(archived, secret.Labels[v1alpha1.LabelAttempt])
	}
	s.Expect(history).To(And(HaveLen(5), ContainElement("1"), ConsistOf(archived)), "logs are pruned with the history")
}

func TestAFailingStepHoldsOnlyItsDependents(t *testing.T) {
	s := parallel(t)
	task := s.Task()
	task.Fail()
	v := s.Deleted(s.QuickStep("b", DependsOn("a")), task.Step("a"), s.QuickStep("c"))

	v.AwaitStep("c", v1alpha1.StepSucceeded)
	v.AwaitStep("a", v1alpha1.StepBackingOff)
	v.ExpectHeld()
	s.Expect(v.Step("b")).
		To(And(HaveField("Message", s.Expand("NAME/b waits for NAME/a")), HaveField("Attempts", BeEmpty())))

	s.Eventually(s.Try).
		WithArguments("", "kubectl", "teardown", "retry", s.Name).
		Should(HavePrefix("Recorded: Retry by admin"))
	task.Finish()
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	attempts := v.Step("a").Attempts
	s.Expect(v.Ended("b", 1).StartedAt.Time).To(BeTemporally(">=", attempts[len(attempts)-1].Cleaning.FinishedAt.Time))
}
