package release

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/gardenlet"
)

var finishedClusters = []string{"succeeded", "incomplete", "abandoned", "cloud-succeeded", "inventory-printed"}

// upgrade holds what the release has left behind.
type upgrade struct {
	installation

	shoot *gardenlet.Shoot
	cloud leakyCloud
	// before and reports go by the cluster's name.
	before      map[string]v1alpha1.Teardown
	reports     map[string]string
	runningPods []corev1.Pod
	cloudPod    corev1.Pod
	livePlan    string
}

func testUpgrade(t *testing.T, u user) {
	up := upgrade{installation: newInstallation(t, u)}
	up.install(string(up.previous), previousRegistry+project)
	up.armClusters(t)
	up.startTeardowns()
	up.noteState()
	if *record {
		up.recordGoldenFiles()
	}

	up.Expect(up.cluster.LoadCloudTool(up.ctx)).To(Succeed())
	up.install(up.cluster.Tools.Root, "localhost/"+project)

	// All go on at once, and are checked one by one.
	up.deleteClusters("armed cloud-armed inventory-armed")
	up.Expect(up.shoot.Delete(up.ctx)).To(Succeed())
	up.sh(`kubectl -n ` + namespace + ` patch secret blocked-to-mend-cloud -p '{"stringData": {"token": "valid-token"}}'`)
	up.previousPlugin("skip blocked-to-skip failing/login --reason 'deleted by hand'")
	for _, check := range []struct {
		name string
		run  func(upgrade)
	}{
		{"a blocked teardown is skipped with the released plugin", upgrade.expectSkipped},
		// The skip has shown that the new controller leads, so it meets these pods while they run.
		{"the pod of a cloud step runs on", upgrade.expectCloudPodRunning},
		{"a running teardown keeps its pods, logs and saved inputs", upgrade.expectAdopted},
		{"a blocked teardown is mended", upgrade.expectMended},
		{"a teardown that awaits approval keeps its outputs", upgrade.expectApproved},
		{"an armed cluster is deleted", upgrade.expectArmedClusterReleased},
		{"an armed Shoot is deleted", upgrade.expectShootReleased},
		{"the report of the released cloud tool ends its step", upgrade.expectCloudPodAdopted},
		{"an armed cluster is cleaned up in its recorded account", upgrade.expectArmedCloudCleaned},
		{"a pod gets the same inventory file", upgrade.expectSameInventoryFile},
		{"finished teardowns open whole", upgrade.expectReceiptsUnchanged},
		{"a living cluster stays armed", upgrade.expectStillArmed},
	} {
		t.Run(check.name, func(t *testing.T) {
			subtest := up
			subtest.installation = up.in(t)
			check.run(subtest)
		})
	}

	up.sh(`
		helm uninstall ` + project + ` --namespace teardown-system --wait
		kubectl delete teardownpolicies --all
		kubectl get -o name validatingadmissionpolicybindings | grep /teardown-fence- | xargs kubectl delete`)
}

