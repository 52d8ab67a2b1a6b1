package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/gardenlet"
)

const kubectlImage = "localhost/kubectl:dev"

func testAccess(t *testing.T) {
	NewWithT(t).Expect(shared.LoadBusybox(t.Context(), "kubectl")).To(Equal(kubectlImage))
	for name, test := range map[string]func(*pair){
		"C6 a Shoot that never had an API server":             testShootWithoutAPIServer,
		"C6 a Shoot whose API server is down, and recovers":   testShootThatRecovers,
		"C6 a silent one slows no other, and can be forced":   testSilentShoot,
		"a kubeconfig is vetted, and a missing one named":     testKubeconfigs,
		"a pod has a token and a role while its attempt runs": testClusterAccess,
		"access that cannot be taken back is on the receipt":  testAccessLeftBehind,
		"another cluster behind the same name is refused":     testIdentity,
	} {
		t.Run(name, func(t *testing.T) { test(paired(parallel(t))) })
	}
}

// shootWithAPIServer puts in the control plane what gardenlet would.
func (p *pair) shootWithAPIServer(kubeconfig []byte) (*gardenlet.Shoot, *victim) {
	shoot, v := p.shoot()
	namespace := shoot.Status.TechnicalID
	p.kubectl("create", "deployment", "-n", namespace, v1beta1constants.DeploymentNameKubeAPIServer, "--image=localhost/none", "--replicas=0")
	p.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1beta1constants.SecretNameGardenerInternal}, Data: map[string][]byte{"kubeconfig": kubeconfig}})
	return shoot, v
}

func (p *pair) setKubeconfig(kubeconfig []byte) {
	p.Expect(p.env.client.Update(p.ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: p.name, Name: p.name + "-kubeconfig"}, Data: map[string][]byte{"value": kubeconfig}})).To(Succeed())
}

func testShootWithoutAPIServer(p *pair) {
	p.policy(p.builtIn("fence: {}"), p.builtIn("name: b, loadBalancers: {}"), p.builtIn("name: c, volumes: {}"), p.builtIn("name: d, "+sweepOf("cm")), podStep("e", "exit 1", clusterAccess("view")))
	shoot, v := p.shoot()

	p.Expect(shoot.Delete(p.ctx)).To(Succeed())

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.teardown().Status.Steps).To(HaveEach(HaveField("Attempts", ConsistOf(endedAs(v1alpha1.OutcomeSucceeded, "NotApplicable")))))
	p.Expect(v.status()).To(ContainSubstring("not applicable: the cluster has no API server"))
}

func testShootThatRecovers(p *pair) {
	p.inside.apply(configMap("ours", ""))
	p.policy(p.builtIn(sweepOf("cm")))
	shoot, v := p.shootWithAPIServer(p.kubeconfig())
	mend := p.bridge.Cut()

	p.Expect(shoot.Delete(p.ctx)).To(Succeed())

	p.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeFailed, "ClusterUnreachable"))
	v.awaitMessage("the cluster cannot be reached")
	mend()
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.inside.names("cm -n NAME ours")).To(BeEmpty())
}

func testSilentShoot(p *pair) {
	silence, err := p.env.Node.Listen()
	p.Expect(err).NotTo(HaveOccurred())
	defer silence.Close()
	// More attempts hang than the controller has workers.
	var steps []v1alpha1.Step
	for _, name := range strings.Split("abcdefghijklmnopqrstuvwxy", "") {
		steps = append(steps, p.builtIn("name: '"+name+"', "+sweepOf("cm")))
	}
	p.policy(steps...)
	shoot, v := p.shootWithAPIServer([]byte(strings.ReplaceAll(string(p.kubeconfig()), p.bridge.URL(), "https://"+silence.Addr().String())))
	p.Expect(shoot.Delete(p.ctx)).To(Succeed())
	v.awaitMessage("reaching the cluster")

	healthy := paired(serial(p.t))
	healthy.deleted(healthy.builtIn(sweepOf("cm"))).expectReleased(v1alpha1.PhaseSucceeded)

	v.expectHeld()
	shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
	p.Expect(shoot.Delete(p.ctx)).To(Succeed())
	p.Expect(shoot.AwaitRelease(p.ctx)).To(Succeed())
	v.awaitPhase(v1alpha1.PhaseAbandoned)
	p.Eventually(func() []v1alpha1.StepStatus { return v.teardown().Status.Steps }).Should(HaveEach(HaveField("Phase", v1alpha1.StepAbandoned)))
}

