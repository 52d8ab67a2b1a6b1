package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/cmd/demo/story"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// It is serial because it loads an image, and because the examples have fixed names. Those for a garden
// are in the conformance tests, the recipes are in the integration tests, and those for teardown-cloud are beside its
// other tests.
func TestEveryExampleIsAppliedAndWorks(t *testing.T) {
	s := serial(t)
	s.Expect(s.Env.Tools.Ensure(s.Ctx, programs.OpenTofu)).To(Succeed())
	s.Expect(shared.LoadBusybox(s.Ctx, "tofu")).To(Equal("localhost/tofu:dev"))

	files, err := os.ReadDir(filepath.Join(s.Env.Tools.Root, "example"))
	s.Expect(files, err).
		To(HaveEach(HaveField("Name()", Or(HaveSuffix(".yaml"), BeElementOf("gardener", "cloud", "recipes")))))
	s.Kubectl("apply", "-f", "example")
	s.Kubectl(
		"wait",
		"--for=condition=Valid",
		"teardownpolicy",
		"dns",
		"storage",
		"opentofu",
		"everything",
		"leaks",
		"cloud",
	)
	t.Parallel()

	existing := func(s *Scenario, name string) *Cluster {
		object := localcluster.DemoCluster("default", name)
		s.Expect(s.Get(object)()).To(Succeed())
		return s.Track(object.GetUID(), object)
	}
	t.Run("dns, read by on-call", func(t *testing.T) {
		s := parallel(t)
		v := existing(s, "playground")
		s.Kubectl("delete", "democluster", "playground")
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.Logs("--as=someone", "--as-group=on-call")).To(ContainSubstring("deleting api.playground.example.org"))
	})
	t.Run("steps", func(t *testing.T) {
		s := parallel(t)
		v := existing(s, "warehouse")
		s.Eventually(v.Copies).Should(HaveLen(1))
		s.Expect(s.KubectlBlock(manual.Commands(t, "docs/images.md")[0])).
			To(ContainElement(ContainSubstring("warehouse is gone")))
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.Logs()).
			To(ContainAll("zone 0", "zone 1", "zone 2", "logging in with [masked]", "no disk has the tag "+string(v.UID), "warehouse is gone"))
	})
	t.Run("OpenTofu", testOpenTofu)
	t.Run("the demo", func(t *testing.T) {
		s := parallel(t)
		var output strings.Builder
		s.Expect(story.Tell(s.Ctx, shared.Cluster, &output)).To(Succeed(), output.String)
		s.Expect(output.String()).
			To(ContainAll("deleting api.alpha-", "timed out on attempt 1", "2 disks are still attached", "To play by hand"))
	})
}

func testOpenTofu(t *testing.T) {
	s := parallel(t)
	v := s.Cluster(func(object *unstructured.Unstructured) {
		object.SetLabels(map[string]string{"infrastructure": "opentofu"})
	})
	tofu := func(name, script string) (string, corev1.ContainerStateTerminated) {
		main := Shell("main", script)
		main.Image, main.VolumeMounts = "localhost/tofu:dev", []corev1.VolumeMount{{Name: "module", MountPath: "/module"}}
		main.Env = []corev1.EnvVar{{Name: "TEARDOWN_CLUSTER_UID", Value: string(v.UID)}}
		module := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "opentofu"}}
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: WorkNamespace, Name: s.Name + "-" + name},
			Spec: corev1.PodSpec{
				ServiceAccountName: "opentofu", RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{main},
				Volumes: []corev1.Volume{{Name: "module", VolumeSource: corev1.VolumeSource{ConfigMap: module}}},
			},
		}
		s.Create(pod)
		s.Eventually(func() (corev1.PodPhase, error) {
			err := s.Get(pod)()
			return pod.Status.Phase, err
		}).Should(BeElementOf(corev1.PodSucceeded, corev1.PodFailed))
		return s.Kubectl("-n", WorkNamespace, "logs", pod.Name), *pod.Status.ContainerStatuses[0].State.Terminated
	}
	log, _ := tofu(
		"apply",
		`. /module/init.sh; echo 'resource "terraform_data" "zone" { for_each = toset(["a", "b"]) }' >zones.tf; tofu apply -no-color -auto-approve`,
	)
	s.Expect(log).To(ContainSubstring("Resources: 2 added"))
	_, early := tofu("verify", "sh /module/verify.sh")
	s.Expect(early.ExitCode).To(BeEquivalentTo(1))
	s.Expect(early.Message).To(MatchJSON(`{"message": "the state is not empty", "leftovers": [
		{"kind": "Resource", "id": "terraform_data.zone[\"a\"]"}, {"kind": "Resource", "id": "terraform_data.zone[\"b\"]"}]}`))

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Step("destroy").Attempts).To(ConsistOf(EndedAs(v1alpha1.OutcomeSucceeded, "Verified")))
	s.Expect(v.Logs()).To(ContainAll("Resources: 2 destroyed", "the state is empty"))
}

func testExampleOfEverything(t *testing.T, crash func()) {
	p := paired(t)
	p.UnfenceLater()
	r := p.Remote(WorkNamespace, "inventory")
	r.Answers(http.MethodGet, InState("Retiring"), InState("Retired"))
	example, err := os.ReadFile(filepath.Join(p.Env.Tools.Root, "example", "policy-everything.yaml"))
	p.Expect(err).NotTo(HaveOccurred())
	p.Expect(p.Try(strings.ReplaceAll(string(example), "https://inventory.example.com", r.Bridge.URL()), "kubectl", "apply", "-f", "-")).
		To(ContainSubstring("/everything"))
	web := p.Inside.LoadBalancer("web")
	_, volume := p.Inside.Disk("data", corev1.PersistentVolumeReclaimDelete)
	p.Inside.Define("Widget", "example.com/cluster: NAME")
	p.Inside.Apply(Labelled("v1", "Namespace", "NAME", "example.com/cluster: NAME", ""), Custom("Widget", "NAME/w", ""))
	resume := p.StallCloud()
	v := p.Cluster(
		func(object *unstructured.Unstructured) { object.SetLabels(map[string]string{"teardown": "everything"}) })
	p.Delete(v.Holder)
	v.AwaitMessage("load-balancers", CleanupFinalizer)

	crash()
	// The Service goes while nobody is watching, so only the record knows of it.
	resume()

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Teardown().Status.Steps).To(And(HaveLen(6), HaveEach(HaveField("Attempts", HaveLen(1)))))
	p.Expect(append(p.Cloud.LoadBalancers(p.Name), p.Cloud.Disks(p.Name)...)).To(BeEmpty())
	p.Expect(p.Inside.Names("ns,crd -l example.com/cluster=NAME")).To(BeEmpty())
	p.Expect(v.Record("load-balancers").Assets).To(ConsistOf(Asset("/web", v1alpha1.AssetGone, AddressOf(web))))
	p.Expect(v.Record("volumes").Assets).
		To(ConsistOf(Asset(volume.Name, v1alpha1.AssetGone, volume.Spec.CSI.VolumeHandle)))
	p.Expect(r.Got(http.MethodPost)).To(ConsistOf(HaveField("URI", "/clusters/"+string(v.UID)+"/retire")))
	p.Expect(v.Logs()).
		To(ContainAll("installed ValidatingAdmissionPolicy", "deleted Namespace "+p.Name, "deleting api."+p.Name, `the state is "Retired"`))
}
