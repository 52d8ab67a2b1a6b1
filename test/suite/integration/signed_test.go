package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/cmd/plugin"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func signedReceipt(v *Cluster) string {
	return v.Kubectl("teardown", "report", v.Teardown().Name, "-o", "signed")
}

func verified(v *Cluster) string {
	output, err := v.Try(signedReceipt(v), "kubectl", "teardown", "verify", "-")
	v.Expect(err).NotTo(HaveOccurred())
	return output
}

func saved(s *Scenario, content string) string {
	file := filepath.Join(s.T.TempDir(), "file.json")
	s.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	return file
}

// givenUp gives clusters whose step a has failed, and that have been released.
func givenUp(s *Scenario, names ...string) (task *Task, clusters []*Cluster) {
	task = s.Task()
	task.Fail()
	s.Policy(task.Step("a", WithStep(func(step *v1alpha1.Step) { step.OnFailure = v1alpha1.FailureContinues })))
	for _, name := range names {
		v := s.Cluster(Named(name))
		s.Delete(v.Holder)
		clusters = append(clusters, v)
	}
	for _, v := range clusters {
		v.ExpectReleased(v1alpha1.PhaseIncomplete)
		s.Eventually(v.Teardown).Should(HaveField("Spec.Holder.Released", true))
	}
	return task, clusters
}

func TestEachRevisionOfAReceiptIsSignedAndOutlivesItsKey(t *testing.T) {
	s := parallel(t)
	task, clusters := givenUp(s, s.Name)
	v := clusters[0]
	first := saved(s, signedReceipt(v))
	s.Expect(verified(v)).
		To(ContainAll("The signature is valid", "Incomplete: ", "revision 1", "(Enforce) sha256:", "Left: Step "+s.Name+"/a"))

	s.Run("delete secret -n " + localcluster.Namespace + " gardener-extension-teardown-signing-key")
	task.Finish()
	v.Override("rerun", "--yes", "--reason=it is back")
	v.AwaitPhase(v1alpha1.PhaseSucceeded)

	second := verified(v)
	s.Expect(second).
		To(And(ContainAll("Succeeded: ", "revision 2", "Earlier:   Incomplete", "by admin: it is back"), Not(ContainSubstring("Left:"))))
	old := s.Kubectl("teardown", "verify", first)
	s.Expect(strings.Fields(old)[5]).
		To(And(HavePrefix("SHA256:"), Not(Equal(strings.Fields(second)[5]))), "the key was replaced")
	keys := saved(
		s,
		"\ufeff"+strings.ReplaceAll(
			s.Kubectl("get", "teardownkeys", "-o", `jsonpath={range .items[*]}{.spec.publicKey}{end}`),
			"\n",
			"\r\n",
		),
	)
	s.Expect(s.Kubectl("teardown", "verify", first, "--key", keys, "--kubeconfig=/nonexistent")).
		To(ContainSubstring("revision 1"))
	s.Expect(s.Refusal(strings.Replace(signedReceipt(v), `"payload":"eyJf`, `"payload":"eyJg`, 1), "teardown", "verify", "-")).
		To(MatchError(ContainSubstring("the receipt has been changed")))

	s.Delete(v.Teardown())
	s.Eventually(s.Names).
		WithArguments("teardownreceipts -A -l " + v1alpha1.LabelClusterUID + "=" + string(v.UID)).
		Should(BeEmpty())
}

func TestExportedFilesAreReadWithoutACluster(t *testing.T) {
	s := parallel(t)
	givenUp(s, "one", "two")
	for _, format := range []string{"json", "signed"} {
		dir := t.TempDir()
		s.Run("teardown report -n NAME --all -o " + format + " --dir " + dir)
		offline := " --kubeconfig=/nonexistent -f " + dir

		s.Expect(s.Run("teardown list" + offline)).To(MatchRegexp(`(?s)/one +Incomplete.*/two +Incomplete`))
		s.Expect(s.Run("teardown leftovers -o csv" + offline)).To(MatchRegexp(`(?m)^%s,two,.*,Step,%[1]s/a,`, s.Name))
		s.Expect(s.Run("teardown status two" + offline)).To(ContainAll("Incomplete: ", "Broken"))
	}
	s.Expect(s.Refusal("", "teardown", "list", "-f", saved(s, `{"kind": "Pod"}`))).
		To(MatchError(ContainSubstring("has not written it")))
}

