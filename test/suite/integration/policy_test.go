package integration

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestPromise2_AnInvalidPolicyHoldsTheDeletionAndSaysWhy(t *testing.T) {
	s := parallel(t)
	const cause = "spec.steps[0].pod.template.spec.containers[0].comand: Forbidden: unknown field"
	mistyped := PodStep("a", "true")
	mistyped.Pod.Template.Raw = []byte(strings.Replace(string(mistyped.Pod.Template.Raw), "command", "comand", 1))
	policy := s.Policy(mistyped)
	s.AwaitValid(policy, metav1.ConditionFalse, cause)
	v := s.Cluster()
	v.AwaitMessage("would be held", cause)

	s.Delete(v.Holder)
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	v.AwaitMessage("cannot start", cause)
	s.Delete(policy)
	v.AwaitMessage("has been deleted")
	v.ExpectHeld()
	s.Expect(v.EverCreated()).To(BeEmpty())
	s.Expect(s.Kubectl("-n", s.Name, "events")).To(ContainAll("TeardownBlocked", cause))

	s.AwaitValid(s.Policy(s.QuickStep("renamed")), metav1.ConditionTrue, "1 step")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Step("renamed").Attempts).To(HaveLen(1))
}

func TestTheStepsAreFixedAtTheStart(t *testing.T) {
	s := parallel(t)
	task := s.Task()
	v := s.Deleted(task.Step("a"))
	v.AwaitMessage("Busy")

	s.Delete(s.Policy(s.QuickStep("added")))
	task.Fail()
	v.Ended("a", 1)
	task.Finish()

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Teardown().Status.Steps).To(ConsistOf(And(HaveField("Name", "a"), HaveField("Attempts", HaveLen(2)))))
}

func TestARefusedParameterHoldsTheDeletionUntilItIsCorrected(t *testing.T) {
	s := parallel(t)
	s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{{Name: "zone", Pattern: "[a-z.]+", Default: new("example.com")}},
		Steps:      []v1alpha1.Step{PodStep("a", "echo $TEARDOWN_PARAM_ZONE")},
	})
	config := func(zone string) string {
		return "policies: [{name: " + s.Name + ", parameters: {zone: '" + zone + "'}}]"
	}
	v := s.Cluster(Configured(config("example.org; rm -rf")))

	s.Delete(v.Holder)
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	v.AwaitMessage("parameter zone", "must match [a-z.]+")
	s.Expect(v.EverCreated()).To(BeEmpty())

	s.Kubectl("-n", s.Name, "annotate", "--overwrite", "democluster", s.Name,
		v1alpha1.AnnotationConfig+"="+config("example.org"))
	s.Expect(v.LaunchedPod("a").Spec.Containers[0].Env).
		To(ContainElement(corev1.EnvVar{Name: "TEARDOWN_PARAM_ZONE", Value: "example.org"}))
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
		_, err := s.Try(manifest, "kubectl", "apply", "--dry-run=server", "-f", "-")
		s.Expect(err).To(MatchError(ContainSubstring(want)), spec)
	}
	s.Expect(s.Kubectl("explain", "teardownpolicy.spec.steps.creationTimeout")).
		To(ContainSubstring("until the main container runs"))
}

func TestPoliciesRunInTheirOrderAndOnlyWhereTheyApply(t *testing.T) {
	s := parallel(t)
	spec := func(step string, change func(*v1alpha1.TeardownPolicySpec)) *v1alpha1.TeardownPolicy {
		spec := v1alpha1.TeardownPolicySpec{Steps: []v1alpha1.Step{s.QuickStep(step)}}
		change(&spec)
		return s.PolicyNamed(s.Name+"-"+step, spec)
	}
	second := spec("second",
		func(spec *v1alpha1.TeardownPolicySpec) { spec.After = []string{s.Name + "-zero", s.Name + "-shoots"} })
	s.AwaitValid(second, metav1.ConditionFalse, "there is no such policy")
	spec("shoots", func(spec *v1alpha1.TeardownPolicySpec) { spec.Kinds = []string{"Shoot.core.gardener.cloud"} })
	spec("zero", func(spec *v1alpha1.TeardownPolicySpec) { spec.After = []string{second.Name} })
	s.AwaitValid(second, metav1.ConditionFalse, "a cycle: "+second.Name+" -> "+s.Name+"-zero -> "+second.Name)
	spec("zero", func(spec *v1alpha1.TeardownPolicySpec) { spec.OptIn, spec.Namespaces = true, []string{s.Name} })
	spec("unchosen", func(spec *v1alpha1.TeardownPolicySpec) { spec.OptIn = true })
	spec("elsewhere", func(spec *v1alpha1.TeardownPolicySpec) { spec.Namespaces = []string{"elsewhere"} })
	s.AwaitValid(second, metav1.ConditionTrue, "1 step")
	v := s.Cluster(Configured("policies: [{name: " + s.Name + "-zero}, {name: " + s.Name + "-elsewhere}]"))
	v.AwaitMessage("2 steps", "the config names "+s.Name+"-elsewhere, but no such policy applies")

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Teardown().Status.Steps).To(HaveLen(2))
	s.Expect(v.Ended("second", 1).StartedAt.Time).To(BeTemporally(">=", v.Ended("zero", 1).Cleaning.FinishedAt.Time))
}

func TestAPolicysLimitServesClustersInOrderAndItsQueueCostsNoDeadline(t *testing.T) {
	s := parallel(t)
	task := s.Task()
	spec := v1alpha1.TeardownPolicySpec{MaxConcurrent: 1, Suspend: true, Steps: []v1alpha1.Step{task.Step("a")}}
	s.PolicyNamed(s.Name, spec)
	var clusters []*Cluster
	join := func(name, message string) {
		v := s.Cluster(Named(name))
		s.Delete(v.Holder)
		v.AwaitMessage(message)
		clusters = append(clusters, v)
	}
	for _, name := range []string{"first", "z", "m"} {
		join(name, "its policy is suspended")
	}
	first := clusters[0]
	s.Consistently(first.Step).WithArguments("a").Should(HaveField("Attempts", BeEmpty()))
	spec.Suspend = false
	s.PolicyNamed(s.Name, spec)
	first.AwaitMessage("Busy")
	join("a", "is queued")

	task.Finish()

	for i, v := range clusters[1:] {
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
		s.Expect(v.Ended("a", 1).StartedAt.Time).To(BeTemporally(">=", clusters[i].Ended("a", 1).Cleaning.FinishedAt.Time))
	}
}
