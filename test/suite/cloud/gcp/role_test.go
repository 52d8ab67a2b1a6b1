package gcp

import (
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"
)

// scopedLists are what Google asks for before an aggregated list shows a collection's other scope.
var scopedLists = []string{
	"compute.globalAddresses.list", "compute.globalForwardingRules.list", "compute.regionBackendServices.list",
	"compute.regionHealthChecks.list", "compute.regionSslCertificates.list", "compute.regionTargetHttpProxies.list",
	"compute.regionTargetHttpsProxies.list", "compute.regionUrlMaps.list",
}

func (p *project) role(name string) []string {
	var role struct{ IncludedPermissions []string }
	content, err := os.ReadFile("../../../../example/cloud/" + name)
	p.Expect(yaml.Unmarshal(content, &role), err).To(Succeed())
	return role.IncludedPermissions
}

func (p *project) usedPermissions() []string {
	used := sets.New(scopedLists...)
	for _, call := range p.Calls() {
		used.Insert(call.Permission).Insert(call.AlsoNeeds...)
	}
	return sets.List(used)
}

func TestTheRolesAllowExactlyTheCallsThatAreMade(t *testing.T) {
	p := newProject(t)
	p.plantRecords(p)
	p.PlantSnapshot("snapshot-1", p.PlantDisk(prod, "pvc-1"))
	p.Put(inLocation+"instances/pvc-2", "{"+byFilestore+"}}")
	p.Put("global/routes/"+prod+"-00000000-0000-0000-0000-000000000001", `{"description": "k8s-node-route"}`)
	name := fmt.Sprintf("a%031d", 1)
	p.Put("global/firewalls/k8s-fw-"+name, `{"targetTags": ["shoot--a--prod"]}`)
	for _, collection := range []string{
		inRegion + "addresses", inRegion + "backendServices", inRegion + "healthChecks",
		inZone + "instanceGroups", inZone + "networkEndpointGroups",
		"global/addresses", "global/forwardingRules", "global/backendServices", "global/healthChecks", "global/httpHealthChecks",
		"global/urlMaps", "global/sslCertificates", "global/targetHttpProxies", "global/targetHttpsProxies",
	} {
		p.Put(collection+"/"+name, "{"+ofService+"}")
	}
	p.Put(inRegion+"addresses/"+name+"-hc", `{"addressType": "INTERNAL", `+ofService+"}")
	dns := []string{"--dns-owner", prod, "--dns-zone=example.com"}

	p.Expect(p.list(dns...)).To(exitWith(exitLeft))
	p.Expect(p.usedPermissions()).To(ConsistOf(p.role("gcp-report-role.yaml")))

	p.Expect(p.delete(append(dns, allDisks, allSnapshots, "--addresses=all")...)).To(exitWith(exitClean))
	p.Expect(p.usedPermissions()).To(ConsistOf(append(p.role("gcp-report-role.yaml"), p.role("gcp-delete-role.yaml")...)))
}
