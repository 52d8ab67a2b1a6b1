// Package gcpcloud is a fake of the Google Cloud APIs that teardown-cloud and a cluster's controllers call: Compute
// Engine, Cloud DNS, Filestore, GKE, Resource Manager and the token services. One loopback server has them all, under
// Google's own paths. The module test/suite/makers/gcp checks it against Google's discovery documents.
package gcpcloud

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
)

// Region and Zone are where the Plant methods put things.
const (
	Region = "europe-west1"
	Zone   = "europe-west1-b"
)

// Cloud is the server. Each test takes a project of its own.
type Cloud struct {
	Endpoint string

	server *httptest.Server

	// mu guards all state, also that of the projects.
	mu       sync.Mutex
	projects map[string]*Project
	tokens   map[string]accessToken
	observer func(Exchange)
}

// Exchange is a request with its answer.
type Exchange struct {
	Method, Path string
	Query        url.Values
	Body         []byte
	Answer       Answer
}

// Start listens on a free loopback port.
func Start() *Cloud {
	c := &Cloud{projects: map[string]*Project{}, tokens: map[string]accessToken{}}
	c.server = httptest.NewServer(http.HandlerFunc(c.serve))
	c.Endpoint = c.server.URL
	return c
}

// Stop closes the server.
func (c *Cloud) Stop() {
	c.server.CloseClientConnections()
	c.server.Close()
}

// Observe shows each request to a function, before the client has the answer.
func (c *Cloud) Observe(observer func(Exchange)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observer = observer
}

func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	answer := c.answer(r, body)
	c.mu.Lock()
	observer := c.observer
	c.mu.Unlock()
	if observer != nil {
		observer(Exchange{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Body: body, Answer: answer})
	}
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body)
}

func (c *Cloud) answer(r *http.Request, body []byte) Answer {
	bearer, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if answer, handled := c.serveToken(r, bearer, body); handled {
		return answer
	}
	req, known := parseRequest(r, body)
	if !known {
		return failure(http.StatusNotFound, "notFound", "The requested URL "+r.URL.Path+" was not found.")
	}
	project, refusal := c.authorize(&req, bearer)
	if project == nil {
		return refusal
	}
	return project.serve(req)
}

// authorize gives the project that a request is about, or else the refusal.
func (c *Cloud) authorize(req *request, bearer string) (*Project, Answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	token, valid := c.tokens[bearer]
	if !valid {
		return nil, unauthenticated()
	}
	project := token.owner
	if req.service != resourceManager {
		project = c.projects[req.project]
	}
	if project == nil {
		return nil, notFound("projects/" + req.project)
	}
	req.Permission, req.AlsoNeeds = project.permissions(*req)
	if token.mayOnlyImpersonate || !token.owner.canAccess(project) {
		return nil, req.Deny()
	}
	return project, Answer{}
}
