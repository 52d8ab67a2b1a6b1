package integration

import (
	"context"
	"net/http"
	"slices"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestEditRightsAloneCannotSkipForgeOrStart(t *testing.T) {
	s := parallel(t)
	editor, skipper, starter := s.User("editor"), s.User("skipper", "skip"), s.User("starter", "start", "release")
	running := s.Deleted(PodStep("a", ""), PodStep("b", ""))
	living := s.Cluster(Named("living"))
	running.LaunchedPod("a")
	step := s.Name + "/a"

	s.Expect(running.Edit(editor, AddOverride(v1alpha1.ActionSkip, step, "why", editor))).
		To(Refused(`needs the verb "skip"`))
	s.Expect(running.Edit(editor, AddOverride(v1alpha1.ActionSkip, step, "why", skipper))).
		To(Refused("has to be the caller, " + editor))
	s.Expect(running.Edit(editor, AddOverride(v1alpha1.ActionRetry, "", "", skipper))).To(Refused("has to be the caller"))
	s.Expect(running.Edit(editor, AddOverride(v1alpha1.ActionSkip, step, "why", editor)+","+AddOverride(v1alpha1.ActionRetry, "", "", editor))).
		To(Refused("one entry at a time"))
	s.Expect(running.Edit(skipper, AddOverride(v1alpha1.ActionRelease, "", "why", skipper))).
		To(Refused(`needs the verb "release"`))
	s.Expect(running.Edit(skipper, AddOverride(v1alpha1.ActionSkip, step, " ", skipper))).
		To(Refused("a reason is required"))
	s.Expect(running.Edit(editor, `{"op":"add","path":"/spec/abandon","value":{"reason":"a","message":"b"}}`)).
		To(Refused("only the controller"))
	s.Expect(running.Edit(editor, `{"op":"replace","path":"/status/phase","value":"Succeeded"}`, "--subresource=status")).
		To(Refused("only the controller"))
	s.Expect(running.Edit(editor, `{"op":"remove","path":"/metadata/finalizers"}`)).To(Refused(`needs the verb "release"`))
	s.Expect(running.Teardown().Spec.Overrides).To(BeEmpty())

	s.Expect(living.Edit(editor, AddOverride(v1alpha1.ActionStart, "", "why", editor))).
		To(Refused(`needs the verb "start"`))
	s.Expect(living.Edit(starter, AddOverride(v1alpha1.ActionStart, "", "why", starter))).
		To(Refused("the cluster is alive"))
	s.Expect(living.Edit(starter, `{"op":"add","path":"/spec/doubt","value":{"reason":"a","message":"b"}}`)).
		To(Refused("only the controller"))
	s.Expect(living.Edit(editor, `{"op":"add","path":"/spec/deletionConfirmedAt","value":"2026-01-01T00:00:00Z"}`)).
		To(Refused("only the controller"))
	s.Expect(living.Edit(editor, `{"op":"remove","path":"/spec/cluster/labels"}`)).To(Refused("only the controller"))
	forged := &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: s.Name}, Spec: running.Teardown().Spec}
	s.Expect(s.Env.Client.Create(s.Ctx, forged)).To(Refused("only the controller creates"))
	living.ExpectNothingStarted()

	s.Expect(running.Edit(skipper, AddOverride(v1alpha1.ActionSkip, step, "done by hand", skipper))).To(Succeed())
	running.AwaitStep("a", v1alpha1.StepSkipped)
	for _, rewrite := range []string{
		`{"op":"replace","path":"/spec/overrides/0/reason","value":"never mind"}`,
		`{"op":"remove","path":"/spec/overrides/0"}`,
		`{"op":"remove","path":"/spec/overrides"}`,
	} {
		s.Expect(running.Edit(skipper, rewrite)).To(Refused("change nothing in it"))
	}
	s.Expect(running.Edit(editor, `{"op":"add","path":"/metadata/labels/ticket","value":"42"}`)).To(Succeed())
}

func TestAnExtensionWithoutAClusterResourceCanBeReleased(t *testing.T) {
	s := parallel(t)
	s.Policy(s.QuickStep("a"))
	shoot, v := s.Shoot()
	s.Delete(ClusterResourceOf(shoot))
	s.Expect(shoot.Extensions().Destroy(s.Ctx)).To(Succeed())
	v.AwaitMessage("nothing has been started")

	s.Kubectl("teardown", "release", s.Name, "--yes", "--reason", "the Shoot is long gone")

	v.ExpectReleased(v1alpha1.PhaseAbandoned)
	s.Expect(v.Step("a").Attempts).To(BeEmpty())

	// The operator was wrong. That must not let the Shoot's real deletion pass.
	s.Expect(shoot.Reconcile(s.Ctx)).To(Succeed())
	v.AwaitPhase(v1alpha1.PhaseArmed)
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	v.ExpectEachStepRanOnce()
}