func testKubeconfigs(p *pair) {
	// With its own token file, the controller would sweep the host in its own name.
	p.setKubeconfig([]byte(`{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: "https://10.96.0.1", insecure-skip-tls-verify: true}}],
  users: [{name: u, user: {tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token}}]}`))
	p.apply(configMap("on-the-host", ""))

	v := p.deleted(p.builtIn(sweepOf("cm")))

	p.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "AccessRefused"), HaveField("Result.Message", containAll("-kubeconfig", "tokenFile"))))
	v.awaitPhase(v1alpha1.PhaseBlocked)
	p.run("delete secret -n NAME NAME-kubeconfig")
	v.awaitMessage(p.expand("Secret NAME/NAME-kubeconfig does not exist"))
	v.expectHeld()
	p.expectUntouched("cm -n NAME on-the-host")
}

func testIdentity(p *pair) {
	p.apply(configMap("on-the-host", ""))
	v := p.deleted(p.builtIn(sweepOf("cm")), podStep("b", untilSignalled, dependsOn("a")))
	pod := v.runningPod("b")
	p.Expect(v.teardown().Status.KubeSystemUID).To(BeEquivalentTo(p.inside.run("get namespace kube-system -o jsonpath={.metadata.uid}")))
	host, err := os.ReadFile(filepath.Join(p.env.Node.Dir, "admin.kubeconfig"))
	p.Expect(err).NotTo(HaveOccurred())
	p.setKubeconfig(host)

	v.signal(pod)

	p.Expect(v.ended("a", 2)).To(endedAs(v1alpha1.OutcomeFailed, "DifferentCluster"))
	v.awaitPhase(v1alpha1.PhaseBlocked)
	p.expectUntouched("cm -n NAME on-the-host")
	p.setKubeconfig(p.kubeconfig())
	v.expectReleased(v1alpha1.PhaseSucceeded)
}

func clusterAccess(role string) stepOption {
	return func(step *v1alpha1.Step, template *corev1.PodTemplateSpec) {
		step.Pod.ClusterAccess, template.Spec.Containers[0].Image = &v1alpha1.ClusterAccess{ClusterRole: role}, kubectlImage
	}
}

func testClusterAccess(p *pair) {
	p.inside.apply(configMap("seen", ""))
	script := "set -e; kubectl get cm -n " + p.name + " seen; kubectl get secrets || true; cat $KUBECONFIG; " + untilSignalled
	v := p.deleted(podStep("a", script, clusterAccess("veiw")))
	p.Expect(v.ended("a", 1)).To(endedAs(v1alpha1.OutcomeFailed, "ClusterRoleMissing"))
	p.Expect(v.everCreated()).To(BeEmpty())

	p.policy(podStep("a", script, clusterAccess("view"), verify("kubectl get namespaces")))

	pod := v.runningPod("a")
	pass := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: "teardown-" + pod.Name}}
	p.Expect(p.get(pass)()).To(Succeed())
	kubeconfig, err := clientcmd.Load(pass.Data["kubeconfig"])
	p.Expect(err).NotTo(HaveOccurred())
	p.Expect(kubeconfig.AuthInfos).To(ConsistOf(And(HaveField("Token", string(pass.Data["token"])), HaveField("ClientKeyData", BeEmpty()))))
	p.Expect(p.inside.run("get clusterrolebinding " + pass.Name + " -o jsonpath={.roleRef.name}")).To(Equal("view"))
	v.signal(pod)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.logs()).To(And(containAll("seen", "secrets is forbidden", "[masked]"), Not(ContainSubstring(string(pass.Data["token"])))))
	p.Expect(p.inside.names("-n kube-system clusterrolebinding,serviceaccount " + pass.Name)).To(BeEmpty())
	p.awaitDeleted(pass)
}

func testAccessLeftBehind(p *pair) {
	v := p.deleted(podStep("a", untilSignalled, clusterAccess("view")))
	pod := v.runningPod("a")
	p.bridge.Cut()

	v.signal(pod)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.status()).To(ContainSubstring("Note: the cluster may still have the ClusterRoleBinding and the ServiceAccount teardown-" + pod.Name))
}
