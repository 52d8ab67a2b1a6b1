package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
	. "github.com/cluster-teardown/gardener-extension-teardown/test/framework/scenario"
)

func render(s *Scenario, part string, into any) {
	rendered, err := s.Try("", "helm", "template", localcluster.Chart, "--show-only=templates/monitoring.yaml",
		"--set=monitoring."+part+".enabled=true")
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(yaml.Unmarshal([]byte(rendered), into)).To(Succeed())
}

func source(s *Scenario, path string) string {
	content, err := os.ReadFile(filepath.Join(s.Env.Tools.Root, path))
	s.Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func TestAlertsFireOncePerCauseAndLinkToTheRunbook(t *testing.T) {
	s, dir := parallel(t), t.TempDir()
	s.Expect(s.Env.Tools.Ensure(s.Ctx, programs.Prometheus)).To(Succeed())
	var rule struct{ Spec any }
	render(s, "alerts", &rule)
	rules := Raw(rule.Spec).Raw
	s.Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), rules, 0o600)).To(Succeed())
	s.Expect(os.WriteFile(filepath.Join(dir, "test.yaml"), []byte(source(s, "test/suite/e2e/testdata/alerts.yaml")), 0o600)).
		To(Succeed())

	s.Expect(s.Try("", "promtool", "test", "rules", filepath.Join(dir, "test.yaml"))).To(ContainSubstring("SUCCESS"))

	links := regexp.MustCompile(`operations.md#([a-z-]+)`).FindAllSubmatch(rules, -1)
	s.Expect(links).To(HaveLen(strings.Count(string(rules), `"alert"`)))
	for _, link := range links {
		s.Expect(strings.ToLower(source(s, "docs/operations.md"))).
			To(ContainSubstring("\n## " + strings.ReplaceAll(string(link[1]), "-", " ") + "?\n"))
	}
}

// prometheus scrapes the controller through the API server's proxy, and gives its own URL.
func prometheus(s *Scenario) string {
	s.Expect(s.Env.Tools.Ensure(s.Ctx, programs.Prometheus)).To(Succeed())
	path, dir := "/api/v1/namespaces/"+localcluster.Namespace+"/pods/"+controllerPods(s)[0].Name+":8080/proxy/metrics", s.T.TempDir()
	api := kubernetes.NewForConfigOrDie(s.Env.Admin).RESTClient()
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		metrics, _ := api.Get().AbsPath(path).DoRaw(r.Context())
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		_, _ = w.Write(metrics)
	}))
	s.T.Cleanup(target.Close)
	config := fmt.Sprintf(
		"scrape_configs: [{job_name: teardown, scrape_interval: 2s, static_configs: [{targets: ['%s']}]}]",
		target.Listener.Addr())
	s.Expect(os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o600)).To(Succeed())
	log, err := os.Create(filepath.Join(dir, "log"))
	s.Expect(err).NotTo(HaveOccurred())
	defer log.Close()
	server := s.Env.Command(s.Ctx, "prometheus", "--config.file="+filepath.Join(dir, "config.yaml"),
		"--storage.tsdb.path="+filepath.Join(dir, "data"), "--web.listen-address=127.0.0.1:0")
	server.Stderr = log
	s.Expect(server.Start()).To(Succeed())
	s.T.Cleanup(func() { _ = server.Wait() })
	var address [][]byte
	s.Eventually(func() [][]byte {
		said, _ := os.ReadFile(log.Name())
		address = regexp.MustCompile(`address=(127\.0\.0\.1:[1-9]\d*)`).FindSubmatch(said)
		return address
	}).ShouldNot(BeNil())
	return "http://" + string(address[1])
}

func TestEveryQueryOfTheDashboardHasAnAnswer(t *testing.T) {
	s := parallel(t)
	url := prometheus(s)
	blocked := s.Deleted(PodStep("a", report(`{"permanent":true}`)+"exit 1"))
	serial(t).Deleted(PodStep("a", report(`{"leftovers":[{"kind":"Disk","id":"1"}]}`))).
		ExpectReleased(v1alpha1.PhaseIncomplete)
	unready := serial(t)
	unready.Policy(PodStep("a", "true", Credentials(false)))
	unready.Cluster().AwaitReadiness("InputMissing", "does not exist")
	blocked.AwaitPhase(v1alpha1.PhaseBlocked)
	var holder corev1.ConfigMap
	render(s, "dashboard", &holder)
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	s.Expect(yaml.Unmarshal([]byte(holder.Data["teardown.json"]), &dashboard)).To(Succeed())

	s.Expect(dashboard.Panels).NotTo(BeEmpty())
	for _, panel := range dashboard.Panels {
		s.Eventually(s.Try).
			WithArguments("", "promtool", "query", "instant", url, panel.Targets[0].Expr).
			Should(ContainSubstring("=>"), panel.Targets[0].Expr)
	}
	s.Expect(metrics(s)).
		To(And(ContainSubstring(s.Expand(`teardown_blocked{policy="NAME",reason="ContainerFailed",step="a"} 1`)), Not(ContainSubstring(string(blocked.UID)))))
}
