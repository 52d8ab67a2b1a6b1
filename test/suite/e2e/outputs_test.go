package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestOutputsReachDependentPodsAsText(t *testing.T) {
	s := parallel(t)
	s.Secret(WorkNamespace, s.Name, "for-all-clusters")
	// The kubelet turns the $$ into $.
	find := PodStep("look-up", report(`{"outputs": {"the-id": "$$(TEARDOWN_STEP) \"; touch /tmp/x\n2"}}`))
	s.Policy(
		find,
		AsJob(PodStep("count", report(`{"outputs": {"n": 7}}`), DependsOn("look-up")), batchv1.JobSpec{}),
		PodStep(
			"use",
			`echo "[$TEARDOWN_OUTPUT_LOOK_UP_THE_ID] [$TEARDOWN_OUTPUT_COUNT_N] $(wc -c </teardown/inputs/creds/token)"`,
			DependsOn("count"),
			Inputs(v1alpha1.Input{Name: "creds", Secret: s.Name, Shared: true}),
		),
	)
	shoot, v := s.Shoot()

	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Logs("--step", "use")).To(ContainSubstring("[$(TEARDOWN_STEP) \"; touch /tmp/x\n2] [7] 16"))
	s.Expect(v.Copies()).To(BeEmpty())
}

func TestARerunOfAShootsPodRunsInTheWorkNamespace(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", `grep -q right /teardown/inputs/creds/token || { `+
		report(`{"leftovers": [{"kind": "DNSRecord", "id": "=cmd"}], "permanent": true}`)+`exit 1; }`, Credentials(false)))
	shoot, v := s.Shoot()
	s.Secret(shoot.Status.TechnicalID, s.Name+"-dns", "wrong")
	s.Secret(WorkNamespace, s.Name, "right")
	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	v.Override("skip", "a", "--reason=no credentials", "--yes")
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Eventually(v.Teardown).Should(HaveField("Spec.Holder.Released", true))
	s.Expect(shoot.RemoveFromSeed(s.Ctx)).To(Succeed())
	s.Expect(s.Run("teardown leftovers -o csv")).To(ContainSubstring(s.Name + "/a,DNSRecord,'=cmd,"))

	v.Override("rerun", "a", "--yes", "--input", "creds="+s.Name)

	v.AwaitPhase(v1alpha1.PhaseSucceeded)
	s.Expect(v.EverCreated()).To(ContainElement(HaveField("Namespace", WorkNamespace)))
	s.Expect(v.Pods()).To(BeEmpty())
	s.Expect(s.Run("teardown leftovers")).NotTo(ContainSubstring(s.Name))
}
