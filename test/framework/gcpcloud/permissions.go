package gcpcloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// scopedNames has the collections whose name in IAM begins with their scope, as in compute.regionHealthChecks.get.
var scopedNames = map[string][]string{
	"global": {"addresses", "forwardingRules", "networkEndpointGroups", "operations"},
	"region": {
		"backendServices", "healthChecks", "networkEndpointGroups", "operations", "sslCertificates", "targetHttpProxies",
		"targetHttpsProxies", "urlMaps",
	},
	"zone": {"operations"},
}

var (
	verbsByMethod = map[string]string{
		http.MethodGet: "get", http.MethodPost: "create", http.MethodDelete: "delete", http.MethodPut: "update",
		http.MethodPatch: "update",
	}
	verbsByAction = map[string]string{
		"listInstances": "list", "listNetworkEndpoints": "get", "wait": "get", "addInstances": "update",
		"setNamedPorts": "update",
	}
)

// permissions gives what IAM asks for. The discovery documents do not say, so no test checks this against Google.
func (p *Project) permissions(req request) (permission string, alsoNeeds []string) {
	verb := verbsByMethod[req.Method]
	switch {
	case req.service == resourceManager:
		return "resourcemanager.projects.get", nil
	case req.Collection == "rrsets":
		return "dns.resourceRecordSets.list", nil
	case req.Collection == "changes":
		return "dns.changes.create", changePermissions(req.Body)
	case req.action != "":
		verb = cmp.Or(verbsByAction[req.action], req.action)
	case verb == "get" && req.name == "" && req.Collection != "projects":
		verb = "list"
	case verb == "delete" && text(p.resources[req.resource()], "addressType") == "INTERNAL":
		verb = "deleteInternal"
	case verb != "get" && (req.Collection == "firewalls" || req.Collection == "routes"):
		alsoNeeds = []string{"compute.networks.updatePolicy"}
	}
	name := req.Collection
	if scope, _, _ := strings.Cut(req.scope, "s/"); slices.Contains(scopedNames[scope], name) {
		name = scope + strings.ToUpper(name[:1]) + name[1:]
	}
	return string(req.service) + "." + name + "." + verb, alsoNeeds
}

func changePermissions(body []byte) (permissions []string) {
	change, _ := decode(body)
	if len(list(change, "additions")) > 0 {
		permissions = append(permissions, "dns.resourceRecordSets.create")
	}
	if len(list(change, "deletions")) > 0 {
		permissions = append(permissions, "dns.resourceRecordSets.delete")
	}
	return permissions
}
