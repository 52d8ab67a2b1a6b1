package conformance

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// hostileName is what a tenant has written into a tag of its disk.
const hostileName = "=1+1\nSucceeded: <script>alert(1)</script>\u202e"

// rollout follows docs/gardener.md, with that page's values.
type rollout struct {
	*landscape
	installation *gardencorev1beta1.ControllerInstallation
	aws          *awscloud.Cloud
	// endpoint is where the seed's pods find the mock of AWS.
	endpoint string
}

func testRollout(l *landscape, installation *gardencorev1beta1.ControllerInstallation) {
	mock, err := awscloud.Start(l.ctx, io.Discard)
	l.Expect(errors.Join(err, l.LoadCloudTool(l.ctx))).To(Succeed())
	defer mock.Stop()
	bridge, err := l.Bridge(strings.TrimPrefix(mock.Endpoint, "http://"))
	l.Expect(err).NotTo(HaveOccurred())
	defer bridge.Close()
	r := rollout{l, installation, mock, strings.Replace(bridge.URL(), "https", "http", 1)}
	l.createInGarden(l.read("test/suite/conformance/testdata/providers.yaml"))
	l.createProjectRoles()
	run := func(name string, test func(rollout)) {
		if !l.t.Run(name, func(t *testing.T) { test(rollout{l.in(t), installation, mock, r.endpoint}) }) {
			l.t.FailNow() // each stage builds on the one before
		}
	}

	run("one value observes every Shoot, and blocks none", testObserving)
	run("a policy enforces on one provider", testEnforcing)
	run("backing out leaves no Shoot held", testBackingOut)
	run("a project's member verifies a receipt after the seed is gone", testOwnersProof)
}

// documentedValues gives the block of the page that begins with this file's name.
func (r rollout) documentedValues(file string) string {
	page, err := os.ReadFile(filepath.Join(root, "docs", "gardener.md"))
	r.Expect(err).NotTo(HaveOccurred())
	block := regexp.MustCompile("(?s)```yaml\n# " + file + "\n(.*?)```").FindSubmatch(page)
	r.Expect(block).NotTo(BeNil())
	return string(block[1])
}

// register generates and applies the registration, and waits until the seed has these policies.
func (r rollout) register(values string, policies ...string) {
	dir := r.t.TempDir()
	r.Expect(tools.Run(tools.Go(r.ctx, root, "run", "./hack/registration", "-registry=localhost", "-values="+r.save([]byte(values)), "-out="+dir))).
		To(Succeed())
	for _, object := range r.read(filepath.Join(dir, "controller-registration.yaml")) {
		stored := object.DeepCopy()
		r.Expect(r.garden.Get(r.ctx, client.ObjectKeyFromObject(object), stored)).To(Succeed())
		if strings.HasPrefix(object.GetKind(), "Controller") { // only these have the values
			object.SetResourceVersion(stored.GetResourceVersion())
			r.Expect(r.garden.Update(r.ctx, object)).To(Succeed())
		}
	}
	r.settle(r.installation)
	release := &resourcesv1alpha1.ManagedResource{}
	r.Expect(r.client.Get(r.ctx, client.ObjectKey{Namespace: "garden", Name: r.installation.Name}, release)).To(Succeed())
	r.kubectl(fmt.Sprintf("wait -n garden --timeout=3m --for=jsonpath={.status.observedGeneration}=%d managedresource/%s",
		release.Generation, release.Name))
	r.kubectl("rollout status --timeout=3m -n extension-" + release.Name + " deployment/" + localcluster.Release)
	r.Eventually(func() []string {
		return strings.Fields(r.kubectl("get teardownpolicies -o jsonpath={.items[*].metadata.name}"))
	}).Should(ConsistOf(policies))
}

// observeTheMock only replaces the address of AWS in the policy that the one value brings.
func (r rollout) observeTheMock() string {
	return "  observe: {steps: [{name: cloud, cloud: {endpoint: '" + r.endpoint + "'}}]}\n"
}

// plainShoot does not name the extension.
func (r rollout) plainShoot(name, provider string, workerless bool) *shoot {
	objects := r.read("test/suite/conformance/testdata/shoot.yaml")
	objects[0].SetName(name)
	spec := objects[0].Object["spec"].(map[string]any)
	spec["cloudProfile"], spec["credentialsBindingName"] = map[string]any{"name": provider}, provider
	spec["provider"].(map[string]any)["type"] = provider
	if workerless {
		delete(spec["provider"].(map[string]any), "workers")
		delete(spec, "credentialsBindingName")
		delete(spec, "networking")
	}
	s := r.adopt(objects)
	s.reconcile()
	s.await(v1alpha1.PhaseArmed, "")
	return s
}

