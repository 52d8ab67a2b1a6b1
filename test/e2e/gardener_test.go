package e2e

import (
	"strings"
	"testing"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/gardenlet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

// complaint is what gardenlet puts on the Shoot when one of its waits runs out.
func (s *scenario) complaint(shoot *gardenlet.Shoot, substrings ...string) (err error) {
	s.t.Helper()
	impatient := *shoot
	impatient.Patience = time.Second
	s.Eventually(func() error {
		err = impatient.AwaitRelease(s.ctx)
		return err
	}).Should(MatchError(containAll(substrings...)))
	return err
}

func clusterResourceOf(shoot *gardenlet.Shoot) *extensionsv1alpha1.Cluster {
	return &extensionsv1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: shoot.Status.TechnicalID}}
}

func TestPromise3_AShootIsReleasedOnlyAfterItsPodsHaveSucceededAndGone(t *testing.T) {
	s := parallel(t)
	s.policyNamed(s.name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{{Name: "zone", Pattern: "[a-z.]+"}},
		Steps: []v1alpha1.Step{
			podStep("a", "env | grep ^TEARDOWN_; "+untilSignalled),
			podStep("b", "true", withStep(func(step *v1alpha1.Step) { step.Pod.RunIn = v1alpha1.RunInWorkNamespace })),
		},
	})
	shoot, v := s.shoot()
	// The delete flow does not redeploy the Extension, so this reaches only the Cluster.
	shoot.Spec.Extensions[0].ProviderConfig = new(raw(v1alpha1.TeardownConfig{Policies: []v1alpha1.PolicyChoice{{Name: s.name, Parameters: map[string]string{"zone": "example.org"}}}}))

	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	pod := v.runningPod("a")
	progress := s.complaint(shoot, "is running", s.name+"/a is on attempt 1")
	s.Expect(v1beta1helper.ExtractErrorCodes(progress)).To(BeEmpty())
	s.Expect(shoot.Delete(s.ctx)).To(Succeed(), "gardenlet reruns its flow")
	v.signal(pod)

	s.Expect(shoot.AwaitRelease(s.ctx)).To(Succeed())
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreatedFor("a")).To(ConsistOf(HaveField("Namespace", shoot.Status.TechnicalID)))
	s.Expect(v.everCreatedFor("b")).To(ConsistOf(HaveField("Namespace", workNamespace)))
	s.Expect(shoot.RemoveFromSeed(s.ctx)).To(Succeed())
	s.Expect(strings.Split(s.kubectl("teardown", "logs", shoot.Status.TechnicalID), "\n")).To(ContainElements(
		"TEARDOWN_CLUSTER_KIND=Shoot.core.gardener.cloud", "TEARDOWN_CLUSTER_NAMESPACE=garden-dev", "TEARDOWN_CLUSTER_PROJECT=dev",
		"TEARDOWN_CLUSTER_TECHNICAL_ID="+shoot.Status.TechnicalID, "TEARDOWN_CLUSTER_PROVIDER=local", "TEARDOWN_CLUSTER_REGION=north",
		"TEARDOWN_PARAM_ZONE=example.org",
	))
}

func TestPromise1_L1_AShootThatLeavesAliveStartsNothing(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*scenario, *gardenlet.Shoot) error{
		"extension removed": func(s *scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions = nil
			return shoot.Reconcile(s.ctx)
		},
		"extension disabled": func(s *scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions[0].Disabled = new(true)
			return shoot.Reconcile(s.ctx)
		},
		"extension removed just before the deletion": func(s *scenario, shoot *gardenlet.Shoot) error {
			shoot.Spec.Extensions = nil
			return shoot.Delete(s.ctx)
		},
		"Extension deleted by hand": func(s *scenario, shoot *gardenlet.Shoot) error { return s.env.client.Delete(s.ctx, extensionOf(shoot)) },
		"migrated":                  func(s *scenario, shoot *gardenlet.Shoot) error { return shoot.Migrate(s.ctx) },
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.policy(podStep("a", "true"))
			shoot, v := s.shoot()

			s.Expect(leave(s, shoot)).To(Succeed())

			v.awaitGone()
			s.Expect(v.teardown().Name).To(BeEmpty())
			v.expectNothingStarted()
		})
	}
}

func TestAShootIsArmedThroughHibernationAndRestoration(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", "true"))
	shoot, v := s.shoot()

	shoot.Spec.Hibernation, shoot.Status.IsHibernated = &gardencorev1beta1.Hibernation{Enabled: new(true)}, true
	s.Expect(shoot.Reconcile(s.ctx)).To(Succeed())
	s.Expect(shoot.Migrate(s.ctx)).To(Succeed())
	s.Expect(shoot.Restore(s.ctx)).To(Succeed())
	v.awaitPhase(v1alpha1.PhaseArmed)
	v.expectNothingStarted()

	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(1))
}

func TestL1_WithoutAClusterResourceNothingIsDecided(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", "true"))
	shoot, v := s.shoot()

	s.delete(clusterResourceOf(shoot))
	s.Expect(shoot.Extensions().Destroy(s.ctx)).To(Succeed())

	_ = s.complaint(shoot, "cannot decide", "there is no Cluster resource "+shoot.Status.TechnicalID)
	v.awaitMessage("nothing has been started", "there is no Cluster resource")
	v.expectNothingStarted()
	v.expectHeld()

	s.Expect(shoot.Sync(s.ctx, gardencorev1beta1.LastOperationTypeReconcile, gardencorev1beta1.LastOperationStateSucceeded)).To(Succeed())
	v.awaitGone()
	v.expectNothingStarted()
}

