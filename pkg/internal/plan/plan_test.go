package plan

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// compile takes a spec in YAML, in which POD stands for a valid pod step and MAIN for a valid container.
func compile(name, spec string) Policy {
	spec = strings.ReplaceAll(spec, "POD", "pod: {template: {spec: {containers: [{MAIN}]}}}")
	var decoded v1alpha1.TeardownPolicySpec
	if err := yaml.UnmarshalStrict([]byte(strings.ReplaceAll(spec, "MAIN", "name: main, image: x")),
		&decoded); err != nil {
		panic(err)
	}
	return Compile(name, decoded)
}

func TestAMistakeInAPolicyIsNamed(t *testing.T) {
	template := func(body string) string { return "steps: [{name: a, pod: {template: " + body + "}}]" }
	input := func(body string) string {
		return "{parameters: [{name: p, enum: [a]}], steps: [{name: a, pod: {inputs: [" + body + "], template: {spec: {containers: [{MAIN}]}}}}]}"
	}
	job := func(fields string) string {
		return "steps: [{name: a, job: {template: {spec: {" + fields + ", template: {spec: {containers: [{MAIN}]}}}}}}]"
	}
	for spec, want := range map[string]string{
		"steps: [{name: a, dependsOn: [x], POD}]": `spec.steps[0].dependsOn[0]: Invalid value: "x": this policy has no such step`,
		"steps: [{name: a, dependsOn: [a], POD}]": "a cycle: a -> a",
		"steps: [{name: a, dependsOn: [b], POD}, {name: b, dependsOn: [c], POD}, {name: c, dependsOn: [b], POD}]": "spec.steps[1].dependsOn: Forbidden: this is a cycle: b -> c -> b",
		input("{secret: '${params.p}'}"):                                                          "inputs[0].secret: Invalid value: \"${params.p}\": a parameter may not choose a Secret",
		input("{secret: '${cluster.nmae}'}"):                                                      "${cluster.nmae} is unknown",
		input("{configMap: '${params.q}'}"):                                                       "${params.q} is unknown",
		input("{configMap: '${cluster.name'}"):                                                    "never closed",
		input("{secret: other/secret}"):                                                           "cannot be the name of a Secret",
		job("backoffLimit: 6"):                                                                    "job.template.spec.backoffLimit: Forbidden: the controller does the retries",
		job("activeDeadlineSeconds: 6"):                                                           "use the step's timeout",
		job("parallelism: 101"):                                                                   "must be from 1 to 100",
		job("paralelism: 2"):                                                                      "job.template.spec.paralelism: Forbidden: unknown field",
		template("{spec: {containers: [{MAIN, Args: [a]}]}}"):                                     "template.spec.containers[0].Args: Forbidden: unknown field",
		template("{containers: [{MAIN}]}"):                                                        "template.containers: Forbidden: unknown field",
		template("{spec: {containers: [{MAIN, command: ls}]}}"):                                   "containers[0].command: Invalid value: unexpected string; it must be a list",
		template("{spec: {}}"):                                                                    "spec.containers: Required value",
		template("{spec: {containers: [{name: main}]}}"):                                          "containers[0].image: Required value",
		template("{spec: {initContainers: [{MAIN}], containers: [{MAIN}]}}"):                      "containers[0].name: Duplicate value",
		template("{spec: {restartPolicy: OnFailure, containers: [{MAIN}]}}"):                      "spec.restartPolicy: Forbidden",
		template("{spec: {activeDeadlineSeconds: 5, containers: [{MAIN}]}}"):                      "use the step's timeout",
		template("{spec: {containers: [{MAIN, volumeMounts: [{mountPath: /teardown/x}]}]}}"):      "the controller mounts /teardown",
		template("{metadata: {ownerReferences: [{}]}, spec: {containers: [{MAIN}]}}"):             "only labels, annotations",
		template("{metadata: {labels: {" + v1alpha1.LabelStep + ": b}}, spec: {containers: []}}"): "the controller sets these labels",
		"steps: [{name: a, pod: {container: mian, template: {spec: {containers: [{MAIN}]}}}}]":    `container: Unsupported value: "mian"`,
		"selector: {matchExpressions: [{key: a, operator: Is}]}":                                  "spec.selector.matchExpressions[0].operator",
		"parameters: [{name: a, pattern: '('}]":                                                   "spec.parameters[0].pattern",
		"parameters: [{name: a, enum: [b], default: c}]":                                          "must be one of b",
		"parameters: [{name: a-b, enum: [b]}, {name: A_B, enum: [b]}]":                            "is TEARDOWN_PARAM_A_B too",
	} {
		NewWithT(t).Expect(compile("p", spec).Problem).To(ContainSubstring(want), spec)
	}
	NewWithT(t).Expect(compile("p", "steps: [{name: a, POD}]").Problem).To(BeEmpty())
}