// awsShoot has an account of its own, with a disk that will leak.
func (r rollout) awsShoot(
	name string,
	prepare func(_ *awscloud.Account, disk string),
) (_ *shoot, _ *awscloud.Account, disk string) {
	account, id := r.aws.NewAccount(func(err error) { r.t.Error(err) }), "shoot--dev--"+name
	account.PlantNetwork(awscloud.Tags{"kubernetes.io/cluster/" + id: "1"})
	disk = account.PlantVolume(id, hostileName)
	prepare(account, disk)
	r.Expect(r.client.Create(r.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: id}})).To(Succeed())
	r.Expect(r.client.Create(r.ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: id, Name: "cloudprovider"}, StringData: account.Credentials(),
	})).To(Succeed())
	return r.plainShoot(name, "aws", false), account, disk
}

// deleteUnnoticed expects that gardenlet finds no condition to copy to the Shoot, and no error code.
func (s *shoot) deleteUnnoticed(phase v1alpha1.Phase) {
	s.t.Helper()
	s.Eventually(s.teardown).Should(HaveField("Status.Conditions",
		ContainElement(And(HaveField("Type", v1alpha1.ConditionReady), HaveField("Status", metav1.ConditionTrue)))))
	extensions := func() []extensionsv1alpha1.Extension {
		var list extensionsv1alpha1.ExtensionList
		s.Expect(s.client.List(s.ctx, &list, client.InNamespace(s.flows.Status.TechnicalID))).To(Succeed())
		return list.Items
	}
	s.Consistently(extensions).Should(And(HaveLen(2), HaveEach(HaveField("Status.Conditions", BeEmpty()))))
	s.delete()
	s.Eventually(func() []extensionsv1alpha1.Extension {
		s.Expect(s.teardown().Status.Phase).NotTo(Equal(v1alpha1.PhaseBlocked))
		left := extensions()
		for _, extension := range left {
			s.Expect(extension.Status).To(And(HaveField("Conditions", BeEmpty()),
				HaveField("LastError", Or(BeNil(), HaveField("Codes", BeEmpty())))))
		}
		return left
	}).Should(HaveLen(1))
	s.Expect(s.flows.DeleteControlPlane(s.ctx)).To(Succeed())
	s.finish(phase)
}

// published is what an operator reads in the garden.
func (r rollout) published(name string) (status string) {
	r.t.Helper()
	r.Eventually(func() (err error) {
		status, err = r.try("", "teardown status "+name+" --kubeconfig "+r.gardenKubeconfig)
		return err
	}).Should(Succeed())
	return status
}

func testObserving(r rollout) {
	r.register(r.documentedValues("observe.yaml")+"policies:\n"+r.observeTheMock(), "observe")
	r.kubectl(
		"wait --for=jsonpath={.status.readyReplicas}=2 -n extension-" + r.installation.Name + " deployment/" + localcluster.Release,
	)
	leaky, account, disk := r.awsShoot("leaky", func(*awscloud.Account, string) {})
	broken, _, _ := r.awsShoot("broken", func(account *awscloud.Account, _ string) {
		account.Inject(
			awscloud.Fault{Call: "sts:GetCallerIdentity", Times: awscloud.Always, Status: 403, Code: "InvalidClientTokenId"},
		)
	})
	azure, workerless := r.plainShoot("azure", "azure", false), r.plainShoot("workerless", "aws", true)

	// The seed has no token for the garden yet.
	leaky.deleteUnnoticed(v1alpha1.PhaseIncomplete)
	r.Expect(r.kubectl("get teardownreceipts -A -o name --kubeconfig " + r.gardenKubeconfig)).To(BeEmpty())
	r.grantGardenAccess("extension-" + r.installation.Name)
	broken.deleteUnnoticed(v1alpha1.PhaseIncomplete)
	azure.deleteUnnoticed(v1alpha1.PhaseIncomplete)
	workerless.deleteUnnoticed(v1alpha1.PhaseSucceeded)

	r.Expect(account.Exists(disk)).To(BeTrue())
	r.Expect(r.published("leaky")).To(And(ContainSubstring("Looked in: account "+account.ID+", region "+awscloud.Region),
		ContainSubstring("Left: Volume "+disk), MatchRegexp(`Seed: +local`)))
	for name, says := range map[string]string{
		"broken": "not checked: .*InvalidClientTokenId", "azure": "not checked: .*provider is azure",
		"workerless": "(?s)nothing was checked.*has no cloud to check",
	} {
		r.Expect(r.published(name)).To(And(MatchRegexp(says), Not(ContainSubstring("Looked in"))))
	}
}

