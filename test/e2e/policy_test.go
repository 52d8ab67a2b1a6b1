package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func (s *scenario) awaitValid(policy *v1alpha1.TeardownPolicy, status metav1.ConditionStatus, message string) {
	s.t.Helper()
	s.Eventually(func() ([]metav1.Condition, error) {
		err := s.get(policy)()
		return policy.Status.Conditions, err
	}).Should(ConsistOf(And(HaveField("Type", "Valid"), HaveField("Status", status), HaveField("Message", ContainSubstring(message)))))
}

func TestPromise2_AnInvalidPolicyHoldsTheDeletionAndSaysWhy(t *testing.T) {
	s := parallel(t)
	const cause = "spec.steps[0].pod.template.spec.containers[0].comand: Forbidden: unknown field"
	mistyped := podStep("a", "true")
	mistyped.Pod.Template.Raw = []byte(strings.Replace(string(mistyped.Pod.Template.Raw), "command", "comand", 1))
	policy := s.policy(mistyped)
	s.awaitValid(policy, metav1.ConditionFalse, cause)
	v := s.cluster()
	v.awaitMessage("would be held", cause)

	s.delete(v.holder)
	v.awaitPhase(v1alpha1.PhaseBlocked)
	v.awaitMessage("cannot start", cause)
	s.delete(policy)
	v.awaitMessage("has been deleted")
	v.expectHeld()
	s.Expect(v.everCreated()).To(BeEmpty())
	s.Expect(s.kubectl("-n", s.name, "events")).To(containAll("TeardownBlocked", cause))

	s.awaitValid(s.policy(podStep("renamed", "true")), metav1.ConditionTrue, "1 step")
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreatedFor("renamed")).To(HaveLen(1))
}

func TestTheStepsAreFixedAtTheStart(t *testing.T) {
	s := parallel(t)
	v := s.deleted(podStep("a", onceOnly+untilSignalled+"; exit 1"))
	pod := v.runningPod("a")

	s.delete(s.policy(podStep("added", "true")))
	v.signal(pod)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.everCreated()).To(HaveLen(2))
	s.Expect(v.everCreatedFor("a")).To(HaveLen(2))
}

func TestPromise7_ATenantsTextStaysText(t *testing.T) {
	s := parallel(t)
	const hostile = `$(token) $$ "; echo $(id) ' ${token}`
	secret := s.secret(workNamespace, s.name, "operator-secret")
	s.policyNamed(s.name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{{Name: "free-text", Pattern: ".*"}, {Name: "mode", Enum: []string{"soft", "hard"}, Default: new("soft")}},
		Steps: []v1alpha1.Step{podStep("a", "env | grep ^TEARDOWN_; cat /teardown/cluster.json; echo; ls /var/run/secrets || echo no token",
			withMain(func(main *corev1.Container) { main.EnvFrom = fromSecret(secret) }))},
	})
	config, _ := json.Marshal(v1alpha1.TeardownConfig{Policies: []v1alpha1.PolicyChoice{{Name: s.name, Parameters: map[string]string{"free-text": hostile}}}})
	v := s.cluster(configured(string(config)))

	s.delete(v.holder)

	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(strings.Split(v.logs(), "\n")).To(ContainElements(
		"TEARDOWN_PARAM_FREE_TEXT="+hostile, "TEARDOWN_PARAM_MODE=soft", "TEARDOWN_STEP=a", "TEARDOWN_ATTEMPT=1",
		"TEARDOWN_CLUSTER_NAME="+s.name, "TEARDOWN_CLUSTER_NAMESPACE="+s.name, "TEARDOWN_CLUSTER_UID="+string(v.uid),
		"TEARDOWN_CLUSTER_KIND=DemoCluster.example.com", "no token", ContainSubstring(`"uid":"`+string(v.uid)+`"`),
	))

	// The API server's own check of the restricted level accepts the pod.
	s.kubectl("label", "namespace", s.name, "pod-security.kubernetes.io/enforce=restricted")
	twin := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "twin"}, Spec: v.everCreated()[0].Spec}
	s.Eventually(func() error { return s.env.client.Create(s.ctx, twin.DeepCopy(), client.DryRunAll) }).Should(Succeed())
	s.Expect(twin.Spec.Containers[0].Resources.Requests).To(HaveLen(2))
	s.Expect(twin.Spec.SchedulingGates).To(HaveLen(1))
}

