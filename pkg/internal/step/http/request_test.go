package http

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

func TestATenantsTextStaysTextInARequest(t *testing.T) {
	g := NewWithT(t)
	var step v1alpha1.HTTPStep
	g.Expect(yaml.UnmarshalStrict([]byte(`{status: {url: 'https://a/x/${params.p}?q=${params.p}', headers: {X-P: '${params.p}'}},
  request: {url: 'https://a/', body: 'p=${params.p}', headers: {Content-Type: application/x-www-form-urlencoded}},
  onTimeout: {url: 'https://a/', body: '["${params.p}"]'}}`), &step)).
		To(Succeed())
	with := func(value string) (Exchange, error) {
		return exchangeOf(step,
			plan.Variables{Cluster: v1alpha1.Cluster{Name: "prod"}, Parameters: map[string]string{"p": value}})
	}

	exchange, err := with(`a/b:c #?&="\${cluster.name}`)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(exchange.Status.URL.String()).
		To(Equal("https://a/x/a%2Fb%3Ac%20%23%3F%26%3D%22%5C%24%7Bcluster.name%7D?q=a%2Fb%3Ac+%23%3F%26%3D%22%5C%24%7Bcluster.name%7D"))
	g.Expect(exchange.Request.Body).To(Equal("p=a%2Fb%3Ac+%23%3F%26%3D%22%5C%24%7Bcluster.name%7D"))
	g.Expect(exchange.OnTimeout.Body).To(MatchJSON(`["a/b:c #?&=\"\\${cluster.name}"]`))
	for value, want := range map[string]string{"..": "no . or ..", "../admin": "no . or ..", "a\r\nB: c": "control characters", "": "is empty"} {
		_, err := with(value)
		g.Expect(err).To(MatchError(ContainSubstring(want)), value)
	}
}
