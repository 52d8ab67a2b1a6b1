package plan

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

const lookup = "{name: find, http: {request: {url: 'https://a.example'}, outputs: {id: .id}}}, {name: other, POD}"

func withLookup(fields string) Policy {
	return compile(
		"p",
		"{parameters: [{name: zone, default: z, pattern: '.*'}], steps: ["+lookup+", {name: a, "+fields+"}]}",
	)
}

func TestAMistakeInAConditionOrAReferenceIsNamed(t *testing.T) {
	when := func(expression string) string { return `dependsOn: [find], POD, when: "` + expression + `"` }
	request := func(url string) string { return `dependsOn: [find], http: {request: {url: "` + url + `"}}` }
	const output, label = "${steps.find.outputs.id}", "${cluster.labels.tier}"
	cloud := func(id string) string { return "dependsOn: [find], cloud: {clusterID: '" + id + "'}" }
	secret := func(name string) string {
		return "dependsOn: [find], http: {token: {secret: '" + name + "'}, request: {url: 'https://a.example'}}"
	}
	for fields, want := range map[string]string{
		when("cluster.name =="):                                      "spec.steps[2].when: Invalid value: at 1:16: Syntax error",
		when("cluster.nmae == 'a'"):                                  "undefined field 'nmae'",
		when("cluster.name"):                                         "has to give true or false, and gives a string",
		when("params.zoen == 'a'"):                                   "the policy has no parameter zoen",
		when("steps.other.phase == 'Succeeded'"):                     "reads step other, which is no dependency",
		when("steps[?'other'].hasValue()"):                           "reads step other, which is no dependency",
		when("steps.exists(s, s == 'a')"):                            "has to name each step",
		when("steps.find.phase == 'Failed'"):                         `step find never has the phase "Failed"`,
		when("!(steps['find'].phase in ['Succeeded', 'succeeded'])"): `never has the phase "succeeded"`,
		when("steps[?'find'].phase != optional.of('Running')"):       `never has the phase "Running"`,
		when("has(steps.find.outputs.di)"):                           "step find has no output di",
		when("'di' in steps.find.outputs"):                           "step find has no output di",
		when("steps.find.outputs[?'di'].orValue('') == ''"):          "step find has no output di",
		when("params.zone == 'a\\\\nb'"):                             `parameter zone is never "a\nb"`,
		when("cluster.kind == 'shoot'"):                              `cluster.kind is never "shoot"`,
		when("'prod' == cluster.purpose"):                            `cluster.purpose is never "prod"`,
		when("cluster.name.matches('(')"):                            "invalid matches argument",
		when("cluster.labels.all(a, cluster.labels.all(b, a != b))"): "the limit is 100000",
		request("https://a.example/${steps.other.outputs.id}"):       "reads step other, which is no dependency",
		request("https://a.example/${steps.find.outputs.di}"):        "step find has no output di",
		request("https://" + output):                                 "a variable may not choose the host",
		request("https://" + label):                                  "a variable may not choose the host",
		secret(output):                                               "an output may not choose a Secret",
		secret(label):                                                "a label may not choose a Secret",
		secret("${cluster.region}"):                                  "may not choose a Secret",
		cloud(output):                                                "an output may not choose whose resources",
		cloud("${cluster.labels[''tier'']}"):                         "a label may not choose whose resources",
		"dependsOn: [find], sweep: {target: Host, resources: [secrets], selector: {matchLabels: {a: '${cluster.uid}', b: '" + output + "'}}}": "an output may not choose what is swept",
		"approval: {}, timeout: 1h": "an approval waits without a deadline",
		"pod: {inputs: [{name: i, shared: true, configMap: '${cluster.name}'}], template: {spec: {containers: [{MAIN}]}}}": "may not choose among shared",
		"http: {}": "http.request: Required value",
		"http: {request: {url: 'https://a.example', urlFrom: {secret: s}}}":               "not both",
		"http: {request: {urlFrom: {secret: '${cluster.name}'}}}":                         "request.urlFrom.secret",
		"http: {request: {urlFrom: {secret: s}}, followLocation: true}":                   "followLocation: Forbidden",
		"http: {request: {url: 'https://a.example'}, status: {statePath: .a, done: [b]}}": "status.url: Required value",
		"http: {request: {url: 'https://a.example'}, outputs: {'a b': .a}}":               "an output's name",
	} {
		NewWithT(t).Expect(withLookup(fields).Problem).To(ContainSubstring(want), fields)
	}
}

