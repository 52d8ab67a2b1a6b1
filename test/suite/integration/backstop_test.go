package integration

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// refuseLogs has a webhook without a server stand before the Secrets of one cluster's teardown.
func refuseLogs(v *Cluster) {
	v.Apply(Labelled(
		"admissionregistration.k8s.io/v1",
		"ValidatingWebhookConfiguration",
		"NAME",
		"",
		"webhooks: [{name: broken.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:1'}, "+
			"objectSelector: {matchLabels: {"+v1alpha1.LabelClusterUID+": "+string(
			v.UID,
		)+"}}, "+
			"rules: [{operations: [CREATE, UPDATE], apiGroups: [''], apiVersions: [v1], resources: [secrets]}]}]",
	))
	probe := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: WorkNamespace, Name: v.Name, Labels: v.Selector()}}
	v.Eventually(func() error { return v.Env.Client.Create(v.Ctx, probe.DeepCopy(), client.DryRunAll) }).
		Should(Refused("broken.example.com"))
}

func TestALogThatCannotBeStoredBlocksByTheDeadlineAndLeavesAWayOut(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		wayOut []string
		phase  v1alpha1.Phase
	}{
		"skip":    {[]string{"skip", "a", "--reason=no logs needed"}, v1alpha1.PhaseIncomplete},
		"release": {[]string{"release", "--yes", "--reason=no logs needed"}, v1alpha1.PhaseAbandoned},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			s.PolicyNamed(s.Name,
				v1alpha1.TeardownPolicySpec{MaxConcurrent: 1, Steps: []v1alpha1.Step{s.QuickStep("a", Timeout(5))}})
			v, next := s.Cluster(), s.Cluster(Named("next"))
			refuseLogs(v)

			s.Delete(v.Holder)

			v.AwaitMessage("the logs cannot be stored", "broken.example.com")
			s.Delete(next.Holder)
			v.AwaitPhase(v1alpha1.PhaseBlocked)
			s.Expect(v.Message()).To(ContainAll("past its deadline", "broken.example.com"))
			next.ExpectReleased(v1alpha1.PhaseSucceeded)
			v.Override(test.wayOut...)
			v.ExpectReleased(test.phase)
			// An uninstall waits for an attempt without a result.
			s.Expect(v.Step("a").Attempts).To(ConsistOf(HaveField("Result.Outcome", v1alpha1.OutcomeInterrupted)))
		})
	}
}
