package restart

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAHolderThatCannotBeReadAfterARestartIsNamedInTheTeardown(t *testing.T) {
	s := serial(t)
	task := s.Task()
	v := s.Deleted(task.Step("a"))
	v.AwaitMessage("Busy")
	setVerbs := func(verbs string) {
		s.Kubectl("patch", "clusterrole", localcluster.Release+"-resources", "--type=json", "-p",
			`[{"op":"replace","path":"/rules/0/verbs","value":[`+verbs+`]}]`)
	}

	whileControllerIsDown(s, func() {
		setVerbs(`"list","watch","patch"`)
		s.Eventually(s.ControllerMay).WithArguments("get", "democlusters").Should(BeFalse())
		task.Finish()
	})

	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Expect(v.Message()).To(ContainAll("DemoCluster.example.com", s.Name, "cannot be read", "forbidden"))
	s.Expect(v.Step("a").Attempts).To(ConsistOf(HaveField("Result", BeNil())))
	setVerbs(`"get","list","watch","patch"`)
	v.ExpectReleased(v1alpha1.PhaseSucceeded)
}

func TestStepsDoNotApplyToAClusterWhoseObjectSaysThatItNeverStarted(t *testing.T) {
	s := serial(t)
	upgrade(
		s,
		localcluster.Chart,
		"--set-json",
		`triggers.resources=[{"group": "example.com", "version": "v1", "kind": "DemoCluster",
		"resource": "democlusters", "kubeconfig": {"initializedField": "status.initialized"}}]`,
	)
	s.Policy(s.BuiltIn(SweepOf("cm")))
	never, started := s.Cluster(), s.Cluster(Named("started"))
	s.Patch(started.Holder, `{"status":{"initialized":true}}`)

	s.Delete(never.Holder)
	s.Delete(started.Holder)

	never.ExpectReleased(v1alpha1.PhaseSucceeded)
	s.Expect(never.Ended("a", 1)).To(EndedAs(v1alpha1.OutcomeSucceeded, "NotApplicable"))
	started.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Expect(started.Step("a").Phase).To(Equal(v1alpha1.StepNotRun))
}
