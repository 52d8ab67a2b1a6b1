package integration

import (
	"context"
	"net"
	"strings"
	"sync"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"golang.org/x/net/dns/dnsmessage"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func observe(s *Scenario, steps ...v1alpha1.Step) *v1alpha1.TeardownPolicy {
	return s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{Mode: v1alpha1.ModeObserve, Steps: steps})
}

func on(provider string) func(*gardenlet.Shoot) {
	return func(shoot *gardenlet.Shoot) { shoot.Spec.Provider.Type = provider }
}

func workerless(shoot *gardenlet.Shoot) { shoot.Spec.Provider.Workers = nil }

func expectNoCondition(s *Scenario, shoot *gardenlet.Shoot) {
	s.Consistently(func() ([]gardencorev1beta1.Condition, error) {
		extension := ExtensionOf(shoot)
		err := s.Get(extension)()
		return extension.Status.Conditions, err
	}).Should(BeEmpty())
}

func TestOnlyAPolicyThatObservesNeedsNoSteps(t *testing.T) {
	s := parallel(t)

	s.AwaitValid(observe(s), metav1.ConditionTrue, "")

	s.Expect(s.Env.Client.Create(s.Ctx, &v1alpha1.TeardownPolicy{ObjectMeta: metav1.ObjectMeta{Name: s.Name + "-2"}})).
		To(MatchError(ContainAll("spec.steps", "steps are required, unless mode is Observe")))
}

func TestWhatAnObserverCannotAskIsNotCheckedAndTheShootShowsNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ step, provider, cause string }{
		"an unknown provider": {"", "alicloud", "the cluster's provider is alicloud"},
		"missing credentials": {"", "aws", "cloudprovider"},
		"an invalid policy":   {"volumes: {}", "aws", "a step may only read"},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallel(t)
			if test.step == "" {
				observe(s)
			} else {
				observe(s, s.BuiltIn(test.step))
			}
			shoot, v := s.Shoot(on(test.provider))
			v.AwaitReadiness("ReadyWithWarnings", "would end not checked", test.cause)
			expectNoCondition(s, shoot)

			s.Expect(shoot.Delete(s.Ctx)).To(Succeed())

			v.ExpectReleased(v1alpha1.PhaseIncomplete)
			s.Expect(v.Step("cloud").Message).To(ContainAll("not checked", test.cause))
			s.Expect(v.EverCreated()).To(BeEmpty())
		})
	}
}

func TestAnEnforcedCloudStepBlocksNeitherAnUnknownProviderNorAWorkerlessShoot(t *testing.T) {
	s, other := parallel(t), another(t)
	for _, each := range []*Scenario{s, other} {
		each.Policy(each.BuiltIn("cloud: {action: Delete}"))
	}
	unknown, v := s.Shoot(on("alicloud"))
	bare, w := other.Shoot(on("aws"), workerless)
	v.AwaitReadiness("ReadyWithWarnings", "alicloud")
	w.AwaitReadiness("Ready")

	s.Expect(unknown.Delete(s.Ctx)).To(Succeed())
	s.Expect(bare.Delete(s.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeIncomplete, "CloudNotChecked"))
	w.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(w.Status()).To(ContainAll("nothing was checked", "a workerless Shoot has no cloud to check"))
}

func TestOnAzureARetainedDiskIsCalledDestroyedAndALeakIsNamed(t *testing.T) {
	p := inOwnCluster(t)
	observe(p.Scenario)
	p.PolicyNamed(p.Name+"-volumes", v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{p.BuiltIn(VolumesStep)}})
	shoot, v := p.ShootWithAPIServer(p.Kubeconfig(), on("azure"))
	handle := "/subscriptions/1/resourceGroups/" + shoot.Status.TechnicalID + "/providers/Microsoft.Compute/disks/archive"
	p.Inside.Apply("{apiVersion: v1, kind: PersistentVolume, metadata: {name: NAME}, spec: {capacity: {storage: 1Gi}, " +
		"accessModes: [ReadWriteOnce], persistentVolumeReclaimPolicy: Retain, csi: {driver: disk.csi.azure.com, volumeHandle: " + handle + "}}}")
	p.Inside.DiscardLater(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: p.Name}})
	service := p.Inside.LoadBalancer("web")
	v.AwaitReadiness("ReadyWithWarnings", "the Azure resource group destroys", "PersistentVolume "+p.Name)
	v.AwaitInventory(HaveField("State", v1alpha1.AssetKept), HaveField("IDs", ConsistOf(AddressOf(service))))
	before := v.Teardown().ResourceVersion
	expectNoCondition(p.Scenario, shoot)
	p.Expect(v.Teardown().ResourceVersion).To(Equal(before), "a list that shows nothing new is not saved")
	v.BeginDeletion(shoot)
	p.StallCloud()
	p.Inside.Force(service)

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Message()).To(ContainAll("NotChecked azure", AddressOf(service), "the Azure resource group destroys"))
	for _, view := range []string{v.Status(), verified(v), v.Kubectl("teardown", "report", v.Teardown().Name, "-o", "html")} {
		p.Expect(view).To(And(ContainAll("Destroyed", handle), Not(MatchRegexp(`Kept[:<]|1 kept|is kept`))))
	}
}

