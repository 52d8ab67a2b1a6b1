package conformance

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	operatorv1alpha1 "github.com/gardener/gardener/pkg/apis/operator/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/hack/lib/tools"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

func TestGardener(t *testing.T) {
	t.Parallel()
	l := startLandscape(t)
	t.Run("the garden accepts the registrations as they are", func(t *testing.T) { testExamples(l.in(t)) })
	dir := t.TempDir()
	l.Expect(tools.Run(tools.Go(l.ctx, root, "run", "./hack/registration", "-registry=localhost", "-values=test/suite/conformance/testdata/values.yaml", "-out="+dir))).
		To(Succeed())
	l.createInGarden(l.read(filepath.Join(dir, "controller-registration.yaml")))
	installation := l.install("teardown-first")
	l.keepLogs("extension-teardown-first")

	t.Run("the release follows a seed's conventions",
		func(t *testing.T) { testConventions(l.in(t), "extension-teardown-first") })
	t.Run("Shoots", func(t *testing.T) {
		for name, test := range map[string]func(*landscape){
			"deletion runs the pod and releases":                             testDeletion,
			"opting out starts nothing":                                      testOptOut,
			"hibernation starts nothing, and deletion after it does":         testHibernation,
			"without an API server, what is inside does not apply":           testNoAPIServer,
			"migration starts nothing, and the restored is held":             testMigration,
			"a blocked teardown lets its owner force the deletion":           testForceDeletion,
			"a step of each stage runs, the second after the Infrastructure": testStages,
			"a force deletion runs no step of either stage":                  testForceDeletionOfBothStages,
			"a teardown outlasts gardenlet's wait":                           testLongTeardown,
			"the token requestor issues the pod's token":                     testTokenRequestor,
			"a malformed providerConfig is reported while it lives":          testMalformedConfig,
			"the aggregate Prometheus has the alerts":                        testAlerts,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(l.in(t))
			})
		}
	})
	t.Run("the runbook gets Shoots past a controller that is down",
		func(t *testing.T) { testOutage(l.in(t), installation) })
	t.Run("receipts outlive the release, and the next one takes over", func(t *testing.T) {
		l := l.in(t)
		s := l.armedShoot("dns")
		s.delete()
		s.finish(v1alpha1.PhaseSucceeded)

		l.Expect(l.garden.Delete(l.ctx, installation)).To(Succeed())
		l.settle(installation)

		l.Expect(l.kubectl("get clusterroles,deployments -A -o name")).NotTo(ContainSubstring(localcluster.Release))
		l.Expect(s.logs()).To(ContainSubstring("deleting shoot--dev--"))
		installation = l.install("teardown-second")
		next := l.armedShoot("dns")
		next.delete()
		next.finish(v1alpha1.PhaseSucceeded)
		l.Expect(s.teardown().Status.Phase).To(Equal(v1alpha1.PhaseSucceeded))
	})
	l.keepLogs("extension-teardown-second")
	t.Run("from observing to enforcing and back", func(t *testing.T) { testRollout(l.in(t), installation) })
}

func testExamples(l *landscape) {
	operators, gardens := l.read("example/gardener/extension.yaml"), l.read(
		"example/gardener/controller-registration.yaml")
	l.Expect(gardens[2:]).To(Equal(l.read("example/gardener/garden.yaml")))
	all := slices.Concat(operators, gardens[:2])
	l.createInGarden(all)
	for _, object := range slices.Backward(all) {
		l.Expect(l.garden.Delete(l.ctx, object)).To(Succeed())
	}
	extension, registration := &operatorv1alpha1.Extension{}, &gardencorev1beta1.ControllerRegistration{}
	l.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(operators[0].Object, extension)).To(Succeed())
	l.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(gardens[1].Object, registration)).To(Succeed())
	derived := &gardencorev1beta1.ControllerRegistration{
		Spec: gardencorev1beta1.ControllerRegistrationSpec{Resources: extension.Spec.Resources},
	}
	gardencorev1beta1.SetObjectDefaults_ControllerRegistration(derived)
	l.Expect(derived.Spec.Resources).To(Equal(registration.Spec.Resources))
	l.Expect(registration.Spec.Resources).To(And(HaveEach(HaveField("WorkerlessSupported", HaveValue(BeTrue()))),
		ConsistOf(HaveField("Type", v1alpha1.ExtensionType), HaveField("Type", v1alpha1.ExtensionTypeFinal))))
	l.Expect([]any{extension.Spec.Deployment.ExtensionDeployment.Policy, registration.Spec.Deployment.Policy}).
		To(HaveEach(HaveValue(Equal(gardencorev1beta1.ControllerDeploymentPolicyAlways))))
}

