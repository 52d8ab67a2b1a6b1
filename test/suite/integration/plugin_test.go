package integration

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestAMissingCRDAndAMissingPermissionAreSaidPlainly(t *testing.T) {
	s := parallel(t)
	s.Expect(s.Refusal("", "teardown", "list", "--kubeconfig", sharedCluster.Kubeconfig)).
		To(MatchError(ContainSubstring("this cluster has no Teardown CRD")))
	s.Expect(s.Refusal("", "teardown", "list", "--as=nobody")).
		To(MatchError(ContainAll("you lack a permission", `"nobody" cannot list resource "teardowns"`)))
}

func TestThePluginFollowsATeardownFromItsStartToItsReport(t *testing.T) {
	s, dir := parallel(t), t.TempDir()
	task := s.Task()
	v := s.Deleted(task.Step("a"), s.QuickStep("b", DependsOn("a")))
	v.AwaitMessage("Busy")
	s.Expect(s.Run("teardown list -n NAME")).To(ContainAll(s.Name, "Running", "0/2"))
	s.Expect(s.Refusal("", "teardown", "wait", s.Name, "--timeout=1s")).To(HaveOccurred())
	followed := make(chan string, 1)
	go func() {
		output, _ := s.Try("", "kubectl", "teardown", "logs", "-f", s.Name)
		followed <- output
	}()

	task.Finish()

	s.Expect(s.Run("teardown wait NAME")).To(ContainSubstring("Succeeded: 2 steps succeeded"))
	s.Eventually(followed).Should(Receive(MatchRegexp(`(?s)/a, attempt 1.*"Busy".*"Gone".*/b, attempt 1`)))
	s.Expect(s.Run("teardown report NAME -o html")).To(ContainAll("Teardown of "+s.Name+": Succeeded", "Gone"))
	s.Run("teardown report --all -n NAME --dir " + dir)
	s.Expect(os.ReadFile(filepath.Join(dir, v.Teardown().Name+".json"))).To(ContainSubstring(`"phase": "Succeeded"`))
	s.Expect(s.Kubectl("events", "--for", "teardown/"+v.Teardown().Name)).To(ContainAll("Running", "Succeeded"))
}
