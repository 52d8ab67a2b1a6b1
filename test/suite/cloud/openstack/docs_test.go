package openstack

import (
	"net/http"
	"os"
	"regexp"
	"slices"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

var (
	uuid     = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	keystone = regexp.MustCompile(`\b[0-9a-f]{32}\b`)
)

// documentedCalls gives the calls that example/cloud names for an action.
func documentedCalls(g Gomega, action string) []string {
	var calls struct{ Report, Delete []string }
	content, err := os.ReadFile("../../../../example/cloud/openstack-calls.yaml")
	g.Expect(yaml.UnmarshalStrict(content, &calls), err).To(Succeed())
	if action == "Report" {
		return calls.Report
	}
	return slices.Concat(calls.Report, calls.Delete)
}

// formsOf spells calls as that file does. It keeps the query of a deletion, where force would be.
func formsOf(calls []openstackcloud.Call) (forms []string) {
	for _, call := range calls {
		path := keystone.ReplaceAllString(uuid.ReplaceAllString(call.Path, "ID"), "PROJECT")
		if call.Method != http.MethodGet && call.Query != "" {
			path += "?" + call.Query
		}
		forms = append(forms, string(call.Service)+" "+call.Method+" "+path)
	}
	return slices.Compact(slices.Sorted(slices.Values(forms)))
}
