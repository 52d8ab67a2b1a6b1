package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// It ends with the crash of the second node, so it has all parallel tests that need that node.
func TestWithTheSecondNode(t *testing.T) {
	NewWithT(t).Expect(shared.LoadBusybox(t.Context(), "kubectl")).To(Equal(KubectlImage))
	t.Parallel()
	sideBySide(t, map[string]func(*testing.T){
		"a pod has a token and a role while its attempt runs":          testClusterAccess,
		"access that cannot be taken back is on the receipt":           testAccessLeftBehind,
		"a pod removes the load balancer that Gardener has leaked":     testLeakRemoved,
		"a pod that is replaced does not hold its claim":               testReplacedPod,
		"an installation is upgraded, uninstalled and installed again": testLifeOfAnInstallation,
	})
	t.Run("after a crash, down leaves nothing", testDownAfterACrash)
}

func testLifeOfAnInstallation(t *testing.T) {
	t.Run("the pod is restricted, and mounts the policies of the values", func(t *testing.T) {
		s := New(t, bare.env)
		s.Expect(s.Kubectl("label", "namespace", localcluster.Namespace, "pod-security.kubernetes.io/enforce=restricted")).
			NotTo(ContainSubstring("violate"))
		s.Run("wait --for=condition=Valid teardownpolicy/first")
	})

	t.Run("an upgrade disturbs nothing, and an uninstall waits for deletions and lets living clusters go",
		func(t *testing.T) {
			testUpgradeAndUninstall(onBareNode(t))
		})

	t.Run("deleting the kind's CRD starts nothing, and nor does uninstalling", func(t *testing.T) {
		s := onBareNode(t)
		s.Policy(PodStep("a", "true"))
		v := s.Cluster()

		s.Kubectl("delete", "--wait=false", "-f", "test/framework/localcluster/democluster.yaml")

		v.AwaitMessage("nothing has been started", "CRD democlusters.example.com is being deleted")
		v.ExpectHeld()
		expectUninstallRefused(s, s.Name)
		s.Helm("uninstall", "--no-hooks")
		v.ExpectNothingStarted()
		s.Expect(v.Phase()).To(Equal(v1alpha1.PhaseArmed))
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: WorkNamespace}}
		s.Expect(s.Env.Client.Get(s.Ctx, client.ObjectKeyFromObject(namespace), namespace)).To(Succeed())
		s.Expect(namespace.DeletionTimestamp).To(BeNil())
	})
}

// onBareNode serves DemoClusters only now, so it shows that a kind may arrive after the controller.
func onBareNode(t *testing.T) *Scenario {
	s := New(t, bare.env)
	s.Kubectl("apply", "-f", "test/framework/localcluster/democluster.yaml")
	s.Kubectl("wait", "--for=condition=Established", "-f", "test/framework/localcluster/democluster.yaml")
	return s
}

func testDownAfterACrash(t *testing.T) {
	g := Patiently(t)
	pid, _ := bare.Node.PID()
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

	g.Expect(bare.Down(t.Context())).To(Succeed())

	g.Expect(leftovers()).To(BeEmpty())
	g.Expect(bare.Node.Dir).NotTo(BeAnExistingFile())
	g.Expect(bare.Node.Kubeconfig).NotTo(BeAnExistingFile())
	g.Expect(os.ReadFile("/proc/self/mountinfo")).NotTo(ContainSubstring(bare.Node.Dir))
	g.Expect(shared.env.Client.List(t.Context(), &corev1.NodeList{})).To(Succeed(), "the other node is untouched")
}
