package openstack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/dial"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// client makes calls with a token, and renews the token.
type client struct {
	settings settings
	http     http.Client
	pacer    *pacer

	mutex            sync.Mutex
	token, projectID string
}

// answer is a JSON object.
type answer map[string]json.RawMessage

func newClient(s settings) *client {
	transport := dial.NewTransport()
	transport.TLSClientConfig = s.tls
	return &client{settings: s, pacer: newPacer(), http: http.Client{
		Transport: transport,
		// A redirect would carry the password or the token to an address that nobody has named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// logIn leaves Keystone's text out of its errors, because that may quote the request.
func (c *client) logIn(ctx context.Context) (token, error) {
	identity := &gophercloud.ServiceClient{
		ProviderClient: &gophercloud.ProviderClient{HTTPClient: c.http}, Endpoint: c.settings.identityURL,
	}
	var result tokens.CreateResult
	err := c.pacer.retry(ctx, func(ctx context.Context) error {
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

// call decodes the answer into result, unless that is nil. name stands for the call in errors.
func (c *client) call(ctx context.Context, name, method, url string, result *answer) error {
	var token string
	for renewed := false; ; renewed = true {
		var err error
		if token, err = c.currentToken(ctx, token); err != nil {
			return err
		}
		err = c.pacer.retry(ctx, func(ctx context.Context) error { return c.send(ctx, token, method, url, result) })
		if err == nil {
			return nil
		}
		if renewed || statusOf(err) != http.StatusUnauthorized {
			return callError{name, err}
		}
	}
}

func (c *client) send(ctx context.Context, token, method, url string, result *answer) error {
	options := &gophercloud.RequestOpts{}
	if result != nil {
		*result, options.JSONResponse = nil, result
	}
	sender := &gophercloud.ProviderClient{HTTPClient: c.http, TokenID: token}
	sender.UserAgent.Prepend("teardown-cloud")
	response, err := sender.Request(ctx, method, url, options)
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
			message += ": " + text.Line(explanation, maxMessage)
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
