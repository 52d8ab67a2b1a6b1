package gcpcloud

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
)

func (p *Project) serveCompute(req request, body object) Answer {
	switch {
	case req.Collection == "projects":
		return success(object{
			"kind": "compute#project", "name": p.ID, "id": p.Number, "selfLink": linkPrefix + "projects/" + p.ID,
		})
	case req.scope == "":
		return p.servePlaces(req)
	case !isKnownScope(req.scope):
		return invalid(fmt.Sprintf("Invalid value: '%s'. Unknown zone or region.", path.Base(req.scope)))
	case req.Collection == "operations":
		return p.getOperation(req)
	case req.name == "" && req.Method == http.MethodGet:
		return p.listCompute(req)
	case req.name == "" && req.Method == http.MethodPost:
		return p.insert(req, path.Join(req.resource(), text(body, "name")), body)
	case p.resources[req.resource()] == nil:
		return notFound(p.id(req.resource()))
	case req.action != "":
		return p.serveAction(req, body)
	}
	return p.serveResource(req, body)
}

func (p *Project) serveResource(req request, body object) Answer {
	resource := req.resource()
	switch req.Method {
	case http.MethodGet:
		return success(p.view(resource))
	case http.MethodDelete:
		return p.deleteCompute(req)
	case http.MethodPut, http.MethodPatch:
		old := p.resources[resource]
		if req.Method == http.MethodPatch {
			setDefaults(body, old)
		}
		body["id"], body["creationTimestamp"] = old["id"], old["creationTimestamp"]
		p.store(resource, body)
		return p.startOperation(req, resource, "update", nil)
	}
	return p.unsupported(req)
}

var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)

func (p *Project) insert(req request, resource string, body object) Answer {
	if !validName.MatchString(text(body, "name")) {
		return invalid(fmt.Sprintf("Invalid value for field 'resource.name': '%s'.", text(body, "name")))
	}
	if p.resources[resource] != nil {
		return failure(http.StatusConflict, "alreadyExists", fmt.Sprintf("The resource '%s' already exists", p.id(resource)))
	}
	p.store(resource, body)
	return p.startOperation(req, resource, "insert", nil)
}

// deleteCompute refuses in both of Google's ways in turn: first at once, and the next time in the operation.
func (p *Project) deleteCompute(req request) Answer {
	resource := req.resource()
	user := p.blockingUser(resource)
	if user == "" {
		p.remove(resource)
		return p.startOperation(req, resource, "delete", nil)
	}
	message := fmt.Sprintf("The resource '%s' is already being used by '%s'", p.id(resource), user)
	if p.refusals[resource]++; p.refusals[resource]%2 == 1 {
		return failure(http.StatusBadRequest, "resourceInUseByAnotherResource", message)
	}
	return p.startOperation(req, resource, "delete", object{
		"httpErrorStatusCode": http.StatusBadRequest, "httpErrorMessage": "BAD REQUEST",
		"error": object{"errors": []object{{"code": "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE", "message": message}}},
	})
}

func (p *Project) listCompute(req request) Answer {
	matches, err := parseFilter(req.Query.Get("filter"))
	if err != nil {
		return p.unsupported(req)
	}
	resources, answer := p.page(req, slices.DeleteFunc(p.selectPaths(req), func(resource string) bool {
		return !matches(p.resources[resource])
	}))
	if req.scope != "aggregated" {
		return success(withItems(answer, "items", p.views(resources)))
	}
	byScope := map[string][]string{}
	for _, resource := range resources {
		byScope[scopeOf(resource)] = append(byScope[scopeOf(resource)], resource)
	}
	items := object{"regions/us-central1": object{"warning": object{
		"code": "NO_RESULTS_ON_PAGE", "message": "There are no results for scope 'regions/us-central1' on this page.",
	}}}
	for scope, inScope := range byScope {
		items[scope] = object{req.Collection: p.views(inScope)}
	}
	answer["items"] = items
	return success(answer)
}

// startOperation answers with RUNNING. The change has been made, and the next look shows the outcome.
func (p *Project) startOperation(req request, target, operationType string, outcome object) Answer {
	resource := fmt.Sprintf("%s/operations/operation-%d", req.scope, len(p.operations)+1)
	operation := object{
		"kind": "compute#operation", "name": path.Base(resource), "selfLink": p.link(resource), "status": "RUNNING",
		"operationType": operationType, "targetLink": p.link(target), "progress": 0, "insertTime": now(),
	}
	p.setScope(resource, operation)
	answer := success(operation)
	operation["status"], operation["progress"], operation["endTime"] = "DONE", 100, now()
	maps.Copy(operation, outcome)
	p.operations[resource] = operation
	return answer
}

func (p *Project) getOperation(req request) Answer {
	if operation := p.operations[req.resource()]; operation != nil {
		return success(operation)
	}
	return notFound(p.id(req.resource()))
}
