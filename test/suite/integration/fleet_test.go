package integration

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// deleteMany gives that many clusters, which have all been deleted.
func deleteMany(s *Scenario, count int) (clusters []*Cluster) {
	for i := range count {
		object := localcluster.DemoCluster(s.Name, fmt.Sprint("c", i))
		object.SetLabels(s.Labels())
		s.Create(object)
		clusters = append(clusters, &Cluster{Scenario: s, UID: object.GetUID(), Holder: object})
	}
	for _, v := range clusters {
		s.Track(v.UID, v.Holder)
		s.Delete(v.Holder)
	}
	return clusters
}

func TestTwentyClustersBlockedByOneCauseAreRetriedWithOneCommand(t *testing.T) {
	s := parallel(t)
	r := s.Remote(s.Name, "remote")
	r.Answers(http.MethodPost, Reply{Status: http.StatusUnprocessableEntity})
	s.Policy(s.BuiltIn("http: {token: {secret: remote}, ca: {secret: remote}, request: {url: '" + r.Bridge.URL() + "'}}"))
	clusters := deleteMany(s, 20)
	blocked := func() []string { return strings.Fields(s.Run("teardown list -n NAME --phase=Blocked -o name")) }
	s.Eventually(blocked).Should(And(HaveLen(20), HaveEach(HavePrefix("teardown."+v1alpha1.GroupName+"/c"))))
	s.Expect(s.Run("teardown status " + blocked()[0])).To(HavePrefix("Blocked"))
	retry := strings.Fields(s.Expand("teardown retry -n NAME --blocked-by RequestRejected"))

	s.Expect(s.Refusal("n\n", retry...)).
		To(MatchError(ContainAll(s.Name+"/c19", "422", "This will retry these steps of 20 clusters", "nothing was changed")))
	s.Expect(s.Refusal("", "teardown", "retry", "-n", s.Name, "--blocked-by=InputMissing", "--yes")).
		To(MatchError(ContainSubstring("no teardown that matches")))
	s.Expect(clusters[0].Teardown().Spec.Overrides).To(BeEmpty())
	s.Expect(s.Try("y\n", "kubectl", retry...)).To(ContainSubstring("Recorded for 20 of 20 clusters"))

	// Each has a new key, which only the operator's retry gives.
	s.Eventually(func() (keys map[string]bool) {
		keys = map[string]bool{}
		for _, call := range r.Got(http.MethodPost) {
			keys[call.Key] = true
		}
		return keys
	}).Should(HaveLen(40))
	s.Expect(s.Run("teardown skip -l test=NAME --reason=test --dry-run")).To(ContainSubstring("/c0 "))
	r.Answers(http.MethodPost, Reply{Status: http.StatusNoContent})
	for _, v := range clusters {
		v.ExpectReleased(v1alpha1.PhaseSucceeded)
	}
}

func TestATeardownThatIsRemovedByForceGivesItsSlotBack(t *testing.T) {
	s := parallel(t)
	s.PolicyNamed(s.Name, v1alpha1.TeardownPolicySpec{MaxConcurrent: 1, Steps: []v1alpha1.Step{s.Task().Step("a")}})
	first, second := s.Cluster(), s.Cluster(Named("second"))
	s.Delete(first.Holder)
	first.AwaitMessage("Busy")
	s.Delete(second.Holder)
	second.AwaitMessage("is queued", "allows 1 step at once; running: "+s.Name+"/a of teardown "+first.Teardown().Name)

	first.Remove()

	second.AwaitMessage("Busy")
}

func TestManyAreSkippedAtTheStepThatBlocksEach(t *testing.T) {
	s := parallel(t)
	broken, busy := s.Task(), s.Task()
	broken.Fail()
	s.Policy(broken.Step("broken"), busy.Step("busy"))
	clusters := deleteMany(s, 2)
	for _, v := range clusters {
		v.AwaitPhase(v1alpha1.PhaseBlocked)
	}

	s.Run("teardown skip --policy NAME --reason=test --yes")

	busy.Finish()
	for _, v := range clusters {
		v.ExpectReleased(v1alpha1.PhaseIncomplete)
		s.Expect(v.Step("busy").Phase).To(Equal(v1alpha1.StepSucceeded))
	}
}

