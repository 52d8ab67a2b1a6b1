package scenario

import (
	"context"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/testcloud"
)

// Pair is a scenario with a namespace of the same name in the dying cluster, and a way there of its own.
type Pair struct {
	*Scenario
	Inside *Scenario
	Bridge *localcluster.Bridge
	Cloud  *testcloud.Cloud
}

// NewPair gives the scenario's cluster a kubeconfig that leads to the dying cluster.
func NewPair(s *Scenario, dying *Environment) *Pair {
	inside := *s
	inside.Env = dying
	inside.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Name}})
	p := &Pair{Scenario: s, Inside: &inside, Bridge: s.BridgeTo(dying.Admin.Host), Cloud: dying.Cloud}
	s.Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: s.Name + "-kubeconfig"},
		Data:       map[string][]byte{"value": p.Kubeconfig()},
	})
	return p
}

// BridgeTo lets the controller reach an address until the test ends.
func (s *Scenario) BridgeTo(address string) *localcluster.Bridge {
	listener, err := s.Env.Listen()
	s.Expect(err).NotTo(HaveOccurred())
	bridge := localcluster.NewBridge(listener, address)
	s.T.Cleanup(func() { bridge.Close() })
	return bridge
}

// Kubeconfig leads to the dying cluster over the pair's bridge.
func (p *Pair) Kubeconfig() []byte {
	kubeconfig, err := p.Bridge.Kubeconfig(p.Inside.Env.Endpoint)
	p.Expect(err).NotTo(HaveOccurred())
	return kubeconfig
}

// SetKubeconfig replaces the kubeconfig of the scenario's DemoCluster.
func (p *Pair) SetKubeconfig(kubeconfig []byte) {
	p.Expect(p.Env.Client.Update(p.Ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: p.Name, Name: p.Name + "-kubeconfig"}, Data: map[string][]byte{"value": kubeconfig}})).
		To(Succeed())
}

// UnfenceLater opens the dying cluster for the next test.
func (p *Pair) UnfenceLater() {
	p.T.Cleanup(func() {
		p.Inside.Run(
			"delete validatingadmissionpolicybindings,validatingadmissionpolicies -l shoot.gardener.cloud/no-cleanup=true")
		for _, probe := range []client.Object{p.NewClaim(p.Name), &corev1.Secret{ObjectMeta: p.NewClaim(p.Name).ObjectMeta}} {
			probe.SetNamespace("default")
			p.Eventually(func() error { return p.Inside.Env.Client.Create(context.WithoutCancel(p.Ctx), probe, client.DryRunAll) }).
				Should(Succeed())
		}
	})
}

// StallCloud holds up the deletion of the scenario's load balancers and disks.
func (p *Pair) StallCloud() (resume func()) {
	resume = p.Cloud.Stall(p.Name)
	p.T.Cleanup(resume)
	return resume
}
