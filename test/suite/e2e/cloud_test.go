package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/controlplane"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gcpcloud"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

var loadCloudTool = sync.OnceValue(func() error { return shared.LoadCloudTool(context.Background()) })

// leakyCloud is one account of a test cloud.
type leakyCloud struct {
	provider, region, account, driver string
	credentials                       map[string]string
	// settings are those that the step needs beyond its action.
	settings string

	plantLoadBalancer func(clusterID, service string) (ids []string, address corev1.LoadBalancerIngress)
	plantDisk         func(clusterID, volume string) (id string)
	existing          func(ids ...string) []string
}

// withoutControllers gives a dying cluster in which nothing removes a load balancer or a disk.
func withoutControllers(t *testing.T) *Pair {
	s := serial(t)
	ctx, cancel := context.WithCancel(context.Background())
	plane, err := controlplane.Start(ctx, shared.Tools)
	t.Cleanup(func() {
		cancel()
		s.Expect(plane.Stop()).To(Succeed())
	})
	s.Expect(errors.Join(err, loadCloudTool())).To(Succeed())
	dying, err := Connect(ctx, plane.Endpoint)
	s.Expect(err).NotTo(HaveOccurred())
	return NewPair(s, dying)
}

func reachable(s *Scenario, address string) string {
	return strings.TrimPrefix(s.BridgeTo(strings.TrimPrefix(address, "http://")).URL(), "https://")
}

func cloudSecret(namespace, name string, data map[string]string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, StringData: data}
}

func (c leakyCloud) service(inside *Scenario, clusterID, name string) (*corev1.Service, []string) {
	ids, address := c.plantLoadBalancer(clusterID, inside.Name+"/"+name)
	service := inside.NewService(name)
	service.Finalizers = []string{CleanupFinalizer}
	inside.Create(service)
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{address}
	inside.Expect(inside.Env.Client.Status().Update(inside.Ctx, service)).To(Succeed())
	return service, ids
}

func (c leakyCloud) volume(
	inside *Scenario,
	name, handle string,
	policy corev1.PersistentVolumeReclaimPolicy,
) *corev1.PersistentVolume {
	claim := inside.NewClaim(name)
	inside.Create(claim)
	volume := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{
			Name:       name,
			Finalizers: []string{"external-provisioner.volume.kubernetes.io/finalizer"},
		},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes:                   claim.Spec.AccessModes,
			Capacity:                      claim.Spec.Resources.Requests,
			PersistentVolumeReclaimPolicy: policy,
			ClaimRef:                      &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: c.driver, VolumeHandle: handle},
			},
		},
	}
	inside.Create(volume)
	return volume
}

// testLeaksOfAShoot has the policy of the README, and with inCluster the steps whose leftovers it resolves.
func testLeaksOfAShoot(p *Pair, c leakyCloud, inCluster bool) {
	steps := []v1alpha1.Step{p.BuiltIn("name: leaks, cloud: {action: Delete" + c.settings + "}")}
	if inCluster {
		steps[0].DependsOn = []string{"a", "b"}
		steps = append(steps, p.BuiltIn(LoadBalancersStep), p.BuiltIn("name: b, "+VolumesStep))
	}
	p.Policy(steps...)
	// The certificate of a control plane without a node does not have the bridge's address.
	kubeconfig := bytes.Replace(
		p.Kubeconfig(),
		[]byte("    server:"),
		[]byte("    tls-server-name: 127.0.0.1\n    server:"),
		1,
	)
	shoot, v := p.ShootWithAPIServer(kubeconfig, func(shoot *gardenlet.Shoot) {
		shoot.Spec.Provider.Type, shoot.Spec.Region = c.provider, c.region
	})
	id := shoot.Status.TechnicalID
	p.Create(cloudSecret(id, "cloudprovider", c.credentials))
	web, balancer := c.service(p.Inside, id, "web")
	leaked, retained, neighbours := c.plantDisk(id, "data"), c.plantDisk(id, "archive"), c.plantDisk(id+"2", "logs")
	data := c.volume(p.Inside, "data", leaked, corev1.PersistentVolumeReclaimDelete)
	archive := c.volume(p.Inside, "archive", retained, corev1.PersistentVolumeReclaimRetain)
	// Its disk has gone, although nothing in the cluster will say so.
	unconfirmed := c.volume(
		p.Inside,
		"gone",
		path.Join(path.Dir(leaked), strings.Map(zeroed, path.Base(leaked))),
		corev1.PersistentVolumeReclaimDelete,
	)
	everything := append([]string{leaked, retained, neighbours}, balancer...)
	p.Eventually(v.Inventory).Should(HaveField("Assets", And(HaveLen(4), HaveEach(HaveField("IDs", Not(BeEmpty()))))))
	p.Expect(p.Kubectl("teardown", "plan", v.Teardown().Name)).
		To(ContainAll("in account "+c.account, "would delete", leaked, balancer[0], "meant to stay"))
	p.Expect(c.existing(everything...)).To(ConsistOf(everything))
	v.BeginDeletion(shoot)
	p.Inside.Force(web)
	for _, volume := range []*corev1.PersistentVolume{data, archive, unconfirmed} {
		p.Inside.Force(volume)
	}
	p.Inside.Run("delete pvc -n NAME --all")

	p.Expect(shoot.Delete(p.Ctx)).To(Succeed())

	p.Expect(shoot.AwaitRelease(p.Ctx)).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	p.Expect(c.existing(everything...)).To(ConsistOf(retained, neighbours))
	p.Expect(v.Ended("leaks", 1)).To(EndedAs(v1alpha1.OutcomeSucceeded, "CloudClean"))
	p.Expect(v.Status()).To(And(
		ContainAll(
			"asked account "+c.account,
			"1 kept, nothing is left",
			"Deleted: Volume "+leaked,
			"Kept: Volume "+retained,
		),
		Not(ContainSubstring(neighbours)), Not(ContainSubstring("Unconfirmed: ")),
	))
	p.Expect(v.EverCreatedFor("leaks")).To(HaveEach(And(HaveField("Namespace", id),
		HaveField("Labels", HaveKeyWithValue("networking.gardener.cloud/to-private-networks", "allowed")))))
	if inCluster {
		p.Expect(v.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeIncomplete, "LoadBalancersUnconfirmed"))
		p.Expect(v.Ended("b", 1)).To(EndedAs(v1alpha1.OutcomeIncomplete, "VolumesUnconfirmed"))
	}
}

