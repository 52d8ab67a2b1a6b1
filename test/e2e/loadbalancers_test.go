package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/testcloud"
)

const (
	cleanupFinalizer  = "service.kubernetes.io/load-balancer-cleanup"
	loadBalancersStep = "loadBalancers: {quietPeriod: 1s}"
	gitOpsService     = "{apiVersion: v1, kind: Service, metadata: {namespace: NAME, name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}"
)

func testLoadBalancers(t *testing.T) {
	t.Run("C1 all are named and awaited, and nothing is stripped", testThreeLoadBalancers)
	t.Run("C2 without a fence, a recreated Service is reported", testRecreatedService)
	t.Run("an event confirms, and what has none is left over until a step resolves it", testLoadBalancerEvents)
	t.Run("what comes back reopens the step", testFinalCheck)
}

// ofAnotherController is for a Service that the cloud's own controller leaves alone.
func ofAnotherController(service *corev1.Service) {
	service.Spec.LoadBalancerClass = new("example.com/other")
}

func asset(object string, state v1alpha1.AssetState, ids ...string) OmegaMatcher {
	return And(HaveField("Object", HaveSuffix(object)), HaveField("State", state), HaveField("IDs", ConsistOf(ids)))
}

func testThreeLoadBalancers(t *testing.T) {
	p := paired(serial(t))
	held, going := p.inside.loadBalancer("held"), p.inside.loadBalancer("going")
	blank := p.inside.loadBalancer("blank", func(service *corev1.Service) { service.Annotations = map[string]string{testcloud.NoAddress: "true"} })
	p.inside.loadBalancer("plain", func(service *corev1.Service) { service.Spec.Type = corev1.ServiceTypeClusterIP })
	spared := p.inside.loadBalancer("spared", func(service *corev1.Service) {
		service.Labels = map[string]string{"shoot.gardener.cloud/no-cleanup": "true"}
	})
	resume := p.stallCloud()
	p.inside.delete(going)

	v := p.deleted(p.builtIn(loadBalancersStep))

	v.awaitMessage("0 gone, 3 left", "/held (held by finalizer "+cleanupFinalizer, addressOf(held), "/going", "/blank")
	v.expectHeld()
	p.Expect(v.record("a").Assets).To(ConsistOf(
		And(asset("/held", v1alpha1.AssetAwaited, addressOf(held)), HaveField("UID", held.UID)),
		asset("/going", v1alpha1.AssetAwaited, addressOf(going)), asset("/blank", v1alpha1.AssetAwaited)))
	for _, service := range []*corev1.Service{held, going, blank} {
		p.Expect(p.inside.get(service)()).To(Succeed())
		p.Expect(service).To(And(HaveField("Finalizers", ConsistOf(cleanupFinalizer)), HaveField("DeletionTimestamp", Not(BeNil()))))
	}

	resume()

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(cloud.LoadBalancers(p.name)).To(ConsistOf(addressOf(spared)))
	p.Expect(p.inside.names("services -n NAME")).To(ConsistOf("service/plain", "service/spared"))
	p.Expect(v.record("a")).To(And(HaveField("Removed", int32(3)), HaveField("Remaining", BeZero()), HaveField("Assets", HaveEach(HaveField("State", v1alpha1.AssetGone)))))
	p.Expect(v.status()).To(containAll("3 load balancers removed", "Kept: Service "+p.name+"/spared"))
	p.Expect(v.logs()).To(containAll("deleted Service "+p.name+"/held", "finalizer "+cleanupFinalizer+" was released"))
}

func testRecreatedService(t *testing.T) {
	p := paired(serial(t))
	stop := p.inside.gitOps(gitOpsService)
	p.Eventually(func() []string { return cloud.LoadBalancers(p.name) }).Should(HaveLen(1))

	v := p.deleted(p.builtIn("loadBalancers: {}"))

	p.Expect(v.ended("a", 1)).To(And(endedAs(v1alpha1.OutcomeFailed, "Recreated"), HaveField("Result.Message", containAll("recreated", "/web (field manager gitops)"))))
	v.expectHeld()
	stop()
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(cloud.LoadBalancers(p.name)).To(BeEmpty())
}

