package integration

import (
	"os"
	"strings"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestStepsInsideAShootThatNeverHadAnAPIServerDoNotApply(t *testing.T) {
	p := inSharedCluster(t)
	p.Policy(p.BuiltIn("fence: {}"), p.BuiltIn("name: b, loadBalancers: {}"), p.BuiltIn("name: c, volumes: {}"),
		p.BuiltIn("name: d, "+SweepOf("cm")), PodStep("e", "exit 1", ClusterAccess("view")))
	shoot, v := p.Shoot()

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Teardown().Status.Steps).
		To(HaveEach(HaveField("Attempts", ConsistOf(EndedAs(v1alpha1.OutcomeSucceeded, "NotApplicable")))))
	p.Expect(v.Status()).To(ContainSubstring("not applicable: the cluster has no API server"))
}

func TestAnAPIServerThatIsDownIsTriedUntilItRecovers(t *testing.T) {
	p := inSharedCluster(t)
	p.Inside.Apply(ConfigMap("ours", ""))
	p.Policy(p.BuiltIn(SweepOf("cm")))
	shoot, v := p.ShootWithAPIServer(p.Kubeconfig())
	mend := p.Bridge.Cut()

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	p.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeFailed, "ClusterUnreachable"))
	v.AwaitMessage("the cluster cannot be reached")
	mend()
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Inside.Names("cm -n NAME ours")).To(BeEmpty())
}

func TestASilentShootSlowsNoOtherClusterAndCanBeForceDeleted(t *testing.T) {
	p := inSharedCluster(t)
	silence, err := p.Env.Listen()
	p.Expect(err).NotTo(HaveOccurred())
	defer silence.Close()
	// More attempts hang than the controller has workers.
	var steps []v1alpha1.Step
	for _, name := range strings.Split("abcdefghijklmnopqrstuvwxy", "") {
		steps = append(steps, p.BuiltIn("name: '"+name+"', "+SweepOf("cm")))
	}
	p.Policy(steps...)
	shoot, v := p.ShootWithAPIServer(
		[]byte(strings.ReplaceAll(string(p.Kubeconfig()), p.Bridge.URL(), "https://"+silence.Addr().String())))
	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())
	v.AwaitMessage("reaching the cluster")

	healthy := NewPair(another(t), sharedCluster)
	healthy.Deleted(healthy.BuiltIn(SweepOf("cm"))).ExpectReleased(v1alpha1.PhaseSucceeded)

	v.ExpectHeld()
	shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())
	p.Expect(shoot.AwaitRelease(p.Ctx)).To(Succeed())
	v.AwaitPhase(v1alpha1.PhaseAbandoned)
	p.Eventually(func() []v1alpha1.StepStatus { return v.Teardown().Status.Steps }).
		Should(HaveEach(HaveField("Phase", v1alpha1.StepAbandoned)))
}

func TestAKubeconfigIsVettedAndAMissingOneIsNamed(t *testing.T) {
	p := inSharedCluster(t)
	// With its own token file, the controller would sweep the host in its own name.
	p.SetKubeconfig(
		[]byte(`{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: "https://127.0.0.1:1", insecure-skip-tls-verify: true}}],
  users: [{name: u, user: {tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token}}]}`),
	)
	p.Apply(ConfigMap("on-the-host", ""))

	v := p.Deleted(p.BuiltIn(SweepOf("cm")))

	p.Expect(v.Ended("a", 1)).
		To(And(EndedAs(v1alpha1.OutcomeFailed, "AccessRefused"), HaveField("Result.Message", ContainAll("-kubeconfig", "tokenFile"))))
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	p.Run("delete secret -n NAME NAME-kubeconfig")
	v.AwaitMessage(p.Expand("Secret NAME/NAME-kubeconfig does not exist"))
	v.ExpectHeld()
	p.ExpectUntouched("cm -n NAME on-the-host")
}

func TestAnotherClusterBehindTheSameKubeconfigIsNotTouched(t *testing.T) {
	p := inSharedCluster(t)
	p.Apply(ConfigMap("on-the-host", ""))
	last := p.Task()
	v := p.Deleted(p.BuiltIn(SweepOf("cm")), last.Step("b", DependsOn("a")))
	v.AwaitStep("b", v1alpha1.StepRunning)
	p.Expect(v.Teardown().Status.KubeSystemUID).
		To(BeEquivalentTo(p.Inside.Run("get namespace kube-system -o jsonpath={.metadata.uid}")))
	ofTheHost, err := os.ReadFile(p.Env.Kubeconfig)
	p.Expect(err).NotTo(HaveOccurred())
	p.SetKubeconfig(ofTheHost)

	last.Finish()

	p.Expect(v.Ended("a", 2)).To(EndedAs(v1alpha1.OutcomeFailed, "DifferentCluster"))
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	p.ExpectUntouched("cm -n NAME on-the-host")
	p.SetKubeconfig(p.Kubeconfig())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestStepsInsideAClusterWhoseAPIServerHasGoneAreNotRun(t *testing.T) {
	t.Parallel()
	expectNotRun := func(v *Cluster) {
		v.ExpectReleased(v1alpha1.PhaseIncomplete)
		v.Expect(v.Step("a")).
			To(And(HaveField("Phase", v1alpha1.StepNotRun), HaveField("Message", ContainSubstring("had an API server"))))
	}
	t.Run("a Shoot that the controller has reached", func(t *testing.T) {
		p := inSharedCluster(t)
		shoot, v := p.ShootWithAPIServer(p.Kubeconfig())
		p.Policy(p.BuiltIn(SweepOf("cm")))
		p.Eventually(v.Status).Should(ContainSubstring("The API server was first reached at"))
		p.Run("delete deployment kube-apiserver -n " + shoot.Status.TechnicalID)

		p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

		expectNotRun(v)
	})
	t.Run("a Shoot whose status once said so", func(t *testing.T) {
		s := parallel(t)
		s.Policy(s.BuiltIn(SweepOf("cm")))
		shoot, v := s.Shoot(func(shoot *gardenlet.Shoot) {
			shoot.Status.Conditions = []gardencorev1beta1.Condition{
				{Type: gardencorev1beta1.ShootAPIServerAvailable, Status: gardencorev1beta1.ConditionTrue},
			}
		})
		shoot.Status.Conditions = nil

		s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

		expectNotRun(v)
	})
	t.Run("a cluster of another kind", func(t *testing.T) {
		p := inSharedCluster(t)
		p.Policy(p.BuiltIn(SweepOf("cm")))
		v := p.Cluster()
		v.AwaitReadiness("Ready")
		p.Run("delete secret -n NAME NAME-kubeconfig")

		p.Delete(v.Holder)

		expectNotRun(v)
	})
}
