// Package awscloud is a mock of AWS: moto, behind a proxy that adds what moto lacks. It links no SDK.
package awscloud

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// Region is where everything is planted.
const Region = "eu-west-1"

// Cloud has any number of accounts behind one endpoint. A request's credentials alone choose the account.
type Cloud struct {
	// Endpoint is the URL of every service, on loopback.
	Endpoint string

	moto   *moto
	server *httptest.Server

	mutex    sync.Mutex
	accounts map[string]*Account
}

// Start installs moto into the checkout unless it is there, and tells progress about that.
func Start(ctx context.Context, progress io.Writer) (*Cloud, error) {
	moto, err := startMoto(ctx, progress)
	if err != nil {
		return nil, err
	}
	c := &Cloud{moto: moto, accounts: map[string]*Account{}}
	c.server = httptest.NewServer(c)
	c.Endpoint = c.server.URL
	return c, nil
}

// Stop ends the proxy and moto.
func (c *Cloud) Stop() {
	c.server.Close()
	c.moto.stop()
}

// NewAccount makes an empty account. What goes wrong while something is planted or looked up is given to fail.
func (c *Cloud) NewAccount(fail func(error)) *Account {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	account := newAccount(c, fmt.Sprint(100000000001+len(c.accounts)), fail)
	c.accounts[account.ID] = account
	return account
}

// account takes an access key, which ends in the account's ID, or a role's ARN.
func (c *Cloud) account(name string) *Account {
	if parts := strings.Split(name, ":"); len(parts) > 4 {
		name = parts[4]
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.accounts[strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")]
}

// ServeHTTP is the endpoint.
func (c *Cloud) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return // the client has gone
	}
	answer := c.answer(request, body)
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // the client may have gone
}

func (c *Cloud) answer(request *http.Request, body []byte) Answer {
	signature := parseSignature(request)
	call := parseCall(request, body, signature.region)
	unsigned := call.Name == assumeWithToken || call.Name == signOn
	if unsigned {
		signature.accessKey = call.Params.Get("RoleArn") + call.Params.Get("account_id")
	}
	account := c.account(signature.accessKey)
	switch {
	case account == nil:
		return call.Refuse(http.StatusForbidden, "InvalidClientTokenId",
			"The security token included in the request is invalid.")
	case !unsigned && !signature.isValid(request, body, account.secretKey()):
		return call.Refuse(http.StatusForbidden, "SignatureDoesNotMatch", "Check your AWS Secret Access Key.")
	case strings.HasPrefix(signature.accessKey, temporaryKey) &&
		request.Header.Get("X-Amz-Security-Token") != account.sessionToken():
		return call.Refuse(http.StatusForbidden, "InvalidClientTokenId", "The session token is invalid.")
	}
	return account.receive(call)
}
