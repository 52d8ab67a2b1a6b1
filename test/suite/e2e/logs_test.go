package e2e

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func fromSecret(secret *corev1.Secret) []corev1.EnvFromSource {
	return []corev1.EnvFromSource{
		{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: secret.Name}}},
	}
}

func lastNumber(log string) int64 {
	numbers := regexp.MustCompile(`\d+`).FindAllString(log, -1)
	number, _ := strconv.ParseInt(numbers[len(numbers)-1], 10, 64)
	return number
}

func TestPromise5_EvidenceOutlivesThePodTheClusterAndItsNamespace(t *testing.T) {
	s := parallel(t)
	s.Policy(PodStep("a", "echo removed 3 disks; echo all gone >/dev/termination-log"))
	v := s.Cluster()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Name}}

	s.Delete(namespace)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Eventually(s.Get(namespace)).Should(MatchError(ContainSubstring("not found")))
	s.Expect(v.Ended("a", 1).Result.Details.TerminationMessage).To(Equal("all gone"))
	s.Expect(s.Kubectl("teardown", "logs", s.Name)).To(ContainSubstring("removed 3 disks"))
	s.Expect(s.Kubectl("teardown", "status", s.Name)).To(HavePrefix("Succeeded: 1 step succeeded"))
	s.Expect(s.Kubectl("events", "--for", "teardown/"+v.Teardown().Name)).To(ContainAll("Running", "Succeeded"))

	// The receipt owns its logs.
	s.Eventually(func() []string { return v.Teardown().Finalizers }).Should(BeEmpty())
	s.Delete(v.Teardown())
	s.Eventually(v.Secrets).Should(BeEmpty())
}

func TestSecretsAreMaskedEverywhere(t *testing.T) {
	s := parallel(t)
	const fromEnv, fromFile = "env-secret-4711", "first-secret-line\nsecond-secret-line\n"
	env, file := s.Secret(WorkNamespace, s.Name+"-env", fromEnv), s.Secret(WorkNamespace, s.Name+"-file", fromFile)
	v := s.Deleted(PodStep(
		"a",
		"echo token=$token; tail -n 1 /creds/token; printf %s $token | base64; echo denied for $token >/dev/termination-log; exit 3",
		WithPod(func(pod *corev1.PodSpec) {
			pod.Volumes = []corev1.Volume{
				{Name: "creds", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: file.Name}}},
			}
			pod.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "creds", MountPath: "/creds"}}
			pod.Containers[0].EnvFrom = fromSecret(env)
		}),
	))

	result := v.Ended("a", 1).Result

	s.Expect(result.Message).To(Equal("container main exited 3: denied for [masked]"))
	s.Expect(result.Details.LastLines).To(Equal([]string{"token=[masked]", "[masked]", "[masked]"}))
	s.Expect(v.Logs("--attempt=1")).To(HaveSuffix("\ntoken=[masked]\n[masked]\n[masked]\n"))
	s.Eventually(func() string { return controllerLog(s) }).
		Should(ContainSubstring(`"lastLines":["token=[masked]","[masked]","[masked]"]`))
	s.Expect(controllerLog(s)).NotTo(Or(ContainSubstring(fromEnv), ContainSubstring("secret-line")))
}

func TestAHugeLogKeepsItsHeadAndTailThoughTheKubeletRotatesIt(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(PodStep("a",
		"echo FIRST; "+untilSignalled+"; rm /tmp/go; yes $(printf %01000d 0) | head -n 15000; "+untilSignalled+"; echo LAST"))
	pod := v.RunningPod("a")
	start := func() (string, error) {
		return s.Try("", "kubectl", "-n", pod.Namespace, "logs", pod.Name, "--limit-bytes=100")
	}
	s.Eventually(start).Should(ContainSubstring("FIRST"))

	v.Signal(pod)
	// The kubelet looks every ten seconds for logs of more than 10 MiB.
	s.Eventually(start).ShouldNot(ContainSubstring("FIRST"))
	v.Signal(pod)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	log := v.Logs()
	s.Expect(len(log)).To(BeNumerically("<", 257<<10))
	s.Expect(strings.Split(log, "\n")[1]).To(Equal("FIRST"))
	s.Expect(log[len(log)-6:]).To(Equal("\nLAST\n"))
	s.Expect(regexp.MustCompile(`\n\[\.\.\. \d+ bytes cut \.\.\.\]\n`).FindAllString(log, -1)).To(HaveLen(1))
}