func (up *upgrade) armClusters(t *testing.T) {
	up.cloud = up.startCloud(t)
	up.sh(`
		sed 's|http://mock.invalid|` + up.cloud.endpoint + `|' policies.yaml | kubectl apply -f -
		kubectl wait --timeout=2m --for=condition=Valid teardownpolicies --all
		kubectl -n ` + namespace + ` apply -f clusters.yaml`)
	up.plantLeaks()
	// The node itself stands for the dying clusters.
	config, err := up.cluster.Config()
	up.Expect(err).NotTo(HaveOccurred())
	bridge, err := up.cluster.Bridge(config.Host)
	up.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { bridge.Close() })
	kubeconfig, err := bridge.Kubeconfig(up.cluster.Endpoint)
	up.Expect(err).NotTo(HaveOccurred())
	for _, cluster := range append([]string{"armed", "inventory-armed"}, finishedClusters...) {
		up.Expect(up.client.Create(up.ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: cluster + "-kubeconfig"},
			Data:       map[string][]byte{"value": kubeconfig},
		})).To(Succeed())
	}
	up.shoot = gardenlet.NewShoot(up.client, "shoot", map[string]string{"records": "true"})
	up.Expect(up.shoot.Reconcile(up.ctx)).To(Succeed())

	up.Eventually(up.teardowns).Should(And(HaveLen(15), HaveEach(HaveField("Status.Phase", v1alpha1.PhaseArmed))))
	up.awaitStatus("armed", HaveField("SavedInputs", HaveLen(2)))
	up.awaitStatus("running", HaveField("SavedInputs", HaveLen(2)))
	up.awaitStatus("not-ready", HaveField("Conditions", ContainElement(HaveField("Reason", "InputMissing"))))
	for _, cluster := range cloudClusters {
		up.awaitStatus(cluster, HaveField("CloudAccounts", ConsistOf(HaveField("Account", up.cloud.account.ID))))
	}
}

func (up *upgrade) startTeardowns() {
	up.livePlan = up.previousPlugin("plan armed -o json 2>/dev/null")
	// From here on, only the saved copies can serve these two clusters.
	up.sh("kubectl -n " + namespace + " delete secret/armed-cloud secret/running-cloud " +
		"configmap/armed-settings configmap/running-settings")
	up.deleteClusters("running cloud-running awaiting-approval blocked-to-skip blocked-to-mend " +
		"succeeded incomplete abandoned")
	up.awaitStatus("abandoned", HaveField("StartedAt", Not(BeNil())))
	up.previousPlugin("release abandoned --yes --reason 'the policy is suspended'")

	up.awaitRelease("succeeded", v1alpha1.PhaseSucceeded)
	up.awaitRelease("incomplete", v1alpha1.PhaseIncomplete)
	up.awaitRelease("abandoned", v1alpha1.PhaseAbandoned)
	// The teardown of "incomplete" has deleted a Service, which would change these inventories while they are read.
	up.deleteClusters("cloud-succeeded inventory-printed")
	up.awaitRelease("cloud-succeeded", v1alpha1.PhaseSucceeded)
	up.printInventory("inventory-printed")
	up.awaitStatus("awaiting-approval", HaveField("Steps", ContainElement(HaveField("AwaitsApproval", true))))
	up.Eventually(up.cloud.refused.Load).Should(BeTrue(), "the cloud step has not asked for the deletion")
	for _, cluster := range []string{"blocked-to-skip", "blocked-to-mend"} {
		up.awaitStatus(cluster, And(HaveField("Phase", v1alpha1.PhaseBlocked),
			HaveField("Steps", HaveEach(HaveField("Phase", v1alpha1.StepBackingOff)))))
	}
	up.awaitPhase("running", v1alpha1.PhaseRunning)
	up.Eventually(up.waitingPods).Should(And(HaveLen(2), HaveEach(HaveField("Status.Phase", corev1.PodRunning))))
}

func (up upgrade) waitingPods() []corev1.Pod {
	return up.pods(client.MatchingLabels{v1alpha1.LabelPolicy: "waiting"})
}

func (up *upgrade) noteState() {
	up.before, up.reports = map[string]v1alpha1.Teardown{}, map[string]string{}
	for _, teardown := range up.teardowns() {
		up.before[teardown.Spec.Cluster.Name] = teardown
	}
	for _, cluster := range finishedClusters {
		up.reports[cluster] = up.previousPlugin("report " + cluster)
	}
	up.runningPods = up.waitingPods()
	up.Expect(up.cloudPods()).To(ContainElement(HaveField("Status.Phase", corev1.PodRunning), &up.cloudPod))
}

// awaitSameTeardown is awaitRelease for the Teardown that the release has made.
func (up upgrade) awaitSameTeardown(cluster string, phase v1alpha1.Phase) v1alpha1.Teardown {
	teardown := up.awaitRelease(cluster, phase)
	up.Expect(teardown.UID).To(Equal(up.before[cluster].UID))
	return teardown
}

