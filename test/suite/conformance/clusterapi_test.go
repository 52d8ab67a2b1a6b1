package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

const (
	withTopology    = "{topology: {classRef: {name: test}, version: v1.34.3}}"
	stripFinalizers = `--type=merge -p {"metadata":{"finalizers":null}}`
)

func TestClusterAPI(t *testing.T) {
	t.Parallel()
	m := startManagement(t)
	const policy = `{apiVersion: teardown.extensions.gardener.cloud/v1alpha1, kind: TeardownPolicy, metadata: {name: %s},
  spec: {selector: {matchLabels: {%s: "true"}}, steps: [%s]}}`
	pod := fmt.Sprintf("pod: {template: {spec: {containers: [{name: main, image: %s, command: [sh, -c, %q]}]}}}",
		localcluster.Busybox, untilSignalled)
	m.apply(
		fmt.Sprintf(policy, "all", "held",
			"{name: load-balancers, loadBalancers: {quietPeriod: 1s}}, {name: pod, dependsOn: [load-balancers], "+pod+"}"),
		fmt.Sprintf(policy, "late", "late", "{name: pod, stage: AfterInfrastructure, "+pod+"}"))

	// These are armed now, because the controller is down when they are used.
	living, moving := m.newPlainCluster("default"), m.newPlainCluster("default")
	moving.addLateStep()
	living.addWorkers()
	moving.addWorkers()

	t.Run("Clusters", func(t *testing.T) {
		for name, test := range map[string]func(*management){
			"one that no policy matches is not held":                       testUnmatched,
			"one that Cluster API does not wait for runs after it":         testNotAsked,
			"one that is deleted in the foreground is not promised a hold": testForeground,
			"a paused one starts nothing":                                  testPaused,
			"a moved one starts nothing, and leaves nothing":               testMoved,
			"a call about a living one starts nothing":                     testForgedCall,
			"a late step runs after the infrastructure is gone":            testLateStep,
			"without a topology, one is held, and then its late step runs": testHeldWithoutTopology,
			"without a topology, one can be scaled, rolled and moved":      testLifeWithoutTopology,
			"without a topology, foreground deletion is not held":          testForegroundWithoutTopology,
			"without a topology, namespace deletion is not held":           testNamespaceWithoutTopology,
			"without a topology, a hold that is lost is recorded":          testHoldLost,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(m.in(t))
			})
		}
	})
	t.Run("the certificate rotates, and the infrastructure is not deleted until the teardown has ended",
		func(t *testing.T) { testRotation(m.in(t)) })
	// These come last, because Cluster API knows the hook by the address of the controller's first pod.
	t.Run("while the controller is down, only deletions wait", func(t *testing.T) {
		testControllerDown(m.in(t), living.in(t), moving.in(t))
	})
	t.Run("without a topology and with the hold switched off, steps run after Cluster API", func(t *testing.T) {
		testHoldSwitchedOff(m.in(t), living.in(t), moving.in(t))
	})
}

type cluster struct {
	subject
	namespace, name string
}

func (c cluster) in(t *testing.T) cluster {
	c.subject = c.site.in(t).follow(c.uid)
	return c
}

// kubectl works in the Cluster's namespace.
func (c cluster) kubectl(line string) {
	c.t.Helper()
	c.site.kubectl("-n " + c.namespace + " " + line)
}

func (m *management) newCluster(held bool) cluster {
	return m.createCluster(client.ObjectKey{Namespace: "default", Name: "c" + rand.String(6)}, held, withTopology)
}

func (m *management) createCluster(key client.ObjectKey, held bool, spec string) cluster {
	m.apply(fmt.Sprintf(
		"{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {namespace: %s, name: %s, labels: {held: '%t'}}, spec: %s}",
		key.Namespace,
		key.Name,
		held,
		spec,
	))
	c := cluster{subject: subject{site: m.site}, namespace: key.Namespace, name: key.Name}
	c.subject = m.follow(types.UID(c.get(".metadata.uid")))
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: c.name + "-kubeconfig"},
		Data:       map[string][]byte{"value": m.bridgeTo(m.workload)},
	}
	m.Expect(m.client.Create(m.ctx, secret)).To(Succeed())
	// No provider is there to say so.
	c.kubectl(
		"patch cluster " + c.name + ` --subresource=status --type=merge -p {"status":{"initialization":{"controlPlaneInitialized":true}}}`,
	)
	m.Eventually(c.infrastructure).ShouldNot(BeEmpty())
	m.Eventually(c.get).WithArguments(".spec.infrastructureRef.name").ShouldNot(BeEmpty())
	if held {
		c.await(v1alpha1.PhaseArmed, "2 steps from all will run")
	}
	return c
}

