package openstackcloud

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	tokensPath                  = "/keystone/v3/auth/tokens"
	tokenHeader, newTokenHeader = "X-Auth-Token", "X-Subject-Token"
	versionHeader               = "OpenStack-API-Version"
)

// These stand in a recording for what differs with each start of the servers.
const (
	recordedHost            = "openstack.invalid"
	recordedOrigin          = "http://" + recordedHost
	recordedAdmin           = "admin"
	recordedProjectPrefix   = "test"
	recordedExternalNetwork = "dddddddd-0000-4000-8000-000000000001"
	recordedNetwork         = "dddddddd-0000-4000-8000-000000000002"
	recordedSubnet          = "dddddddd-0000-4000-8000-000000000003"
)

const uuidPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

var itemPath = regexp.MustCompile(`^.*?/` + uuidPattern)

// request is all that tells one call from another.
type request struct {
	Method string `json:"method"`
	// URL is a path that begins with the service, and a query.
	URL string `json:"url"`
	// Version is the microversion, which decides the fields of an answer.
	Version string `json:"version,omitempty"`
	// Digest stands for the body, which may hold a password.
	Digest string `json:"digest,omitempty"`
	// Caller stands for the token. It names the user, the project and the roles.
	Caller string `json:"caller,omitempty"`
}

// scope says which mutations an answer depends on. It is the narrowest that explains all recorded answers.
type scope int

const (
	// ownSubject is the request's item or collection.
	ownSubject scope = iota
	// withOctavia adds the load balancers for an item of Neutron.
	withOctavia
	wholeService
)

// exchange is a line of a recording: the answer to a request in one state of the cloud. A state is a set of
// mutations, so neither the order nor the number of reads matters.
type exchange struct {
	// Mutation numbers a request that has changed the cloud. It is 0 for a read, a login and a refusal.
	Mutation int `json:"mutation,omitempty"`
	request

	// After has the mutations that were applied before, as far as the answer depends on them.
	After []int `json:"after,omitempty"`
	Scope scope `json:"scope,omitempty"`

	Status int `json:"status"`
	// LoggedIn is the Caller that a login gives.
	LoggedIn string          `json:"loggedIn,omitempty"`
	Body     json.RawMessage `json:"body,omitempty"`
}

// readRequest gives the body apart, and leaves the Digest empty.
func readRequest(r *http.Request) (request, []byte) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler) // the client is gone
	}
	url := r.URL.EscapedPath()
	if query := r.URL.Query().Encode(); query != "" {
		url += "?" + query
	}
	version, token := r.Header.Get(versionHeader), r.Header.Get(tokenHeader)
	return request{Method: r.Method, URL: url, Version: version, Caller: token}, body
}

func digestOf(body []byte) string {
	if len(body) == 0 {
		return ""
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(body))
}

func writeAnswer(w http.ResponseWriter, r *http.Request, status int, token string, body []byte) {
	if token != "" {
		w.Header().Set(newTokenHeader, token)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(bytes.ReplaceAll(body, []byte(recordedOrigin), []byte(originOf(r)))) // the client may be gone
}

func (r request) String() string {
	text := fmt.Sprintf("%s %s as %q", r.Method, r.URL, r.Caller)
	if r.Version != "" {
		text += " with the version " + r.Version
	}
	if r.Digest != "" {
		text += " with the body " + r.Digest
	}
	return text
}

func (r request) path() string {
	path, _, _ := strings.Cut(r.URL, "?")
	return path
}

func (r request) service() Service {
	service, _, _ := strings.Cut(strings.TrimPrefix(r.URL, "/"), "/")
	return Service(service)
}

func (r request) mayMutate() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead && r.path() != tokensPath
}

// subject gives the path of the item that the request is about, or else that of the collection.
func (r request) subject() string {
	if item := itemPath.FindString(r.path()); item != "" {
		return item
	}
	return strings.TrimSuffix(r.path(), "/detail")
}

// dependsOn leaves out all it can, because the mutations of other items and collections run concurrently.
func (e *exchange) dependsOn(mutation request) bool {
	if mutation.service() != e.service() {
		// Octavia makes and deletes ports.
		isCollection := !itemPath.MatchString(e.path())
		return mutation.service() == Octavia && e.service() == Neutron && (isCollection || e.Scope != ownSubject)
	}
	return e.Scope == wholeService || e.service() == Keystone || strings.HasPrefix(mutation.path()+"/", e.subject()+"/")
}

// stateAfter gives the value of After for these mutations.
func (e *exchange) stateAfter(applied []*exchange) (state []int) {
	for _, mutation := range applied {
		if e.dependsOn(mutation.request) {
			state = append(state, mutation.Mutation)
		}
	}
	slices.Sort(state)
	return state
}