func testEnforcing(r rollout) {
	values := strings.Replace(
		r.documentedValues("enforce.yaml"),
		"action: Delete",
		"action: Delete, endpoint: '"+r.endpoint+"'",
		1,
	)
	r.register(values+r.observeTheMock(), "observe", "aws-leaks")
	var balancer []string
	cleaned, account, _ := r.awsShoot("cleaned", func(account *awscloud.Account, disk string) {
		account.Remove(disk)
		balancer = account.PlantClassicLoadBalancer("shoot--dev--cleaned", "shop/web").IDs()
	})
	other := r.plainShoot("other", "azure", false)

	cleaned.deleteUnnoticed(v1alpha1.PhaseSucceeded)
	other.deleteUnnoticed(v1alpha1.PhaseIncomplete)

	r.Expect(account.Existing(balancer...)).To(BeEmpty())
	r.Expect(r.published("cleaned")).To(And(ContainSubstring("Deleted: LoadBalancer "), Not(ContainSubstring("Left:"))))
	r.Expect(r.published("other")).NotTo(ContainSubstring("aws-leaks"))
}

func testBackingOut(r rollout) {
	s, account, disk := r.awsShoot("spared", func(*awscloud.Account, string) {})

	r.register(r.documentedValues("off.yaml"))
	s.reconcile()

	r.Expect(r.kubectl("get extensions.extensions.gardener.cloud -o name -n " + s.flows.Status.TechnicalID)).To(BeEmpty())
	r.Eventually(s.teardown).Should(HaveField("Name", BeEmpty()))
	s.delete()
	r.Expect(s.flows.AwaitRelease(r.ctx)).To(Succeed())
	r.Expect(account.Exists(disk)).To(BeTrue())
}

func testOwnersProof(r rollout) {
	member, stranger := r.member(
		"dev",
		gardencorev1beta1.ProjectMemberAdmin,
	), r.member(
		"other",
		gardencorev1beta1.ProjectMemberAdmin,
	)
	as := func(kubeconfig, stdin, line string) (string, error) {
		return r.try(stdin, line+" --kubeconfig "+kubeconfig)
	}
	refusal := func(kubeconfig, stdin, line string) error {
		_, err := as(kubeconfig, stdin, line)
		return err
	}
	r.Expect(r.Down(r.ctx)).To(Succeed())
	r.Expect(refusal(r.Kubeconfig, "", "get namespaces")).To(HaveOccurred())

	var receipt string
	r.Eventually(func() (err error) {
		receipt, err = as(member, "", "teardown report leaky -n garden-dev -o signed")
		return err
	}).Should(Succeed())

	r.Expect(as(member, receipt, "teardown verify -")).To(And(ContainSubstring("The signature is valid"),
		ContainSubstring("of seed local"), ContainSubstring("the owner's"), ContainSubstring("Left: Volume vol-")))
	r.Expect(refusal(member, strings.Replace(receipt, `"payload":"eyJf`, `"payload":"eyJg`, 1), "teardown verify -")).
		To(MatchError(ContainSubstring("the receipt has been changed")))
	r.Expect(as(stranger, "", "teardown list -n garden-other")).NotTo(ContainSubstring("leaky"))
	for _, attempt := range [][2]string{
		{stranger, "teardown report leaky -n garden-dev -o signed"},
		{stranger, "get teardownreceipts -n garden-dev"},
		{member, "get teardownreceipts -n teardown-receipts"},
		{member, "delete teardownreceipts --all -n garden-dev"},
	} {
		r.Expect(refusal(attempt[0], "", attempt[1])).
			To(MatchError(Or(ContainSubstring("forbidden"), ContainSubstring("may not"))))
	}
	for _, kubeconfig := range []string{member, r.gardenKubeconfig} {
		for _, line := range []string{"teardown status leaky", "teardown leftovers", "teardown leftovers -o csv"} {
			r.Expect(as(kubeconfig, "", line+" -n garden-dev")).To(And(ContainSubstring("<script>"),
				Not(MatchRegexp(`(?m)^Succeeded: |(^|,)"?=1`)), Not(ContainSubstring("\u202e"))))
		}
	}
}
