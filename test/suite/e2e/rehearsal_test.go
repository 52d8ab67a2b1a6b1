package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestARehearsalShowsABadImageAndBadCredentials(t *testing.T) {
	s := parallel(t)
	s.Policy(
		PodStep("image", "true", Preflight("true"), CreationTimeout(15),
			WithMain(func(main *corev1.Container) { main.Image = "localhost/absent:dev" })),
		PodStep("token", "true", Preflight("echo the token has expired; exit 3")),
	)
	v := s.Cluster()
	v.AwaitReadiness("Ready", "nothing is known")

	output, err := s.Try("", "kubectl", "teardown", "rehearse", v.Teardown().Name)

	s.Expect(err).To(HaveOccurred())
	s.Expect(output).
		To(And(MatchRegexp(`FAILS: .*localhost/absent:dev`), ContainAll("FAILS: container main exited 3", "the token has expired", "2 steps would fail")))
	s.Expect(v.Pods()).To(BeEmpty())
}

func TestARehearsalRunsOnlyThePreflightCommands(t *testing.T) {
	s := parallel(t)
	s.Secret(s.Name, s.Name+"-dns", "dns-token")
	company := WithPod(func(pod *corev1.PodSpec) {
		hook := &corev1.LifecycleHandler{
			Exec: &corev1.ExecAction{Command: []string{"sh", "-c", "echo FORBIDDEN >/proc/1/fd/1"}},
		}
		pod.Containers[0].Lifecycle, pod.Containers[0].Args = &corev1.Lifecycle{PostStart: hook}, []string{"FORBIDDEN"}
		pod.InitContainers, pod.Containers = []corev1.Container{
			Shell("init", "echo FORBIDDEN"),
		}, append(
			[]corev1.Container{Shell("sidecar", "echo FORBIDDEN")},
			pod.Containers...)
	})
	s.Policy(
		PodStep("pod", "echo FORBIDDEN", company, WithStep(func(step *v1alpha1.Step) { step.Pod.Container = "main" }),
			Credentials(false), Verify("echo FORBIDDEN"), ClusterAccess("view"),
			Preflight("echo attempt $TEARDOWN_ATTEMPT with $(cat /teardown/inputs/creds/token) and kubeconfig [$KUBECONFIG]")),
		AsJob(PodStep("job", "echo FORBIDDEN", Preflight("echo the job can start")), batchv1.JobSpec{}),
		PodStep("plain", "echo FORBIDDEN"),
	)
	v := s.Cluster()

	rehearsed := s.Kubectl("teardown", "rehearse", v.Teardown().Name)

	s.Expect(rehearsed).
		To(ContainAll("attempt rehearsal with [masked] and kubeconfig []", "the job can start", "it has no preflight command"))
	s.Expect(v.EverCreated()).
		To(And(HaveLen(2), HaveEach(HaveField("Spec", And(HaveField("InitContainers", BeEmpty()), HaveField("Containers", HaveLen(1)))))))
	s.Expect(rehearsed + string(Raw(v.EverCreated()).Raw)).NotTo(ContainSubstring("FORBIDDEN"))
	s.Expect(v.Pods()).To(BeEmpty())
	s.Expect(v.Phase()).To(Equal(v1alpha1.PhaseArmed))
}
