package plan

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func FuzzAValueIsNeverExpandedAndStaysInItsPlace(f *testing.F) {
	f.Add("a-${params.p}-${cluster.name}", "${cluster.name}")
	f.Add("${params.p", "x")
	f.Add("$${params.p}}", "../?a=b#c@d")
	f.Fuzz(func(t *testing.T, template, value string) {
		g := NewWithT(t)
		with := func(value string) Variables {
			return Variables{Cluster: v1alpha1.Cluster{Name: "prod"}, Parameters: map[string]string{"p": value}}
		}
		if value == "" || strings.Contains(template, "\x00") {
			return
		}
		outline, outlineErr := with("\x00").Expand(template, Verbatim)

		expanded, err := with(value).Expand(template, Verbatim)

		g.Expect(err == nil).To(Equal(outlineErr == nil))
		g.Expect(expanded).To(Equal(strings.ReplaceAll(outline, "\x00", value)))
		address, err := with(value).Expand("https://api.example/?zone=${params.p}", url.QueryEscape)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(url.Parse(address)).
			To(And(HaveField("Host", "api.example"), HaveField("Query()", Equal(url.Values{"zone": {value}}))))
	})
}

func FuzzAConfigIsRefusedOrMeansTheSameAsItsJSON(f *testing.F) {
	for _, seed := range []string{
		"policies: [{name: dns, parameters: {zone: example.org}}]", "\ufeff# comment\r\npolicies:\r\n- name: a\r\n---\r\npolicies: [{name: b}]\r\n",
		`{"policies": [{"name": "a", "parameters": {"n": 1}}]}`, "a: &a [*a]", "policies: [{name: a}, {name: a}]", "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		g := NewWithT(t)
		choices, err := ParseConfig(source)
		if err != nil {
			g.Expect(choices).To(BeEmpty())
			return
		}
		encoded, err := json.Marshal(v1alpha1.TeardownConfig{Policies: choices})
		g.Expect(err).NotTo(HaveOccurred())
		if again, err := ParseConfig(encoded); len(encoded) <= maxConfig {
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(json.Marshal(v1alpha1.TeardownConfig{Policies: again})).To(Equal(encoded))
		}
	})
}
