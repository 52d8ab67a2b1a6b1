package plan

import (
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestAConfigIsReadAsPeopleTypeIt(t *testing.T) {
	const plain = "policies:\n- name: dns\n  parameters: {zone: example.org}\n"
	for name, source := range map[string]string{
		"YAML":              plain,
		"JSON":              `{"policies": [{"name": "dns", "parameters": {"zone": "example.org"}}]}`,
		"with its type":     "apiVersion: teardown.extensions.gardener.cloud/v1alpha1\nkind: TeardownConfig\n" + plain,
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"comments":          "# ours\n" + plain + "# end",
		"several documents": "---\n# nothing\n---\n" + plain + "---\npolicies: []\n",
	} {
		NewWithT(t).Expect(ParseConfig([]byte(source))).
			To(Equal([]v1alpha1.PolicyChoice{{Name: "dns", Parameters: map[string]string{"zone": "example.org"}}}), name)
	}
	NewWithT(t).Expect(ParseConfig(nil)).To(BeEmpty())
}

func TestAMistakeInAConfigIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"policies: [{name: dns, image: mine}]": `unknown field "policies[0].image"`,
		"Policies: []":                         `unknown field "Policies"`,
		"policies: [dns]":                      "policies: unexpected string",
		"dns":                                  "top level: unexpected string",
		"policies: [{}]":                       "policies[0].name",
		"policies: [{name: dns}]\n---\npolicies: [{name: dns}]": `Duplicate value: "dns"`,
		"policies: [{name: dns, parameters: {version: 1.10}}]":  "policies[0].parameters[version]: Invalid value: must be a string",
		"policies: [{name: dns, parameters: {zone: }}]":         "policies[0].parameters[zone]",
		"policies: [{name: dns, parameters: {a: x, a: z}}]":     `key "a" already set`,
		"kind: Shoot":                    `kind: Unsupported value: "Shoot"`,
		"apiVersion: v1":                 "apiVersion: Unsupported value",
		"policies: [":                    "line 1",
		strings.Repeat("#", maxConfig+1): "may have at most 16384",
		"a: &a " + strings.Repeat("x", 9000) + "\nb: [*a, *a, *a, *a]": "expands to more than",
	} {
		NewWithT(t).Expect(ParseConfig([]byte(source))).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestAConfigsAliasesAreRefusedBeforeTheyAreExpanded(t *testing.T) {
	source := "a: &a " + strings.Repeat("x", 9000) + "\nb: &b [" + strings.Repeat("*a,", 40) +
		"]\nc: [" + strings.Repeat("*b,", 2300) + "]"
	var before, after runtime.MemStats

	runtime.ReadMemStats(&before)
	_, err := ParseConfig([]byte(source))
	runtime.ReadMemStats(&after)

	NewWithT(t).Expect(after.TotalAlloc - before.TotalAlloc).To(BeNumerically("<", 4<<20))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("YAML aliases")))
}

func TestAConfigMayHaveAnchorsAndMergeKeys(t *testing.T) {
	for parameters, want := range map[string]map[string]string{
		"*shared":                  {"zone": "a"},
		"{<<: *shared, mode: b}":   {"zone": "a", "mode": "b"},
		"{<<: *shared, zone: own}": {"zone": "own"},
	} {
		source := "policies: [{name: a, parameters: &shared {zone: a}}, {name: b, parameters: " + parameters + "}]"
		NewWithT(t).Expect(ParseConfig([]byte(source))).To(ContainElement(v1alpha1.PolicyChoice{Name: "b", Parameters: want}))
	}
}
