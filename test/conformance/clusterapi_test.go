package conformance

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/localcluster"
)

const (
	withTopology    = "{topology: {classRef: {name: test}, version: v1.34.3}}"
	stripFinalizers = `--type=merge -p {"metadata":{"finalizers":null}}`
)

func TestClusterAPI(t *testing.T) {
	t.Parallel()
	m := startManagement(t)
	m.apply(
		fmt.Sprintf(
			`{apiVersion: teardown.extensions.gardener.cloud/v1alpha1, kind: TeardownPolicy, metadata: {name: all}, spec: {
  selector: {matchLabels: {held: "true"}}, steps: [{name: load-balancers, loadBalancers: {quietPeriod: 1s}},
  {name: pod, dependsOn: [load-balancers], pod: {template: {spec: {containers: [{name: main, image: %s, command: [sh, -c, %q]}]}}}}]}}`,
			localcluster.Busybox,
			untilSignalled,
		),
	)

	t.Run("the infrastructure is not deleted until the teardown has ended", func(t *testing.T) { testHook(m.in(t)) })
	t.Run("Clusters", func(t *testing.T) {
		for name, test := range map[string]func(*management){
			"one that no policy matches is not held":                       testUnmatched,
			"without a topology, steps run after Cluster API":              testNoTopology,
			"one that Cluster API does not wait for runs after it":         testNotAsked,
			"one that is deleted in the foreground is not promised a hold": testForeground,
			"a paused one starts nothing":                                  testPaused,
			"a moved one starts nothing, and leaves nothing":               testMoved,
			"a call about a living one starts nothing":                     testForgedCall,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(m.in(t))
			})
		}
	})
	t.Run("the certificate rotates", func(t *testing.T) { testRotation(m.in(t)) })
}

// cluster is a Cluster in the namespace default.
type cluster struct {
	subject
	name string
}

func (m *management) newCluster(held bool, spec func(name string) string) cluster {
	name := "c" + rand.String(6)
	m.apply(fmt.Sprintf(
		"{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {namespace: default, name: %s, labels: {held: '%t'}}, spec: %s}",
		name,
		held,
		spec(name),
	))
	c := cluster{
		subject: m.follow(types.UID(m.kubectl("get cluster " + name + " -o jsonpath={.metadata.uid}"))), name: name,
	}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name + "-kubeconfig"},
		Data:       map[string][]byte{"value": m.bridgeTo(m.workload)},
	}
	m.Expect(m.client.Create(m.ctx, secret)).To(Succeed())
	// No provider is there to say so.
	m.kubectl(
		"patch cluster " + name + ` --subresource=status --type=merge -p {"status":{"initialization":{"controlPlaneInitialized":true}}}`,
	)
	m.Eventually(c.infrastructure).ShouldNot(BeEmpty())
	m.Eventually(c.get).WithArguments(".spec.infrastructureRef.name").ShouldNot(BeEmpty())
	if held {
		c.await(v1alpha1.PhaseArmed, "2 steps from all will run")
	}
	return c
}

func classy(string) string { return withTopology }

// get is empty once the Cluster is gone.
func (c cluster) get(path string) string {
	return c.kubectl("get cluster --ignore-not-found "+c.name, "-o=jsonpath={"+path+"}")
}

// infrastructure gives the name of the provider's object, and when it was deleted if it was.
func (c cluster) infrastructure() string {
	return c.kubectl("get testclusters -l cluster.x-k8s.io/cluster-name="+c.name,
		"-o=jsonpath={range .items[*]}{.metadata.name}{.metadata.deletionTimestamp}{end}")
}

func (c cluster) delete() { c.kubectl("delete cluster --wait=false " + c.name) }

func (c cluster) awaitGone() {
	c.t.Helper()
	c.Eventually(c.get).WithArguments(".metadata.name").Should(BeEmpty())
}