func TestAVanishedClusterStartsOnlyWhenAnOperatorSaysSo(t *testing.T) {
	t.Parallel()
	vanish := func(s *Scenario) *Cluster {
		r := s.Remote(s.Name, "remote")
		r.Answers(http.MethodGet, InState("Gone"))
		step := r.Step("", "")
		step.HTTP.Token.KeepCopy, step.HTTP.CA.KeepCopy = true, true
		s.Policy(step)
		v := s.Cluster()
		s.Eventually(v.Copies).Should(HaveLen(1))
		s.Patch(v.Holder, `{"spec":{"paused":true}}`)
		s.Delete(v.Holder)
		s.Patch(v.Holder, StripFinalizers)
		s.Delete(r.Credentials)
		v.AwaitMessage("nothing has been started: someone removed the finalizer")
		v.ExpectNothingStarted()
		return v
	}
	t.Run("and then cleans up", func(t *testing.T) {
		s := parallel(t)
		v := vanish(s)
		start := []string{"teardown", "start", s.Name, "--yes", "--reason", "it was really deleted", "--as"}

		s.Expect(s.Refusal("", append(start, s.User("on-call", "skip", "release"))...)).To(Refused(`needs the verb "start"`))
		s.Kubectl(append(start, s.User("starter", "start"))...)

		v.AwaitPhase(v1alpha1.PhaseSucceeded)
		v.ExpectEachStepRanOnce()
		s.Eventually(v.Teardown).Should(And(HaveField("Spec.Holder.Released", true), HaveField("Finalizers", BeEmpty())))
	})
	t.Run("and never once its name is another's", func(t *testing.T) {
		s := parallel(t)
		v := vanish(s)
		namesake := s.Cluster()
		v.AwaitMessage("another has its name")

		starter := s.User("starter", "start")
		s.Expect(v.Edit(starter, AddOverride(v1alpha1.ActionStart, "", "why", starter))).To(Succeed())

		s.Eventually(func() []v1alpha1.OverrideStatus { return v.Teardown().Status.Overrides }).
			Should(ConsistOf(HaveField("Refusal", ContainSubstring("another has its name"))))
		v.ExpectNothingStarted()
		s.Expect(namesake.Copies()).To(BeEmpty())
	})
}

func TestAVanishedShootNoticesANamesakeThatHasNoExtension(t *testing.T) {
	s := parallel(t)
	shoot, v := s.Shoot()
	s.Delete(ClusterResourceOf(shoot))
	s.Delete(v.Holder)
	s.Patch(v.Holder, StripFinalizers)
	v.AwaitMessage("someone removed the finalizer")

	shoot.UID, shoot.Spec.Extensions = "namesake", nil
	s.Expect(shoot.Reconcile(s.Ctx)).To(Succeed())

	v.AwaitMessage("another has its name")
}

func TestPromise1_AShootThatTurnsOutToBeAliveStopsItsTeardown(t *testing.T) {
	t.Parallel()
	for name, returns := range map[string]func(*gardenlet.Shoot, context.Context) error{
		"with a new Extension": (*gardenlet.Shoot).Reconcile,
		"without one": func(shoot *gardenlet.Shoot, ctx context.Context) error {
			return shoot.Sync(ctx, gardencorev1beta1.LastOperationTypeReconcile, gardencorev1beta1.LastOperationStateSucceeded)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.Policy(PodStep("a", ""))
			shoot, v := s.Shoot()
			s.Delete(ClusterResourceOf(shoot))
			s.Delete(v.Holder)
			s.Patch(v.Holder, StripFinalizers)
			v.AwaitMessage("someone removed the finalizer")
			s.Kubectl("teardown", "start", s.Name, "--yes", "--reason", "it seems to be gone")
			v.LaunchedPod("a")

			s.Expect(returns(shoot, s.Ctx)).To(Succeed())

			if v.Get(v.Holder)() == nil {
				// The receipt makes way only once its attempt has been cleaned up after.
				v.AwaitPhase(v1alpha1.PhaseArmed)
				s.Expect(v.Pods()).To(BeEmpty())
			} else {
				v.AwaitPhase(v1alpha1.PhaseAbandoned)
				s.Eventually(v.Pods).Should(BeEmpty())
			}
			s.Expect(v.EverCreated()).To(HaveLen(1))
		})
	}
}

func TestAReleaseAsksFirst(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(s.Task().Step("a"))
	v.AwaitMessage("Busy")
	release := []string{"teardown", "release", s.Name, "--reason", "the account is closed"}

	for _, answer := range []string{"", "n\n"} {
		s.Expect(s.Refusal(answer, release...)).To(MatchError(ContainAll("Go on? [y/N]", "nothing was changed")))
	}
	s.Expect(v.Teardown().Spec.Overrides).To(BeEmpty())
	s.Expect(s.Try("yes\n", "kubectl", release...)).
		To(ContainSubstring("Recorded: Release by admin: the account is closed"))

	v.ExpectReleased(v1alpha1.PhaseAbandoned)
}

func TestTheReceiptOfATeardownThatWasStartedOnALivingShootStays(t *testing.T) {
	s := parallel(t)
	s.Policy(s.QuickStep("a"))
	shoot, v := s.Shoot()
	s.Delete(ClusterResourceOf(shoot))
	s.Delete(v.Holder)
	v.AwaitMessage("nothing has been started")
	v.Override("start", "--yes", "--reason=it seems to be gone")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	before := v.Teardown()

	s.Expect(shoot.Reconcile(s.Ctx)).To(Succeed())

	v.AwaitPhase(v1alpha1.PhaseArmed)
	var all v1alpha1.TeardownList
	s.Expect(s.Env.Client.List(s.Ctx, &all, v.Selector())).To(Succeed())
	receipts := slices.DeleteFunc(all.Items, func(teardown v1alpha1.Teardown) bool { return teardown.Name == before.Name })
	s.Expect(receipts).
		To(ConsistOf(And(HaveField("Status", before.Status), HaveField("Spec.Overrides", before.Spec.Overrides))))
	s.Consistently(s.Kubectl).
		WithArguments("teardown", "logs", receipts[0].Name).
		Should(ContainSubstring(`the state is "Gone"`))
	s.Expect(s.Run("teardown status NAME")).To(ContainSubstring("Armed: "))
}
