package integration

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAnOwnersEditsAfterTheDeletionDoNotReachACondition(t *testing.T) {
	s := parallel(t)
	first := s.Task()
	s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{
		Parameters: []v1alpha1.Parameter{{Name: "mode", Enum: []string{"hard", "soft"}, Default: new("hard")}},
		Steps: []v1alpha1.Step{first.Step("first"), s.BuiltIn(`name: sign-off, dependsOn: [first], approval: {}, ` +
			`when: "cluster.kind == 'DemoCluster' && cluster.labels.tier == 'production' && params.mode == 'hard'"`)},
	})
	v := s.Cluster(WithLabel("tier", "production"))
	s.Patch(v.Holder, `{"spec":{"paused":true}}`)
	s.Delete(v.Holder)
	v.AwaitMessage("nothing has been started")

	s.Patch(v.Holder, s.Expand(`{"spec":{"paused":false},"metadata":{"labels":{"tier":"test"},"annotations":{"`+
		v1alpha1.AnnotationConfig+`":"policies: [{name: NAME, parameters: {mode: soft}}]"}}}`))

	v.AwaitMessage("Busy")
	first.Finish()
	v.AwaitMessage("/sign-off waits for approval")
}

func TestAnApprovalShowsWhatItStartsAndAnswersOneRequestOnly(t *testing.T) {
	s := parallel(t)
	v := s.Deleted(s.BuiltIn("name: owner, approval: {}"), s.BuiltIn("name: legal, dependsOn: [owner], approval: {}"),
		s.QuickStep("destroy", DependsOn("legal")))
	v.AwaitMessage("/owner waits for approval")
	approve := []string{"teardown", "approve", s.Name, "--reason=checked"}

	s.Expect(s.Refusal("", approve...)).
		To(MatchError(ContainAll("lets these steps start", s.Name+"/destroy (http)", "nothing was changed")))
	s.Expect(s.Refusal("", "teardown", "release", s.Name, "--yes", "--reason=no", "--as", s.User("on-call", "skip", "release"))).
		To(MatchError(ContainSubstring(`needs the verb "approve"`)))
	s.Expect(s.Refusal("y\n", approve...)).To(Succeed())
	v.AwaitMessage("/legal waits for approval")
	second := s.User("second", "approve")
	s.Expect(s.Refusal("", append(approve, "--yes", "--as", second)...)).
		To(MatchError(ContainSubstring("has already answered")))
	s.Expect(s.Refusal("", "teardown", "approve", "--policy", s.Name, "--yes", "--reason=checked")).
		To(MatchError(ContainSubstring("no teardown that matches")))
	s.Expect(v.Edit(second, AddOverride(v1alpha1.ActionApprove, "", "checked", second))).To(Succeed())

	s.Eventually(v.Teardown).Should(HaveField("Status.Overrides", HaveExactElements(HaveField("Refusal", BeEmpty()),
		HaveField("Refusal", ContainSubstring("has already answered")))))
	s.Expect(v.Step("destroy").Attempts).To(BeEmpty())
	v.Override("approve", "legal", "--yes", "--reason=checked")
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestASkipShowsWhatItStartsAndARerunWhatItRuns(t *testing.T) {
	s := parallel(t)
	backup := s.Task()
	backup.Fail()
	v := s.Deleted(
		backup.Step("backup"),
		s.QuickStep("destroy", DependsOn("backup")),
		s.QuickStep("announce", DependsOn("destroy")),
	)
	v.AwaitPhase(v1alpha1.PhaseBlocked)

	s.Expect(s.Refusal("n\n", "teardown", "skip", s.Name, "backup", "--reason=legal hold")).
		To(MatchError(ContainAll("They will start", s.Name+"/destroy", s.Name+"/announce", "--with-dependents", "nothing was changed")))
	s.Expect(s.Refusal("", "teardown", "skip", "--policy", s.Name, "destroy", "--yes", "--reason=in advance")).
		To(MatchError(ContainSubstring("no teardown that matches")), "it has not reached that step")
	v.Override("skip", "backup", "--with-dependents", "--yes", "--reason=legal hold")

	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Eventually(v.Teardown).Should(HaveField("Spec.Holder.Released", true))
	s.Expect(s.Refusal("", "teardown", "rerun", s.Name, "--yes")).To(MatchError(ContainSubstring("name one to run it")))
	s.Expect(s.Refusal("n\n", "teardown", "rerun", s.Name, "destroy")).
		To(MatchError(And(ContainAll("This runs these steps again", s.Name+"/destroy (http)"), Not(ContainSubstring(s.Name+"/announce (")))))
	s.Expect(v.Teardown().Status.Steps[1:]).
		To(HaveEach(And(HaveField("Phase", v1alpha1.StepSkipped), HaveField("Attempts", BeEmpty()))))
}

func TestATeardownThatCheckedNothingDoesNotReadAsClean(t *testing.T) {
	s := parallel(t)

	v := s.Deleted(s.BuiltIn(`name: a, when: "has(cluster.labels.absent)", ` + VolumesStep))

	v.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(v.Message()).To(HavePrefix("nothing was checked"))
	s.Expect(s.Run("teardown report NAME -o html")).To(ContainSubstring("Unknown, because nothing was checked"))
	s.Eventually(s.Run).WithArguments("get events -A --field-selector=involvedObject.name=" + v.Teardown().Name).
		Should(And(ContainSubstring("NothingChecked"), Not(ContainSubstring("Succeeded"))))
}

func TestARefusedTokenIsExplainedInTheLogAndARehearsalDoesNotVouchForIt(t *testing.T) {
	s := parallel(t)
	r := s.Remote(s.Name, "remote")
	r.Answers(http.MethodPost, Reply{Status: http.StatusUnauthorized, Body: "token " + RemoteToken + " has expired"})
	s.Policy(s.BuiltIn("http: {token: {secret: remote}, ca: {secret: remote}, request: {url: '" + r.Bridge.URL() + "'}}"))
	v := s.Cluster()
	s.Expect(s.Run("teardown rehearse NAME")).To(ContainSubstring("not checked"))

	s.Delete(v.Holder)

	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(s.Run("teardown logs NAME")).
		To(ContainAll("token [masked] has expired", "the token is from Secret "+s.Name+"/remote"))
	s.Expect(v.Message()).NotTo(ContainSubstring("expired"), "the cluster's owner may read it")
}

func TestAReceiptThatIsDeletedBeforeItsClusterIsReleasedGoesWithIt(t *testing.T) {
	s := parallel(t)
	s.Policy(s.QuickStep("a"))
	v := s.Cluster()
	// This policy refuses the removal of the finalizer, for as long as the cluster has the label.
	s.Apply(
		s.Expand(
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: NAME}, spec: {
		matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: ["*"], resources: [democlusters], operations: [UPDATE]}]},
		validations: [{expression: "object.metadata.?labels.hold.orValue('') != 'NAME' || has(object.metadata.finalizers)"}]}}`,
		),
	)
	s.Apply(
		s.Expand(
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: NAME},
		spec: {policyName: NAME, validationActions: [Deny]}}`,
		),
	)
	s.Run("-n NAME label democluster NAME hold=NAME")
	s.Eventually(func() error {
		return s.Refusal(
			"",
			"-n",
			s.Name,
			"patch",
			"democluster",
			s.Name,
			"--dry-run=server",
			"--type=merge",
			"-p",
			StripFinalizers,
		)
	}).Should(HaveOccurred())
	s.Delete(v.Holder)
	v.AwaitPhase(v1alpha1.PhaseSucceeded)
	receipt := v.Teardown()

	s.Delete(receipt)
	s.Run("-n NAME label democluster NAME hold-")

	s.Eventually(s.Names).WithArguments("teardowns").ShouldNot(ContainElement(HaveSuffix(receipt.Name)))
	s.Expect(s.Names("democlusters -n " + s.Name)).To(BeEmpty())
}
