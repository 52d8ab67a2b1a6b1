package restart

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAShootsPodGetsTheOperatorsPullSecretForOneAttempt(t *testing.T) {
	s := serial(t)
	upgrade(
		s,
		localcluster.Chart,
		"--set",
		"triggers.gardener.enabled=true,readiness.interval=1s,teardownPods.imagePullSecrets[0].name="+s.Name,
	)
	s.Policy(PodStep("a", "true"))
	shoot, v := s.Shoot()
	v.AwaitReadiness("InputMissing", "the image pull Secret "+WorkNamespace+"/"+s.Name+" does not exist")
	opaque := s.Secret(WorkNamespace, s.Name, "token")
	v.AwaitReadiness("InputInvalid", "needs kubernetes.io/dockerconfigjson")
	s.Delete(opaque)
	s.Run(
		"create secret docker-registry NAME -n " + WorkNamespace + " --docker-server=localhost --docker-username=a --docker-password=hunter2",
	)
	v.AwaitReadiness("Ready")
	s.Expect(v.Copies()).To(BeEmpty())

	s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

	pod := v.LaunchedPod("a")
	s.Expect(pod.Spec.ImagePullSecrets).To(HaveLen(1))
	s.Expect(v.Copies()).To(ConsistOf(And(
		HaveField("Namespace", pod.Namespace),
		HaveField("Name", pod.Spec.ImagePullSecrets[0].Name),
		HaveField(
			"Type",
			corev1.SecretTypeDockerConfigJson,
		),
		HaveField("Data", ContainElement(ContainSubstring("hunter2"))),
	)))
	v.Override("skip", "a", "--reason=there is no node")
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.Copies()).To(BeEmpty())
}