func TestARefusedParameterHoldsTheDeletionUntilItIsCorrected(t *testing.T) {
	s := parallel(t)
	s.policyNamed(s.name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{{Name: "zone", Pattern: "[a-z.]+", Default: new("example.com")}},
		Steps:      []v1alpha1.Step{podStep("a", "echo $TEARDOWN_PARAM_ZONE")},
	})
	config := func(zone string) string {
		return "policies: [{name: " + s.name + ", parameters: {zone: '" + zone + "'}}]"
	}
	v := s.cluster(configured(config("example.org; rm -rf")))

	s.delete(v.holder)
	v.awaitPhase(v1alpha1.PhaseBlocked)
	v.awaitMessage("parameter zone", "must match [a-z.]+")
	s.Expect(v.everCreated()).To(BeEmpty())

	s.kubectl("-n", s.name, "annotate", "--overwrite", "democluster", s.name, v1alpha1.AnnotationConfig+"="+config("example.org"))
	v.expectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.logs()).To(HaveSuffix("\nexample.org\n"))
}

func TestTheSchemaRefusesMistakesByName(t *testing.T) {
	s := parallel(t)
	const pod = "pod: {template: {}}"
	for spec, want := range map[string]string{
		"{steps: [{name: a, " + pod + "}]}":                                           "spec.selector: Required value",
		"{selector: {}, steps: []}":                                                   "spec.steps",
		"{selector: {}, steps: [{name: a}]}":                                          "spec.steps[0]",
		"{selector: {}, steps: [{name: a, " + pod + "}, {name: a, " + pod + "}]}":     "spec.steps[1]: Duplicate value",
		"{selector: {}, steps: [{name: a, timeout: 1d, " + pod + "}]}":                `spec.steps[0].timeout: Invalid value: "string": must be a duration`,
		"{selector: {}, steps: [{name: a, timeout: 0s, " + pod + "}]}":                "at least 1s",
		"{selector: {}, steps: [{name: a, timeout: 300, " + pod + "}]}":               "spec.steps[0].timeout",
		"{selector: {}, steps: [{name: a, timeOut: 5m, " + pod + "}]}":                `unknown field "spec.steps[0].timeOut"`,
		"{selector: {}, steps: [{name: a, maxAttempts: 2, " + pod + "}]}":             "maxAttempts needs onFailure: Continue",
		"{selector: {}, steps: [{name: a, job: {template: {}}, " + pod + "}]}":        "exactly one of pod, job, fence",
		"{selector: {}, steps: [" + strings.Repeat("{name: a, "+pod+"},", 101) + "]}": "must have at most 100 items",
		"{selector: {}, kinds: [shoots], steps: [{name: a, " + pod + "}]}":            "spec.kinds[0]",
		"{selector: {}, parameters: [{name: zone}], steps: [{name: a, " + pod + "}]}": "exactly one of pattern and enum",
	} {
		manifest := "apiVersion: " + v1alpha1.SchemeGroupVersion.String() + "\nkind: TeardownPolicy\nmetadata: {name: refused}\nspec: " + spec
		_, err := s.try(manifest, "kubectl", "apply", "--dry-run=server", "-f", "-")
		s.Expect(err).To(MatchError(ContainSubstring(want)), spec)
	}
	s.Expect(s.kubectl("explain", "teardownpolicy.spec.steps.creationTimeout")).To(ContainSubstring("until the main container runs"))
}
