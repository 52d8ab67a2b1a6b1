package e2e

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/testcloud"
)

// The second node, which stands for every dying cluster, and its cloud.
var (
	dying *environment
	cloud *testcloud.Cloud
)

func startDying(ctx context.Context, cluster *localcluster.Cluster) (err error) {
	if dying, err = connect(ctx, cluster); err != nil {
		return err
	}
	cloud, err = testcloud.Start(ctx, kubernetes.NewForConfigOrDie(dying.config))
	return err
}

// Some steps take the whole dying cluster, so only tests that cannot meet run side by side.
func TestInsideTheCluster(t *testing.T) {
	t.Parallel()
	t.Run("side by side", func(t *testing.T) {
		for name, test := range map[string]func(*testing.T){"load balancers": testLoadBalancers, "volumes": testVolumes, "sweep": testSweep, "access": testAccess} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
	})
	t.Run("inventory", testInventory)
	t.Run("a plan and a rehearsal change nothing", testRehearsalChangesNothing)
	t.Run("fence", testFence)
	t.Run("a sweep that waits notices that discovery has healed", testDiscoveryHeals)
	t.Run("incomplete discovery is never clean", testIncompleteDiscovery)
}

// pair is a scenario with a namespace of the same name in the dying cluster, and a way there of its own.
type pair struct {
	*scenario
	inside *scenario
	bridge *localcluster.Bridge
}

func paired(s *scenario) *pair {
	inside := *s
	inside.env = dying
	inside.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name}})
	p := &pair{scenario: s, inside: &inside, bridge: s.bridgeTo(dying.config.Host)}
	s.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: s.name + "-kubeconfig"}, Data: map[string][]byte{"value": p.kubeconfig()}})
	return p
}

func (s *scenario) bridgeTo(address string) *localcluster.Bridge {
	bridge, err := s.env.Bridge(address)
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(func() { bridge.Close() })
	return bridge
}

func (p *pair) kubeconfig() []byte {
	kubeconfig, err := p.bridge.Kubeconfig(dying.Cluster)
	p.Expect(err).NotTo(HaveOccurred())
	return kubeconfig
}

// expand puts the scenario's name for NAME.
func (s *scenario) expand(template string) string {
	return strings.ReplaceAll(template, "NAME", s.name)
}

// builtIn reads a step as an operator would write it. Its name is "a", unless it says otherwise.
func (s *scenario) builtIn(fields string) v1alpha1.Step {
	s.t.Helper()
	step := v1alpha1.Step{Name: "a"}
	s.Expect(yaml.UnmarshalStrict([]byte(s.expand("{"+fields+"}")), &step)).To(Succeed())
	return step
}

// apply takes one object in each argument, and puts the scenario's name for NAME.
func (s *scenario) apply(objects ...string) {
	s.t.Helper()
	_, err := s.try(s.expand("---\n"+strings.Join(objects, "\n---\n")), "kubectl", "apply", "--server-side", "-f", "-")
	s.Expect(err).NotTo(HaveOccurred())
}

// run takes kubectl's arguments in one line, and puts the scenario's name for NAME.
func (s *scenario) run(line string) string {
	s.t.Helper()
	return s.kubectl(strings.Fields(s.expand(line))...)
}

// names gives what exists of some resources, as KIND/NAME.
func (s *scenario) names(arguments string) []string {
	s.t.Helper()
	return strings.Fields(strings.ReplaceAll(s.run("get -o name --ignore-not-found "+arguments), s.name, "NAME"))
}

func (s *scenario) awaitDeleted(object client.Object) {
	s.t.Helper()
	s.Eventually(s.get(object)).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

// discardLater keeps an object from getting in the way of the next test that takes the whole cluster.
func (s *scenario) discardLater(object client.Object) {
	s.t.Cleanup(func() {
		ctx := context.WithoutCancel(s.ctx)
		_ = s.env.client.Delete(ctx, object)
		_ = s.env.client.Patch(ctx, object, client.RawPatch("application/merge-patch+json", []byte(stripFinalizers)))
	})
}

func (s *scenario) newService(name string) *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: name}, Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}},
	}}
}

// loadBalancer creates a Service, and waits until the cloud has its load balancer, unless it has a class.
func (s *scenario) loadBalancer(name string, changes ...func(*corev1.Service)) *corev1.Service {
	s.t.Helper()
	service, before := s.newService(name), len(cloud.LoadBalancers(s.name))
	for _, change := range changes {
		change(service)
	}
	s.create(service)
	s.discardLater(service)
	if service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.LoadBalancerClass == nil {
		s.Eventually(func() []string { return cloud.LoadBalancers(s.name) }).Should(HaveLen(before + 1))
		s.Eventually(func() bool {
			return s.get(service)() == nil && (len(service.Status.LoadBalancer.Ingress) > 0 || service.Annotations[testcloud.NoAddress] != "")
		}).Should(BeTrue())
	}
	return service
}

func addressOf(service *corev1.Service) string {
	return service.Status.LoadBalancer.Ingress[0].Hostname
}

func (s *scenario) newClaim(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: name}, Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}}
}

// disk creates a claim, and waits until it is bound to a disk of the cloud.
func (s *scenario) disk(name string, policy corev1.PersistentVolumeReclaimPolicy) (*corev1.PersistentVolumeClaim, *corev1.PersistentVolume) {
	s.t.Helper()
	claim := s.newClaim(name)
	s.create(claim)
	volume, err := cloud.Provision(s.ctx, claim, policy)
	s.Expect(err).NotTo(HaveOccurred())
	s.discardLater(volume)
	s.discardLater(claim)
	s.Eventually(func() (corev1.PersistentVolumeClaimPhase, error) {
		err := s.get(claim)()
		return claim.Status.Phase, err
	}).Should(Equal(corev1.ClaimBound))
	return claim, volume
}

func (s *scenario) stallCloud() (resume func()) {
	resume = cloud.Stall(s.name)
	s.t.Cleanup(resume)
	return resume
}

// gitOps applies an object every three seconds, until the test ends or stop is called.
func (s *scenario) gitOps(object string) (stop func()) {
	ctx, cancel := context.WithCancel(s.ctx)
	done := make(chan struct{})
	apply := func() {
		cmd := s.env.Command(context.WithoutCancel(ctx), "kubectl", "apply", "--server-side", "--field-manager=gitops", "-f", "-")
		cmd.Stdin, cmd.Stdout = strings.NewReader(s.expand("---\n"+object)), io.Discard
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
	s.t.Cleanup(stop)
	return stop
}

func (v *victim) record(step string) v1alpha1.Record {
	if record := v.step(step).Record; record != nil {
		return *record
	}
	return v1alpha1.Record{}
}

func (v *victim) override(args ...string) {
	v.t.Helper()
	v.kubectl(append([]string{"teardown", args[0], v.teardown().Name}, args[1:]...)...)
}

func (v *victim) status() string { return v.kubectl("teardown", "status", v.teardown().Name) }