// zeroed makes an ID of the same form that nothing has.
func zeroed(r rune) rune {
	if strings.ContainsRune("123456789abcdef", r) {
		return '0'
	}
	return r
}

// The mock and a third API server need a core, so this does not run beside tests whose pods have short deadlines.
func TestTheCloudStep(t *testing.T) {
	mock, err := awscloud.Start(t.Context(), io.Discard)
	NewWithT(t).Expect(errors.Join(err, loadCloudTool())).To(Succeed())
	defer mock.Stop()
	open := func(s *Scenario) (*awscloud.Account, string) {
		return mock.NewAccount(func(err error) { s.T.Error(err) }), ", endpoint: 'http://" + reachable(s, mock.Endpoint) + "'"
	}
	with := func(test func(*Scenario, *awscloud.Account, string)) func(*testing.T) {
		return func(t *testing.T) {
			s := serial(t)
			account, endpoint := open(s)
			test(s, account, "provider: aws, region: "+awscloud.Region+endpoint)
		}
	}
	sideBySide(t, map[string]func(*testing.T){
		"what Gardener has leaked goes, and a retained disk stays": func(t *testing.T) {
			p := withoutControllers(t)
			account, endpoint := open(p.Scenario)
			testLeaksOfAShoot(p, leakyCloud{
				provider: "aws", region: awscloud.Region, account: account.ID, driver: "ebs.csi.aws.com",
				credentials: account.Credentials(), settings: endpoint, existing: account.Existing,
				plantDisk: func(clusterID, volume string) string { return account.PlantVolume(clusterID, volume) },
				plantLoadBalancer: func(clusterID, service string) ([]string, corev1.LoadBalancerIngress) {
					planted := account.PlantClassicLoadBalancer(clusterID, service)
					return planted.IDs(), corev1.LoadBalancerIngress{Hostname: planted.DNSName}
				},
			}, true)
		},
		"the same on GCP": testLeaksOnGCP,
		"another account's credentials block": with(func(s *Scenario, account *awscloud.Account, settings string) {
			testReplacedCredentials(s, account, mock.NewAccount(func(err error) { s.T.Error(err) }), settings)
		}),
		"too many block, and then 1000 are all named in the receipt": with(testThousandResources),
		"readiness notices credentials that expire":                  with(testExpiredCredentials),
		"the janitor of the examples cleans dead test clusters":      func(t *testing.T) { testJanitor(serial(t), mock) },
		"a living namesake blocks":                                   with(testLivingNamesake),
	})
}

func testLeaksOnGCP(t *testing.T) {
	p, fake := withoutControllers(t), gcpcloud.Start()
	t.Cleanup(fake.Stop)
	project := fake.NewProject(func(err error) { t.Error(err) })
	testLeaksOfAShoot(p, leakyCloud{
		provider: "gcp", region: gcpcloud.Region, account: project.ID, driver: "pd.csi.storage.gke.io",
		credentials: project.WorkloadIdentity(true), existing: project.Existing, plantDisk: project.PlantDisk,
		settings: ", endpoint: 'http://" + reachable(p.Scenario, fake.Endpoint) + "'",
		plantLoadBalancer: func(clusterID, service string) ([]string, corev1.LoadBalancerIngress) {
			ids, address := project.PlantLoadBalancer(clusterID, service)
			return ids, corev1.LoadBalancerIngress{IP: address}
		},
	}, false)
}