func (up upgrade) expectSkipped() {
	up.awaitSameTeardown("blocked-to-skip", v1alpha1.PhaseIncomplete)
	up.Expect(up.previousPlugin("logs blocked-to-skip")).To(ContainSubstring("access denied\n"))
}

func (up upgrade) expectAdopted() {
	for _, pod := range up.runningPods {
		up.Expect(up.waitingPods()).To(ContainElement(HaveField("UID", pod.UID)))
		// The container may end before the command has, which would fail the command.
		up.sh("kubectl -n " + pod.Namespace + " exec " + pod.Name +
			" -- sh -c '(sleep 0.5; touch /tmp/go) >/dev/null 2>&1 &'")
	}

	after := up.awaitSameTeardown("running", v1alpha1.PhaseSucceeded).Status

	before := up.before["running"].Status
	up.Expect(after.Policies).To(Equal(before.Policies))
	for _, step := range before.Steps {
		if step.Policy == "waiting" {
			up.Expect(after.Steps).To(ContainElement(HaveField("Attempts", ConsistOf(And(
				HaveField("Objects", step.Attempts[0].Objects), HaveField("StartedAt", step.Attempts[0].StartedAt))))))
			up.Expect(up.sh("kubectl teardown logs running --step " + step.Name)).
				To(MatchRegexp(`^==> .*\nbefore the upgrade\nafter the upgrade\n$`))
		}
	}
	up.Expect(up.sh("kubectl teardown logs running --step read")).To(HaveSuffix("\n[masked]\nnorth\n"))
	up.Expect(up.sh("kubectl get secrets,configmaps -A -o name -l " + v1alpha1.LabelInput + "," +
		v1alpha1.LabelClusterUID + "=" + string(up.before["running"].Spec.Cluster.UID))).To(BeEmpty())
}

func (up upgrade) expectMended() {
	attempts := up.awaitSameTeardown("blocked-to-mend", v1alpha1.PhaseSucceeded).Status.Steps[0].Attempts
	up.Expect(attempts).To(HaveLen(2))
	up.Expect(attempts[1].Revision).To(Equal(attempts[0].Revision))
	up.Expect(up.sh("kubectl teardown logs blocked-to-mend")).To(MatchRegexp(`access denied\n.*\nlogged in\n$`))
}

func (up upgrade) expectApproved() {
	up.previousPlugin("approve awaiting-approval --reason 'checked'")

	up.awaitSameTeardown("awaiting-approval", v1alpha1.PhaseSucceeded)
	up.Expect(up.sh("kubectl teardown logs awaiting-approval --step retire")).To(HaveSuffix("\nretired 42\n"))
	up.Expect(up.teardown("awaiting-approval").Status.Steps).To(ContainElement(And(
		HaveField("Name", "find"), HaveField("Attempts", HaveLen(1)))))
}

// The cluster "succeeded" has had the same steps from the release, so the two can be compared.
func (up upgrade) expectArmedClusterReleased() {
	after := up.awaitSameTeardown("armed", v1alpha1.PhaseSucceeded).Status

	before := up.before["succeeded"].Status
	up.Expect(after.Policies).To(ContainElements(before.Policies))
	for _, step := range before.Steps {
		if step.Policy == "fences" {
			up.Expect(after.Steps).To(ContainElement(And(
				HaveField("Name", step.Name), HaveField("Record.Fence.Policy", step.Record.Fence.Policy))))
		}
	}
	output := func(cluster string) []string {
		return strings.Split(up.sh("kubectl teardown logs "+cluster+" --step records/delete | grep -v '^==>'"), "\n")
	}
	up.Expect(output("armed")).To(And(ContainElement("zone example.org"), ContainElements(output("succeeded"))))
	up.Expect(up.sh("kubectl teardown logs armed --step read")).To(HaveSuffix("\n[masked]\nnorth\n"))
}

