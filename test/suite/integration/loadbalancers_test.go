package integration

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/inprocess"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/testcloud"
)

// ofAnotherController is for a Service that the cloud's own controller leaves alone.
func ofAnotherController(service *corev1.Service) {
	service.Spec.LoadBalancerClass = new("example.com/other")
}

func TestEveryLoadBalancerIsNamedAndAwaitedAndNothingIsStripped(t *testing.T) {
	p := inOwnCluster(t)
	held, going := p.Inside.LoadBalancer("held"), p.Inside.LoadBalancer("going")
	blank := p.Inside.LoadBalancer("blank",
		func(service *corev1.Service) { service.Annotations = map[string]string{testcloud.NoAddress: "true"} })
	p.Inside.LoadBalancer("plain", func(service *corev1.Service) { service.Spec.Type = corev1.ServiceTypeClusterIP })
	spared := p.Inside.LoadBalancer("spared", func(service *corev1.Service) {
		service.Labels = map[string]string{"shoot.gardener.cloud/no-cleanup": "true"}
	})
	resume := p.StallCloud()
	p.Inside.Delete(going)

	v := p.Deleted(p.BuiltIn(LoadBalancersStep))

	v.AwaitMessage("0 gone, 3 left", "/held (held by finalizer "+CleanupFinalizer, AddressOf(held), "/going", "/blank")
	v.ExpectHeld()
	p.Expect(v.Record("a").Assets).To(ConsistOf(
		And(Asset("/held", v1alpha1.AssetAwaited, AddressOf(held)), HaveField("UID", held.UID)),
		Asset("/going", v1alpha1.AssetAwaited, AddressOf(going)), Asset("/blank", v1alpha1.AssetAwaited),
		Asset("/spared", v1alpha1.AssetKept, AddressOf(spared))))
	for _, service := range []*corev1.Service{held, going, blank} {
		p.Expect(p.Inside.Get(service)()).To(Succeed())
		p.Expect(service).
			To(And(HaveField("Finalizers", ConsistOf(CleanupFinalizer)), HaveField("DeletionTimestamp", Not(BeNil()))))
	}

	resume()

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Cloud.LoadBalancers(p.Name)).To(ConsistOf(AddressOf(spared)))
	p.Expect(p.Inside.Names("services -n NAME")).To(ConsistOf("service/plain", "service/spared"))
	p.Expect(v.Record("a")).
		To(And(HaveField("Removed", int32(3)), HaveField("Remaining", BeZero()), HaveField("Assets", HaveEach(Or(HaveField("State", v1alpha1.AssetGone), HaveField("UID", spared.UID))))))
	p.Expect(v.Status()).To(ContainAll("3 load balancers removed", "Kept: Service "+p.Name+"/spared"))
	p.Expect(v.Logs()).To(ContainAll("deleted Service "+p.Name+"/held", "is gone: a DeletedLoadBalancer event says so"))
}

func TestWithoutAFenceARecreatedServiceIsReported(t *testing.T) {
	p := inOwnCluster(t)
	stop := gitOps(p.Inside, gitOpsService)
	p.Eventually(func() []string { return p.Cloud.LoadBalancers(p.Name) }).Should(HaveLen(1))

	v := p.Deleted(p.BuiltIn("loadBalancers: {}"))

	p.Expect(v.Ended("a", 1)).
		To(And(EndedAs(v1alpha1.OutcomeFailed, "Recreated"), HaveField("Result.Message", ContainAll("recreated", "/web (field manager gitops)"))))
	v.ExpectHeld()
	stop()
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Cloud.LoadBalancers(p.Name)).To(BeEmpty())
}

func deletedLoadBalancerEvent(s *Scenario, service *corev1.Service) {
	s.Create(&corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: service.Namespace, GenerateName: service.Name + "."},
		InvolvedObject: corev1.ObjectReference{
			Kind: "Service", Namespace: service.Namespace, Name: service.Name, UID: service.UID,
		},
		Reason:        "DeletedLoadBalancer",
		LastTimestamp: metav1.Now(),
	})
}

