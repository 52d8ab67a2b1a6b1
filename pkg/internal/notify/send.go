package notify

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
)

const requestTimeout = 10 * time.Second

// errRefused means that the receiver is up, and will not take one notification.
var errRefused = errors.New("the receiver has refused the notification")

// errGone means that the receiver's URL will never take a notification again.
var errGone = errors.New("the receiver has answered 410, so nothing more is sent until its Secret has another URL")

// busyError is the answer of a receiver that has said when to try again.
type busyError struct {
	code  int
	delay time.Duration
}

func (e busyError) Error() string {
	return fmt.Sprintf("the receiver has answered %d, and asks for a pause of %s", e.code, e.delay)
}

// endpoint is a receiver as its Secret describes it now. No error of it shows the URL.
type endpoint struct {
	format         Format
	address, token string
	client         *http.Client
}

func (n *Notifier) readEndpoint(ctx context.Context) (*endpoint, error) {
	stored, key := &corev1.Secret{}, client.ObjectKey{Namespace: n.Namespace, Name: n.Secret}
	if err := n.Client.Get(ctx, key, stored); err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", key, err)
	}
	secret, transport := inputs.Object{Data: stored.Data}, egress.NewTransport()
	address, err := egress.ParseURL(secret.Value("url"))
	if err != nil {
		return nil, fmt.Errorf("the key url of Secret %s %w", key, err)
	}
	if authorities := secret.Value("ca.crt"); authorities != "" {
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(authorities)) {
			return nil, fmt.Errorf("the key ca.crt of Secret %s has no certificate in PEM", key)
		}
	}
	return &endpoint{format: n.Format, address: address.String(), token: secret.Value("token"), client: &http.Client{
		Transport: transport, Timeout: requestTimeout,
		// A redirect would turn the POST into a GET, and read as a delivery.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func (e *endpoint) request(ctx context.Context, group []notice) (*http.Request, error) {
	if e.format == Slack {
		return slackRequest(ctx, e.address, group)
	}
	return cloudEventRequest(ctx, e.address, group[0])
}

func (e *endpoint) send(ctx context.Context, group []notice) error {
	request, err := e.request(ctx, group)
	if err != nil {
		return fmt.Errorf("%w: %w", errRefused, err)
	}
	if e.token != "" {
		request.Header.Set("Authorization", "Bearer "+e.token)
	}
	response, err := e.client.Do(request)
	if wrapper, failed := errors.AsType[*url.Error](err); failed {
		return wrapper.Err
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code/100 == 2:
		return nil
	case code == http.StatusGone:
		return errGone
	case code == http.StatusRequestEntityTooLarge && e.format == CloudEvents && group[0].isEnd() && !group[0].isSummary:
		group[0].isSummary = true
		return e.send(ctx, group)
	case code == http.StatusBadRequest, code == http.StatusRequestEntityTooLarge, code == http.StatusUnprocessableEntity:
		return fmt.Errorf("%w with %d", errRefused, code)
	}
	if delay, asked := egress.RetryAfter(response.Header.Get("Retry-After")); asked {
		return busyError{code: response.StatusCode, delay: delay}
	}
	return fmt.Errorf("the receiver has answered %d", response.StatusCode)
}