func TestParameters(t *testing.T) {
	policy := compile(
		"p",
		"{parameters: [{name: zone, pattern: 'a|ab|c.*'}, {name: mode, enum: [soft, hard], default: soft}], steps: [{name: a, POD}]}",
	)
	build := func(values map[string]string) Step {
		teardown := &v1alpha1.Teardown{
			Spec: v1alpha1.TeardownSpec{Choices: []v1alpha1.PolicyChoice{{Name: "p", Parameters: values}}},
		}
		return Build(teardown, Library{Live: []Policy{policy}}).Steps[0]
	}
	g := NewWithT(t)
	g.Expect(build(map[string]string{"zone": "ab"}).Parameters).To(Equal(map[string]string{"zone": "ab", "mode": "soft"}))
	for _, test := range []struct {
		values map[string]string
		want   string
	}{
		{nil, "parameter zone of policy p is required"},
		{map[string]string{"zone": "ax"}, "must match"},
		{map[string]string{"zone": "xa"}, "must match"},
		{map[string]string{"zone": "c\x00"}, "control characters"},
		{map[string]string{"zone": strings.Repeat("c", 257)}, "at most 256 bytes"},
		{map[string]string{"zone": "a", "mode": ""}, "must be one of soft, hard"},
		{map[string]string{"zone": "a", "mdoe": "hard"}, `no parameter "mdoe"`},
	} {
		g.Expect(build(test.values).Hold).
			To(And(HaveField("Reason", reason.InvalidConfig), HaveField("Message", ContainSubstring(test.want))))
	}
}

func TestAnUnreadableConfigHoldsOnlyThePoliciesThatNeedIt(t *testing.T) {
	live := []Policy{
		compile("plain", "steps: [{name: a, POD}]"),
		compile("zoned", "{parameters: [{name: z, enum: [a], default: a}], steps: [{name: a, POD}]}"),
	}

	built := Build(&v1alpha1.Teardown{Spec: v1alpha1.TeardownSpec{ConfigError: "unreadable"}}, Library{Live: live})

	NewWithT(t).Expect(built.Steps).
		To(HaveExactElements(HaveField("Hold", BeNil()), HaveField("Hold.Message", "unreadable")))
}

// started gives a teardown that began under these policies.
func started(policies ...Policy) (*v1alpha1.Teardown, map[string]Policy) {
	teardown, snapshots := &v1alpha1.Teardown{}, map[string]Policy{}
	built := Build(teardown, Library{Live: policies})
	teardown.Status = v1alpha1.TeardownStatus{StartedAt: &metav1.Time{}, Policies: built.Policies}
	for _, step := range built.Steps {
		teardown.Status.Steps = append(teardown.Status.Steps, v1alpha1.StepStatus{Policy: step.ID.Policy, Name: step.ID.Name})
	}
	for _, policy := range policies {
		snapshots[policy.Revision] = policy
	}
	return teardown, snapshots
}

