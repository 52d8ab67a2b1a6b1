package conformance

import (
	"os"
	"path/filepath"
	"regexp"

	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/programs"
)

// The records and the alerts on them have to pass the same tests as the alerts on the plain metrics.
func testAlerts(l *landscape) {
	var monitors monitoringv1.ServiceMonitorList
	l.Expect(l.client.List(l.ctx, &monitors)).To(Succeed())
	l.Expect(monitors.Items).To(ConsistOf(HaveField("Labels", HaveKeyWithValue("prometheus", "aggregate"))),
		"Gardener's PodMonitor already scrapes the controller")
	match := regexp.MustCompile(`^\{__name__=~"(.+)"\}$`).
		FindStringSubmatch(monitors.Items[0].Spec.Endpoints[0].Params["match[]"][0])
	records, alerts := l.rulesOf("seed"), l.rulesOf("aggregate")
	l.Expect(records).To(HaveEach(HaveField("Record", MatchRegexp("^"+match[1]+"$"))))
	for _, alert := range alerts {
		l.Expect(alert.Expr.String()).NotTo(MatchRegexp(`[^:]teardown_`), "the aggregate Prometheus has only the records")
		for key, value := range map[string]string{"service": "teardown", "type": "seed", "visibility": "operator"} {
			l.Expect(alert.Labels).To(HaveKeyWithValue(key, value))
			delete(alert.Labels, key)
		}
	}

	dir := l.t.TempDir()
	rules, err := yaml.Marshal(monitoringv1.PrometheusRuleSpec{
		Groups: []monitoringv1.RuleGroup{{Name: "both", Rules: append(records, alerts...)}},
	})
	l.Expect(err).NotTo(HaveOccurred())
	l.Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), rules, 0o600)).To(Succeed())
	tests, err := os.ReadFile(filepath.Join(root, "test", "suite", "e2e", "testdata", "alerts.yaml"))
	l.Expect(err).NotTo(HaveOccurred())
	l.Expect(os.WriteFile(filepath.Join(dir, "test.yaml"), tests, 0o600)).To(Succeed())
	l.Expect(l.Tools.Ensure(l.ctx, programs.Prometheus)).To(Succeed())
	output, err := l.Command(l.ctx, "promtool", "test", "rules", filepath.Join(dir, "test.yaml")).CombinedOutput()
	l.Expect(err).NotTo(HaveOccurred(), "%s", output)
}

// rulesOf selects as one of Gardener's Prometheus instances does.
func (l *landscape) rulesOf(prometheus string) []monitoringv1.Rule {
	var list monitoringv1.PrometheusRuleList
	l.Expect(l.client.List(l.ctx, &list, client.MatchingLabels{"prometheus": prometheus})).To(Succeed())
	l.Expect(list.Items).To(HaveLen(1))
	return list.Items[0].Spec.Groups[0].Rules
}
