package e2e

import (
	"context"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/gardenlet"
)

const savesWhenStopped = "trap 'echo SAVED; exit 0' TERM; echo MARKER; sleep 3600 & wait"

// user makes one who may edit Teardowns and their status, and has these verbs as well.
func (s *scenario) user(name string, verbs ...string) string {
	s.t.Helper()
	meta := metav1.ObjectMeta{Name: s.name + "-" + name}
	s.create(&rbacv1.ClusterRole{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{
		APIGroups: []string{v1alpha1.GroupName}, Resources: []string{"teardowns", "teardowns/status"},
		Verbs: append(verbs, "get", "list", "create", "update", "patch", "delete"),
	}}})
	s.create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: meta, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: meta.Name}, Subjects: []rbacv1.Subject{{Kind: "User", Name: meta.Name}},
	})
	s.Eventually(s.try).WithArguments("", "kubectl", "auth", "can-i", "patch", "teardowns", "--as", meta.Name).Should(ContainSubstring("yes"))
	return meta.Name
}

// edit applies a JSON patch with plain kubectl.
func (v *victim) edit(as, operations string, flags ...string) error {
	return v.refusal("", append([]string{"patch", "teardown", v.teardown().Name, "--as", as, "--type=json", "-p", "[" + operations + "]"}, flags...)...)
}

func add(action v1alpha1.Action, step, reason, by string) string {
	return `{"op":"add","path":"/spec/overrides/-","value":` + string(raw(v1alpha1.Override{Action: action, Step: step, Reason: reason, By: by}).Raw) + "}"
}

func refused(substring string) OmegaMatcher { return MatchError(ContainSubstring(substring)) }

func TestEditRightsAloneCannotSkipForgeOrStart(t *testing.T) {
	s := parallel(t)
	editor, skipper, starter := s.user("editor"), s.user("skipper", "skip"), s.user("starter", "start", "release")
	running := s.deleted(podStep("a", hang), podStep("b", hang))
	living := s.cluster(named("living"))
	running.runningPod("a")
	step := s.name + "/a"

	s.Expect(running.edit(editor, add(v1alpha1.ActionSkip, step, "why", editor))).To(refused(`needs the verb "skip"`))
	s.Expect(running.edit(editor, add(v1alpha1.ActionSkip, step, "why", skipper))).To(refused("has to be the caller, " + editor))
	s.Expect(running.edit(editor, add(v1alpha1.ActionRetry, "", "", skipper))).To(refused("has to be the caller"))
	s.Expect(running.edit(editor, add(v1alpha1.ActionSkip, step, "why", editor)+","+add(v1alpha1.ActionRetry, "", "", editor))).To(refused("one entry at a time"))
	s.Expect(running.edit(skipper, add(v1alpha1.ActionRelease, "", "why", skipper))).To(refused(`needs the verb "release"`))
	s.Expect(running.edit(skipper, add(v1alpha1.ActionSkip, step, " ", skipper))).To(refused("a reason is required"))
	s.Expect(running.edit(editor, `{"op":"add","path":"/spec/abandon","value":{"reason":"a","message":"b"}}`)).To(refused("only the controller"))
	s.Expect(running.edit(editor, `{"op":"replace","path":"/status/phase","value":"Succeeded"}`, "--subresource=status")).To(refused("only the controller"))
	s.Expect(running.edit(editor, `{"op":"remove","path":"/metadata/finalizers"}`)).To(refused(`needs the verb "release"`))
	s.Expect(running.teardown().Spec.Overrides).To(BeEmpty())

	s.Expect(living.edit(editor, add(v1alpha1.ActionStart, "", "why", editor))).To(refused(`needs the verb "start"`))
	s.Expect(living.edit(starter, add(v1alpha1.ActionStart, "", "why", starter))).To(refused("the cluster is alive"))
	s.Expect(living.edit(starter, `{"op":"add","path":"/spec/doubt","value":{"reason":"a","message":"b"}}`)).To(refused("only the controller"))
	s.Expect(living.edit(editor, `{"op":"add","path":"/spec/deletionConfirmedAt","value":"2026-01-01T00:00:00Z"}`)).To(refused("only the controller"))
	s.Expect(living.edit(editor, `{"op":"remove","path":"/spec/cluster/labels"}`)).To(refused("only the controller"))
	forged := &v1alpha1.Teardown{ObjectMeta: metav1.ObjectMeta{Name: s.name}, Spec: running.teardown().Spec}
	s.Expect(s.env.client.Create(s.ctx, forged)).To(refused("only the controller creates"))
	living.expectNothingStarted()

	s.Expect(running.edit(skipper, add(v1alpha1.ActionSkip, step, "done by hand", skipper))).To(Succeed())
	running.awaitStep("a", v1alpha1.StepSkipped)
	for _, rewrite := range []string{
		`{"op":"replace","path":"/spec/overrides/0/reason","value":"never mind"}`,
		`{"op":"remove","path":"/spec/overrides/0"}`,
		`{"op":"remove","path":"/spec/overrides"}`,
	} {
		s.Expect(running.edit(skipper, rewrite)).To(refused("change nothing in it"))
	}
	s.Expect(running.edit(editor, `{"op":"add","path":"/metadata/labels/ticket","value":"42"}`)).To(Succeed())
}