func TestSeedsAreAskedSideBySideAndOneThatIsDownIsNamed(t *testing.T) {
	s := parallel(t)
	givenUp(s, s.Name)
	merged, down := clientcmdapi.NewConfig(), s.BridgeTo(host.Admin.Host)
	for name, env := range map[string]*Environment{"up": host.Environment, "down": host.Environment, "laptop": sharedCluster} {
		own, err := clientcmd.LoadFromFile(env.Kubeconfig)
		s.Expect(err).NotTo(HaveOccurred())
		current := own.Contexts[own.CurrentContext]
		merged.Clusters[name], merged.AuthInfos[name] = own.Clusters[current.Cluster], own.AuthInfos[current.AuthInfo]
		merged.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	merged.Clusters["down"].Server = down.URL()
	s.Expect(down.Close()).To(Succeed())
	kubeconfig := saved(s, "")
	s.Expect(clientcmd.WriteToFile(*merged, kubeconfig)).To(Succeed())
	ask := func(line string) (string, int) {
		output, err := s.Try("", "kubectl", strings.Fields(s.Expand("teardown "+line+" -n NAME --kubeconfig "+kubeconfig))...)
		return output, plugin.ExitCode(err)
	}

	for line, want := range map[string]string{"list": `(?m)^up +%s/`, "leftovers": `(?m)^up +%s/`, "status NAME": `(?s)%s.*Context: +up.*--context=up`} {
		output, code := ask(line + " --contexts all")
		s.Expect(output).
			To(And(MatchRegexp(want, s.Name), ContainAll("the answer is partial", "context down: ", `"laptop" has neither`)))
		s.Expect(code).To(Equal(5))
		output, code = ask(line + " --contexts up")
		s.Expect(code).To(BeZero(), output)
	}
	for _, contexts := range []string{"down", "laptop", "up,typo"} {
		output, code := ask("list --contexts " + contexts)
		s.Expect(code).To(Equal(1), output)
	}
}

func TestRerunAndResolveTakeManyClustersAndRespectEarlierDecisions(t *testing.T) {
	s := parallel(t)
	task, clusters := givenUp(s, "one", "two", "resolved")
	living := s.Cluster(Named("living"))
	clusters[2].Override("resolve", "--all", "--reason=by hand")
	overrides := func(v *Cluster) []v1alpha1.Override { return v.Teardown().Spec.Overrides }

	s.Expect(s.Run("teardown rerun -n NAME --all --dry-run")).
		To(And(ContainAll("/one", "/two"), Not(ContainSubstring("/resolved"))))
	s.Expect(s.Refusal("no\n", "teardown", "resolve", "-n", s.Name, "--all", "--reason=x")).
		To(MatchError(ContainSubstring("nothing was changed")))
	s.Expect(s.Refusal("", "teardown", "resolve", "-n", s.Name, "--kind=Volume", "--reason=x", "--yes")).
		To(MatchError(ContainSubstring("nothing was changed")))
	s.Expect(overrides(clusters[0])).To(BeEmpty())

	s.Expect(s.Run("teardown rerun -l test=NAME --yes")).To(ContainSubstring("Recorded for 2 of 2 clusters"))
	for _, v := range clusters[:2] {
		s.Eventually(v.Teardown).
			Should(HaveField("Status", And(HaveField("EarlierVerdicts", HaveLen(1)), HaveField("Phase", v1alpha1.PhaseIncomplete))))
	}
	task.Finish()
	s.Expect(s.Run("teardown resolve --policy NAME --kind Step --reason=checked --yes")).
		To(ContainSubstring("Recorded for 2 of 2 clusters"))

	s.Expect(s.Run("teardown leftovers -n NAME")).To(ContainSubstring("No receipt has an open leftover"))
	s.Expect(verified(clusters[0])).To(ContainAll("revision 3", "Resolve by admin: checked"))
	s.Expect(overrides(clusters[2])).To(HaveLen(1))
	s.Expect(overrides(living)).To(BeEmpty())
}

func TestAScriptCanWaitUntilANewClusterIsReady(t *testing.T) {
	s := parallel(t)
	wait := func(flags ...string) int {
		return plugin.ExitCode(s.Refusal("", append([]string{"teardown", "wait", s.Name, "--for=ready"}, flags...)...))
	}
	s.Expect(wait("--timeout=1s")).To(Equal(4))
	ready := make(chan int, 1)
	go func() { ready <- wait("--timeout=2m") }()

	s.Policy(PodStep("a", "true", DependsOn("a")))
	s.Cluster()
	s.Expect(wait("--fail-if-blocked")).To(Equal(3))
	s.Expect(ready).NotTo(Receive())

	s.Policy(s.QuickStep("a"))
	s.Eventually(ready).Should(Receive(BeZero()))
}