func (up upgrade) expectShootReleased() {
	up.Expect(up.shoot.AwaitRelease(up.ctx)).To(Succeed())
	up.awaitSameTeardown("shoot", v1alpha1.PhaseSucceeded)
}

// ignoreNewKeys is for a comparison of today's value with the release's, in that order.
var ignoreNewKeys = cmp.FilterPath(func(path cmp.Path) bool {
	_, isKey := path.Last().(cmp.MapIndex)
	_, released := path.Last().Values()
	return isKey && !released.IsValid()
}, cmp.Ignore())

// printInventory lets the teardown of a deleted cluster go on to its end.
func (up upgrade) printInventory(cluster string) {
	up.awaitStatus(cluster, And(HaveField("Steps", ContainElement(HaveField("AwaitsApproval", true))),
		HaveField("Inventory", And(Not(BeNil()), HaveField("WatchedSince", Not(BeNil())), HaveField("Problem", "")))))
	up.previousPlugin("approve " + cluster + " --reason 'it has been listed'")
	up.awaitRelease(cluster, v1alpha1.PhaseSucceeded)
}

// inventoryFile is the /teardown/inventory.json that a cluster's pod has printed.
func (up upgrade) inventoryFile(cluster string) string {
	return up.previousPlugin("logs " + cluster + " --step inventory/print | grep -v '^==>'")
}

// Both clusters have the same objects in them, and may or may not remember the Service of "incomplete".
func (up upgrade) expectSameInventoryFile() {
	up.printInventory("inventory-armed")
	read := func(cluster string) (file map[string]any) {
		up.Expect(json.Unmarshal([]byte(up.inventoryFile(cluster)), &file)).To(Succeed())
		up.Expect(file).To(HaveKeyWithValue("things", HaveEach(HaveKey("object"))))
		things := map[any]any{}
		for _, thing := range file["things"].([]any) {
			things[thing.(map[string]any)["object"]] = thing
		}
		delete(things, namespace+"/ingress")
		file["things"] = things
		return file
	}
	before, after := read("inventory-printed"), read("inventory-armed")
	up.Expect(before["things"]).To(HaveLen(3))
	for _, clock := range []string{"takenAt", "ageSeconds", "watchedSince"} {
		up.Expect(after[clock]).To(BeAssignableToTypeOf(before[clock]), clock)
		after[clock] = before[clock]
	}
	up.Expect(cmp.Diff(after, before, ignoreNewKeys)).To(BeEmpty())
}

func (up upgrade) expectReceiptsUnchanged() {
	type report struct {
		Version  int
		Teardown struct{ Spec, Status map[string]any }
		Logs     []map[string]any
	}
	for _, cluster := range finishedClusters {
		var before, after report
		up.Expect(json.Unmarshal([]byte(up.reports[cluster]), &before)).To(Succeed())
		up.Expect(json.Unmarshal([]byte(up.sh("kubectl teardown report "+cluster)), &after)).To(Succeed())
		up.Expect(cmp.Diff(after, before, ignoreNewKeys)).To(BeEmpty(), cluster)
		logs := up.sh("kubectl teardown logs " + cluster)
		for _, log := range before.Logs {
			up.Expect(logs).To(ContainSubstring("%s", log["content"]), cluster)
		}
	}
	up.Expect(up.sh("kubectl teardown report succeeded -o html")).To(ContainSubstring("no record is left"))
}

func (up upgrade) expectStillArmed() {
	teardown := up.teardown("not-ready")
	up.Expect(teardown.UID).To(Equal(up.before["not-ready"].UID))
	up.Expect(teardown.Started()).To(BeFalse())
	up.Expect(up.sh("kubectl -n " + namespace + " get democluster not-ready -o jsonpath='{.metadata.finalizers[*]}'")).
		To(ContainSubstring(v1alpha1.Finalizer))
}