func TestPromise6_ASkipStopsThePodKeepsItsLogsAndIsNoSuccess(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", savesWhenStopped), podStep("b", "true", dependsOn("a")))
	s.Eventually(v.logs).Should(ContainSubstring("MARKER"))
	v.awaitMessage("/a is on attempt 1: container main is running")

	s.kubectl("teardown", "skip", s.name, "a", "--reason", "deleted by hand")

	v.expectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.step("b").Phase).To(Equal(v1alpha1.StepSucceeded))
	s.Expect(v.logs("--step=a")).To(HaveSuffix("MARKER\nSAVED\n"))
	s.Expect(s.kubectl("teardown", "status", s.name)).To(containAll("Incomplete: ", "/a was skipped by admin: deleted by hand", "Overrides:"))
	s.Expect(v.edit("admin", add(v1alpha1.ActionRetry, "", "", "admin"), "--as-group=system:masters")).To(refused("has ended"))
}

func TestRetryingARunningStepStopsItFirst(t *testing.T) {
	s := parallel(t)
	v := s.deleted(asJob(podStep("a", onceOnly+savesWhenStopped), indexed(1)))
	s.Eventually(v.logs).Should(ContainSubstring("MARKER"))

	s.kubectl("teardown", "retry", s.name, "a")

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeInterrupted, "Stopped"))
	s.Expect(v.logs("--attempt=1")).To(HaveSuffix("MARKER\nSAVED\n"))
}

func TestReleaseAsksKeepsTheLogsAndWorksPastAStuckPod(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", savesWhenStopped, func(_ *v1alpha1.Step, template *corev1.PodTemplateSpec) {
		template.Finalizers = []string{"example.com/stuck"}
	}))
	s.Eventually(v.logs).Should(ContainSubstring("MARKER"))
	release := []string{"teardown", "release", s.name, "--reason", "the account is closed"}

	for _, answer := range []string{"", "n\n"} {
		s.Expect(s.refusal(answer, release...)).To(MatchError(containAll("Go on? [y/N]", "nothing was changed")))
	}
	s.Expect(v.teardown().Spec.Overrides).To(BeEmpty())
	s.Expect(s.try("yes\n", "kubectl", release...)).To(ContainSubstring("Recorded: Release by admin: the account is closed"))

	v.awaitGone()
	s.Expect(v.teardown().Status).To(And(HaveField("Phase", v1alpha1.PhaseAbandoned), HaveField("Message", HavePrefix("released by admin: the account is closed; not done: "))))
	s.Expect(v.logs()).To(HaveSuffix("MARKER\nSAVED\n"))
	s.patch(&v.pods()[0], stripFinalizers)
	s.Eventually(v.pods).Should(BeEmpty())
}

