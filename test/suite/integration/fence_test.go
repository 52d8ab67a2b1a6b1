package integration

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func fencedOut() OmegaMatcher { return MatchError(ContainSubstring("the cluster is being deleted")) }

func TestBehindAFenceAServiceCannotBeRecreated(t *testing.T) {
	p := inOwnCluster(t)
	p.UnfenceLater()
	plain := p.Inside.LoadBalancer("plain",
		func(service *corev1.Service) { service.Spec.Type = corev1.ServiceTypeClusterIP })
	claim := p.NewClaim("old")
	p.Inside.Create(claim)
	gitOps(p.Inside, gitOpsService)
	p.Eventually(func() []string { return p.Cloud.LoadBalancers(p.Name) }).Should(HaveLen(1))

	v := p.Deleted(p.BuiltIn("fence: {gracePeriod: 5s}"), p.BuiltIn("name: b, dependsOn: [a], loadBalancers: {}"))

	v.AwaitMessage("draining")
	p.Expect(p.Inside.Env.Client.Create(p.Ctx, p.NewService("new"))).To(fencedOut())
	p.Expect(p.Inside.Env.Client.Create(p.Ctx, p.NewClaim("new"))).To(fencedOut())
	p.Expect(p.Inside.Refusal("", "patch", "service", "-n", p.Name, "plain", "-p", `{"spec":{"type":"LoadBalancer"}}`)).
		To(fencedOut())
	p.Inside.Patch(plain, `{"metadata":{"labels":{"still":"editable"}}}`)
	p.Inside.Run("create service clusterip -n NAME harmless --tcp=80")
	p.Inside.Delete(claim)
	p.Inside.AwaitDeleted(claim)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Cloud.LoadBalancers(p.Name)).To(BeEmpty())
	fence, removal := v.Record("a").Fence, v.Step("b")
	p.Expect(fence.QuietSince.Time).To(BeTemporally("==", fence.ShutAt.Add(5*time.Second)))
	p.Expect(removal.Attempts).To(ConsistOf(HaveField("StartedAt.Time", BeTemporally(">=", fence.QuietSince.Time))))
	p.Expect(removal.Record.Assets).To(HaveLen(1))
}

func TestAFenceRefusesTheResourcesThatItLists(t *testing.T) {
	p := inOwnCluster(t)
	p.UnfenceLater()
	v := p.Deleted(p.BuiltIn("fence: {gracePeriod: 1s, resources: [sekrets]}"))
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	p.Expect(v.Message()).To(ContainSubstring(`the cluster has no resource "sekrets"`))

	p.Policy(p.BuiltIn("fence: {gracePeriod: 1s, resources: [Secret, deploy]}"))

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Inside.Refusal("", "create", "secret", "generic", "-n", p.Name, "new")).To(fencedOut())
	p.Expect(p.Inside.Refusal("", "create", "deployment", "-n", p.Name, "new", "--image=localhost/none")).To(fencedOut())
	p.Inside.Run("create configmap -n NAME harmless")
	p.Expect(p.Inside.Env.Client.Create(p.Ctx, p.NewClaim("new"), client.DryRunAll)).To(Succeed())
}

// gitOps applies an object every three seconds, until the test ends or stop is called.
func gitOps(s *Scenario, object string) (stop func()) {
	ctx, cancel := context.WithCancel(s.Ctx)
	done := make(chan struct{})
	apply := func() {
		cmd := s.Env.Command(context.WithoutCancel(ctx), "kubectl", "apply", "--server-side", "--field-manager=gitops", "-f",
			"-")
		cmd.Stdin, cmd.Stdout = strings.NewReader(s.Expand("---\n"+object)), io.Discard
		_ = cmd.Run() // a fence refuses it
	}
	apply()
	go func() {
		defer close(done)
		for ticks := time.Tick(3 * time.Second); ; apply() {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
		}
	}()
	stop = func() {
		cancel()
		<-done
	}
	s.T.Cleanup(stop)
	return stop
}

const gitOpsService = "{apiVersion: v1, kind: Service, metadata: {namespace: NAME, name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}"

func TestTheDefaultFenceRefusesIngressesGatewaysAndSnapshots(t *testing.T) {
	p := inOwnCluster(t)
	serveGateways(p.Inside)
	serveSnapshots(p.Inside)
	p.UnfenceLater()

	p.Deleted(p.BuiltIn("fence: {gracePeriod: 1s}")).ExpectReleased(v1alpha1.PhaseSucceeded)

	for _, object := range []string{ingress("new", ""), gateway("new", ""), volumeSnapshot("new")} {
		p.Expect(p.Inside.Refusal(p.Expand("---\n"+object), "create", "--dry-run=server", "-f", "-")).To(fencedOut())
	}
}
