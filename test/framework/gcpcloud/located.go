package gcpcloud

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"time"
)

const filestoreTypes = "type.googleapis.com/google.cloud.filestore.v1."

// completeLocated fills in what Filestore and GKE add to a new resource.
func (p *Project) completeLocated(resource string, o object) {
	setDefaults(o, object{"createTime": time.Now().UTC().Format(time.RFC3339Nano)})
	if serviceOf(resource) == gke {
		setDefaults(o, object{
			"name": path.Base(resource), "location": path.Base(scopeOf(resource)), "status": "RUNNING", "id": p.uniqueID(),
			"selfLink": "https://container.googleapis.com/v1/" + p.id(resource),
		})
		return
	}
	o["name"] = p.id(resource)
	setDefaults(o, object{"state": "READY"})
	for _, network := range objects(o, "networks") {
		setDefaults(network, object{"ipAddresses": []any{"10.200.0.2"}})
	}
	if source := p.resources[p.resource(text(o, "sourceInstance"))]; source != nil {
		for _, share := range objects(source, "fileShares") {
			setDefaults(o, object{"capacityGb": share["capacityGb"], "sourceInstanceTier": source["tier"]})
		}
	}
}

// serveLocated has Filestore and GKE, whose resources are under locations/.
func (p *Project) serveLocated(req request, body object) Answer {
	resource := req.resource()
	found := p.resources[resource]
	if req.Collection == "operations" {
		found = p.operations[resource]
	}
	switch {
	case req.action != "" || req.service == gke && req.Method != http.MethodGet:
		return p.unsupported(req)
	case req.name == "" && req.Method == http.MethodGet:
		return p.listLocated(req)
	case req.name == "" && req.Method == http.MethodPost:
		resource = path.Join(resource, cmp.Or(req.Query.Get("instanceId"), req.Query.Get("backupId")))
		if p.resources[resource] != nil {
			return statusFailure(http.StatusConflict, "ALREADY_EXISTS", "Resource '"+p.id(resource)+"' already exists")
		}
		p.store(resource, body)
		return p.startFilestoreOperation(req, resource, "create")
	case found == nil:
		// The Filestore driver reads the reason, and not the status.
		message := "Resource '" + p.id(resource) + "' was not found"
		return errorAnswer(http.StatusNotFound, object{
			"message": message, "status": "NOT_FOUND", "errors": legacyErrors("notFound", message),
		})
	case req.Method == http.MethodGet:
		return success(found)
	case req.Method != http.MethodDelete:
		return p.unsupported(req)
	case found["deletionProtectionEnabled"] == true:
		return statusFailure(http.StatusBadRequest, "FAILED_PRECONDITION", "The instance is protected from deletion.")
	}
	p.remove(resource)
	return p.startFilestoreOperation(req, resource, "delete")
}

func (p *Project) listLocated(req request) Answer {
	if req.Query.Get("filter") != "" {
		return p.unsupported(req)
	}
	resources, answer := p.selectPaths(req), object{}
	// GKE's listing has no pages.
	if req.service == filestore {
		resources, answer = p.page(req, resources)
	}
	return success(withItems(answer, req.Collection, p.views(resources)))
}

func (p *Project) startFilestoreOperation(req request, target, verb string) Answer {
	resource := fmt.Sprintf("%s/operations/operation-%d", req.scope, len(p.operations)+1)
	operation := object{"name": p.id(resource), "done": false, "metadata": object{
		"@type": "type.googleapis.com/google.cloud.common.OperationMetadata", "target": p.id(target), "verb": verb,
	}}
	answer := success(operation)
	response := object{"@type": "type.googleapis.com/google.protobuf.Empty"}
	if created := p.resources[target]; created != nil {
		response = maps.Clone(created)
		response["@type"] = filestoreTypes + map[string]string{"instances": "Instance", "backups": "Backup"}[req.Collection]
	}
	operation["done"], operation["response"] = true, response
	p.operations[resource] = operation
	return answer
}
