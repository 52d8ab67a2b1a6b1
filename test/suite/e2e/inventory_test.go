package e2e

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func testLeakRemoved(t *testing.T) {
	p := paired(t)
	api := httptest.NewServer(p.Cloud.API(p.Name, "cloud-token"))
	defer api.Close()
	source, err := os.ReadFile(filepath.Join(p.Env.Tools.Root, "example", "policy-leaks.yaml"))
	p.Expect(err).NotTo(HaveOccurred())
	var example v1alpha1.TeardownPolicy
	address := strings.TrimPrefix(p.BridgeTo(api.Listener.Addr().String()).URL(), "https://")
	p.Expect(yaml.UnmarshalStrict([]byte(strings.ReplaceAll(string(source), "cloud.example.com", address)), &example)).
		To(Succeed())
	p.PolicyNamed(p.Name, example.Spec)
	web := p.Inside.LoadBalancer("web")
	leak := AddressOf(web)
	shoot, v := p.ShootWithAPIServer(p.Kubeconfig())
	p.Secret(shoot.Status.TechnicalID, p.Name+"-cloud", "cloud-token")
	// The inventory also has the volumes of other tests, which share the dying cluster.
	awaitLeak := func(state v1alpha1.AssetState) {
		p.Eventually(v.Inventory).Should(HaveField("Assets", ContainElement(Asset("/web", state, leak))))
	}
	awaitLeak(v1alpha1.AssetAwaited)
	p.Expect(p.Kubectl("teardown", "rehearse", v.Teardown().Name)).
		To(ContainAll("delete Service "+p.Name+"/web (LoadBalancer "+leak+")", "the cloud takes the token"))
	p.StallCloud()
	v.BeginDeletion(shoot)
	p.Inside.Force(web)
	awaitLeak(v1alpha1.AssetUnconfirmed)
	p.Expect(p.Cloud.LoadBalancers(p.Name)).To(ConsistOf(leak))

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Cloud.LoadBalancers(p.Name)).To(BeEmpty())
	p.Expect(v.Ended("load-balancers", 1)).To(EndedAs(v1alpha1.OutcomeIncomplete, "LoadBalancersUnconfirmed"))
	p.Expect(v.Ended("leaked", 1)).To(EndedAs(v1alpha1.OutcomeSucceeded, "Verified"))
	p.Expect(v.EverCreatedFor("leaked")).
		To(ContainElement(HaveField("Annotations", HaveKeyWithValue(v1alpha1.GroupName+"/inventory", MatchRegexp(`"ageSeconds":\d+`)))))
	p.Expect(v.Logs()).To(ContainSubstring("deleting " + leak))
	p.Expect(v.Status()).
		To(ContainAll("not confirmed: "+leak, "another step has resolved that since", "verify passed", "Resolved: LoadBalancer "+leak))
}
