package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/demo/story"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster/tools"
)

// It is serial because it loads an image, and because the examples have fixed names. Those for a garden
// are in the conformance tests.
func TestEveryExampleIsAppliedAndWorks(t *testing.T) {
	s := serial(t)
	s.Expect(s.env.Tools.Ensure(s.ctx, tools.OpenTofu)).To(Succeed())
	s.Expect(s.env.LoadBusybox(s.ctx, "tofu")).To(Equal("localhost/tofu:dev"))

	files, err := os.ReadDir(filepath.Join(s.env.Tools.Root, "example"))
	s.Expect(files, err).To(HaveEach(HaveField("Name()", Or(HaveSuffix(".yaml"), Equal("gardener")))))
	s.kubectl("apply", "-f", "example")
	s.kubectl("wait", "--for=condition=Valid", "teardownpolicy", "dns", "storage", "opentofu", "everything", "leaks")
	t.Parallel()

	existing := func(s *scenario, name string) *victim {
		object := localcluster.DemoCluster("default", name)
		s.Expect(s.get(object)()).To(Succeed())
		return s.track(object.GetUID(), object)
	}
	t.Run("dns, read by on-call", func(t *testing.T) {
		s := parallel(t)
		v := existing(s, "playground")
		s.kubectl("delete", "democluster", "playground")
		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.logs("--as=someone", "--as-group=on-call")).To(ContainSubstring("deleting api.playground.example.org"))
	})
	t.Run("steps", func(t *testing.T) {
		s := parallel(t)
		v := existing(s, "warehouse")
		s.Eventually(v.copies).Should(HaveLen(1))
		s.kubectl("delete", "-f", "example/democluster-storage.yaml")
		v.expectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.logs()).To(containAll("zone 0", "zone 1", "zone 2", "logging in with [masked]", "no disk has the tag "+string(v.uid), "warehouse is gone"))
	})
	t.Run("OpenTofu", testOpenTofu)
	t.Run("the demo", func(t *testing.T) {
		s := parallel(t)
		var output strings.Builder
		s.Expect(story.Tell(s.ctx, s.env.Cluster, &output)).To(Succeed(), output.String)
		s.Expect(output.String()).To(containAll("deleting api.alpha-", "timed out on attempt 1", "2 disks are still attached", "To play by hand"))
	})
}

func testOpenTofu(t *testing.T) {
	s := parallel(t)
	v := s.cluster(func(object *unstructured.Unstructured) {
		object.SetLabels(map[string]string{"infrastructure": "opentofu"})
	})
	tofu := func(name, script string) (string, corev1.ContainerStateTerminated) {
		main := shell("main", script)
		main.Image, main.VolumeMounts = "localhost/tofu:dev", []corev1.VolumeMount{{Name: "module", MountPath: "/module"}}
		main.Env = []corev1.EnvVar{{Name: "TEARDOWN_CLUSTER_UID", Value: string(v.uid)}}
		module := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "opentofu"}}
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: workNamespace, Name: s.name + "-" + name}, Spec: corev1.PodSpec{
			ServiceAccountName: "opentofu", RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{main},
			Volumes: []corev1.Volume{{Name: "module", VolumeSource: corev1.VolumeSource{ConfigMap: module}}},
		}}
		s.create(pod)
		s.Eventually(func() (corev1.PodPhase, error) {
			err := s.get(pod)()
			return pod.Status.Phase, err
		}).Should(BeElementOf(corev1.PodSucceeded, corev1.PodFailed))
		return s.kubectl("-n", workNamespace, "logs", pod.Name), *pod.Status.ContainerStatuses[0].State.Terminated
	}
	log, _ := tofu("apply", `. /module/init.sh; echo 'resource "terraform_data" "zone" { for_each = toset(["a", "b"]) }' >zones.tf; tofu apply -no-color -auto-approve`)
	s.Expect(log).To(ContainSubstring("Resources: 2 added"))
	_, early := tofu("verify", "sh /module/verify.sh")
	s.Expect(early.ExitCode).To(BeEquivalentTo(1))
	s.Expect(early.Message).To(MatchJSON(`{"message": "the state is not empty", "leftovers": [
		{"kind": "Resource", "id": "terraform_data.zone[\"a\"]"}, {"kind": "Resource", "id": "terraform_data.zone[\"b\"]"}]}`))

	s.delete(v.holder)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.step("destroy").Attempts).To(ConsistOf(endedAs(v1alpha1.OutcomeSucceeded, "Verified")))
	s.Expect(v.logs()).To(containAll("Resources: 2 destroyed", "the state is empty"))
}
