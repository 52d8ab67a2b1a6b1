package gcpcloud

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
)

// PutMembers adds machines to an instance group or a network endpoint group.
func (p *Project) PutMembers(groupID string, machineIDs ...string) {
	defer p.lock()()
	group := p.resource(groupID)
	for _, id := range machineIDs {
		member := object{"instance": linkPrefix + id, "status": "RUNNING"}
		if collectionOf(group) == "networkEndpointGroups" {
			member = object{"instance": path.Base(id), "ipAddress": "10.250.0.2"}
		}
		p.members[group] = append(p.members[group], member)
	}
}

// removeFromGroups drops a deleted machine from the groups of its zone. A target pool goes on naming it.
func (p *Project) removeFromGroups(machine string) {
	for group, members := range p.members {
		if collectionOf(machine) == "instances" && scopeOf(group) == scopeOf(machine) {
			p.members[group] = slices.DeleteFunc(members, func(member object) bool {
				return path.Base(text(member, "instance")) == path.Base(machine)
			})
		}
	}
}

// serveAction has the methods that follow a resource's name in the path.
func (p *Project) serveAction(req request, body object) Answer {
	if req.Method != http.MethodPost {
		return p.unsupported(req)
	}
	resource := req.resource()
	rewriteStrings("", body, p.fullLink)
	switch req.action {
	case "listInstances", "listNetworkEndpoints":
		return p.listMembers(req)
	case "createSnapshot":
		body["sourceDisk"] = p.link(resource)
		return p.insert(req, "global/snapshots/"+text(body, "name"), body)
	case "addInstances":
		for _, member := range objects(body, "instances") {
			p.members[resource] = append(p.members[resource], object{"instance": member["instance"], "status": "RUNNING"})
		}
	case "attachNetworkEndpoints":
		p.members[resource] = append(p.members[resource], objects(body, "networkEndpoints")...)
	case "setLabels", "setNamedPorts":
		maps.Copy(p.resources[resource], body)
	default:
		return p.unsupported(req)
	}
	return p.startOperation(req, resource, req.action, nil)
}

func (p *Project) listMembers(req request) Answer {
	members := p.members[req.resource()]
	keys := make([]string, len(members))
	for i := range members {
		keys[i] = fmt.Sprintf("%06d", i)
	}
	keys, answer := p.page(req, keys)
	var items []object
	for _, key := range keys {
		i, _ := strconv.Atoi(key)
		item := members[i]
		if req.action == "listNetworkEndpoints" {
			item = object{"networkEndpoint": item}
		}
		items = append(items, item)
	}
	return success(withItems(answer, "items", items))
}
