package e2e

import (
	"encoding/json"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"golang.org/x/net/html"
	corev1 "k8s.io/api/core/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func TestFollowingLogsGivesEachLineOnceAcrossAttemptsAndSteps(t *testing.T) {
	s := parallel(t)
	s.Policy(
		PodStep(
			"a",
			`echo try $TEARDOWN_ATTEMPT; [ $TEARDOWN_ATTEMPT = 2 ] || exit 1; printf 'live \033[2J\n'; `+untilSignalled+"; echo last",
		),
		PodStep("b", "echo next", DependsOn("a")),
	)
	v, followed := s.Cluster(), gbytes.NewBuffer()
	follower := s.Env.Command(s.Ctx, "kubectl-teardown", "logs", "-f", s.Name)
	follower.Stdout, follower.Stderr = followed, followed
	s.Expect(follower.Start()).To(Succeed())

	s.Delete(v.Holder)

	s.Eventually(followed).Should(gbytes.Say(`live \\x1b\[2J\n`))
	s.Expect(v.Logs("--attempt=2", "-c", "main")).To(MatchRegexp(`^==> [^\n]*\(running\)[^\n]*\ntry 2\nlive [^\n]*\n$`))
	s.Expect(s.Refusal("", "teardown", "logs", s.Name, "-c", "mian")).
		To(MatchError(ContainSubstring(`no container "mian" has a log; these have: main`)))
	v.Signal(v.RunningPod("a"))
	s.Expect(follower.Wait()).To(Succeed())
	s.Expect(string(followed.Contents())).
		To(MatchRegexp(`^==> .*/a, attempt 1.*\ntry 1\n==> .*/a, attempt 2.*\ntry 2\nlive .*\nlast\n==> .*/b, attempt 1.*\nnext\n$`))
	s.Expect(v.Phase()).To(Equal(v1alpha1.PhaseSucceeded))
}

func TestTheReportShowsHostileTextAsTextInChromium(t *testing.T) {
	s, dir := parallel(t), t.TempDir()
	var requests atomic.Int32
	lure := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer lure.Close()
	hostile := `</pre></title>"><script>document.title='owned'</script><img src=` + lure.URL + ` onerror=alert(1)>`
	withText := WithMain(func(main *corev1.Container) {
		message := Raw(
			map[string]any{"message": hostile, "permanent": true, "leftovers": []v1alpha1.Thing{{Kind: "Disk", ID: hostile}}})
		main.Env = []corev1.EnvVar{
			{Name: "TEXT", Value: hostile + "\x1b[2J\u202e"},
			{Name: "REPORT", Value: string(message.Raw)},
		}
	})
	v := s.Deleted(PodStep("proven", "true", Verify("true")),
		PodStep("evil", `echo "$TEXT"; echo "$REPORT" >/dev/termination-log; exit 1`, withText))
	v.AwaitPhase(v1alpha1.PhaseBlocked)
	s.Kubectl("teardown", "skip", s.Name, "evil", "--yes", "--reason", hostile)
	v.ExpectReleased(v1alpha1.PhaseIncomplete)
	page, screenshot := filepath.Join(dir, "report.html"), filepath.Join(dir, "report.png")
	s.Expect(os.WriteFile(page, []byte(s.Kubectl("teardown", "report", s.Name, "-o", "html")), 0o600)).To(Succeed())

	source, err := programs.Browse(s.Ctx, s.Env.Tools, page, screenshot, 900)

	s.Expect(err).NotTo(HaveOccurred())
	document, err := html.Parse(strings.NewReader(source))
	s.Expect(err).NotTo(HaveOccurred())
	texts := map[string]string{}
	for node := range document.Descendants() {
		s.Expect(node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img")).To(BeFalse(), source)
		if node.Type == html.TextNode {
			texts[node.Parent.Data] += node.Data + "\n"
		}
	}
	s.Expect(texts).To(And(HaveKeyWithValue("title", "Teardown of "+s.Name+": Incomplete\n"),
		HaveKeyWithValue("pre", ContainSubstring(hostile+`\x1b[2J\u202e`)),
		HaveKeyWithValue("li", ContainAll("Disk "+hostile, "The verify command passed", "/evil by admin: "+hostile)),
		HaveKeyWithValue("code", MatchRegexp(`sha256:[0-9a-f]{64}`))))
	s.Expect(requests.Load()).To(BeZero())
	picture, err := os.Open(screenshot)
	s.Expect(err).NotTo(HaveOccurred())
	defer picture.Close()
	s.Expect(png.DecodeConfig(picture)).To(HaveField("Width", BeNumerically(">", 1000)))

	s.Kubectl("teardown", "report", "--all", "--dir", dir, "-n", s.Name)
	var exported struct {
		Teardown v1alpha1.Teardown
		Logs     []struct{ Content string }
	}
	content, _ := os.ReadFile(filepath.Join(dir, v.Teardown().Name+".json"))
	s.Expect(json.Unmarshal(content, &exported)).To(Succeed())
	s.Expect(exported.Teardown.Status).To(Equal(v.Teardown().Status))
	s.Expect(exported.Logs).To(ContainElement(HaveField("Content", hostile+"\x1b[2J\u202e\n")))
}