func TestAfterTheStart(t *testing.T) {
	original := compile("p", "steps: [{name: a, POD}, {name: b, POD}]")
	edited := compile("p", "{selector: {matchLabels: {not: ours}}, steps: [{name: a, timeout: 1h, POD}, {name: c, POD}]}")
	mended := compile("p", "steps: [{name: b, POD}, {name: a, timeout: 1h, POD}]")
	invalid := compile("p", "{selector: {matchExpressions: [{key: a, operator: Is}]}, steps: [{name: a, POD}]}")
	for name, test := range map[string]struct {
		atStart       Policy
		live          []Policy
		snapshotsLost bool
		want          []string
	}{
		"a deleted policy runs from its snapshot":    {original, nil, false, []string{"a " + original.Revision, "b " + original.Revision}},
		"an edit of the same steps is taken whole":   {original, []Policy{mended}, false, []string{"b " + mended.Revision, "a " + mended.Revision}},
		"an edit with other steps is not taken":      {original, []Policy{edited}, false, []string{"a " + original.Revision, "b " + original.Revision}},
		"nor is one with another order":              {original, []Policy{compile("p", "steps: [{name: a, POD}, {name: b, dependsOn: [a], POD}]")}, false, []string{"a " + original.Revision, "b " + original.Revision}},
		"a policy that comes later is not added":     {original, []Policy{compile("q", "steps: [{name: x, POD}]")}, false, []string{"a " + original.Revision, "b " + original.Revision}},
		"a step keeps its kind":                      {original, []Policy{compile("p", "steps: [{name: a, job: {template: {spec: {template: {spec: {containers: [{MAIN}]}}}}}}]")}, false, []string{"a " + original.Revision, "b " + original.Revision}},
		"an invalid edit holds every step":           {original, []Policy{invalid}, false, []string{"a InvalidPolicy", "b InvalidPolicy"}},
		"a lost snapshot holds":                      {original, nil, true, []string{"a SnapshotUnavailable", "b SnapshotUnavailable"}},
		"a mended policy brings its steps":           {invalid, []Policy{original}, false, []string{"a " + original.Revision, "b " + original.Revision}},
		"a mended selector may rule the cluster out": {invalid, []Policy{edited}, false, nil},
		"deleting an invalid policy mends nothing":   {invalid, nil, false, []string{"a InvalidPolicy"}},
	} {
		t.Run(name, func(t *testing.T) {
			teardown, snapshots := started(test.atStart)
			library := Library{Live: test.live, Snapshots: snapshots}
			if test.snapshotsLost {
				library.Snapshots, library.Unavailable = nil, map[string]error{test.atStart.Revision: errors.New("gone")}
			}
			var got []string
			for _, step := range Build(teardown, library).Steps {
				if step.Hold != nil {
					step.Revision = step.Hold.Reason
				}
				got = append(got, step.ID.Name+" "+step.Revision)
			}
			NewWithT(t).Expect(got).To(Equal(test.want))
		})
	}
}

func TestWhichClustersAPolicyMatches(t *testing.T) {
	spec := v1alpha1.TeardownSpec{
		Cluster: v1alpha1.Cluster{
			Kind: "Shoot.core.gardener.cloud", Namespace: "garden-dev", Labels: map[string]string{"a": "b"},
		},
		Choices: []v1alpha1.PolicyChoice{{Name: "chosen"}},
	}
	for policy, want := range map[[2]string]bool{
		{"p", "selector: {}"}:                             true,
		{"p", "selector: {matchLabels: {a: c}}"}:          false,
		{"p", "namespaces: [garden-dev]"}:                 true,
		{"p", "namespaces: [garden]"}:                     false,
		{"p", "kinds: [Shoot.core.gardener.cloud]"}:       true,
		{"p", "kinds: [Shoot]"}:                           true,
		{"p", "kinds: [Shoot.example.com]"}:               false,
		{"p", "optIn: true"}:                              false,
		{"chosen", "optIn: true"}:                         true,
		{"chosen", "{optIn: true, namespaces: [garden]}"}: false,
	} {
		NewWithT(t).Expect(compile(policy[0], policy[1]).Matches(spec)).To(Equal(want), policy[1])
	}
}