func testConventions(l *landscape, namespace string) {
	deployment := &appsv1.Deployment{}
	l.Expect(l.client.Get(l.ctx, client.ObjectKey{Namespace: namespace, Name: localcluster.Release}, deployment)).
		To(Succeed())
	pod := deployment.Spec.Template
	l.Expect(pod.Spec.PriorityClassName).To(Equal(v1beta1constants.PriorityClassNameSeedSystem900))
	l.Expect(pod.Annotations).To(HaveKeyWithValue("prometheus.io/scrape", "true"))
	for _, label := range []string{v1beta1constants.LabelNetworkPolicyToDNS, v1beta1constants.LabelNetworkPolicyToRuntimeAPIServer,
		gardenerutils.NetworkPolicyLabel(v1beta1constants.LabelNetworkPolicyShootNamespaceAlias+"-"+v1beta1constants.DeploymentNameKubeAPIServer, 443)} {
		l.Expect(pod.Labels).To(HaveKeyWithValue(label, v1beta1constants.LabelNetworkPolicyAllowed))
	}
	l.kubectl("get verticalpodautoscaler,poddisruptionbudget,service -n " + namespace + " " + localcluster.Release)
	l.kubectl("wait --for=create --timeout=3m -n " + namespace + " lease/gardener-extension-heartbeat")
	l.Expect(l.kubectl("get namespace " + namespace + " --show-labels")).
		To(ContainSubstring("pod-security.kubernetes.io/enforce=restricted"))
}

func testDeletion(l *landscape) {
	s := l.armedShoot("dns")
	s.expectNothingStarted()

	s.delete()

	s.finish(v1alpha1.PhaseSucceeded)
	s.kubectl("wait --for=delete --timeout=3m namespace/" + s.flows.Status.TechnicalID)
	s.Expect(s.logs()).To(ContainSubstring("deleting " + s.flows.Status.TechnicalID + " in example.org"))
}

func testOptOut(l *landscape) {
	for _, extensions := range []string{`null`, `[{"type":"teardown","disabled":true}]`} {
		s := l.armedShoot("slow")

		s.patch(`{"spec":{"extensions":` + extensions + `}}`)

		s.Expect(s.flows.Reconcile(s.ctx)).To(Succeed())
		s.Expect(s.teardown().Name).To(BeEmpty())
		s.delete()
		s.Expect(s.flows.AwaitRelease(s.ctx)).To(Succeed())
		s.expectNothingStarted()
	}
}

func testHibernation(l *landscape) {
	s := l.armedShoot("dns")

	s.patch(`{"spec":{"hibernation":{"enabled":true}}}`)
	s.patchStatus(`{"status":{"hibernated":true}}`)

	s.Expect(s.flows.Reconcile(s.ctx)).To(Succeed())
	s.expectNothingStarted()
	s.delete()
	s.finish(v1alpha1.PhaseSucceeded)
	s.Expect(s.logs()).To(ContainSubstring("deleting"))
}

func testNoAPIServer(l *landscape) {
	s := l.armedShoot("dns", "inside")

	s.delete()

	s.finish(v1alpha1.PhaseSucceeded)
	reasons := map[string]string{}
	for _, step := range s.teardown().Status.Steps {
		reasons[step.Name] = step.Attempts[0].Result.Reason
	}
	s.Expect(reasons).
		To(Equal(map[string]string{"records": "Completed", "look": "NotApplicable", "sweep": "NotApplicable"}))
}

func testMigration(l *landscape) {
	s := l.armedShoot("dns")

	s.Expect(s.flows.Migrate(s.ctx)).To(Succeed())

	s.Expect(s.teardown().Name).To(BeEmpty())
	s.expectNothingStarted()
	s.Expect(s.flows.Restore(s.ctx)).To(Succeed())
	s.await(v1alpha1.PhaseArmed, "1 step from dns will run")
	s.delete()
	s.finish(v1alpha1.PhaseSucceeded)
}

const force = `{"metadata":{"annotations":{"` + v1beta1constants.AnnotationConfirmationForceDeletion + `":"true"}}}`

