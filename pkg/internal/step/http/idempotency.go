package http

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/objectname"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// idempotencyKey is a quoted string, as the IETF draft asks. It is the same in every attempt, unless the request is
// another or chooseKey has taken a new one.
func (c *poller) idempotencyKey(request *Request) string {
	key := string(c.Teardown.UID) + "-" +
		objectname.New("", 63, c.Step.String(), request.Method, request.Secret+request.URL.String(), request.Body)
	if keys := c.Record.HTTP.Keys; keys > 1 {
		key += "-" + strconv.Itoa(int(keys))
	}
	return strconv.Quote(key)
}

// chooseKey takes a new key if an operator has asked for a retry since a refusal. A server would answer the old key
// with the same refusal. Without a refusal, the old key keeps the work from being done twice.
func (c *poller) chooseKey(ctx context.Context) error {
	record := &c.Record.HTTP
	record.Keys = max(record.Keys, 1)
	if record.RefusedAt == nil || !slices.ContainsFunc(plan.AcceptedOverrides(c.Teardown), c.isRetryAfterRefusal) {
		return nil
	}
	record.Keys, record.RefusedAt, record.Location = record.Keys+1, nil, ""
	return c.Save(ctx)
}

func (c *poller) isRetryAfterRefusal(override plan.AcceptedOverride) bool {
	return (override.Action == v1alpha1.ActionRetry || override.Action == v1alpha1.ActionRerun) &&
		(override.Step == "" || override.Step == c.Step.String()) && override.At.After(c.Record.HTTP.RefusedAt.Time)
}

// noteRefusal keeps a key's first refusal, so that a retry counts even if it is asked for during a later attempt.
func (c *poller) noteRefusal() {
	if c.Record.HTTP.RefusedAt == nil {
		c.Record.HTTP.RefusedAt = new(metav1.NewMicroTime(time.Now().Truncate(time.Microsecond)))
	}
}

// isDefiniteRefusal is false for a lack of rights, which says nothing of an earlier request with the same key.
func (c *poller) isDefiniteRefusal() bool {
	lacksRights := c.lastAnswer.is(http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired)
	return c.requestIsDue() && (!lacksRights || !c.mayHaveBeenAccepted())
}
