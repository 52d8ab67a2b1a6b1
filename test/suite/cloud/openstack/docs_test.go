package openstack

import (
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/openstackcloud"
)

var (
	uuid      = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	keystone  = regexp.MustCompile(`\b[0-9a-f]{32}\b`)
	tableLine = regexp.MustCompile("(?m)^\\| (\\w+) \\| `([A-Z]+ /\\S+)` \\| (Report, Delete|Delete) \\|")
)

// documentedCalls gives the calls that the reference names for an action.
func documentedCalls(g Gomega, action string) (calls []string) {
	page, err := os.ReadFile("../../../../docs/reference/cloud-openstack.md")
	g.Expect(err).NotTo(HaveOccurred())
	for _, row := range tableLine.FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(row[3], action) {
			calls = append(calls, strings.ToLower(row[1])+" "+row[2])
		}
	}
	return calls
}

// formsOf spells calls as the reference does. It keeps the query of a deletion, where force would be.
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