var (
	clusterKind        = schema.GroupVersionKind{Group: "cluster.x-k8s.io", Version: "v1beta2", Kind: "Cluster"}
	infrastructureKind = schema.GroupVersionKind{
		Group:   "infrastructure.cluster.x-k8s.io",
		Version: "v1",
		Kind:    "TestCluster",
	}
)

// get is empty once the Cluster is gone. It is polled, so it starts no kubectl.
func (c cluster) get(path string) string {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(clusterKind)
	err := c.client.Get(c.ctx, client.ObjectKey{Namespace: c.namespace, Name: c.name}, object)
	c.Expect(client.IgnoreNotFound(err)).To(Succeed())
	var found strings.Builder
	query := jsonpath.New("").AllowMissingKeys(true)
	c.Expect(errors.Join(query.Parse("{"+path+"}"), query.Execute(&found, object.Object))).To(Succeed())
	return found.String()
}

// list gives the names of the Cluster's objects of a kind, each followed by when it was deleted if it was.
func (c cluster) list(kind schema.GroupVersionKind) (names []string) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind)
	c.Expect(c.client.List(c.ctx, list, client.InNamespace(c.namespace),
		client.MatchingLabels{"cluster.x-k8s.io/cluster-name": c.name})).To(Succeed())
	for _, object := range list.Items {
		if object.DeletionTimestamp != nil {
			object.Name += " deleted at " + object.DeletionTimestamp.String()
		}
		names = append(names, object.Name)
	}
	return names
}

func (c cluster) infrastructure() string { return strings.Join(c.list(infrastructureKind), "") }

// slowInfrastructure has the provider take its time over the infrastructure, until finish is called.
func (c cluster) slowInfrastructure() (finish func()) {
	patch := "patch testcluster " + c.get(".spec.infrastructureRef.name") + " "
	c.kubectl(patch + `--type=merge -p {"metadata":{"finalizers":["example.com/provider"]}}`)
	return func() { c.kubectl(patch + stripFinalizers) }
}

func (c cluster) addLateStep() {
	c.t.Helper()
	c.kubectl("label cluster " + c.name + " late=true")
	c.await(v1alpha1.PhaseArmed, "3 steps from")
	c.Expect(c.get(".metadata.finalizers[*]")).To(ContainSubstring(v1alpha1.FinalizerFinal))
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
	c := m.newCluster(true)
	m.workload.kubectl("create service loadbalancer web --tcp=80")
	m.Eventually(m.cloud.LoadBalancers).WithArguments("default").Should(HaveLen(1))
	c.expectNothingStarted()

	c.delete()

	c.expectHeldToTheEnd()
	m.Expect(m.cloud.LoadBalancers("default")).To(BeEmpty())
	m.Eventually(c.teardown).Should(HaveField("Spec.Holder.Released", true))
}

func testUnmatched(m *management) {
	c := m.newCluster(false)

	c.delete()

	c.awaitGone()
	m.Expect(c.teardown().Name).To(BeEmpty())
}

