package faults

import (
	"bytes"
	"context"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

// proxy stands between the controller and the API server. It adds no credentials.
type proxy struct {
	config *rest.Config

	mu     sync.Mutex
	meddle meddler
	// epoch ends when the watches are broken.
	epoch    context.Context
	endEpoch context.CancelFunc
}

// A meddler deals with a request in the proxy's place. pass sends it on, and writes the answer.
type meddler func(w http.ResponseWriter, r request, pass func(http.ResponseWriter))

type request struct {
	*http.Request
	body []byte
}

// isWrite leaves out dry runs, and the leases that tick whatever happens.
func (r request) isWrite() bool {
	return r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") && !strings.Contains(r.URL.Path, "/leases")
}

func newProxy(tr *trial) *proxy {
	target, err := url.Parse(host.Admin.Host)
	tr.Expect(err).NotTo(HaveOccurred())
	forward, p := httputil.NewSingleHostReverseProxy(target), &proxy{}
	forward.Transport, err = rest.TransportFor(rest.AnonymousClientConfig(host.Admin))
	tr.Expect(err).NotTo(HaveOccurred())
	forward.FlushInterval, forward.ErrorLog = -1, log.New(io.Discard, "", 0)
	p.epoch, p.endEpoch = context.WithCancel(tr.ctx)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		p.mu.Lock()
		meddle, epoch := p.meddle, p.epoch
		p.mu.Unlock()
		if query := r.URL.Query(); query.Has("watch") || query.Has("follow") {
			defer context.AfterFunc(epoch, cancel)()
		}
		r = r.WithContext(ctx)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if pass := func(w http.ResponseWriter) { forward.ServeHTTP(w, r) }; meddle == nil {
			pass(w)
		} else {
			meddle(w, request{Request: r, body: body}, pass)
		}
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, forward.ErrorLog
	server.StartTLS()
	tr.t.Cleanup(server.Close)
	p.config = &rest.Config{Host: server.URL, BearerToken: host.AsController.BearerToken}
	p.config.CAData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return p
}

func (p *proxy) use(meddle meddler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meddle = meddle
}

// breakWatches ends the streams of logs too.
func (p *proxy) breakWatches() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endEpoch()
	p.epoch, p.endEpoch = context.WithCancel(context.Background())
}