func (s *scenario) deletedLoadBalancerEvent(service *corev1.Service) {
	s.create(&corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: service.Namespace, GenerateName: service.Name + "."},
		InvolvedObject: corev1.ObjectReference{Kind: "Service", Namespace: service.Namespace, Name: service.Name, UID: service.UID},
		Reason:         "DeletedLoadBalancer", LastTimestamp: metav1.Now(),
	})
}

func testLoadBalancerEvents(t *testing.T) {
	p := paired(serial(t))
	confirmed, silent := p.inside.loadBalancer("confirmed", ofAnotherController), p.inside.loadBalancer("silent", ofAnotherController)
	p.inside.run(`patch service -n NAME silent --subresource=status -p {"status":{"loadBalancer":{"ingress":[{"ip":"192.0.2.7"}]}}}`)
	// Neither an event about an earlier load balancer counts, nor one about a namesake.
	p.inside.deletedLoadBalancerEvent(silent)
	namesake := silent.DeepCopy()
	namesake.UID = "another"

	v := p.deleted(
		p.builtIn("timeout: 12s, loadBalancers: {quietPeriod: 1s, confirmWithin: 25s}"),
		podStep("b", report(`{"resolved":[{"kind":"LoadBalancer","id":"192.0.2.7"}]}`)+untilSignalled, dependsOn("a")),
	)

	v.awaitMessage("/confirmed", "no DeletedLoadBalancer event yet")
	p.inside.awaitDeleted(silent)
	p.inside.deletedLoadBalancerEvent(namesake)
	p.inside.deletedLoadBalancerEvent(confirmed)
	p.Eventually(func() []v1alpha1.Asset { return v.record("a").Assets }).Should(ContainElement(asset("/confirmed", v1alpha1.AssetGone)))
	p.inside.run("delete events -n NAME --all")

	v.awaitStep("a", v1alpha1.StepIncomplete)
	step := v.step("a")
	p.Expect(step.Attempts[0]).To(endedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"))
	last := step.Attempts[len(step.Attempts)-1]
	p.Expect(last).To(endedAs(v1alpha1.OutcomeIncomplete, "LoadBalancersUnconfirmed"))
	p.Expect(last.Result.FinishedAt.Time).To(BeTemporally(">=", v.teardown().Spec.Cluster.DeletionTimestamp.Add(25*time.Second)))
	p.Expect(step.Leftovers).To(ConsistOf(v1alpha1.Thing{Kind: "LoadBalancer", ID: "192.0.2.7", Note: "Service " + p.name + "/silent"}))
	p.Expect(p.metrics()).To(ContainSubstring(p.expand(`teardown_stale_load_balancers_total{policy="NAME",step="a"} 1`)))
	v.signal(v.runningPod("b"))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(v.step("a").Message).To(ContainSubstring("another step has resolved that since"))

	for fields, phase := range map[string]v1alpha1.Phase{"confirmWithin: 1s": v1alpha1.PhaseIncomplete, "confirmation: None": v1alpha1.PhaseSucceeded} {
		p := paired(serial(t))
		p.inside.loadBalancer("web", ofAnotherController)
		p.deleted(p.builtIn("loadBalancers: {quietPeriod: 1s, " + fields + "}")).expectReleased(phase)
	}
}

func testFinalCheck(t *testing.T) {
	p := paired(serial(t))
	v := p.deleted(p.builtIn(loadBalancersStep), p.builtIn("name: b, "+sweepOf("cm")), podStep("last", untilSignalled, dependsOn("a", "b")))
	pod := v.runningPod("last")
	p.inside.loadBalancer("late")
	p.inside.apply(configMap("late", ""))

	v.signal(pod)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(cloud.LoadBalancers(p.name)).To(BeEmpty())
	p.Expect(p.inside.names("cm -n NAME late")).To(BeEmpty())
	for _, step := range []string{"a", "b"} {
		p.Expect(v.step(step).Attempts).To(HaveExactElements(
			HaveField("Check.Objection", And(HaveField("Reason", "CameBack"), HaveField("Message", ContainSubstring("/late")))),
			And(endedAs(v1alpha1.OutcomeSucceeded, "Clean"), HaveField("Check.Objection", BeNil()))))
	}
	p.Expect(v.everCreated()).To(HaveLen(1))
}
