package e2e

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

const controllerUser = "system:serviceaccount:" + localcluster.Namespace + ":" + localcluster.Release

func (s *scenario) helm(verb string, args ...string) {
	s.t.Helper()
	_, err := s.try("", "helm", append([]string{verb, localcluster.Release, "--namespace", localcluster.Namespace, "--wait"}, args...)...)
	s.Expect(err).NotTo(HaveOccurred())
}

func (s *scenario) controllerMay(args ...string) bool {
	_, err := s.try("", "kubectl", append([]string{"auth", "can-i", "--as", controllerUser}, args...)...)
	return err == nil
}

// It has a node of its own, beside the shared one, so that it can upgrade, uninstall and crash.
func testLifeOfAnInstallation(t *testing.T) {
	cluster := localcluster.Bare(shared.Tools.Root, io.Discard)
	t.Cleanup(func() { NewWithT(t).Expect(cluster.Down(context.Background())).To(Succeed()) })
	cluster.Values = []string{"policies.first.selector.matchLabels.test=none", "policies.first.steps[0].name=a", "policies.first.steps[0].fence.gracePeriod=1s"}
	env, err := start(t.Context(), cluster)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	t.Run("RBAC follows the triggers, and the pod is restricted", func(t *testing.T) {
		s := scenarioIn(t, env)
		s.Expect(s.controllerMay("create", "pods", "-n", workNamespace)).To(BeTrue())
		for _, denied := range []string{"create pods -n default", "create secrets -n default", "list secrets -n default", "list secrets -n " + workNamespace, "list namespaces"} {
			s.Expect(s.controllerMay(strings.Fields(denied)...)).To(BeFalse(), denied)
		}
		s.Expect(serial(t).controllerMay("list", "secrets", "--all-namespaces")).To(BeFalse(), "with Gardener")
		s.Expect(s.kubectl("label", "namespace", localcluster.Namespace, "pod-security.kubernetes.io/enforce=restricted")).NotTo(ContainSubstring("violate"))
	})

	t.Run("a kind may arrive late, and an upgrade brings new CRDs and retention", func(t *testing.T) {
		s := scenarioIn(t, env)
		s.kubectl("apply", "-f", "test/localcluster/democluster.yaml")
		s.kubectl("wait", "--for=condition=Established", "-f", "test/localcluster/democluster.yaml")
		old := s.deleted(podStep("a", "echo old"))
		old.expectReleased(v1alpha1.PhaseSucceeded)
		s.Eventually(old.teardown).Should(HaveField("Spec.Holder.Released", true))
		living := s.cluster(named("living"))

		chart := filepath.Join(t.TempDir(), "chart")
		s.Expect(os.CopyFS(chart, os.DirFS(filepath.Join(env.Tools.Root, localcluster.Chart)))).To(Succeed())
		crd := filepath.Join(chart, "files/crds", v1alpha1.GroupName+"_teardowns.yaml")
		content, _ := os.ReadFile(crd)
		s.Expect(os.WriteFile(crd, []byte(strings.Replace(string(content), "- td\n", "- td\n    - upgraded\n", 1)), 0o600)).To(Succeed())
		s.helm("upgrade", chart, "--reuse-values", "--set", "retention.maxAge=1s")

		s.Expect(s.kubectl("get", "crd", "teardowns."+v1alpha1.GroupName, "-o", "jsonpath={.spec.names.shortNames}")).To(ContainSubstring("upgraded"))
		s.Eventually(old.teardown).Should(HaveField("Name", ""))
		s.Eventually(old.secrets).Should(BeEmpty())
		s.Expect(living.phase()).To(Equal(v1alpha1.PhaseArmed))
		s.Expect(living.everCreated()).To(BeEmpty())
	})

	t.Run("policies follow the values, and one that is refused holds its clusters", func(t *testing.T) { testPoliciesFromValues(scenarioIn(t, env)) })

	t.Run("one switch suspends everything, and one limit covers all policies", func(t *testing.T) {
		s, other := scenarioIn(t, env), scenarioIn(t, env)
		s.helm("upgrade", localcluster.Chart, "--reuse-values", "--set", "suspend=true,retention.maxAge=1h")
		victims := []*victim{s.deleted(podStep("a", "sleep 1")), other.deleted(podStep("a", "sleep 1"))}
		for _, v := range victims {
			v.awaitMessage("all teardowns are suspended")
			s.Expect(v.everCreated()).To(BeEmpty())
		}

		s.helm("upgrade", localcluster.Chart, "--reuse-values", "--set", "suspend=false,maxConcurrentSteps=1")

		var attempts []v1alpha1.Attempt
		for _, v := range victims {
			v.expectReleased(v1alpha1.PhaseSucceeded)
			attempts = append(attempts, v.ended("a", 1))
		}
		slices.SortFunc(attempts, func(a, b v1alpha1.Attempt) int { return a.StartedAt.Compare(b.StartedAt.Time) })
		s.Expect(attempts[1].StartedAt.Time).To(BeTemporally(">=", attempts[0].Cleaning.FinishedAt.Time))
	})

	t.Run("keepCopy works when the namespace takes the controller's rights with it", func(t *testing.T) {
		s := scenarioIn(t, env)
		s.helm("upgrade", localcluster.Chart, "--reuse-values", "--set", "inputs.namespaces={"+s.name+"}")
		s.Expect(s.controllerMay("get", "secrets", "-n", "default")).To(BeFalse())
		s.secret(s.name, s.name+"-dns", "saved-token")
		spec := v1alpha1.TeardownPolicySpec{Suspend: true, Steps: []v1alpha1.Step{podStep("a", hasToken("saved-token"), credentials(true))}}
		s.policyNamed(s.name, spec)
		v := s.cluster()
		s.Eventually(v.copies).Should(HaveLen(1))

		s.kubectl("delete", "namespace", s.name, "--wait=false")
		s.Eventually(s.controllerMay).WithArguments("get", "secrets", "-n", s.name).Should(BeFalse())
		spec.Suspend = false
		s.policyNamed(s.name, spec)

		v.expectReleased(v1alpha1.PhaseSucceeded)
	})

	t.Run("an upgrade disturbs nothing, and an uninstall waits for deletions and lets living clusters go", func(t *testing.T) {
		testUpgradeAndUninstall(scenarioIn(t, env))
	})

	t.Run("L5 deleting the kind's CRD starts nothing, and nor does uninstalling", func(t *testing.T) {
		s := scenarioIn(t, env)
		s.policy(podStep("a", "true"))
		v := s.cluster()

		s.kubectl("delete", "--wait=false", "-f", "test/localcluster/democluster.yaml")

		v.awaitMessage("nothing has been started", "CRD democlusters.example.com is being deleted")
		v.expectHeld()
		s.expectUninstallRefused(s.name)
		s.helm("uninstall", "--no-hooks")
		v.expectNothingStarted()
		s.Expect(v.phase()).To(Equal(v1alpha1.PhaseArmed))
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: workNamespace}}
		s.Expect(env.client.Get(s.ctx, client.ObjectKeyFromObject(namespace), namespace)).To(Succeed())
		s.Expect(namespace.DeletionTimestamp).To(BeNil())
	})

	t.Run("after a crash, down leaves nothing", func(t *testing.T) {
		g := newGomega(t)
		pid, _ := cluster.Node.PID()
		memberships, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cgroup")
		g.Expect(err).NotTo(HaveOccurred())
		cgroup := regexp.MustCompile(`teardown-node-\w+`).FindString(string(memberships))
		leftovers := func() (found []string) {
			_ = filepath.WalkDir("/sys/fs/cgroup", func(path string, _ fs.DirEntry, _ error) error {
				if filepath.Base(path) == cgroup {
					found = append(found, path)
				}
				return nil
			})
			return found
		}
		g.Expect(leftovers()).NotTo(BeEmpty())
		g.Expect(syscall.Kill(pid, syscall.SIGKILL)).To(Succeed())

		g.Expect(cluster.Down(t.Context())).To(Succeed())

		g.Expect(leftovers()).To(BeEmpty())
		g.Expect(cluster.Node.Dir).NotTo(BeAnExistingFile())
		g.Expect(cluster.Node.Kubeconfig).NotTo(BeAnExistingFile())
		g.Expect(os.ReadFile("/proc/self/mountinfo")).NotTo(ContainSubstring(cluster.Node.Dir))
		g.Expect(shared.client.List(t.Context(), &corev1.NodeList{})).To(Succeed(), "the other node is untouched")
	})
}

func TestTheValuesSchemaRefusesMistakesByName(t *testing.T) {
	s := parallel(t)
	for value, want := range map[string]string{
		"trigger.gardener.enabled=true":  "trigger",
		"triggers.gardener.enabled=on":   "/triggers/gardener/enabled",
		"triggers.resources[0].kind=Foo": "resource",
		"retention.maxAge=30d":           "/retention/maxAge",
	} {
		_, err := s.try("", "helm", "template", localcluster.Chart, "--set", value)
		s.Expect(err).To(MatchError(containAll("schema", want)), value)
	}
	s.Expect(s.try("", "helm", "lint", "--strict", localcluster.Chart)).To(ContainSubstring("0 chart(s) failed"))
	s.Expect(s.try("", "helm", "template", localcluster.Chart, "--set", "gardener.version=v1.155.2")).To(And(ContainSubstring("--gardener-trigger=true"), Not(ContainSubstring("prepare-uninstall"))))
}
