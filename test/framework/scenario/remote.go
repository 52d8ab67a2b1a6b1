package scenario

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	cryptorand "crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/localcluster"
)

// RemoteToken is the one that a Remote accepts.
const RemoteToken = "s3cr3t-t0ken"

// Remote is the other system of an HTTP step.
type Remote struct {
	*Scenario
	Bridge      *localcluster.Bridge
	Credentials *corev1.Secret

	mu      sync.Mutex
	calls   []Call
	replies map[string][]Reply
}

// Call is a request that a Remote has received.
type Call struct {
	Method, URI, Body, Key string
	At                     time.Time
}

// Reply is a Remote's answer, with at most one header.
type Reply struct {
	Status        int
	Body          string
	Header, Value string
}

// InState is an answer to a request for the status.
func InState(state string) Reply {
	return Reply{
		Status: http.StatusOK, Body: `{"state":"` + state + `","error":{"message":"quota of ` + RemoteToken + `"}}`,
	}
}

// Remote accepts its token alone, and keeps that and its CA in a Secret.
func (s *Scenario) Remote(namespace, secret string) *Remote {
	r := &Remote{Scenario: s, replies: map[string][]Reply{}}
	server := httptest.NewUnstartedServer(r)
	s.T.Cleanup(server.Close)
	r.Bridge = s.BridgeTo(server.Listener.Addr().String())
	host, _, _ := net.SplitHostPort(strings.TrimPrefix(r.Bridge.URL(), "https://"))
	certificate, ca, err := selfSigned(host)
	s.Expect(err).NotTo(HaveOccurred())
	server.TLS, server.Config.ErrorLog = &tls.Config{
		Certificates: []tls.Certificate{certificate},
	}, log.New(io.Discard, "", 0)
	server.StartTLS()
	r.Credentials = &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: secret},
		Data:       map[string][]byte{"token": []byte(RemoteToken + "\r\n"), "ca.crt": ca},
	}
	s.Create(r.Credentials)
	return r
}

// Answers sets the replies to a method. The last one is repeated.
func (r *Remote) Answers(method string, replies ...Reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replies[method] = replies
}

func (r *Remote) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, Call{
		Method: request.Method,
		URI:    request.RequestURI,
		Body:   string(body),
		Key:    request.Header.Get("Idempotency-Key"),
		At:     time.Now(),
	})
	replies := r.replies[request.Method]
	switch {
	case request.Header.Get("Authorization") != "Bearer "+RemoteToken:
		replies = []Reply{{Status: http.StatusUnauthorized}}
	case len(replies) == 0:
		replies = []Reply{{Status: http.StatusAccepted}}
	case len(replies) > 1:
		r.replies[request.Method] = replies[1:]
	}
	if replies[0].Header != "" {
		w.Header().Set(replies[0].Header, replies[0].Value)
	}
	w.WriteHeader(replies[0].Status)
	_, _ = io.WriteString(w, replies[0].Body)
}

// Got gives the requests with a method, in order.
func (r *Remote) Got(method string) []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.calls), func(c Call) bool { return c.Method != method })
}

// Step has a status and a token. URL in the further fields stands for the remote's.
func (r *Remote) Step(stepFields, httpFields string) v1alpha1.Step {
	return r.BuiltIn(strings.ReplaceAll(
		stepFields+"http: {token: {secret: remote}, ca: {secret: remote}, intervals: {pending: 1s, retryable: 3s, temporary: 2s}, "+
			"status: {url: 'URL/status', statePath: .state, detailsPath: '{.error.message}', done: [Gone], pending: [Busy], retryable: [Stalled], failed: [Broken]}, "+httpFields+"}",
		"URL",
		r.Bridge.URL(),
	))
}

// selfSigned has an elliptic key, because an RSA key takes seconds to make under the race detector.
func selfSigned(ip string) (_ tls.Certificate, encoded []byte, _ error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), cryptorand.Reader)
	if err != nil {
		return tls.Certificate{}, nil, err
	}
	template := &x509.Certificate{IPAddresses: []net.IP{net.ParseIP(ip)}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(cryptorand.Reader, template, template, key.Public(), key)
	encoded = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, encoded, err
}