func (c cluster) expectHeldToTheEnd() {
	c.t.Helper()
	infrastructure, pod := c.get(".spec.infrastructureRef.name"), c.runningPod()
	c.Eventually(c.get).WithArguments(".status.conditions[*].message").Should(ContainSubstring("all/pod is on attempt 1"))
	c.Consistently(c.infrastructure).WithTimeout(7 * time.Second).Should(Equal(infrastructure))
	c.signal(pod)
	c.Eventually(c.infrastructure).ShouldNot(Equal(infrastructure))
	c.Expect(c.teardown().Status.Phase).To(Equal(v1alpha1.PhaseSucceeded))
	c.awaitGone()
}

func testHook(m *management) {
	c := m.newCluster(true, classy)
	m.workload.kubectl("create service loadbalancer web --tcp=80")
	m.Eventually(m.cloud.LoadBalancers).WithArguments("default").Should(HaveLen(1))
	c.expectNothingStarted()

	c.delete()

	c.expectHeldToTheEnd()
	m.Expect(m.cloud.LoadBalancers("default")).To(BeEmpty())
	m.Eventually(c.teardown).Should(HaveField("Spec.Holder.Released", true))
}

func testUnmatched(m *management) {
	c := m.newCluster(false, classy)

	c.delete()

	c.awaitGone()
	m.Expect(c.teardown().Name).To(BeEmpty())
}

// expectRunAfterwards has the provider take its time over the infrastructure.
func (c cluster) expectRunAfterwards(why string) {
	c.t.Helper()
	infrastructure := "testcluster " + c.infrastructure()
	c.kubectl("patch " + infrastructure + ` --type=merge -p {"metadata":{"finalizers":["example.com/provider"]}}`)
	c.delete()
	c.await(v1alpha1.PhaseArmed, "waiting for Cluster API to finish with the cluster; "+why)
	c.expectNothingStarted()
	c.Expect(c.teardown().Status.Blocked()).To(BeFalse())

	c.kubectl("patch " + infrastructure + " " + stripFinalizers)

	pod := c.runningPod()
	c.Expect(c.infrastructure()).To(BeEmpty())
	c.signal(pod)
	c.awaitGone()
	c.await(v1alpha1.PhaseIncomplete, "not run: all/load-balancers")
	c.Expect(c.teardown().Status.Steps).To(HaveExactElements(
		And(HaveField("Phase", v1alpha1.StepNotRun), HaveField("Attempts", BeEmpty()),
			HaveField("Message", ContainSubstring(why))),
		HaveField("Phase", v1alpha1.StepSucceeded),
	))
}

func testNoTopology(m *management) {
	c := m.newCluster(true, func(name string) string {
		m.apply(
			"{apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: TestCluster, metadata: {namespace: default, name: " + name + "}, spec: {}}",
		)
		return "{infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestCluster, name: " + name + "}}"
	})
	m.Expect(c.teardown().Status.Message).
		To(And(ContainSubstring("only once it is gone: the Cluster has no topology"), ContainSubstring("all/load-balancers will not run")))

	c.expectRunAfterwards("the Cluster has no topology")
}

func testNotAsked(m *management) {
	c := m.newCluster(true, classy)
	m.kubectl("annotate cluster " + c.name + " runtime.cluster.x-k8s.io/ok-to-delete=")

	c.expectRunAfterwards("Cluster API deleted the cluster without waiting")
}

func testForeground(m *management) {
	c := m.newCluster(true, classy)
	infrastructure := "testcluster " + c.infrastructure()
	m.kubectl("patch " + infrastructure + ` --type=merge -p {"metadata":{"finalizers":["example.com/provider"]}}`)

	m.kubectl("delete cluster --wait=false --cascade=foreground " + c.name)

	c.signal(c.runningPod())
	c.await(v1alpha1.PhaseIncomplete, "not run: all/load-balancers")
	m.kubectl("patch " + infrastructure + " " + stripFinalizers)
	c.awaitGone()
}

