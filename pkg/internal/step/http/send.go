package http

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const (
	requestTimeout = 30 * time.Second
	maxResponse    = 1 << 20
	maxRedirects   = 5
)

// answer is a response, or why there is none.
type answer struct {
	err        error
	status     int
	retryAfter string
	// location is that of the Location header, or nil.
	location *url.URL
	body     []byte
	// connected means that the connection and its TLS were set up, so the request may have arrived.
	connected bool
	// seeOther means that a request was accepted with a 303, which was not followed.
	seeOther bool
}

// send reads the Secrets anew, so a rotation reaches a running attempt. Its error is about them.
func (c *poller) send(ctx context.Context, template *Request) (answer, error) {
	secrets, err := c.Inputs(ctx)
	if err != nil {
		return answer{}, err
	}
	address, err := c.urlOf(template, secrets)
	if err != nil {
		return answer{}, err
	}
	request, err := http.NewRequestWithContext(ctx, template.Method, address, strings.NewReader(template.Body))
	if err != nil {
		return answer{}, err
	}
	request.Header = template.Header.Clone()
	setDefault(request.Header, "Accept", "application/json")
	setDefault(request.Header, "User-Agent", "gardener-extension-teardown")
	if template != c.exchange.Status {
		setDefault(request.Header, "Idempotency-Key", c.idempotencyKey(template))
	}

	roots, err := c.applySecrets(secrets, request.Header)
	if err != nil {
		return answer{}, err
	}
	return roundTrip(request, roots, template == c.exchange.Request), nil
}

func setDefault(header http.Header, name, value string) {
	header.Set(name, cmp.Or(header.Get(name), value))
}

// urlOf has a URL from a Secret masked, whole and in the parts that an answer or an error may quote.
func (c *poller) urlOf(request *Request, secrets map[string]string) (string, error) {
	if request.Secret == "" {
		return request.URL.String(), nil
	}
	address, err := egress.ParseURL(secrets[request.name])
	if err != nil {
		return "", step.Fail(reason.InputInvalid, "the URL in Secret %s %v", request.Secret, err)
	}
	c.Hide(secrets[request.name])
	c.Hide(address.RequestURI())
	return address.String(), nil
}

// applySecrets puts the token in the header, and gives the authorities to trust: nil for the public ones.
func (c *poller) applySecrets(secrets map[string]string, header http.Header) (roots *x509.CertPool, _ error) {
	token := secrets[inputToken]
	c.Hide(token)
	switch {
	case c.settings.Token == nil:
	case !httpguts.ValidHeaderFieldValue(token):
		return nil, step.Fail(reason.InputInvalid, "input token: it has more than one line")
	case c.settings.Token.Header == "":
		header.Set("Authorization", "Bearer "+token)
	default:
		header.Set(c.settings.Token.Header, token)
	}

	if c.settings.CA != nil {
		roots = x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(secrets[inputCA])) {
			return nil, step.Fail(reason.InputInvalid, "input ca: it has no certificate in PEM")
		}
	}
	return roots, nil
}

// roundTrip can stop at a 303. What that points to may be gone already, and only the status decides.
func roundTrip(request *http.Request, roots *x509.CertPool, stopAtSeeOther bool) (result answer) {
	client := http.Client{Timeout: requestTimeout, Transport: &http.Transport{
		DialContext:            egress.DialContext,
		Proxy:                  egress.Proxy,
		TLSClientConfig:        &tls.Config{RootCAs: roots},
		DisableKeepAlives:      true,
		MaxResponseHeaderBytes: 64 << 10,
	}}
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		result.seeOther = stopAtSeeOther && next.Response.StatusCode == http.StatusSeeOther
		if result.seeOther {
			return http.ErrUseLastResponse
		}
		return vetRedirect(next, earlier)
	}
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	response, err := client.Do(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	result.connected = connected.Load()
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		result.err = wrapper.Err // without the URL's query
		return result
	}
	defer response.Body.Close()
	result.status, result.retryAfter = response.StatusCode, response.Header.Get("Retry-After")
	result.location, _ = response.Location() // one that cannot be read is as good as none
	result.body, result.err = io.ReadAll(io.LimitReader(response.Body, maxResponse+1))
	return result
}

func vetRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	switch {
	case next.URL.Scheme != first.URL.Scheme || !strings.EqualFold(next.URL.Host, first.URL.Host):
		return egress.Refusal(
			fmt.Sprintf("a redirect to another host, %s://%s, is refused", next.URL.Scheme, printable.Line(next.URL.Host, 100)))
	case next.Method != first.Method && next.Response.StatusCode != http.StatusSeeOther:
		return egress.Refusal(
			fmt.Sprintf("a redirect that would turn the %s into a %s is refused", first.Method, next.Method))
	case len(earlier) > maxRedirects:
		return egress.Refusal("there are too many redirects")
	}
	return nil
}