// expectRunAfterwards is for a deleted Cluster with slow infrastructure.
func (c cluster) expectRunAfterwards(why string, finishInfrastructure func()) {
	c.t.Helper()
	c.await(v1alpha1.PhaseArmed, "waiting for Cluster API to finish with the cluster; "+why)
	c.Eventually(c.infrastructure).Should(ContainSubstring("deleted"))
	c.expectNothingStarted()
	c.Expect(c.teardown().Status.Blocked()).To(BeFalse())

	finishInfrastructure()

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

// expectLateStep is for a Cluster with slow infrastructure, whose first stage is about to end.
func (c cluster) expectLateStep(finishInfrastructure func()) {
	c.t.Helper()
	c.await(v1alpha1.PhaseRunning, "still has the finalizer cluster.cluster.x-k8s.io")
	c.Eventually(c.infrastructure).Should(ContainSubstring("deleted"))
	c.Consistently(c.pods).Should(BeEmpty())
	c.Expect(c.teardown().Status.Blocked()).To(BeFalse())

	finishInfrastructure()

	pod := c.runningPod()
	c.Expect(c.infrastructure()).To(BeEmpty())
	c.Expect(c.get(".metadata.finalizers[*]")).To(Equal(v1alpha1.FinalizerFinal))
	c.signal(pod)
	c.awaitGone()
	c.Expect(c.teardown()).To(And(HaveField("Spec.Unheld", ""), HaveField("Status.Phase", v1alpha1.PhaseSucceeded),
		HaveField("Status.Steps", And(HaveLen(3), HaveEach(HaveField("Phase", v1alpha1.StepSucceeded))))))
}

func testLateStep(m *management) {
	c := m.newCluster(true)
	c.addLateStep()
	finishInfrastructure := c.slowInfrastructure()

	c.delete()

	c.signal(c.runningPod())
	c.expectLateStep(finishInfrastructure)
}

func testNotAsked(m *management) {
	c := m.newCluster(true)
	m.kubectl("annotate cluster " + c.name + " runtime.cluster.x-k8s.io/ok-to-delete=")
	finishInfrastructure := c.slowInfrastructure()

	c.delete()

	c.expectRunAfterwards("Cluster API deleted the cluster without waiting", finishInfrastructure)
}

// slowDependent keeps a foreground deletion going. The garbage collector takes a while to learn of a new kind, and
// until then it does not wait for the infrastructure.
func (c cluster) slowDependent() (finish func()) {
	c.apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap,
  metadata: {namespace: %s, name: %s, finalizers: [example.com/slow], ownerReferences: [
    {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: %[2]s, uid: %[3]s, blockOwnerDeletion: true}]}}`,
		c.namespace, c.name, c.uid))
	return func() { c.kubectl("patch configmap " + c.name + " " + stripFinalizers) }
}

func testForeground(m *management) {
	c := m.newCluster(true)
	finishInfrastructure, finishDependent := c.slowInfrastructure(), c.slowDependent()

	m.kubectl("delete cluster --wait=false --cascade=foreground " + c.name)

	c.signal(c.runningPod())
	c.await(v1alpha1.PhaseIncomplete, "not run: all/load-balancers")
	finishInfrastructure()
	finishDependent()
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
	c := m.newCluster(true)

	m.Expect(c.call()).
		To(And(ContainSubstring("does not confirm that this cluster is being deleted"), ContainSubstring(`"retryAfterSeconds":5`)))

	c.expectNothingStarted()
}

func testPaused(m *management) {
	c := m.newCluster(true)
	m.kubectl("patch cluster " + c.name + ` --type=merge -p {"spec":{"paused":true}}`)

	c.delete()

	c.await(v1alpha1.PhaseArmed, "may be paused or moving")
	m.Expect(c.call()).To(And(ContainSubstring("has started nothing"), ContainSubstring(`"retryAfterSeconds":5`)))
	c.expectNothingStarted()
	m.kubectl("patch cluster " + c.name + ` --type=merge -p {"spec":{"paused":false}}`)
	c.expectHeldToTheEnd()
}

// move sends the requests of clusterctl move, in its order: what the Cluster owns goes first.
func (c cluster) move() {
	c.t.Helper()
	c.kubectl("patch cluster " + c.name + ` --type=merge -p {"spec":{"paused":true}}`)
	c.Eventually(c.get).WithArguments(`.status.conditions[?(@.type=="Paused")].status`).Should(Equal("True"))
	for _, kind := range append(slices.Clone(partKinds), clusterKind) {
		names := []string{c.name}
		if kind != clusterKind {
			names = c.list(kind)
		}
		for _, name := range names {
			object := &unstructured.Unstructured{}
			object.SetGroupVersionKind(kind)
			object.SetNamespace(c.namespace)
			object.SetName(name)
			patch := func(metadata string) error {
				return c.client.Patch(c.ctx, object.DeepCopy(),
					client.RawPatch(types.MergePatchType, []byte(`{"metadata":`+metadata+`}`)))
			}
			c.Expect(patch(`{"annotations":{"clusterctl.cluster.x-k8s.io/delete-for-move":""}}`)).To(Succeed())
			c.Expect(c.client.Delete(c.ctx, object.DeepCopy())).To(Succeed())
			c.Expect(client.IgnoreNotFound(patch(`{"finalizers":null}`))).To(Succeed())
		}
	}
	c.awaitGone()
	c.Expect(c.parts()).To(BeEmpty())
}

func testMoved(m *management) {
	c := m.newCluster(true)
	c.addLateStep()

	c.move()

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
	// The hook has to work with the new certificate, and without a restart.
	testHook(m)
	m.Expect(m.kubectl("get pods -o name -n " + localcluster.Namespace)).To(Equal(pod))
}
