package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func testClusterAccess(t *testing.T) {
	p := paired(t)
	p.Inside.Apply(ConfigMap("seen", ""))
	script := "set -e; kubectl get cm -n " + p.Name + " seen; kubectl get secrets || true; cat $KUBECONFIG; " + untilSignalled

	v := p.Deleted(PodStep("a", script, ClusterAccess("view"), Verify("kubectl get namespaces")))

	pod := v.RunningPod("a")
	pass := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: "teardown-" + pod.Name}}
	p.Expect(p.Get(pass)()).To(Succeed())
	kubeconfig, err := clientcmd.Load(pass.Data["kubeconfig"])
	p.Expect(err).NotTo(HaveOccurred())
	p.Expect(kubeconfig.AuthInfos).
		To(ConsistOf(And(HaveField("Token", string(pass.Data["token"])), HaveField("ClientKeyData", BeEmpty()))))
	p.Expect(p.Inside.Run("get clusterrolebinding " + pass.Name + " -o jsonpath={.roleRef.name}")).To(Equal("view"))
	v.Signal(pod)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Logs()).
		To(And(ContainAll("seen", "secrets is forbidden", "[masked]"), Not(ContainSubstring(string(pass.Data["token"])))))
	p.Expect(p.Inside.Names("-n kube-system clusterrolebinding,serviceaccount " + pass.Name)).To(BeEmpty())
	p.AwaitDeleted(pass)
}

func testAccessLeftBehind(t *testing.T) {
	p := paired(t)
	v := p.Deleted(PodStep("a", untilSignalled, ClusterAccess("view")))
	pod := v.RunningPod("a")
	p.Bridge.Cut()

	v.Signal(pod)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Status()).
		To(ContainSubstring("Note: the cluster may still have the ClusterRoleBinding and the ServiceAccount teardown-" + pod.Name))
}