func TestL2_AFailedShootResumesWithoutRepeatingAStep(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("done", "true"), podStep("a", onceOnly+untilSignalled+"; exit 1"))
	shoot, v := s.shoot()
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	v.awaitStep("done", v1alpha1.StepSucceeded)
	pod := v.runningPod("a")

	s.Expect(shoot.Sync(s.ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateFailed)).To(Succeed())
	v.expectHeld()
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	v.signal(pod)

	s.Expect(shoot.AwaitRelease(s.ctx)).To(Succeed())
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreatedFor("done")).To(HaveLen(1))
}

func TestL2_ATeardownThatEndsWhileItsShootIsFailedReleasesIt(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", untilSignalled))
	shoot, v := s.shoot()
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	pod := v.runningPod("a")

	s.Expect(shoot.Sync(s.ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateFailed)).To(Succeed())
	v.signal(pod)

	v.expectReleased(v1alpha1.PhaseSucceeded)
}

func TestL2_ADeletionThatFailedBeforeTheControllerSawItIsTornDown(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", "true"))
	shoot, v := s.shoot()

	shoot.DeletionTimestamp = new(metav1.Now())
	s.Expect(shoot.Sync(s.ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateFailed)).To(Succeed())
	s.Eventually(v.teardown).ShouldNot(HaveField("Spec.Cluster.DeletionTimestamp", BeNil()))
	s.Expect(shoot.Extensions().Destroy(s.ctx)).To(Succeed())

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(1))
}

func TestL3_ForceDeletionReleasesStopsThePodsAndAbandons(t *testing.T) {
	s := parallel(t)
	s.policy(
		podStep("broken", "", withMain(func(main *corev1.Container) { main.Image = "localhost/NOT:valid" })),
		podStep("hangs", "trap 'echo STOPPED; exit 0' TERM; echo MARKER; sleep 3600 & wait"),
	)
	shoot, v := s.shoot()
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	s.Eventually(v.logs).Should(ContainSubstring("MARKER"))
	blocked := s.complaint(shoot, "is blocked", "InvalidImageName")
	s.Expect(v1beta1helper.ExtractErrorCodes(blocked)).To(ConsistOf(gardencorev1beta1.ErrorCleanupClusterResources))

	shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())

	s.Expect(shoot.AwaitRelease(s.ctx)).To(Succeed())
	v.awaitPhase(v1alpha1.PhaseAbandoned)
	v.awaitMessage("force-deleted; not done: ", "/broken", "/hangs")
	s.Expect(v.ended("hangs", 1)).To(endedAs(v1alpha1.OutcomeInterrupted, "Stopped"))
	s.Eventually(v.pods).Should(BeEmpty())
	s.Expect(v.logs()).To(ContainSubstring("MARKER\nSTOPPED\n"))
	s.Eventually(v.teardown).Should(And(HaveField("Spec.Holder.Released", true), HaveField("Spec.Doubt", BeNil())))
}

func TestTheTenantReadsTheCauseButNeverTheLogs(t *testing.T) {
	s := parallel(t)
	s.policy(
		podStep("a", "echo operator-only; echo zone is locked >/dev/termination-log; exit 3"),
		podStep("b", "echo operator-only; exit 1", withMain(func(main *corev1.Container) {
			main.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
		})),
	)
	shoot, v := s.shoot()
	s.Expect(shoot.Delete(s.ctx)).To(Succeed())

	s.Expect(v.ended("b", 1).Result).To(And(HaveField("Message", "container main exited 1"), HaveField("Details.LastLines", ConsistOf("operator-only"))))
	s.Expect(s.complaint(shoot, "exited 3: zone is locked").Error()).NotTo(ContainSubstring("operator-only"))
}

func TestAMalformedProviderConfigIsReportedWhileTheShootLives(t *testing.T) {
	s := parallel(t)
	s.policy(podStep("a", "true"))
	shoot, v := s.shoot()
	shoot.Spec.Extensions[0].ProviderConfig = &runtime.RawExtension{Raw: []byte(`{"policies":[{"name":"dns","image":"mine"}]}`)}
	shoot.Patience = 2 * time.Second

	s.Eventually(func() error { return shoot.Reconcile(s.ctx) }).Should(And(
		MatchError(ContainSubstring(`unknown field "policies[0].image"`)),
		WithTransform(v1beta1helper.ExtractErrorCodes, ConsistOf(gardencorev1beta1.ErrorConfigurationProblem)),
	))

	s.Expect(shoot.Delete(s.ctx)).To(Succeed())
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(1), "a policy that needs no config still runs")
}

func TestTheControllerLeadsAndSendsHeartbeats(t *testing.T) {
	s := parallel(t)
	for _, name := range []string{"gardener-extension-heartbeat", localcluster.Release + "-leader-election"} {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: localcluster.Namespace, Name: name}}
		s.Eventually(s.get(lease)).Should(Succeed())
		s.Expect(lease.Spec.HolderIdentity).To(HaveValue(HavePrefix(localcluster.Release)))
	}
}
