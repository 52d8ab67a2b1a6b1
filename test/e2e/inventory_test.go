package e2e

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/gardenlet"
)

func testInventory(t *testing.T) {
	t.Run("a pod removes the load balancer that Gardener has leaked, and proves it", testLeakRemoved)
	t.Run("without such a pod the receipt names the leaks", testLeaksNamed)
	t.Run("with a prompt cloud there is no false alarm", testNoLeak)
}

func (v *victim) inventory() v1alpha1.Inventory {
	if inventory := v.teardown().Status.Inventory; inventory != nil {
		return *inventory
	}
	return v1alpha1.Inventory{}
}

func (v *victim) awaitInventory(assets ...any) {
	v.t.Helper()
	v.Eventually(v.inventory).Should(HaveField("Assets", ConsistOf(assets...)))
}

// beginDeletion is the start of gardenlet's flow, long before it comes to the Extension.
func (v *victim) beginDeletion(shoot *gardenlet.Shoot) {
	shoot.DeletionTimestamp = new(metav1.Now())
	v.Expect(shoot.Sync(v.ctx, gardencorev1beta1.LastOperationTypeDelete, gardencorev1beta1.LastOperationStateProcessing)).To(Succeed())
	v.Eventually(v.inventory).Should(HaveField("WatchedSince", Not(BeNil())))
	v.Expect(v.teardown().Started()).To(BeFalse())
}

// force is what Gardener does to an object that is slow to go.
func (s *scenario) force(object client.Object) {
	s.delete(object)
	s.patch(object, stripFinalizers)
	s.awaitDeleted(object)
}

func (p *pair) withInventory() (*gardenlet.Shoot, *victim) {
	p.policyNamed(p.name, v1alpha1.TeardownPolicySpec{Inventory: true, Steps: []v1alpha1.Step{p.builtIn(loadBalancersStep), p.builtIn("name: b, " + volumesStep)}})
	return p.shootWithAPIServer(p.kubeconfig())
}

func testLeakRemoved(t *testing.T) {
	p := paired(serial(t))
	api := httptest.NewServer(cloud.API(p.name, "cloud-token"))
	defer api.Close()
	source, err := os.ReadFile(filepath.Join(p.env.Tools.Root, "example", "policy-leaks.yaml"))
	p.Expect(err).NotTo(HaveOccurred())
	var example v1alpha1.TeardownPolicy
	address := strings.TrimPrefix(p.bridgeTo(api.Listener.Addr().String()).URL(), "https://")
	p.Expect(yaml.UnmarshalStrict([]byte(strings.ReplaceAll(string(source), "cloud.example.com", address)), &example)).To(Succeed())
	p.policyNamed(p.name, example.Spec)
	web := p.inside.loadBalancer("web")
	leak := addressOf(web)
	shoot, v := p.shootWithAPIServer(p.kubeconfig())
	p.secret(shoot.Status.TechnicalID, p.name+"-cloud", "cloud-token")
	v.awaitInventory(asset("/web", v1alpha1.AssetAwaited, leak))
	p.Expect(p.kubectl("teardown", "rehearse", v.teardown().Name)).To(containAll("delete Service "+p.name+"/web (LoadBalancer "+leak+")", "the cloud takes the token"))
	p.stallCloud()
	v.beginDeletion(shoot)
	p.inside.force(web)
	v.awaitInventory(asset("/web", v1alpha1.AssetUnconfirmed, leak))
	p.Expect(cloud.LoadBalancers(p.name)).To(ConsistOf(leak))

	p.Expect(shoot.Delete(p.ctx)).To(Succeed())

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(cloud.LoadBalancers(p.name)).To(BeEmpty())
	p.Expect(v.ended("load-balancers", 1)).To(endedAs(v1alpha1.OutcomeIncomplete, "LoadBalancersUnconfirmed"))
	p.Expect(v.ended("leaked", 1)).To(endedAs(v1alpha1.OutcomeSucceeded, "Verified"))
	p.Expect(v.everCreatedFor("leaked")).To(ContainElement(HaveField("Annotations", HaveKeyWithValue(v1alpha1.GroupName+"/inventory", MatchRegexp(`"ageSeconds":\d+`)))))
	p.Expect(v.logs()).To(ContainSubstring("deleting " + leak))
	p.Expect(v.status()).To(containAll("not confirmed: "+leak, "another step has resolved that since", "verify passed", "Resolved: LoadBalancer "+leak))
}

func testLeaksNamed(t *testing.T) {
	p := paired(serial(t))
	web := p.inside.loadBalancer("web")
	claim, volume := p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
	leak, handle := addressOf(web), volume.Spec.CSI.VolumeHandle
	shoot, v := p.withInventory()
	v.awaitInventory(asset("/web", v1alpha1.AssetAwaited, leak), asset(volume.Name, v1alpha1.AssetAwaited, handle))
	p.stallCloud()
	v.beginDeletion(shoot)
	p.inside.force(web)
	p.inside.force(volume)
	p.inside.delete(claim)

	p.Expect(shoot.Delete(p.ctx)).To(Succeed())

	v.expectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.message()).To(HaveSuffix("left over: LoadBalancer " + leak + ", Volume " + handle))
	p.Expect(append(cloud.LoadBalancers(p.name), cloud.Disks(p.name)...)).To(ConsistOf(leak, handle))
}

func testNoLeak(t *testing.T) {
	p := paired(serial(t))
	early, web := p.inside.loadBalancer("early"), p.inside.loadBalancer("web")
	earlyClaim, _ := p.inside.disk("early", corev1.PersistentVolumeReclaimDelete)
	claim, volume := p.inside.disk("data", corev1.PersistentVolumeReclaimDelete)
	shoot, v := p.withInventory()
	p.Eventually(v.inventory).Should(HaveField("Assets", HaveLen(4)))
	// What goes in normal life drops out.
	p.inside.delete(early)
	p.inside.delete(earlyClaim)
	v.awaitInventory(asset("/web", v1alpha1.AssetAwaited, addressOf(web)), asset(volume.Name, v1alpha1.AssetAwaited, volume.Spec.CSI.VolumeHandle))
	v.beginDeletion(shoot)
	p.inside.delete(web)
	p.inside.delete(claim)
	v.awaitInventory(HaveField("State", v1alpha1.AssetGone), HaveField("State", v1alpha1.AssetGone))
	// By the teardown's turn, only what was saved is left of the confirmation.
	p.inside.run("delete events -n NAME --all")

	p.Expect(shoot.Delete(p.ctx)).To(Succeed())

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.teardown().Status.Steps).To(HaveEach(And(HaveField("Leftovers", BeEmpty()), HaveField("Attempts", ConsistOf(endedAs(v1alpha1.OutcomeSucceeded, "Clean"))))))
}
