package integration

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// serve installs a project's own CRD from its Go module, until the test ends.
func serve(s *Scenario, module string, files ...string) {
	dir, err := tools.ModuleDir(s.Ctx, s.Env.Tools.Root, module)
	s.Expect(err).NotTo(HaveOccurred())
	for _, file := range files {
		file = filepath.Join(dir, file)
		s.Kubectl("apply", "--server-side", "-f", file)
		s.Kubectl("wait", "--for=condition=Established", "-f", file)
		s.T.Cleanup(func() { s.Kubectl("delete", "-f", file) })
	}
}

func serveGateways(s *Scenario) {
	serve(s, "sigs.k8s.io/gateway-api", "config/crd/standard/gateway.networking.k8s.io_gateways.yaml")
}

func ingress(name, finalizers string) string {
	return "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: NAME, name: " + name + ", finalizers: [" + finalizers + "]}, " +
		"spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}"
}

func gateway(name, finalizers string) string {
	return "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {namespace: NAME, name: " + name + ", finalizers: [" + finalizers + "]}, " +
		"spec: {gatewayClassName: alb, listeners: [{name: http, port: 80, protocol: HTTP}]}}"
}

// setStatus plays the controller of an object, which kubectl names. The object goes when the test ends.
func setStatus(s *Scenario, object, status string) {
	s.Run("patch " + object + ` --subresource=status --type=merge -p {"status":` + status + "}")
	s.T.Cleanup(func() {
		s.Run("delete --wait=false --ignore-not-found " + object)
		_ = s.Refusal("", strings.Fields(s.Expand("patch "+object+" --type=merge -p "+StripFinalizers))...) // it may be gone
	})
}

func hostname(address string) string {
	return `{"loadBalancer":{"ingress":[{"hostname":"` + address + `"}]}}`
}

func TestIngressesAndGatewaysWithALoadBalancerAreDeletedAndAwaited(t *testing.T) {
	p := inOwnCluster(t)
	serveGateways(p.Inside)
	p.Inside.Apply(ingress("alb", "ingress.k8s.aws/resources"), ingress("nginx", ""),
		gateway("edge", "example.com/gateway"))
	setStatus(p.Inside, "ingress -n NAME alb", hostname("alb.example.com"))
	setStatus(p.Inside, "ingress -n NAME nginx", hostname("shared.example.com"))
	setStatus(p.Inside, "gateway -n NAME edge", `{"addresses":[{"value":"192.0.2.9"}]}`)

	v := p.Deleted(p.BuiltIn(LoadBalancersStep))

	v.AwaitMessage("/alb (held by finalizer ingress.k8s.aws/resources", "alb.example.com",
		"/edge (held by finalizer example.com/gateway", "192.0.2.9")
	p.Inside.SetFinalizers("ingress -n NAME alb")
	p.Inside.SetFinalizers("gateway -n NAME edge")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.Record("a").Assets).
		To(ConsistOf(Asset("/alb", v1alpha1.AssetGone, "alb.example.com"), Asset("/edge", v1alpha1.AssetGone, "192.0.2.9")))
	p.Expect(p.Inside.Names("ingresses,gateways -n NAME")).To(ConsistOf(HaveSuffix("/nginx")))
}
