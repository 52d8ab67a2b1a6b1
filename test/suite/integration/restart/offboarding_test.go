package restart

import (
	"net/http"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/inprocess"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAnOffboardingSurvivesACrashAfterEveryStep(t *testing.T) {
	s := serial(t)
	cmdb, events := s.CMDB("42"), s.CMDB("")
	for name, url := range map[string]string{"hook": cmdb.URL + "/hook", "events": events.URL, "dead": "http://127.0.0.1:1"} {
		s.Run("-n " + WorkNamespace + " create secret generic NAME-" + name + " --from-literal=url=" + url)
	}
	upgrade(
		s,
		localcluster.Chart,
		"--set-json",
		s.Expand(`notifications.receivers=[{"name": "dead", "format": "CloudEvents", "secret": "NAME-dead"},
		{"name": "bus", "format": "CloudEvents", "secret": "NAME-events", "events": ["WaitingForApproval", "Succeeded"]}]`),
	)
	// Each of these keeps the next step waiting until the controller has crashed.
	afterFind, afterRetire := s.Task(), s.Task()
	s.Policy(
		s.BuiltIn(`name: sign-off, approval: {}, when: "cluster.labels[?'tier'] == optional.of('production')"`),
		s.BuiltIn(
			"name: find, http: {request: {method: GET, url: '"+cmdb.URL+"/clusters?name=${cluster.name}'}, outputs: {id: '.items[0].id'}}",
		),
		afterFind.Step("found", DependsOn("find")),
		s.BuiltIn(
			"name: retire, dependsOn: [found], http: {request: {method: DELETE, url: '"+cmdb.URL+"/${steps.find.outputs.id}'}}",
		),
		afterRetire.Step("retired", DependsOn("retire")),
		s.BuiltIn(
			`name: tell, dependsOn: [retired], http: {request: {urlFrom: {secret: NAME-hook}, body: '{"tier": "${cluster.labels.tier}"}'}}`,
		),
	)
	v := s.Cluster(WithLabel("tier", "production"))
	told := func() (types []string) {
		for _, call := range events.Calls() {
			types = append(types, call.Key)
		}
		return slices.Compact(types)
	}

	whileControllerIsDown(s, func() { s.Delete(v.Holder) })
	v.AwaitMessage("/sign-off waits for approval")
	s.Eventually(told).Should(HaveLen(1))
	s.Eventually(inprocess.Metrics).Should(MatchRegexp(`teardown_notification_failures_total\{receiver="dead"\} [1-9]`))
	s.Expect(cmdb.Calls()).To(BeEmpty())
	whileControllerIsDown(s, func() {
		approver := s.User("approver", "approve")
		s.Expect(v.Edit(approver, AddOverride(v1alpha1.ActionApprove, "", "checked", approver))).To(Succeed())
	})
	v.AwaitStep("find", v1alpha1.StepSucceeded)
	whileControllerIsDown(s, afterFind.Finish)
	v.AwaitStep("retire", v1alpha1.StepSucceeded)
	whileControllerIsDown(s, afterRetire.Finish)
	v.AwaitStep("tell", v1alpha1.StepSucceeded)
	whileControllerIsDown(s, func() {})

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(cmdb.Calls()).To(HaveExactElements(HaveField("URI", "/clusters?name="+s.Name),
		And(HaveField("Method", http.MethodDelete), HaveField("URI", "/42")),
		And(HaveField("URI", "/hook"), HaveField("Body", MatchJSON(`{"tier": "production"}`)))))
	s.Eventually(told).Should(HaveExactElements(HaveSuffix(".waitingforapproval"), HaveSuffix(".succeeded")))

	test := s.Cluster(Named("test"), WithLabel("tier", "test"))
	s.Delete(test.Holder)
	test.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestTheRateOfAPolicyHoldsAcrossARestart(t *testing.T) {
	s := serial(t)
	s.PolicyNamed(
		s.Name,
		v1alpha1.TeardownPolicySpec{MaxClustersPerHour: 2, Steps: []v1alpha1.Step{s.QuickStep("a"), s.QuickStep("b")}},
	)
	var clusters []*Cluster
	for _, name := range []string{"a", "b", "c", "d"} {
		clusters = append(clusters, s.Cluster(Named(name)))
	}
	phases := func() (phases []v1alpha1.Phase) {
		for _, v := range clusters {
			phases = append(phases, v.Phase())
		}
		return phases
	}
	s.Delete(clusters[0].Holder)
	clusters[0].ExpectReleased(v1alpha1.PhaseSucceeded)

	whileControllerIsDown(s, func() { s.Run("-n NAME delete democlusters --all --wait=false") })

	s.Eventually(phases).
		Should(ConsistOf(v1alpha1.PhaseSucceeded, v1alpha1.PhaseSucceeded, v1alpha1.PhaseBlocked, v1alpha1.PhaseBlocked))
	whileControllerIsDown(s, func() {})
	s.Expect(s.Run("teardown approve --blocked-by TooManyClusters --reason=planned --yes")).
		To(ContainAll("allows 2 clusters an hour", "Recorded for 2 of 2 clusters"))
	s.Eventually(phases).Should(HaveEach(v1alpha1.PhaseSucceeded))
}

func TestTheArgoCDRecipeNeedsRightsInOneNamespaceOnly(t *testing.T) {
	s := serial(t)
	s.Run("create namespace argocd")
	upgrade(s, localcluster.Chart, "--values", s.RecipePath("argo-cd-values.yaml"))
	s.PolicyFromYAML(s.Recipe("argo-cd.yaml"))
	v := s.Cluster()
	for name, uid := range map[string]string{"ours": string(v.UID), "other": "other"} {
		s.Apply("{apiVersion: v1, kind: Secret, metadata: {namespace: argocd, name: " + name +
			", labels: {argocd.argoproj.io/secret-type: cluster, example.com/cluster-uid: " + uid + "}}}")
	}
	v.AwaitReadiness("Ready")
	s.Expect(s.ControllerMay("list", "secrets", "--all-namespaces")).To(BeFalse())
	s.Expect(s.ControllerMay("delete", "secrets", "-n", "default")).To(BeFalse())

	s.Delete(v.Holder)

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(s.Names("secrets -n argocd")).To(ConsistOf("secret/other"))
}