// zone is all of DNS for this process. Each value is an address, or the target of an alias.
var zone sync.Map

func init() {
	net.DefaultResolver.PreferGo = true
	net.DefaultResolver.Dial = func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go answerDNS(far)
		return near, nil
	}
}

// answerDNS answers one query, as over TCP.
func answerDNS(connection net.Conn) {
	defer connection.Close()
	var message dnsmessage.Message
	query := make([]byte, 1024)
	if length, err := connection.Read(query); err != nil || message.Unpack(query[2:length]) != nil {
		return
	}
	question := message.Questions[0]
	_, parent, _ := strings.Cut(question.Name.String(), ".")
	value, found := zone.Load(question.Name.String())
	if !found {
		value, found = zone.Load("*." + parent)
	}
	message.Response, message.RecursionAvailable, message.Additionals = true, true, nil
	answer := func(body dnsmessage.ResourceBody) {
		message.Answers = []dnsmessage.Resource{
			{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: body},
		}
	}
	switch target, _ := value.(string); {
	case !found:
		message.RCode = dnsmessage.RCodeNameError
	case target == "broken":
		message.RCode = dnsmessage.RCodeServerFailure
	case net.ParseIP(target) == nil:
		if answer(&dnsmessage.CNAMEResource{CNAME: dnsmessage.MustNewName(target)}); question.Type != dnsmessage.TypeCNAME {
			message.RCode = dnsmessage.RCodeNameError // its target is gone
		}
	case question.Type == dnsmessage.TypeA:
		answer(&dnsmessage.AResource{A: [4]byte(net.ParseIP(target).To4())})
	}
	packed, _ := message.Pack()
	_, _ = connection.Write(append([]byte{byte(len(packed) >> 8), byte(len(packed))}, packed...))
}

func TestTheNamesOfDNSEntriesAreRecordedAndThoseThatStillExistAreReported(t *testing.T) {
	p := inSharedCluster(t)
	p.Apply(
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: dnsentries.dns.gardener.cloud}, " +
			"spec: {group: dns.gardener.cloud, scope: Namespaced, names: {kind: DNSEntry, plural: dnsentries}, versions: [{name: v1alpha1, " +
			"served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}",
	)
	p.Run("wait --for=condition=Established crd/dnsentries.dns.gardener.cloud")
	observe(p.Scenario, p.BuiltIn("name: cloud, cloud: {}, timeout: 2s"))
	shoot, v := p.ShootWithAPIServer(p.Kubeconfig(), workerless)
	entry := func(name, dnsName, provider string) string {
		return Labelled("dns.gardener.cloud/v1alpha1", "DNSEntry", shoot.Status.TechnicalID+"/"+name, "",
			"spec: {dnsName: '"+dnsName+"'}, status: {provider: '"+provider+"'}")
	}
	p.Apply(
		entry("gone", "gone.example.com", "p"),
		entry("address", "address.example.com", "p"),
		entry("alias", "alias.example.com", "p"),
		entry("wildcard", "*.apps.example.com", "p"),
		entry("covered", "covered.others.example.com", "p"),
		entry(
			"stuck",
			"stuck.example.com",
			"p",
		),
		entry("broken", "broken.example.com", "p"),
		entry("refused", "others.example.com", ""),
	)
	for name, value := range map[string]string{
		"address.example.com.": "192.0.2.1", "alias.example.com.": "deleted-balancer.example.net.", "*.apps.example.com.": "192.0.2.2",
		"*.others.example.com.": "192.0.2.3", "others.example.com.": "192.0.2.4", "broken.example.com.": "broken",
	} {
		zone.Store(name, value)
	}
	p.Eventually(v.Inventory).Should(HaveField("DNSNames", HaveLen(7)))
	v.BeginDeletion(shoot)
	p.Run("delete dnsentries gone address alias wildcard covered broken refused -n " + shoot.Status.TechnicalID)

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	p.Expect(v.Step("cloud").Leftovers).To(ConsistOf(
		HaveField("ID", "address.example.com"), HaveField("ID", "*.apps.example.com"),
		And(HaveField("ID", "alias.example.com"), HaveField("Note", ContainSubstring("deleted-balancer"))),
		And(HaveField("ID", "stuck.example.com"), HaveField("Note", "its DNSEntry still exists")),
		And(HaveField("Kind", "NotChecked"), HaveField("Note", ContainSubstring("broken.example.com")))))
}