// The policy's mistake is the operator's, so the living Shoot reconciles, and only its deletion is held.
func testForceDeletion(l *landscape) {
	s := l.armedShoot("mistyped", "slow")
	s.await(v1alpha1.PhaseArmed, `unknown field "spec.steps[0].volume"`)
	s.delete()
	s.runningPod()
	s.Expect(s.tryPatch(force)).To(MatchError(ContainSubstring("force-deletion annotation cannot be set")))
	var blocked error
	s.Eventually(func() error {
		blocked = s.briefly(s.flows.AwaitRelease)()
		return blocked
	}).Should(MatchError(ContainSubstring("is blocked")))
	lastErrors, err := json.Marshal(
		[]gardencorev1beta1.LastError{{Description: blocked.Error(), Codes: v1beta1helper.ExtractErrorCodes(blocked)}})
	s.Expect(err).NotTo(HaveOccurred())
	s.patchStatus(`{"status":{"lastErrors":` + string(lastErrors) + `}}`)

	s.patch(force)

	s.Expect(s.flows.Delete(s.ctx)).To(Succeed())
	s.finish(v1alpha1.PhaseAbandoned)
}

func testLongTeardown(l *landscape) {
	s := l.armedShoot("slow")
	s.delete()
	pod := s.runningPod()

	s.Eventually(s.briefly(s.flows.AwaitRelease)).Should(MatchError(ContainSubstring("slow/wait is on attempt 1")))
	s.Expect(s.flows.Delete(s.ctx)).To(Succeed())

	s.Consistently(s.pods).Should(ConsistOf(HaveField("UID", pod.UID)))
	s.signal(pod)
	s.finish(v1alpha1.PhaseSucceeded)
	s.Expect(s.teardown().Status.Steps).To(ConsistOf(HaveField("Attempts", HaveLen(1))))
}

func testTokenRequestor(l *landscape) {
	s := l.armedShoot("inside")
	s.giveAPIServer()
	l.shoots.apply(
		"{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: swept, labels: {owner: " + s.flows.Name + "}}}",
	)
	inShoot := func() string {
		return l.shoots.kubectl("get clusterrolebindings,serviceaccounts,configmaps -A -o name")
	}

	s.delete()

	pod := s.runningPod()
	s.Expect(pod.Namespace).To(Equal(s.flows.Status.TechnicalID))
	s.Expect(pod.Spec.PriorityClassName).To(Equal(v1beta1constants.PriorityClassNameShootControlPlane300))
	s.Expect(pod.Labels).
		To(And(HaveKey(v1beta1constants.LabelNetworkPolicyToDNS), HaveKey("networking.resources.gardener.cloud/to-kube-apiserver-tcp-443")))
	access := &corev1.Secret{}
	s.Expect(s.client.Get(s.ctx, client.ObjectKey{Namespace: pod.Namespace, Name: "teardown-" + pod.Name}, access)).
		To(Succeed())
	s.Expect(access.Annotations).To(HaveKey(resourcesv1alpha1.ServiceAccountTokenRenewTimestamp))
	s.Expect(strings.Count(inShoot(), "/"+access.Name)).To(Equal(2))
	s.signal(pod)
	s.Expect(s.flows.AwaitRelease(s.ctx)).To(Succeed())
	s.Expect(inShoot()).NotTo(Or(ContainSubstring(access.Name), ContainSubstring("configmap/swept")))
	s.Expect(s.kubectl("get secrets,managedresources -o name -n " + pod.Namespace)).NotTo(ContainSubstring("teardown"))
	s.finish(v1alpha1.PhaseSucceeded)
	s.Expect(s.logs()).
		To(And(ContainSubstring("apiVersion: v1\nkind: Namespace"), ContainSubstring("secrets is forbidden"), ContainSubstring("[masked]"),
			Not(ContainSubstring(string(access.Data["token"])))))
}

func testMalformedConfig(l *landscape) {
	s := l.newShoot("dns", "slow")
	s.patch(
		`{"spec":{"extensions":[{"type":"teardown","providerConfig":{"policies":[{"name":"dns","params":{"zone":"example.org"}}]}}]}}`,
	)

	var reported error
	s.Eventually(func() error {
		reported = s.briefly(s.flows.Reconcile)()
		return reported
	}).Should(MatchError(ContainSubstring(`unknown field "policies[0].params"`)))

	s.Expect(v1beta1helper.ExtractErrorCodes(reported)).To(ConsistOf(gardencorev1beta1.ErrorConfigurationProblem))
	s.delete()
	pod := s.runningPod()
	s.Expect(pod.Labels).To(HaveKeyWithValue(v1alpha1.LabelPolicy, "slow"))
	s.signal(pod)
	s.Eventually(s.pods).Should(BeEmpty())
	s.await(v1alpha1.PhaseBlocked, "dns/records cannot start")
	s.kubectl("teardown skip " + s.teardown().Name + " dns/records --reason=test")
	s.finish(v1alpha1.PhaseIncomplete)
}
