package gcpcloud

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// service is the first label of an API's host.
type service string

const (
	compute         service = "compute"
	cloudDNS        service = "dns"
	filestore       service = "file"
	gke             service = "container"
	resourceManager service = "cloudresourcemanager"
)

// Call is a request about a project. Requests for tokens are not calls.
type Call struct {
	Method, Path string
	Query        url.Values
	Body         []byte
	// Collection is as in the path, such as "disks".
	Collection string
	// Permission is IAM's name, such as compute.disks.list. AlsoNeeds has further ones that Google asks for.
	Permission string
	AlsoNeeds  []string
}

// request is a call with its path taken apart: projects/PROJECT/SCOPE/COLLECTION/NAME/ACTION.
type request struct {
	Call

	service                      service
	project, scope, name, action string
}

var (
	projectPath  = regexp.MustCompile(`^/(compute/(?:v1|beta|alpha)|dns/v1|v1|v1beta1)/projects/([^/]+)(?:/(.+))?$`)
	resourcePath = regexp.MustCompile(
		`^(?:(global|aggregated|(?:zones|regions|locations)/[^/]+)/)?([a-zA-Z]+)(?:/([^/]+))?(?:/([a-zA-Z]+))?$`)
)

func parseRequest(r *http.Request, body []byte) (req request, known bool) {
	req.Call = Call{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Body: body, Collection: "projects"}
	if r.URL.Path == "/v3/projects:search" {
		req.service = resourceManager
		return req, r.Method == http.MethodGet
	}
	match := projectPath.FindStringSubmatch(r.URL.Path)
	if match == nil {
		return req, false
	}
	req.service, req.project = service(path.Dir(match[1])), match[2]
	if match[3] == "" {
		return req, req.service == compute && r.Method == http.MethodGet
	}
	parts := resourcePath.FindStringSubmatch(match[3])
	if parts == nil {
		return req, false
	}
	req.scope, req.Collection, req.name, req.action = parts[1], parts[2], parts[3], parts[4]
	switch {
	case req.service == cloudDNS && req.action != "":
		req.Collection = req.action
	case strings.HasPrefix(match[1], "v1"):
		req.service = serviceOf(req.resource())
		return req, req.service == filestore || req.service == gke
	}
	return req, true
}

// resource gives the path within the project.
func (r request) resource() string { return path.Join(r.scope, r.Collection, r.name) }

func collectionOf(resource string) string { return path.Base(path.Dir(resource)) }

func scopeOf(resource string) string { return path.Dir(path.Dir(resource)) }

func serviceOf(resource string) service {
	switch {
	case strings.HasPrefix(resource, "managedZones/"):
		return cloudDNS
	case !strings.HasPrefix(resource, "locations/"):
		return compute
	case strings.Contains(resource+"/", "/clusters/"):
		return gke
	}
	return filestore
}