func TestWhatASkippedStepLeftIsListedUntilARerunRemovesIt(t *testing.T) {
	s := parallel(t)
	r := s.Remote(WorkNamespace, s.Name)
	r.Answers(http.MethodDelete, Reply{Status: http.StatusNoContent})
	v := s.Deleted(
		s.QuickStep("done"),
		s.BuiltIn("name: retire, http: {token: {secret: gone}, ca: {secret: NAME, shared: true}, "+
			"request: {method: DELETE, url: '"+r.Bridge.URL()+"/${cluster.name}'}}"),
	)
	v.AwaitMessage("Secret " + s.Name + "/gone does not exist")
	s.Expect(s.Refusal("", "teardown", "rerun", s.Name)).To(MatchError(ContainSubstring("has not ended")))
	v.AwaitStep("done", v1alpha1.StepSucceeded)
	v.Override("skip", "retire", "--reason=no token;=1+1")
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	s.Eventually(v.Teardown).Should(HaveField("Spec.Holder.Released", true))
	s.Expect(s.Run("teardown leftovers -n NAME --since 30d")).
		To(MatchRegexp(s.Expand(`NAME/NAME .* Step +NAME/retire .*was skipped`)))
	s.Expect(s.Run("teardown leftovers -n NAME -o csv")).To(ContainSubstring("no token;'=1+1"))
	rerun := func(more ...string) error {
		return s.Refusal("", append([]string{"teardown", "rerun", v.Teardown().Name, "retire", "--yes"}, more...)...)
	}

	namesake := localcluster.DemoCluster(s.Name, s.Name)
	s.Create(namesake)
	s.Expect(rerun("--input", "token="+s.Name)).
		To(MatchError(ContainSubstring("a cluster named " + s.Name + "/" + s.Name + " exists")))
	s.Delete(namesake)
	s.Expect(rerun("--input", "ca="+s.Name)).
		To(MatchError(ContainSubstring(`no input "ca" that can be replaced; they have: token`)))
	s.Expect(rerun("--as", s.User("on-call", "skip"))).To(MatchError(ContainSubstring(`needs the verb "rerun"`)))
	s.Expect(r.Got(http.MethodDelete)).To(BeEmpty())
	s.Expect(rerun("--input", "token="+s.Name)).To(Succeed())

	v.AwaitPhase(v1alpha1.PhaseSucceeded)
	s.Expect(r.Got(http.MethodDelete)).To(ConsistOf(HaveField("URI", "/"+s.Name)))
	s.Expect(s.Run("teardown leftovers -n NAME -o json")).To(MatchJSON(`{"version": 1, "leftovers": []}`))
	s.Expect(v.Step("done").Attempts).To(HaveLen(1))
	s.Expect(v.Status()).To(MatchRegexp(`Earlier: +Incomplete at .*skipped: `))
	s.Expect(s.Run("teardown report NAME -o html")).To(ContainSubstring("Before a rerun"))
	s.Eventually(v.Teardown).Should(HaveField("Finalizers", BeEmpty()))
}

func TestAForceDeletedShootIsRunAgainOnceItHasLeftTheSeed(t *testing.T) {
	s := parallel(t)
	s.Policy(s.QuickStep("a"), s.BuiltIn("name: inside, "+VolumesStep))
	shoot, v := s.Shoot()
	shoot.Annotations = map[string]string{v1beta1constants.AnnotationConfirmationForceDeletion: "true"}
	s.Expect(shoot.ForceDelete(s.Ctx)).To(Succeed())
	s.Eventually(v.Teardown).Should(HaveField("Spec.Holder.Released", true))
	s.Expect(s.Refusal("", "teardown", "rerun", s.Name, "--yes")).To(MatchError(ContainSubstring("exists")))
	s.Expect(shoot.RemoveFromSeed(s.Ctx)).To(Succeed())

	v.Override("rerun", "--yes")

	v.AwaitPhase(v1alpha1.PhaseIncomplete)
	s.Expect(v.Step("a").Phase).To(Equal(v1alpha1.StepSucceeded))
	s.Expect(s.Run("teardown leftovers")).To(And(ContainSubstring(s.Name+"/inside"), Not(ContainSubstring(s.Name+"/a "))))
	v.Override("resolve", s.Name+"/inside", "--reason=deleted in the console")
	s.Expect(s.Run("teardown leftovers")).NotTo(ContainSubstring(s.Name))
	s.Expect(v.Status()).To(And(HavePrefix("Incomplete"), ContainSubstring("Resolve Step "+s.Name+"/inside by ")))
}

func TestAnOwnerSeesWhatARunningTeardownWaitsFor(t *testing.T) {
	s := parallel(t)
	first, second := s.Task(), s.Task()
	s.Run("-n NAME create role owner --verb=get,list --resource=events,democlusters")
	s.Run("-n NAME create rolebinding owner --role=owner --user=NAME")
	v := s.Deleted(first.Step("first"), second.Step("second", DependsOn("first")))
	events := func() (string, error) {
		return s.Try(
			"",
			"kubectl",
			"get",
			"events",
			"-n",
			s.Name,
			"--as",
			s.Name,
			"--field-selector=involvedObject.name="+s.Name,
		)
	}

	s.Eventually(events).Should(MatchRegexp(`Normal +TeardownWaiting .*/first is on attempt 1: .*Busy`))
	first.Finish()
	s.Eventually(events).Should(ContainSubstring("/second is on attempt 1"))
	second.Fail()
	s.Eventually(events).Should(MatchRegexp(`Warning +TeardownBlocked .*/second .*Broken`))
	v.ExpectHeld()
}
