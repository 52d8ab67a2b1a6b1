package e2e

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

var fencedOut = MatchError(ContainSubstring("the cluster is being deleted"))

func testFence(t *testing.T) {
	t.Run("C2 with a fence, a Service cannot be recreated", testDefaultFence)
	t.Run("listed resources", testListedFence)
}

// unfenceLater opens the dying cluster for the next test.
func (p *pair) unfenceLater() {
	p.t.Cleanup(func() {
		p.inside.run("delete validatingadmissionpolicybindings,validatingadmissionpolicies -l shoot.gardener.cloud/no-cleanup=true")
		for _, probe := range []client.Object{p.newClaim(p.name), &corev1.Secret{ObjectMeta: p.newClaim(p.name).ObjectMeta}} {
			probe.SetNamespace("default")
			p.Eventually(func() error { return dying.client.Create(context.WithoutCancel(p.ctx), probe, client.DryRunAll) }).Should(Succeed())
		}
	})
}

func testDefaultFence(t *testing.T) {
	p := paired(serial(t))
	p.unfenceLater()
	plain := p.inside.loadBalancer("plain", func(service *corev1.Service) { service.Spec.Type = corev1.ServiceTypeClusterIP })
	claim := p.newClaim("old")
	p.inside.create(claim)
	p.inside.gitOps(gitOpsService)
	p.Eventually(func() []string { return cloud.LoadBalancers(p.name) }).Should(HaveLen(1))

	v := p.deleted(p.builtIn("fence: {gracePeriod: 5s}"), p.builtIn("name: b, dependsOn: [a], loadBalancers: {}"))

	v.awaitMessage("draining")
	p.Expect(dying.client.Create(p.ctx, p.newService("new"))).To(fencedOut)
	p.Expect(dying.client.Create(p.ctx, p.newClaim("new"))).To(fencedOut)
	p.Expect(p.inside.refusal("", "patch", "service", "-n", p.name, "plain", "-p", `{"spec":{"type":"LoadBalancer"}}`)).To(fencedOut)
	p.inside.patch(plain, `{"metadata":{"labels":{"still":"editable"}}}`)
	p.inside.run("create service clusterip -n NAME harmless --tcp=80")
	p.inside.delete(claim)
	p.inside.awaitDeleted(claim)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(cloud.LoadBalancers(p.name)).To(BeEmpty())
	fence, removal := v.record("a").Fence, v.step("b")
	p.Expect(fence.QuietSince.Time).To(BeTemporally("==", fence.ShutAt.Add(5*time.Second)))
	p.Expect(removal.Attempts).To(ConsistOf(HaveField("StartedAt.Time", BeTemporally(">=", fence.QuietSince.Time))))
	p.Expect(removal.Record.Assets).To(HaveLen(1))
}

func testListedFence(t *testing.T) {
	p := paired(serial(t))
	p.unfenceLater()
	v := p.deleted(p.builtIn("fence: {gracePeriod: 1s, resources: [sekrets]}"))
	v.awaitPhase(v1alpha1.PhaseBlocked)
	p.Expect(v.message()).To(ContainSubstring(`the cluster has no resource "sekrets"`))

	p.policy(p.builtIn("fence: {gracePeriod: 1s, resources: [Secret, deploy]}"))

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.inside.refusal("", "create", "secret", "generic", "-n", p.name, "new")).To(fencedOut)
	p.Expect(p.inside.refusal("", "create", "deployment", "-n", p.name, "new", "--image=localhost/none")).To(fencedOut)
	p.inside.run("create configmap -n NAME harmless")
	p.Expect(dying.client.Create(p.ctx, p.newClaim("new"), client.DryRunAll)).To(Succeed())
}
