package compat

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// series gives each metric's type, and each series with its labels and without its value.
func series(scrape string) []string {
	return regexp.MustCompile(`(?m)^(# TYPE .*|teardown_\S+)`).FindAllString(scrape, -1)
}

func TestTheSameTeardownsGiveTheReleasedSeries(t *testing.T) {
	g, registry, c := NewWithT(t), prometheus.NewRegistry(), newClient()
	for _, teardown := range storedTeardowns(t, golden) {
		teardown.ResourceVersion = ""
		g.Expect(c.Create(t.Context(), teardown)).To(Succeed())
	}
	released := series(string(read(t, golden+"metrics.txt")))
	g.Expect(released).NotTo(BeEmpty())

	g.Expect(countTeardowns(t.Context(), registry, c)).To(Succeed())

	scrape, request := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil)
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(scrape, request)
	today := series(scrape.Body.String())
	missing := slices.DeleteFunc(released, func(line string) bool { return slices.Contains(today, line) })
	g.Expect(missing).To(BeEmpty())
}