func TestAnExtensionWithoutAClusterResourceCanBeReleased(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", "true"))
	shoot, v := s.shoot()
	s.delete(clusterResourceOf(shoot))
	s.Expect(shoot.Extensions().Destroy(s.ctx)).To(Succeed())
	v.awaitMessage("nothing has been started")

	s.kubectl("teardown", "release", s.name, "--yes", "--reason", "the Shoot is long gone")

	v.expectReleased(v1alpha1.PhaseAbandoned)
	s.Expect(v.everCreated()).To(BeEmpty())

	// The operator was wrong. That must not let the Shoot's real deletion pass.
	s.Expect(shoot.Reconcile(s.ctx)).To(Succeed())
	v.awaitPhase(v1alpha1.PhaseArmed)
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(1))
}

func TestAVanishedClusterStartsOnlyWhenAnOperatorSaysSo(t *testing.T) {
	t.Parallel()
	vanish := func(s *scenario) *victim {
		secret := s.secret(s.name, s.name+"-dns", "old-token")
		s.policy(podStep("a", hasToken("old-token"), credentials(true)))
		v := s.cluster()
		s.patch(v.holder, `{"spec":{"paused":true}}`)
		s.delete(v.holder)
		s.patch(v.holder, stripFinalizers)
		s.delete(secret)
		v.awaitMessage("nothing has been started: someone removed the finalizer")
		v.expectNothingStarted()
		return v
	}
	t.Run("and then cleans up", func(t *testing.T) {
		s := parallel(t)
		v := vanish(s)
		start := []string{"teardown", "start", s.name, "--yes", "--reason", "it was really deleted", "--as"}

		s.Expect(s.refusal("", append(start, s.user("on-call", "skip", "release"))...)).To(refused(`needs the verb "start"`))
		s.kubectl(append(start, s.user("starter", "start"))...)

		v.awaitPhase(v1alpha1.PhaseSucceeded)
		s.Expect(v.everCreated()).To(HaveLen(1))
		s.Eventually(v.teardown).Should(And(HaveField("Spec.Holder.Released", true), HaveField("Finalizers", BeEmpty())))
	})
	t.Run("and never once its name is another's", func(t *testing.T) {
		s := parallel(t)
		v := vanish(s)
		namesake := s.cluster()
		v.awaitMessage("another has its name")

		starter := s.user("starter", "start")
		s.Expect(v.edit(starter, add(v1alpha1.ActionStart, "", "why", starter))).To(Succeed())

		s.Eventually(func() []v1alpha1.OverrideStatus { return v.teardown().Status.Overrides }).Should(ConsistOf(HaveField("Refusal", ContainSubstring("another has its name"))))
		v.expectNothingStarted()
		s.Expect(namesake.copies()).To(BeEmpty())
	})
}

func TestAVanishedShootNoticesANamesakeThatHasNoExtension(t *testing.T) {
	s := parallel(t)
	shoot, v := s.shoot()
	s.delete(clusterResourceOf(shoot))
	s.delete(v.holder)
	s.patch(v.holder, stripFinalizers)
	v.awaitMessage("someone removed the finalizer")

	shoot.UID, shoot.Spec.Extensions = "namesake", nil
	s.Expect(shoot.Reconcile(s.ctx)).To(Succeed())

	v.awaitMessage("another has its name")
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
			s.policy(podStep("a", savesWhenStopped))
			shoot, v := s.shoot()
			s.delete(clusterResourceOf(shoot))
			s.delete(v.holder)
			s.patch(v.holder, stripFinalizers)
			v.awaitMessage("someone removed the finalizer")
			s.kubectl("teardown", "start", s.name, "--yes", "--reason", "it seems to be gone")
			v.runningPod("a")

			s.Expect(returns(shoot, s.ctx)).To(Succeed())

			if v.get(v.holder)() == nil {
				// The receipt makes way only once its attempt has been cleaned up after.
				s.Expect(v.pods()).To(BeEmpty())
				v.awaitPhase(v1alpha1.PhaseArmed)
			} else {
				v.awaitPhase(v1alpha1.PhaseAbandoned)
				s.Eventually(v.pods).Should(BeEmpty())
			}
			s.Expect(v.everCreated()).To(HaveLen(1))
		})
	}
}