// inDemoCluster is the rest of a step's settings for a kind of cluster that has no defaults.
const inDemoCluster = ", clusterID: '${cluster.name}', credentials: {secret: cloud}"

func testReplacedCredentials(s *Scenario, account, other *awscloud.Account, settings string) {
	s.Create(cloudSecret(s.Name, "cloud", account.Credentials()))
	s.Policy(s.BuiltIn("cloud: {" + settings + inDemoCluster + "}"))
	v := s.Cluster()
	v.AwaitReadiness("Ready")
	s.Expect(v.Teardown().Status.CloudAccounts).To(ConsistOf(HaveField("Account", account.ID)))
	leak := account.PlantVolume(s.Name, "data")
	s.Expect(s.Env.Client.Update(s.Ctx, cloudSecret(s.Name, "cloud", other.Credentials()))).To(Succeed())

	s.Delete(v.Holder)

	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.Teardown().Status.Blocker.Reason).To(Equal("DifferentAccount"))
	v.AwaitMessage("lead to account "+other.ID, "not to account "+account.ID)
	s.Expect(s.Env.Client.Update(s.Ctx, cloudSecret(s.Name, "cloud", account.Credentials()))).To(Succeed())
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(v.Message()).To(HaveSuffix("left over: Volume " + leak))
	s.Expect(account.Calls()).To(HaveEach(HaveField("Reads()", true)), "the default action only reports")
}

func testExpiredCredentials(s *Scenario, account *awscloud.Account, settings string) {
	s.Create(cloudSecret(s.Name, "cloud", account.Credentials()))
	step := s.BuiltIn("cloud: {" + settings + inDemoCluster + "}")
	s.Policy(step)
	v := s.Cluster()
	v.AwaitReadiness("Ready")
	account.Inject(
		awscloud.Fault{Call: "sts:GetCallerIdentity", Times: awscloud.Always, Status: 403, Code: "ExpiredToken"},
	)

	// Another step brings the next check forward. The cloud step and its Secret stay the same.
	s.Policy(step, s.BuiltIn("name: sign-off, approval: {}"))

	v.AwaitReadiness("InputInvalid", "AWS does not accept the credentials", "ExpiredToken")
}

func testThousandResources(s *Scenario, account *awscloud.Account, settings string) {
	policy := func(limit string) {
		s.Policy(s.BuiltIn("cloud: {action: Delete, disks: All, kinds: [Volume], " + limit + settings + inDemoCluster + "}"))
	}
	// Readiness has no Secret, so the first attempt records the account.
	policy("")
	v := s.Cluster()
	v.AwaitReadiness("InputMissing")
	disks := account.PlantVolumes(s.Name, 1000)
	s.Delete(v.Holder)
	v.AwaitPhase(v1alpha1.PhaseRunning)
	s.Create(cloudSecret(s.Name, "cloud", account.Credentials()))
	v.AwaitMessage("1000 resources would be deleted, and the limit is 200, so nothing is deleted")
	s.Expect(v.Teardown().Status.CloudAccounts).To(ConsistOf(HaveField("Account", account.ID)))
	s.Expect(account.Calls()).To(HaveEach(HaveField("Reads()", true)))

	policy("maxDeletions: 1000, ")

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	var receipt struct {
		Teardown v1alpha1.Teardown
		Logs     []struct{ Container, Content string }
	}
	s.Expect(json.Unmarshal([]byte(s.Kubectl("teardown", "report", v.Teardown().Name, "-o", "json")), &receipt)).
		To(Succeed())
	var deleted []string
	for _, resource := range receipt.Teardown.Status.Steps[0].Record.Cloud.Resources {
		if resource.State == "Deleted" {
			deleted = append(deleted, resource.ID)
		}
	}
	slices.Sort(disks)
	s.Expect(deleted).To(Equal(disks))
	s.Expect(receipt.Logs[len(receipt.Logs)-1]).
		To(And(HaveField("Container", "report"), HaveField("Content", ContainAll(disks...))))
	s.Expect(account.Existing(disks...)).To(BeEmpty())
}

func testLivingNamesake(s *Scenario, account *awscloud.Account, settings string) {
	s.Create(cloudSecret(s.Name, "cloud", account.Credentials()))
	s.Policy(
		s.BuiltIn(
			"cloud: {action: Delete, clusterID: '${cluster.namespace}', credentials: {secret: cloud}, " + settings + "}",
		),
	)
	v, namesake := s.Cluster(), s.Cluster(Named("namesake"))
	balancer := account.PlantNetworkLoadBalancer(s.Name, "shop/web")

	s.Delete(v.Holder)

	v.AwaitPhase(v1alpha1.PhaseBlocked)
	v.AwaitMessage("the living cluster " + s.Name + "/namesake")
	s.Expect(account.Existing(balancer.IDs()...)).To(ConsistOf(balancer.IDs()))
	s.Delete(namesake.Holder)
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(account.Existing(balancer.IDs()...)).To(BeEmpty())
}
