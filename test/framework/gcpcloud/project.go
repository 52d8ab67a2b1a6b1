package gcpcloud

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Project is one test's part of the cloud.
type Project struct {
	ID, Number string

	cloud *Cloud
	fail  func(error)

	// These are by the path within the project.
	resources, operations map[string]object
	members               map[string][]object
	refusals              map[string]int
	// records are by the zone's name, and then by "name./TYPE".
	records map[string]map[string]object

	serial, addresses, pageSize, tokensIssued int

	granted     []*Project
	disabled    []service
	calls       []Call
	interceptor func(Call, func() Answer) Answer
}

// NewProject makes an empty project. It calls fail if a test or a client asks for something that the fake cannot do.
func (c *Cloud) NewProject(fail func(error)) *Project {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := len(c.projects) + 1
	p := &Project{
		ID: fmt.Sprintf("project-%05d", n), Number: strconv.Itoa(410000000 + n), cloud: c, fail: fail, pageSize: 500,
		resources: map[string]object{}, operations: map[string]object{}, members: map[string][]object{},
		refusals: map[string]int{}, records: map[string]map[string]object{},
	}
	c.projects[p.ID] = p
	return p
}

func (p *Project) lock() (unlock func()) {
	p.cloud.mu.Lock()
	return p.cloud.mu.Unlock
}

func (p *Project) id(resource string) string { return "projects/" + p.ID + "/" + resource }

func (p *Project) resource(id string) string { return strings.TrimPrefix(id, p.id("")) }

func (p *Project) paths() []string { return slices.Sorted(maps.Keys(p.resources)) }

// Put stores a resource under a path such as "global/firewalls/x", and fills in what Google would.
func (p *Project) Put(path, jsonBody string) (id string) {
	defer p.lock()()
	p.store(path, p.mustDecode(jsonBody))
	return p.id(path)
}

func (p *Project) mustDecode(content string) object {
	o, err := decode([]byte(content))
	if err != nil {
		p.fail(err)
	}
	return o
}

func (p *Project) store(resource string, o object) {
	p.serial++
	switch serviceOf(resource) {
	case compute:
		p.completeCompute(resource, o)
	case cloudDNS:
		p.completeZone(resource, o)
	default:
		p.completeLocated(resource, o)
	}
	p.resources[resource] = o
}

// uniqueID is too large for a float64, as Google's are.
func (p *Project) uniqueID() string {
	return strconv.FormatInt(7100000000000000000+int64(p.serial), 10)
}

// Get gives a resource's JSON as the API shows it, or "" if it does not exist.
func (p *Project) Get(id string) string {
	defer p.lock()()
	if p.resources[p.resource(id)] == nil {
		return ""
	}
	return string(encode(p.view(p.resource(id))))
}

// IDs gives those of all resources, sorted.
func (p *Project) IDs() (ids []string) {
	defer p.lock()()
	for _, resource := range p.paths() {
		ids = append(ids, p.id(resource))
	}
	return ids
}

// Remove deletes a resource, even if it is in use.
func (p *Project) Remove(id string) {
	defer p.lock()()
	p.remove(p.resource(id))
}

func (p *Project) remove(resource string) {
	delete(p.resources, resource)
	delete(p.members, resource)
	p.removeFromGroups(resource)
}

// Exists reports whether the project has a resource.
func (p *Project) Exists(id string) bool { return p.Get(id) != "" }

// Existing gives those of the IDs that exist, in the same order.
func (p *Project) Existing(ids ...string) (existing []string) {
	for _, id := range ids {
		if p.Exists(id) {
			existing = append(existing, id)
		}
	}
	return existing
}

// SetPageSize limits the items on a page of each listing.
func (p *Project) SetPageSize(n int) {
	defer p.lock()()
	p.pageSize = n
}

// DisableAPI switches off "compute", "file", "container", "dns" or "cloudresourcemanager".
func (p *Project) DisableAPI(name string) {
	defer p.lock()()
	p.disabled = append(p.disabled, service(name))
}

// Intercept lets a function answer each call. pass gives the fake's own answer. nil ends the interception.
func (p *Project) Intercept(interceptor func(call Call, pass func() Answer) Answer) {
	defer p.lock()()
	p.interceptor = interceptor
}

// Calls gives all authorized calls so far, also the intercepted ones.
func (p *Project) Calls() []Call {
	defer p.lock()()
	return slices.Clone(p.calls)
}

func (p *Project) serve(req request) Answer {
	unlock := p.lock()
	p.calls = append(p.calls, req.Call)
	interceptor := p.interceptor
	unlock()
	if interceptor == nil {
		return p.dispatch(req)
	}
	return interceptor(req.Call, func() Answer { return p.dispatch(req) })
}

func (p *Project) dispatch(req request) Answer {
	defer p.lock()()
	if slices.Contains(p.disabled, req.service) {
		return p.serviceDisabled(req.service)
	}
	body, err := decode(req.Body)
	if err != nil {
		return failure(http.StatusBadRequest, "parseError", err.Error())
	}
	switch req.service {
	case compute:
		return p.serveCompute(req, body)
	case cloudDNS:
		return p.serveDNS(req, body)
	case resourceManager:
		return p.searchProjects(req)
	}
	return p.serveLocated(req, body)
}