func TestAnUnreadableConfigMightHaveOptedIn(t *testing.T) {
	built := Build(&v1alpha1.Teardown{Spec: v1alpha1.TeardownSpec{ConfigError: "unreadable"}},
		Library{Live: []Policy{compile("p", "{optIn: true, steps: [{name: a, POD}]}")}})

	NewWithT(t).Expect(built).
		To(And(HaveField("Policies", ConsistOf(HaveField("Provisional", true))), HaveField("Steps", ConsistOf(HaveField("Hold.Reason", reason.InvalidConfig)))))
}

func TestOrderBetweenPolicies(t *testing.T) {
	g := NewWithT(t)
	policy := func(name, after string) Policy { return compile(name, "{after: ["+after+"], steps: [{name: s, POD}]}") }
	elsewhere := compile("c", "{namespaces: [elsewhere], steps: [{name: s, POD}]}")

	g.Expect(Build(&v1alpha1.Teardown{}, Library{Live: []Policy{policy("a", "b, c"), policy("b", ""), elsewhere}}).Steps).
		To(HaveExactElements(
			HaveField("DependsOn", ConsistOf(StepID{"b", "s"})), HaveField("DependsOn", BeEmpty())))
	g.Expect(policy("a", "x").ProblemAmong(nil)).To(Equal(`spec.after[0]: Invalid value: "x": there is no such policy`))
	g.Expect(policy("a", "b").ProblemAmong([]Policy{policy("b", "c"), policy("c", "a")})).
		To(ContainSubstring("a cycle: a -> b -> c -> a"))

	// The live policies have no cycle, but one of them is not the version that this teardown is bound to.
	teardown, snapshots := started(policy("a", "b"), policy("b", "x"))
	g.Expect(Build(teardown, Library{Live: []Policy{policy("a", ""), policy("b", "a")}, Snapshots: snapshots}).Steps[1]).
		To(
			And(HaveField("Hold.Message", ContainSubstring("b -> a -> b")), HaveField("DependsOn", BeEmpty())))
}

func TestAClusterHasAtMost300Steps(t *testing.T) {
	var live []Policy
	for _, name := range []string{"a", "b", "c", "d"} {
		var steps []string
		for i := range 100 {
			steps = append(steps, fmt.Sprintf("{name: s%d, POD}", i))
		}
		live = append(live, compile(name, "steps: ["+strings.Join(steps, ",")+"]"))
	}

	steps := Build(&v1alpha1.Teardown{}, Library{Live: live}).Steps

	NewWithT(t).Expect(steps[299:301]).
		To(HaveExactElements(HaveField("Hold", BeNil()), HaveField("Hold.Message", ContainSubstring("more than 300 steps"))))
}

func TestAnInputsNameIsExpandedOnceAndStaysAName(t *testing.T) {
	g, cluster := NewWithT(t), v1alpha1.Cluster{Name: "prod", UID: "1"}
	g.Expect(InputSource(v1alpha1.Input{ConfigMap: "${cluster.name}-${params.p}-${cluster.uid}"}, Variables{Cluster: cluster, Parameters: map[string]string{"p": "eu"}})).
		To(HaveField("Name", "prod-eu-1"))
	for value, want := range map[string]string{"": "is empty for this cluster", "${cluster.name}": "cannot be the name", "../x": "cannot be the name"} {
		g.Expect(InputSource(v1alpha1.Input{ConfigMap: "${params.p}"}, Variables{Cluster: cluster, Parameters: map[string]string{"p": value}})).
			Error().
			To(MatchError(ContainSubstring(want)))
	}
	g.Expect(InputSource(v1alpha1.Input{Secret: "a${cluster.technicalID}"}, Variables{Cluster: cluster})).
		Error().
		To(MatchError(ContainSubstring("is empty for this cluster")))
}
