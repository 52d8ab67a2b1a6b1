package conformance

import (
	"fmt"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// These tests are about the admission policy that holds Clusters without a topology.

var (
	machineKind = clusterKind.GroupVersion().WithKind("Machine")
	// partKinds are what a cluster is made of, each before its owner.
	partKinds = []schema.GroupVersionKind{
		infrastructureKind.GroupVersion().WithKind("TestMachine"), machineKind,
		clusterKind.GroupVersion().WithKind("MachineSet"), clusterKind.GroupVersion().WithKind("MachineDeployment"),
		{Group: "controlplane.cluster.x-k8s.io", Version: "v1", Kind: "TestControlPlane"}, infrastructureKind,
	}
)

func (c cluster) parts() (parts []string) {
	for _, kind := range partKinds {
		for _, name := range c.list(kind) {
			parts = append(parts, kind.Kind+" "+name)
		}
	}
	return parts
}

// newPlainCluster has a control plane and infrastructure, but no topology and no workers.
func (m *management) newPlainCluster(namespace string) cluster {
	name := "c" + rand.String(6)
	const object = "{apiVersion: %s.cluster.x-k8s.io/v1, kind: %s, metadata: {namespace: %s, name: %s}, spec: {}}"
	m.apply(fmt.Sprintf(object, "infrastructure", "TestCluster", namespace, name),
		fmt.Sprintf(object, "controlplane", "TestControlPlane", namespace, name))
	c := m.createCluster(client.ObjectKey{Namespace: namespace, Name: name}, true, fmt.Sprintf(
		`{infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestCluster, name: %s},
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: TestControlPlane, name: %[1]s}}`, name))
	m.Expect(c.teardown().Spec.Unheld).To(BeEmpty())
	return c
}

// addWorkers spells out what Cluster API's webhooks would default. It does not wait for the two Machines.
func (c cluster) addWorkers() {
	c.apply(
		fmt.Sprintf(`{apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: TestMachineTemplate,
  metadata: {namespace: %s, name: %s}, spec: {template: {spec: {size: small}}}}`, c.namespace, c.name),
		fmt.Sprintf(`{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {namespace: %s, name: %s},
  spec: {clusterName: %[2]s, replicas: 2, selector: {matchLabels: {cluster.x-k8s.io/cluster-name: %[2]s}},
    rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}},
    template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: %[2]s}}, spec: {clusterName: %[2]s,
      bootstrap: {dataSecretName: none},
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: %[2]s}}}}}`,
			c.namespace, c.name))
}

func (c cluster) awaitMachines(count int) []string {
	c.t.Helper()
	c.Eventually(c.list).
		WithArguments(machineKind).
		Should(And(HaveLen(count), Not(ContainElement(ContainSubstring("deleted")))))
	return c.list(machineKind)
}

// expectScalingAndRollout makes Cluster API delete both Machines.
func (c cluster) expectScalingAndRollout() {
	c.t.Helper()
	c.awaitMachines(2)
	c.kubectl("scale machinedeployment " + c.name + " --replicas=1")
	machine := c.awaitMachines(1)[0]

	c.kubectl(
		"patch machinedeployment " + c.name + ` --type=merge -p {"spec":{"template":{"spec":{"failureDomain":"b"}}}}`,
	)

	c.Eventually(c.list).WithArguments(machineKind).Should(ConsistOf(Not(HavePrefix(machine))))
}

func (c cluster) awaitRefusal() {
	c.t.Helper()
	c.Eventually(c.get).WithArguments(`.status.conditions[?(@.type=="Deleting")].reason`).Should(Equal("InternalError"))
}

func testHeldWithoutTopology(m *management) {
	c := m.newPlainCluster("default")
	c.addWorkers()
	c.addLateStep()
	finishInfrastructure := c.slowInfrastructure()
	c.awaitMachines(2)
	parts := c.parts()
	m.Expect(parts).To(HaveLen(8))

	c.delete()

	pod := c.runningPod()
	m.Expect(c.teardown().Status.Steps).To(ContainElement(And(HaveField("Name", "load-balancers"),
		HaveField("Phase", v1alpha1.StepSucceeded), HaveField("Attempts", Not(BeEmpty())))))
	m.Consistently(c.parts).Should(Equal(parts))
	c.signal(pod)
	c.expectLateStep(finishInfrastructure)
	m.Expect(c.parts()).To(BeEmpty())
}

func testLifeWithoutTopology(m *management) {
	c := m.newPlainCluster("default")
	c.addWorkers()
	c.addLateStep()

	c.expectScalingAndRollout()
	c.move()

	m.Eventually(c.teardown).Should(HaveField("Name", BeEmpty()))
	c.expectNothingStarted()
}

// expectRunAtOnce has the infrastructure wait for the step outside the cluster, as a network waits for a leaked load
// balancer.
func (c cluster) expectRunAtOnce(why string, finishInfrastructure func()) {
	c.t.Helper()
	pod := c.runningPod()
	c.Eventually(c.teardown).Should(HaveField("Spec.Unheld", ContainSubstring(why)))
	// What nobody else has deleted is not kept either.
	c.Eventually(c.parts).Should(ConsistOf(MatchRegexp("^TestCluster .* deleted")))
	c.signal(pod)
	c.await(v1alpha1.PhaseIncomplete, "not run: all/load-balancers")
	finishInfrastructure()
	c.awaitGone()
}

func testForegroundWithoutTopology(m *management) {
	c := m.newPlainCluster("default")
	finishInfrastructure := c.slowInfrastructure()
	finishDependent := c.slowDependent()

	c.kubectl("delete cluster --wait=false --cascade=foreground " + c.name)

	c.expectRunAtOnce("deleted in the foreground", func() {
		finishInfrastructure()
		finishDependent()
	})
}

func testNamespaceWithoutTopology(m *management) {
	m.kubectl("create namespace doomed")
	c := m.newPlainCluster("doomed")
	finishInfrastructure := c.slowInfrastructure()

	m.kubectl("delete namespace --wait=false doomed")

	c.expectRunAtOnce("namespace is being deleted", finishInfrastructure)
}

func testHoldLost(m *management) {
	c := m.newPlainCluster("default")
	finishInfrastructure := c.slowInfrastructure()
	c.kubectl("delete secret " + c.name + "-kubeconfig")
	c.delete()
	c.await(v1alpha1.PhaseRunning, c.name+"-kubeconfig")
	m.Expect(c.teardown().Spec.Unheld).To(BeEmpty())

	c.kubectl("delete testcontrolplane " + c.name)

	c.expectRunAtOnce("deleted without waiting for the teardown", finishInfrastructure)
}

func testControllerDown(m *management, living, moving cluster) {
	m.Values = append(m.Values, "replicaCount=0")
	m.Expect(m.Install(m.ctx)).To(Succeed())
	m.Eventually(m.kubectl).WithArguments("get pods -o name -n " + localcluster.Namespace).Should(BeEmpty())

	moving.awaitMachines(2)
	moving.move()
	living.expectScalingAndRollout()

	machines := living.list(machineKind)
	living.delete()
	living.awaitRefusal()
	m.Expect(living.list(machineKind)).To(Equal(machines))
	m.Expect(living.parts()).NotTo(ContainElement(ContainSubstring("deleted")))
}

// testHoldSwitchedOff takes over the Clusters of testControllerDown.
func testHoldSwitchedOff(m *management, deleted, moved cluster) {
	finishInfrastructure := deleted.slowInfrastructure()
	m.Values = append(m.Values, "triggers.clusterAPI.holdWithoutTopology=false", "replicaCount=1")

	m.Expect(m.Install(m.ctx)).To(Succeed())

	deleted.expectRunAfterwards("the Cluster has no topology", finishInfrastructure)
	m.Expect(moved.teardown()).To(And(HaveField("Started()", false), HaveField("Spec.Doubt.Reason", "ClusterVanished")))
}
