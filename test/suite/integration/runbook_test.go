package integration

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/manual"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

// shellWord is a comment, a line's end, or a word that may have quoted parts.
var shellWord = regexp.MustCompile(`#.*|\n|(?:'[^']*'|"[^"]*"|[^\s'"])+`)

var shellQuoted = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)

// reader follows the blocks of a page. It uses no shell, because the plugin runs in the test's process.
type reader struct {
	*Scenario
	unread []manual.Block
}

// readPage fails the test if a block that names the test is never run.
func readPage(s *Scenario, page string) *reader {
	r := &reader{s, manual.Commands(s.T, page)}
	s.T.Cleanup(func() {
		if !s.T.Failed() {
			s.Expect(r.unread).To(BeEmpty(), "blocks of %s were not run", page)
		}
	})
	return r
}

// follow runs the block that has a text, and answers each question with yes. The placeholders are pairs of old and new
// text. NAMESPACE, NAME and POLICY are the scenario's name, unless the placeholders have them.
func (r *reader) follow(containing string, placeholders ...string) (output string) {
	r.T.Helper()
	i := slices.IndexFunc(r.unread, func(block manual.Block) bool { return strings.Contains(block.Content, containing) })
	r.Expect(i).NotTo(Equal(-1), "no block has %q", containing)
	placeholders = append(placeholders, "NAMESPACE", r.Name, "NAME", r.Name, "POLICY", r.Name)
	script := strings.NewReplacer(placeholders...).Replace(r.unread[i].Content)
	r.unread = slices.Delete(r.unread, i, i+1)

	var command []string
	for _, word := range shellWord.FindAllString(script, -1) {
		if word == "\n" {
			output += r.execute(command)
			command = nil
		} else if word[0] != '#' {
			command = append(command, shellQuoted.ReplaceAllString(word, "$1$2"))
		}
	}
	return output
}

func (r *reader) execute(command []string) string {
	r.T.Helper()
	if i := slices.Index(command, ">"); i >= 0 {
		r.Expect(os.WriteFile(command[i+1], []byte(r.execute(command[:i])), 0o600)).To(Succeed())
		return ""
	}
	output, err := r.Try("y\n", command[0], command[1:]...)
	r.Expect(err).NotTo(HaveOccurred())
	return output
}

func TestTheRunbookUnblocksADeletion(t *testing.T) {
	s := parallel(t)
	runbook, broken := readPage(s, "docs/operations.md"), s.Task()
	broken.Fail()
	s.Policy(broken.Step("a"))
	clusters := deleteMany(s, 3)
	for _, v := range clusters {
		v.AwaitPhase(v1alpha1.PhaseBlocked)
	}
	skipped, released, patched := clusters[0], clusters[1], clusters[2]

	s.Expect(runbook.follow("teardown status", "NAME", skipped.Teardown().Name)).
		To(And(HavePrefix("Blocked: "+s.Name+"/a"), ContainAll("RemoteFailed", "What you can do", "attempt 1")))
	s.Expect(runbook.follow("--phase")).To(ContainSubstring(s.Name + "/c0"))
	s.Expect(runbook.follow("--not-ready")).NotTo(ContainSubstring(s.Name))
	runbook.follow("get pods")
	s.Expect(runbook.follow("--blocked-by", "REASON", "RemoteFailed")).To(ContainSubstring("Recorded for 3 of 3 clusters"))
	runbook.follow("retry NAME", "NAME", skipped.Teardown().Name)
	s.Expect(skipped.Teardown().Spec.Overrides).To(HaveLen(2))

	runbook.follow("skip NAME", "NAME", skipped.Teardown().Name, "STEP", "a")
	runbook.follow("release NAME", "NAME", released.Teardown().Name)
	runbook.follow("patch teardown", "TEARDOWN", patched.Teardown().Name, "STEP", "a", "USERNAME", "admin")

	skipped.ExpectReleased(v1alpha1.PhaseIncomplete)
	released.ExpectReleased(v1alpha1.PhaseAbandoned)
	patched.ExpectReleased(v1alpha1.PhaseIncomplete)
}

func TestTheRunbookClearsWhatWasLeftBehind(t *testing.T) {
	s := parallel(t)
	runbook, remote := readPage(s, "docs/operations.md"), s.Remote(WorkNamespace, s.Name)
	remote.Answers(http.MethodDelete, Reply{Status: http.StatusNoContent})
	s.Policy(s.BuiltIn("http: {token: {secret: gone}, ca: {secret: NAME, shared: true}, " +
		"request: {method: DELETE, url: '" + remote.Bridge.URL() + "'}}"))
	clusters := deleteMany(s, 2)
	for _, v := range clusters {
		v.AwaitMessage("/gone does not exist")
		v.Override("skip", "a", "--reason=no token")
	}
	for _, v := range clusters {
		v.ExpectReleased(v1alpha1.PhaseIncomplete)
		s.Eventually(v.Teardown).Should(HaveField("Spec.Holder.Released", true))
	}

	s.Expect(runbook.follow("leftovers")).To(ContainAll(s.Name+"/c0", s.Name+"/c1"))
	s.Expect(runbook.follow("rerun", "NAME", clusters[0].Teardown().Name, "STEP", "a", "TOKEN", RemoteToken, "new-token", s.Name+"-new")).
		To(ContainSubstring("Succeeded: "))
	runbook.follow("resolve", "NAME", clusters[1].Teardown().Name, "ID", s.Name+"/a")

	s.Expect(s.Run("teardown leftovers -n NAME")).To(ContainSubstring("No receipt has an open leftover"))
	s.Expect(clusters[1].Status()).To(ContainSubstring("Resolved:  Step " + s.Name + "/a, by hand"))
}

func TestTheManualVerifiesAndExportsAReceipt(t *testing.T) {
	s, dir := parallel(t), t.TempDir()
	page := readPage(s, "docs/receipts.md")
	_, clusters := givenUp(s, s.Name)
	signedReceipt(clusters[0])
	var files []string
	for _, name := range []string{"receipt.json", "keys.pem", "report.html", "reports"} {
		files = append(files, name, filepath.Join(dir, name))
	}

	s.Expect(page.follow("-o signed", files...)).To(ContainAll("The signature is valid", "Incomplete: "))
	s.Expect(page.follow("--key", files...)).To(ContainSubstring("The signature is valid"))
	page.follow("-o html", files...)

	s.Expect(os.ReadFile(filepath.Join(dir, "report.html"))).To(ContainSubstring("Teardown of " + s.Name))
	s.Expect(os.ReadDir(filepath.Join(dir, "reports"))).To(HaveLen(1))
}

func TestTheManualSetsUpAViewerAndAReceiver(t *testing.T) {
	s := parallel(t)

	readPage(s, "docs/security.md").follow("clusterrolebinding", "GROUP", s.Name)
	readPage(s, "docs/notifications.md").follow("secret", "WEBHOOK_URL", "https://chat.example.com")

	s.Eventually(s.Refusal).WithArguments("", "teardown", "list", "--as=viewer", "--as-group="+s.Name).Should(Succeed())
	s.Expect(s.Run("get secret -n " + WorkNamespace + " teardown-chat -o jsonpath={.data.url}")).NotTo(BeEmpty())
	s.Run("delete secret -n " + WorkNamespace + " teardown-chat")
	s.Run("delete clusterrolebinding teardown-view")
}
