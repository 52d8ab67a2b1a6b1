package http

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const maxLocation = 1024

// noteLocation records where an accepted request's status is. The token is sent there, so the host cannot change.
func (c *poller) noteLocation() error {
	location, request := c.lastAnswer.location, c.exchange.Request.URL
	switch {
	case !c.exchange.FollowLocation || !c.lastAnswer.is(http.StatusAccepted):
	case location == nil && c.exchange.Status == nil:
		return step.Block(reason.UnknownState, "%s, with no Location to follow", c.lastWord)
	case location == nil:
	case location.Scheme != request.Scheme || !strings.EqualFold(location.Host, request.Host):
		return step.Block(reason.AccessRefused, "%s; a Location on another host, %s://%s, is refused", c.lastWord,
			printable.Line(location.Scheme, 20), printable.Line(location.Host, 100))
	case len(location.RequestURI()) > maxLocation || c.Mask(location.RequestURI()) != location.RequestURI():
		return step.Block(reason.UnknownState,
			"%s; its Location has more than %d bytes or the value of a Secret, and cannot be saved", c.lastWord, maxLocation)
	default:
		c.Record.HTTP.Location = location.RequestURI()
		c.useLocation()
	}
	return nil
}

// useLocation makes the recorded Location the status, if there is one.
func (c *poller) useLocation() {
	if address, err := url.ParseRequestURI(c.Record.HTTP.Location); err == nil && c.exchange.FollowLocation {
		address.Scheme, address.Host = c.exchange.Request.URL.Scheme, c.exchange.Request.URL.Host
		c.exchange.Status = &Request{Method: http.MethodGet, URL: address, Header: c.exchange.statusHeader}
		c.atLocation = true
	}
}
