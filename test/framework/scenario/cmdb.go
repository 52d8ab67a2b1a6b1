package scenario

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// CMDB plays the systems of an offboarding, on loopback. It lists every cluster under one ID, and takes any other request.
type CMDB struct {
	URL string

	id    string
	mu    sync.Mutex
	calls []Call
}

// CMDB starts one.
func (s *Scenario) CMDB(id string) *CMDB {
	c := &CMDB{id: id}
	server := httptest.NewServer(c)
	s.T.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

func (c *CMDB) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, Call{
		Method: request.Method, URI: request.RequestURI, Body: string(body),
		Key: request.Header.Get("Idempotency-Key") + request.Header.Get("Ce-Type"),
	})
	if request.Method == http.MethodGet {
		_ = json.NewEncoder(w).Encode(map[string][]map[string]string{"items": {{"id": c.id}}})
	}
}

// Calls gives those that it has received, in order.
func (c *CMDB) Calls() []Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.calls)
}