// call plays whoever else can reach the hook. The API server's proxy goes to the pod.
func (c cluster) call() string {
	var pods corev1.PodList
	c.Expect(c.client.List(c.ctx, &pods, client.InNamespace(localcluster.Namespace))).To(Succeed())
	request := fmt.Sprintf(
		`{"cluster":{"metadata":{"namespace":"default","name":%q,"uid":%q,"deletionTimestamp":"2026-01-01T00:00:00Z"}}}`,
		c.name, c.uid)
	answer, err := c.try(request,
		"create -f - --raw /api/v1/namespaces/"+localcluster.Namespace+"/pods/https:"+pods.Items[0].Name+
			":9443/proxy/hooks.runtime.cluster.x-k8s.io/v1alpha1/beforeclusterdelete/teardown")
	c.Expect(err).NotTo(HaveOccurred())
	return answer
}

func testForgedCall(m *management) {
	c := m.newCluster(true, classy)

	m.Expect(c.call()).
		To(And(ContainSubstring("does not confirm that this cluster is being deleted"), ContainSubstring(`"retryAfterSeconds":5`)))

	c.expectNothingStarted()
}

func testPaused(m *management) {
	c := m.newCluster(true, classy)
	m.kubectl("patch cluster " + c.name + ` --type=merge -p {"spec":{"paused":true}}`)

	c.delete()

	c.await(v1alpha1.PhaseArmed, "may be paused or moving")
	m.Expect(c.call()).To(And(ContainSubstring("has started nothing"), ContainSubstring(`"retryAfterSeconds":5`)))
	c.expectNothingStarted()
	m.kubectl("patch cluster " + c.name + ` --type=merge -p {"spec":{"paused":false}}`)
	c.expectHeldToTheEnd()
}

// These are the requests of clusterctl move, in its order.
func testMoved(m *management) {
	c := m.newCluster(true, classy)
	m.kubectl("patch cluster " + c.name + ` --type=merge -p {"spec":{"paused":true}}`)

	m.kubectl("annotate cluster " + c.name + " clusterctl.cluster.x-k8s.io/delete-for-move=")
	c.delete()
	m.kubectl("patch cluster " + c.name + " " + stripFinalizers)

	c.awaitGone()
	m.Eventually(c.teardown).Should(HaveField("Name", BeEmpty()))
	c.expectNothingStarted()
}

func testRotation(m *management) {
	certificate := func() string {
		return m.kubectl(
			"get secret -n " + localcluster.Namespace + " " + localcluster.Release + `-hook -o jsonpath={.data.tls\.crt}`)
	}
	first, pod := certificate(), m.kubectl("get pods -o name -n "+localcluster.Namespace)
	m.Expect(m.Install(m.ctx)).To(Succeed())
	m.Expect(certificate()).To(Equal(first))

	// After two, Cluster API no longer trusts the first certificate.
	for _, generation := range []string{"2", "3"} {
		m.Values = append(m.Values, "triggers.clusterAPI.certificate.generation="+generation)
		m.Expect(m.Install(m.ctx)).To(Succeed())
	}

	m.Expect(certificate()).NotTo(Equal(first))
	m.Eventually(m.kubectl).
		WithArguments("get extensionconfig " + localcluster.Release + " -o jsonpath={.spec.clientConfig.caBundle}").
		Should(Equal(m.kubectl("get secret -n " + localcluster.Namespace + " " + localcluster.Release + `-hook -o jsonpath={.data.ca\.crt}`)))
	// A change to the pod has the kubelet bring its files up to date now, not within a minute.
	m.kubectl("annotate -n " + localcluster.Namespace + " " + pod + " example.com/nudge=now")
	c := m.newCluster(true, classy)
	c.delete()
	c.expectHeldToTheEnd()
	m.Expect(m.kubectl("get pods -o name -n " + localcluster.Namespace)).To(Equal(pod))
}
