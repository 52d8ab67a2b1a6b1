package openstackcloud

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Proxy serves all services, each below /SERVICE. A test that wants faults or a log of its own calls serves a Proxy
// of its own. Set the fields before the first call.
type Proxy struct {
	// PageSize limits each listing, as an operator's setting does. Zero leaves the servers' own.
	PageSize int
	// Fault sees each call first, and may block. If it gives a status other than 0, that is the answer.
	Fault func(call Call) int

	forward http.Handler
	mutex   sync.Mutex
	calls   []Call
	// servers is nil unless Nova is simulated.
	servers      []Simulated
	offersManila bool
}

// Call is one request to a Proxy.
type Call struct {
	Service Service
	Method  string
	// Path lacks the service, and Query is as the client sent it.
	Path, Query string
}

// IsLaterPage reports whether the call continues a listing.
func (c Call) IsLaterPage() bool { return strings.Contains(c.Query, "marker=") }

// NewProxy gives a handler in front of the cloud's servers, or of their recording.
func (c *Cloud) NewProxy() *Proxy { return &Proxy{forward: c.backend} }

func (c *Cloud) newReverseProxy() http.Handler {
	return &httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			call := callOf(r.In)
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.Path = "http", c.addresses[call.Service], call.Path
			r.Out.Host = string(call.Service) + ".invalid"
			r.Out.Header.Del("Accept-Encoding")
			r.Out.Header.Set(originHeader, originOf(r.In))
		},
		ModifyResponse: pointLinksAtOrigin,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}
}

func originOf(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

const originHeader = "X-Test-Origin"

// pointLinksAtOrigin replaces SERVICE.invalid, which is the host in the catalog and the one that each server is told.
func pointLinksAtOrigin(response *http.Response) error {
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	origin := response.Request.Header.Get(originHeader)
	for _, service := range services {
		body = bytes.ReplaceAll(body, []byte("http://"+service+".invalid"), []byte(origin+"/"+string(service)))
	}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return err
}

func callOf(r *http.Request) Call {
	service, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return Call{Service: Service(service), Method: r.Method, Path: "/" + path, Query: r.URL.RawQuery}
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := callOf(r)
	entries, servers := p.additions()
	isSimulated := call.Service == Nova && servers != nil
	if !isSimulated && !slices.Contains(services, call.Service) {
		http.NotFound(w, r)
		return
	}
	p.mutex.Lock()
	p.calls = append(p.calls, call)
	p.mutex.Unlock()
	if p.Fault != nil {
		if status := p.Fault(call); status != 0 {
			if recorder, recording := p.forward.(*recorder); recording {
				recorder.delayRefusal(status)
			}
			if status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "1")
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error": {"code": %d, "message": "the proxy refuses this call"}}`, status)
			return
		}
	}
	if p.PageSize > 0 && r.Method == http.MethodGet && call.Service != Keystone {
		query := r.URL.Query()
		query.Set("limit", strconv.Itoa(p.PageSize))
		r.URL.RawQuery = query.Encode()
	}
	switch {
	case isSimulated:
		serveNova(w, r, servers)
	case len(entries) > 0 && r.URL.Path == tokensPath:
		p.serveLogin(w, r, entries)
	default:
		p.forward.ServeHTTP(w, r)
	}
}

// Calls gives all calls so far, in the order of their arrival.
func (p *Proxy) Calls() []Call {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.calls)
}
