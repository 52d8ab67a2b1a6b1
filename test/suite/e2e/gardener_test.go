package e2e

import (
	"strings"
	"testing"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestPromise3_AShootIsReleasedOnlyAfterItsPodsHaveSucceededAndGone(t *testing.T) {
	s := parallel(t)
	s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{{Name: "zone", Pattern: "[a-z.]+"}},
		Steps: []v1alpha1.Step{
			PodStep("a", "env | grep ^TEARDOWN_; "+untilSignalled),
			PodStep("b", "true", WithStep(func(step *v1alpha1.Step) { step.Pod.RunIn = v1alpha1.RunInWorkNamespace })),
		},
	})
	shoot, v := s.Shoot()
	// The delete flow does not redeploy the Extension, so this reaches only the Cluster.
	shoot.Spec.Extensions[0].ProviderConfig = new(Raw(v1alpha1.TeardownConfig{
		Policies: []v1alpha1.PolicyChoice{{Name: s.Name, Parameters: map[string]string{"zone": "example.org"}}},
	}))

	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	pod := v.RunningPod("a")
	progress := s.Complaint(shoot, "is running", s.Name+"/a is on attempt 1")
	s.Expect(v1beta1helper.ExtractErrorCodes(progress)).To(BeEmpty())
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed(), "gardenlet reruns its flow")
	v.Signal(pod)

	s.Expect(shoot.AwaitRelease(s.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.EverCreatedFor("a")).To(ConsistOf(HaveField("Namespace", shoot.Status.TechnicalID)))
	s.Expect(v.EverCreatedFor("b")).To(ConsistOf(HaveField("Namespace", WorkNamespace)))
	s.Expect(shoot.RemoveFromSeed(s.Ctx)).To(Succeed())
	s.Expect(strings.Split(s.Kubectl("teardown", "logs", shoot.Status.TechnicalID), "\n")).To(ContainElements(
		"TEARDOWN_CLUSTER_KIND=Shoot.core.gardener.cloud", "TEARDOWN_CLUSTER_NAMESPACE=garden-dev",
		"TEARDOWN_CLUSTER_PROJECT=dev", "TEARDOWN_CLUSTER_TECHNICAL_ID="+shoot.Status.TechnicalID,
		"TEARDOWN_CLUSTER_PROVIDER=local", "TEARDOWN_CLUSTER_REGION=north", "TEARDOWN_PARAM_ZONE=example.org"))
}

func TestForceDeletionReleasesStopsThePodsAndAbandons(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("broken", "", WithMain(func(main *corev1.Container) { main.Image = "localhost/NOT:valid" })),
		PodStep("hangs", "trap 'echo STOPPED; exit 0' TERM; echo MARKER; sleep 3600 & wait"))
	shoot, v := s.Shoot()
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	s.Eventually(v.Logs).Should(ContainSubstring("MARKER"))
	blocked := s.Complaint(shoot, "is blocked", "InvalidImageName")
	s.Expect(v1beta1helper.ExtractErrorCodes(blocked)).To(ConsistOf(gardencorev1beta1.ErrorCleanupClusterResources))

	shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

	s.Expect(shoot.AwaitRelease(s.Ctx)).To(Succeed())
	v.AwaitPhase(v1alpha1.PhaseAbandoned)
	v.AwaitMessage("force-deleted; not done: ", "/broken", "/hangs")
	s.Expect(v.Ended("hangs", 1)).To(EndedAs(v1alpha1.OutcomeInterrupted, "Stopped"))
	s.Eventually(v.Pods).Should(BeEmpty())
	s.Expect(v.Logs()).To(ContainSubstring("MARKER\nSTOPPED\n"))
	s.Eventually(v.Teardown).Should(And(HaveField("Spec.Holder.Released", true), HaveField("Spec.Doubt", BeNil())))
}

func TestTheTenantReadsTheCauseButNeverTheLogs(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", "echo operator-only; echo zone is locked >/dev/termination-log; exit 3"),
		PodStep("b", "echo operator-only; exit 1", WithMain(func(main *corev1.Container) {
			main.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
		})))
	shoot, v := s.Shoot()
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

	s.Expect(v.Ended("b", 1).Result).
		To(And(HaveField("Message", "container main exited 1"), HaveField("Details.LastLines", ConsistOf("operator-only"))))
	s.Expect(s.Complaint(shoot, "exited 3: zone is locked").Error()).NotTo(ContainSubstring("operator-only"))
}

func TestTheControllerLeadsAndSendsHeartbeats(t *testing.T) {
	s := parallel(t)
	for _, name := range []string{"gardener-extension-heartbeat", localcluster.Release + "-leader-election"} {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: localcluster.Namespace, Name: name}}
		s.Eventually(s.Get(lease)).Should(Succeed())
		s.Expect(lease.Spec.HolderIdentity).To(HaveValue(HavePrefix(localcluster.Release)))
	}
}
