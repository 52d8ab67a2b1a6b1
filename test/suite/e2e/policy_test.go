package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestPromise7_ATenantsTextStaysText(t *testing.T) {
	s := parallel(t)
	const hostile = `$(token) $$ "; echo $(id) ' ${token}`
	secret := s.Secret(WorkNamespace, s.Name, "operator-secret")
	s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{
			{Name: "free-text", Pattern: ".*"},
			{Name: "mode", Enum: []string{"soft", "hard"}, Default: new("soft")},
		},
		Steps: []v1alpha1.Step{
			PodStep("a", "env | grep ^TEARDOWN_; cat /teardown/cluster.json; echo; ls /var/run/secrets || echo no token",
				WithMain(func(main *corev1.Container) { main.EnvFrom = fromSecret(secret) })),
		},
	})
	config, _ := json.Marshal(v1alpha1.TeardownConfig{
		Policies: []v1alpha1.PolicyChoice{{Name: s.Name, Parameters: map[string]string{"free-text": hostile}}},
	})
	v := s.Cluster(Configured(string(config)))

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(strings.Split(v.Logs(), "\n")).To(ContainElements("TEARDOWN_PARAM_FREE_TEXT="+hostile,
		"TEARDOWN_PARAM_MODE=soft", "TEARDOWN_STEP=a", "TEARDOWN_ATTEMPT=1", "TEARDOWN_CLUSTER_NAME="+s.Name,
		"TEARDOWN_CLUSTER_NAMESPACE="+s.Name, "TEARDOWN_CLUSTER_UID="+string(v.UID),
		"TEARDOWN_CLUSTER_KIND=DemoCluster.example.com", "no token", ContainSubstring(`"uid":"`+string(v.UID)+`"`)))

	// The API server's own check of the restricted level accepts the pod.
	s.Kubectl("label", "namespace", s.Name, "pod-security.kubernetes.io/enforce=restricted")
	twin := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: "twin"}, Spec: v.EverCreated()[0].Spec}
	s.Eventually(func() error { return s.Env.Client.Create(s.Ctx, twin.DeepCopy(), client.DryRunAll) }).Should(Succeed())
	s.Expect(twin.Spec.Containers[0].Resources.Requests).To(HaveLen(2))
	s.Expect(twin.Spec.SchedulingGates).To(HaveLen(1))
}