func TestAPlanShowsWhatAConditionGivesForOneCluster(t *testing.T) {
	cluster := v1alpha1.Cluster{
		Kind:   "Shoot.core.gardener.cloud",
		Name:   "c",
		Labels: map[string]string{"tier": "production", "example.com/team": "a_b"},
		Shoot:  &v1alpha1.Shoot{Provider: "aws", Region: "north", Purpose: "testing"},
	}
	const runs, notApplicable = "would send POST https://a.example/a_b/north/OUTPUT-ID", "not applicable"
	for expression, want := range map[string]string{
		"cluster.labels[?'tier'] == optional.of('production')":                    runs,
		"cluster.labels[?'teir'] == optional.of('production')":                    notApplicable,
		"cluster.provider == 'aws' && cluster.purpose == 'production'":            notApplicable,
		"cluster.labels.exists(k, k.endsWith('/team')) && params.zone == 'z'":     runs,
		"cluster.kind == 'Shoot' && 'Shoot.core.gardener.cloud' == cluster.kind":  runs,
		"cluster.kind in ['Cluster', 'Shoot'] && cluster.kind.endsWith('.cloud')": runs,
		"cluster.kind != 'Shoot' || cluster.kind == 'Shoot.example.com'":          notApplicable,
		"has(steps.find.outputs.id)":                                              runs,
		"cluster.labels['teir'] == 'production'":                                  "WhenFailed: its when cannot be evaluated: no such key: teir",
	} {
		policy := withLookup(`dependsOn: [find], when: "` + expression + `", http: {request: {url: ` +
			`"https://a.example/${cluster.labels['example.com/team']}/${cluster.region}/${steps.find.outputs.id}"}}`)
		NewWithT(t).Expect(policy.Problem).To(BeEmpty())

		preview := Build(&v1alpha1.Teardown{}, Library{Live: []Policy{policy}}).Steps[2].Preview(cluster)

		if preview.Fault != nil {
			preview.Message = preview.Fault.Reason + ": " + preview.Fault.Message
		}
		NewWithT(t).Expect(preview.Message).To(HavePrefix(want), expression)
	}
}

func TestAStepOwesTheOutputsThatAnUnconditionalStepNeeds(t *testing.T) {
	const needs = "dependsOn: [find], http: {request: {url: 'https://a.example/${steps.find.outputs.id}'}}"
	g := NewWithT(t)

	g.Expect(withLookup(needs).MissingOutput("find", nil)).
		To(Equal("it has set no output id, and step a needs ${steps.find.outputs.id}"))
	g.Expect(withLookup(needs).MissingOutput("find", map[string]string{"id": "7"})).To(BeEmpty())
	g.Expect(withLookup(needs).MissingOutput("other", nil)).To(BeEmpty())
	g.Expect(withLookup(needs+", when: 'has(steps.find.outputs.id)'").MissingOutput("find", nil)).To(BeEmpty())
}

func TestWhichOutputsAreRefused(t *testing.T) {
	mask := strings.NewReplacer("s3cr3t", "[masked]").Replace
	for want, outputs := range map[string]map[string]string{
		"an output's name":      {"a=b": "c"},
		"NUL":                   {"a": "\x00"},
		"output a holds the":    {"a": "my s3cr3t"},
		"the name of an output": {"s3cr3t": "a"},
		"of 1025 bytes":         {"a": strings.Repeat("x", 1024)},
		"these are 9":           {"a": "", "b": "", "c": "", "d": "", "e": "", "f": "", "g": "", "h": "", "i": ""},
	} {
		NewWithT(
			t,
		).Expect(ValidateOutputs(outputs, mask)).
			To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("s3cr3t")))))
	}
}

func TestWhichApprovalsHoldEveryStep(t *testing.T) {
	for spec, want := range map[string]bool{
		"{steps: [{name: a, approval: {}}]}":                                 true,
		"{steps: [{name: a, approval: {}}, {name: invalid, pod: {}}]}":       true,
		"{steps: [{name: a, approval: {}, dependsOn: [b]}, {name: b, POD}]}": false,
		"{after: [a], steps: [{name: a, approval: {}}]}":                     true,
	} {
		built := Build(
			&v1alpha1.Teardown{},
			Library{Live: []Policy{compile("a", "steps: [{name: a, POD}]"), compile("b", spec)}},
		)
		NewWithT(t).Expect(built.Steps[1].HoldsAll).To(Equal(want), spec)
	}
}

func TestAnApprovalThatHoldsEveryStepKeepsTheOrderOfPolicies(t *testing.T) {
	built := Build(&v1alpha1.Teardown{}, Library{Live: []Policy{
		compile("a", "steps: [{name: work, POD}]"),
		compile("b", "{after: [a], steps: [{name: sign-off, approval: {}}, {name: work, dependsOn: [sign-off], POD}]}"),
	}})

	NewWithT(t).Expect(built.Steps[1:]).To(HaveExactElements(HaveField("DependsOn", BeEmpty()),
		HaveField("DependsOn", ConsistOf(StepID{"b", "sign-off"}, StepID{"a", "work"}))))
}
