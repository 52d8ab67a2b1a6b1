package openstack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// client makes calls with a token, and renews the token. All regions of a project share one.
type client struct {
	settings settings
	http     http.Client
	keystone *transport.Pacer

	mutex            sync.Mutex
	token, projectID string
}

// answer is a JSON object.
type answer map[string]json.RawMessage

func newClient(s settings) *client {
	// A large listing is slow.
	const timeout = 90 * time.Second
	return &client{settings: s, keystone: newPacer(), http: *transport.NewHTTPClient(timeout, s.tls)}
}

func newPacer() *transport.Pacer {
	const callsPerSecond, burst = 40, 16
	return transport.NewPacer(callsPerSecond, burst, classify)
}

// logIn leaves Keystone's text out of its errors, because that may quote the request.
func (c *client) logIn(ctx context.Context) (token, error) {
	identity := &gophercloud.ServiceClient{
		ProviderClient: &gophercloud.ProviderClient{HTTPClient: c.http}, Endpoint: c.settings.identityURL,
	}
	var result tokens.CreateResult
	err := c.keystone.Call(ctx, "login", func() error {
		auth := c.settings.auth
		result = tokens.Create(ctx, identity, &auth)
		return result.Err
	})
	var granted token
	if err == nil {
		err = result.ExtractInto(&granted)
	}
	name := "Keystone: POST " + c.settings.identityURL + "auth/tokens"
	id := result.Header.Get("X-Subject-Token")
	switch status := statusOf(err); {
	case status == http.StatusUnauthorized || status == http.StatusBadRequest:
		return granted, invalid(name + ": " + statusText(status) + "; check " + c.settings.authKeys)
	case status != 0:
		return granted, fmt.Errorf("%s: %s", name, statusText(status))
	case err != nil:
		return granted, callError{name, err}
	case id == "" || granted.Project.ID == "":
		return granted, fmt.Errorf("%s: the answer has no token for a project", name)
	case c.projectID != "" && c.projectID != granted.Project.ID:
		return granted, fmt.Errorf("%s: the new token is for project %s, not %s", name, granted.Project.ID, c.projectID)
	}
	c.token, c.projectID = id, granted.Project.ID
	return granted, nil
}

// currentToken logs in again if the token is the refused one. Calls that were refused together share one login.
func (c *client) currentToken(ctx context.Context, refused string) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.token == refused {
		if _, err := c.logIn(ctx); err != nil {
			return "", err
		}
	}
	return c.token, nil
}

// call decodes the answer into result, unless that is nil.
func (c *client) call(
	ctx context.Context,
	pacer *transport.Pacer,
	method, base string,
	t target,
	result *answer,
) error {
	var token string
	for renewed := false; ; renewed = true {
		var err error
		if token, err = c.currentToken(ctx, token); err != nil {
			return err
		}
		err = pacer.Call(ctx, method+t.path, func() error { return c.send(ctx, token, method, base, t, result) })
		if err == nil {
			return nil
		}
		if renewed || statusOf(err) != http.StatusUnauthorized {
			return callError{t.name(method), err}
		}
	}
}

func (c *client) send(ctx context.Context, token, method, base string, t target, result *answer) error {
	options := &gophercloud.RequestOpts{}
	if t.microversion != "" {
		options.MoreHeaders = map[string]string{"OpenStack-API-Version": t.microversion}
	}
	if result != nil {
		*result, options.JSONResponse = nil, result
	}
	sender := &gophercloud.ProviderClient{HTTPClient: c.http, TokenID: token}
	sender.UserAgent.Prepend("teardown-cloud")
	response, err := sender.Request(ctx, method, base+t.path+t.suffix+t.query, options)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// callError names the call that has failed.
type callError struct {
	name  string
	cause error
}

func (e callError) Unwrap() error { return e.cause }

func (e callError) Error() string {
	const maxMessage = 300
	if refusal, refused := errors.AsType[gophercloud.ErrUnexpectedResponseCode](e.cause); refused {
		message := e.name + ": " + statusText(refusal.Actual)
		if explanation := explanationIn(refusal.Body); explanation != "" {
			message += ": " + printable.Line(explanation, maxMessage)
		}
		return message
	}
	return e.name + ": " + withoutURL(e.cause).Error()
}

// withoutURL drops the URL, which the call's name repeats.
func withoutURL(err error) error {
	if failure, failed := errors.AsType[*url.Error](err); failed {
		return failure.Err
	}
	return err
}

// explanationIn knows Octavia's form, and the one of the others: {"ANY NAME": {"message": "..."}}.
func explanationIn(body []byte) string {
	var outer answer
	_ = json.Unmarshal(body, &outer) // a proxy's page explains nothing
	var explanation string
	if json.Unmarshal(outer["faultstring"], &explanation) == nil {
		return explanation
	}
	for _, value := range outer {
		var inner struct{ Message string }
		if json.Unmarshal(value, &inner) == nil && inner.Message != "" {
			return inner.Message
		}
	}
	return ""
}

// statusOf gives 0 for an error that is not a server's answer.
func statusOf(err error) int {
	refusal, _ := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	return refusal.Actual
}

func statusText(status int) string { return fmt.Sprintf("%d %s", status, http.StatusText(status)) }

func classify(err error) transport.Fault {
	refusal, refused := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	if !refused {
		_, network := errors.AsType[net.Error](err)
		return transport.Fault{Transient: network || errors.Is(err, io.ErrUnexpectedEOF)}
	}
	fault := transport.Fault{
		Throttled: refusal.Actual == http.StatusTooManyRequests,
		Transient: refusal.Actual == http.StatusRequestTimeout ||
			refusal.Actual >= http.StatusInternalServerError && refusal.Actual != http.StatusNotImplemented,
	}
	header := refusal.ResponseHeader.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		fault.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		fault.RetryAfter = max(time.Until(at), 0)
	}
	return fault
}