func TestAnEventConfirmsALoadBalancerAndOneWithoutIsLeftOver(t *testing.T) {
	p := inOwnCluster(t)
	confirmed, silent := p.Inside.LoadBalancer("confirmed", ofAnotherController), p.Inside.LoadBalancer("silent",
		ofAnotherController)
	p.Inside.Run(
		`patch service -n NAME silent --subresource=status -p {"status":{"loadBalancer":{"ingress":[{"ip":"192.0.2.7"}]}}}`)
	// Neither an event about an earlier load balancer counts, nor one about a namesake.
	deletedLoadBalancerEvent(p.Inside, silent)
	namesake := silent.DeepCopy()
	namesake.UID = "another"

	v := p.Deleted(p.BuiltIn("timeout: 8s, loadBalancers: {quietPeriod: 1s, confirmWithin: 16s}"))

	v.AwaitMessage("/confirmed", "no DeletedLoadBalancer event yet")
	p.Inside.AwaitDeleted(silent)
	deletedLoadBalancerEvent(p.Inside, namesake)
	deletedLoadBalancerEvent(p.Inside, confirmed)
	p.Eventually(func() []v1alpha1.Asset { return v.Record("a").Assets }).
		Should(ContainElement(Asset("/confirmed", v1alpha1.AssetGone)))
	p.Inside.Run("delete events -n NAME --all")

	v.AwaitStep("a", v1alpha1.StepIncomplete)
	step := v.Step("a")
	p.Expect(step.Attempts[0]).To(EndedAs(v1alpha1.OutcomeTimedOut, "DeadlineExceeded"))
	last := step.Attempts[len(step.Attempts)-1]
	p.Expect(last).To(EndedAs(v1alpha1.OutcomeIncomplete, "LoadBalancersUnconfirmed"))
	p.Expect(last.Result.FinishedAt.Time).
		To(BeTemporally(">=", v.Teardown().Spec.Cluster.DeletionTimestamp.Add(16*time.Second)))
	p.Expect(step.Leftovers).
		To(ConsistOf(v1alpha1.Thing{Kind: "LoadBalancer", ID: "192.0.2.7", Note: "Service " + p.Name + "/silent"}))
	p.Eventually(inprocess.Metrics).
		Should(ContainSubstring(p.Expand(`teardown_stale_load_balancers_total{policy="NAME",step="a"} 1`)))
	v.ExpectReleased(v1alpha1.PhaseIncomplete)

	for fields, phase := range map[string]v1alpha1.Phase{"confirmWithin: 1s": v1alpha1.PhaseIncomplete, "confirmation: None": v1alpha1.PhaseSucceeded} {
		p := NewPair(another(t), p.Inside.Env)
		p.Inside.LoadBalancer("web", ofAnotherController)
		p.Deleted(p.BuiltIn("loadBalancers: {quietPeriod: 1s, " + fields + "}")).ExpectReleased(phase)
	}
}

func TestWhatComesBackReopensItsStep(t *testing.T) {
	p := inOwnCluster(t)
	last := p.Task()
	v := p.Deleted(p.BuiltIn(LoadBalancersStep), p.BuiltIn("name: b, "+SweepOf("cm")),
		last.Step("last", DependsOn("a", "b")))
	v.AwaitStep("last", v1alpha1.StepRunning)
	p.Inside.LoadBalancer("late")
	p.Inside.Apply(ConfigMap("late", ""))

	last.Finish()

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(p.Cloud.LoadBalancers(p.Name)).To(BeEmpty())
	p.Expect(p.Inside.Names("cm -n NAME late")).To(BeEmpty())
	for _, step := range []string{"a", "b"} {
		p.Expect(v.Step(step).Attempts).To(HaveExactElements(
			HaveField("Check.Objection", And(HaveField("Reason", "CameBack"), HaveField("Message", ContainSubstring("/late")))),
			And(EndedAs(v1alpha1.OutcomeSucceeded, "Clean"), HaveField("Check.Objection", BeNil()))))
	}
	p.Expect(v.Step("last").Attempts).To(HaveLen(1))
}

const awsFinalizer = "service.k8s.aws/resources"

func heldByAWS(service *corev1.Service) { service.Finalizers = []string{awsFinalizer} }

func awaitEvent(s *Scenario, reason string) {
	s.T.Helper()
	s.Eventually(s.Names).WithArguments("events -n NAME --field-selector=reason=" + reason).ShouldNot(BeEmpty())
}

func TestAServiceIsAwaitedUntilItsLastFinalizerIsReleased(t *testing.T) {
	p := inOwnCluster(t)
	p.Inside.LoadBalancer("web", heldByAWS)

	v := p.Deleted(p.BuiltIn(LoadBalancersStep))

	awaitEvent(p.Inside, "DeletedLoadBalancer")
	v.ExpectHeld()
	v.AwaitMessage("/web (held by finalizer " + awsFinalizer)
	p.Inside.SetFinalizers("service -n NAME web")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestTheCloudsComplaintIsQuotedAndAStrippedFinalizerThenConfirmsNothing(t *testing.T) {
	p := inOwnCluster(t)
	web := p.Inside.LoadBalancer("web")
	p.Cloud.Refuse(p.Name, "OperationNotPermitted: deletion protection is on")
	v := p.Deleted(p.BuiltIn("loadBalancers: {quietPeriod: 1s, confirmWithin: 1h}"))
	v.AwaitMessage("/web", "SyncLoadBalancerFailed", "deletion protection is on")

	p.Inside.Patch(web, StripFinalizers)

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Step("a").Leftovers).
		To(ConsistOf(And(HaveField("ID", AddressOf(web)), HaveField("Note", ContainSubstring("deletion protection is on")))))
}

func TestReadinessForeseesAWaitForAnEventThatMayNeverCome(t *testing.T) {
	p := inOwnCluster(t)
	p.Inside.LoadBalancer("metal", ofAnotherController)
	p.Policy(p.BuiltIn(LoadBalancersStep))

	v := p.Cluster()

	v.AwaitReadiness("LoadBalancersUnconfirmable", "Service "+p.Name+"/metal", "2h", "confirmation: None")
	p.Policy(p.BuiltIn("loadBalancers: {confirmation: None}"))
	v.AwaitReadiness("Ready")
}
