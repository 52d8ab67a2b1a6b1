package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

const savesWhenStopped = "trap 'echo SAVED; exit 0' TERM; echo MARKER; sleep 3600 & wait"

func TestPromise6_ASkipStopsThePodKeepsItsLogsAndIsNoSuccess(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", savesWhenStopped), PodStep("b", "true", DependsOn("a")))
	s.Eventually(v.Logs).Should(ContainSubstring("MARKER"))
	v.AwaitMessage("/a is on attempt 1: container main is running")

	s.Kubectl("teardown", "skip", s.Name, "a", "--yes", "--reason", "deleted by hand")

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.Step("b").Phase).To(Equal(v1alpha1.StepSucceeded))
	s.Expect(v.Logs("--step=a")).To(HaveSuffix("MARKER\nSAVED\n"))
	s.Expect(s.Kubectl("teardown", "status", s.Name)).
		To(ContainAll("Incomplete: ", "/a was skipped by admin: deleted by hand", "Overrides:"))
	s.Expect(v.Edit("admin", AddOverride(v1alpha1.ActionRetry, "", "", "admin"), "--as-group=system:masters")).
		To(Refused("has ended"))
}

func TestRetryingARunningStepStopsItFirst(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(AsJob(PodStep("a", onceOnly+savesWhenStopped), Indexed(1)))
	s.Eventually(v.Logs).Should(ContainSubstring("MARKER"))

	s.Kubectl("teardown", "retry", s.Name, "a")

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeInterrupted, "Stopped"))
	s.Expect(v.Logs("--attempt=1")).To(HaveSuffix("MARKER\nSAVED\n"))
}

func TestAReleaseKeepsTheLogsAndWorksPastAStuckPod(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a", savesWhenStopped, func(_ *v1alpha1.Step, template *corev1.PodTemplateSpec) {
		template.Finalizers = []string{"example.com/stuck"}
	}))
	s.Eventually(v.Logs).Should(ContainSubstring("MARKER"))

	v.Override("release", "--yes", "--reason", "the account is closed")

	v.AwaitGone()
	s.Expect(v.Teardown().Status).
		To(And(HaveField("Phase", v1alpha1.PhaseAbandoned), HaveField("Message", HavePrefix("released by admin: the account is closed; not done: "))))
	s.Expect(v.Logs()).To(HaveSuffix("MARKER\nSAVED\n"))
	s.Patch(&v.Pods()[0], StripFinalizers)
	s.Eventually(v.Pods).Should(BeEmpty())
}
