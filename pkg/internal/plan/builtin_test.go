package plan

import (
	"testing"

	. "github.com/onsi/gomega"
)

func withStep(fields string) Policy {
	return compile("p", "{parameters: [{name: p, pattern: '.*'}], steps: [{name: a, "+fields+"}]}")
}

func TestAMistakeInABuiltInStepIsNamed(t *testing.T) {
	sweep := func(fields string) string { return "sweep: {resources: [cm], " + fields + "}" }
	request := func(fields string) string { return "http: {status: {url: 'https://a/'}, request: {" + fields + "}}" }
	status := func(fields string) string { return "http: {status: {url: 'https://a/', " + fields + "}}" }
	for fields, want := range map[string]string{
		sweep("selector: {}"): "sweep.selector: Required value",
		sweep("selector: {matchExpressions: [{key: a, operator: DoesNotExist}]}"):            "sweep.selector: Required value",
		sweep("selector: {matchLabels: {a: b}}, exclude: {}"):                                "sweep.exclude: Required value",
		sweep("selector: {matchLabels: {a: '${cluster.nmae}'}}"):                             "matchLabels[a]: Invalid value: \"${cluster.nmae}\": ${cluster.nmae} is unknown",
		sweep("selector: {matchLabels: {a: 'b c'}}"):                                         "a valid label must be",
		sweep("selector: {matchLabels: {a: b}}, stripFinalizers: {names: ['*']}"):            "stripFinalizers.names[0]",
		"sweep: {resources: [pods/log], selector: {matchLabels: {a: b}}}":                    "sweep.resources[0]",
		"fence: {resources: ['*']}":                                                          "fence.resources[0]",
		request("url: 'https://${cluster.name}.example.com/'"):                               "request.url: Invalid value: a variable may not choose the host",
		request("url: 'https://example.com${params.p}'"):                                     "a variable may not choose the host",
		request("url: 'example.com/a'"):                                                      "must begin with https://HOST",
		request("url: 'https://me:password@example.com/'"):                                   "credentials belong in token",
		request("url: 'https://a/', body: '{\"a\": ${params.p}}'"):                           "request.body: Invalid value: must be JSON, with variables only inside strings",
		request("url: 'https://a/', body: '${params.p}', headers: {content-type: a/b}"):      "only in JSON and in forms",
		request("url: 'https://a/', headers: {host: b}"):                                     "the URL alone chooses the host",
		status("statePath: '.a['"):                                                           "status.statePath",
		status("statePath: '{.a}Done{.b}'"):                                                  "must be one JSONPath",
		status("statePath: .a, done: [a], failed: [a]"):                                      "this state is in two lists",
		"http: {status: {url: 'https://a/'}, token: {secret: '${params.p}'}}":                "http.token.secret: Invalid value: \"${params.p}\": a parameter may not choose a Secret",
		"http: {status: {url: 'https://a/'}, ca: {secret: '${cluster.name}', shared: true}}": "may not choose among shared Secrets",
	} {
		NewWithT(t).Expect(withStep(fields).Problem).
			To(And(ContainSubstring(want), Not(ContainSubstring("password"))), fields)
	}
}

func TestASweepOfTheHostIdentifiesOneCluster(t *testing.T) {
	for selector, identifies := range map[string]bool{
		"matchLabels: {a: 'id-${cluster.uid}'}":                                                            true,
		"matchLabels: {a: '${cluster.technicalID}'}":                                                       true,
		"matchLabels: {a: '${cluster.namespace}', b: '${cluster.name}'}":                                   true,
		"matchLabels: {a: '${cluster.namespace}.${cluster.name}'}":                                         true,
		"matchExpressions: [{key: a, operator: In, values: ['${cluster.uid}']}]":                           true,
		"matchLabels: {a: '${cluster.name}'}":                                                              false,
		"matchLabels: {a: '${cluster.namespace}-${cluster.name}'}":                                         false,
		"matchLabels: {a: '${cluster.technicalID}${params.p}'}":                                            false,
		"matchExpressions: [{key: a, operator: In, values: ['${cluster.uid}', all]}]":                      false,
		"{matchLabels: {a: b}, matchExpressions: [{key: b, operator: NotIn, values: ['${cluster.uid}']}]}": false,
	} {
		if selector[0] != '{' {
			selector = "{" + selector + "}"
		}
		want := BeEmpty()
		if !identifies {
			want = ContainSubstring("has to identify one cluster")
		}
		NewWithT(t).Expect(withStep("sweep: {target: Host, resources: [cm], selector: "+selector+"}").Problem).
			To(want, selector)
	}
}
