package http

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/util/jsonpath"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const (
	defaultPending, defaultRetryable, defaultTemporary = 30 * time.Second, 10 * time.Minute, time.Minute
	maxQuote                                           = 200
)

// verdict is what an answer means. One that neither blocks nor asks again is done.
type verdict struct {
	says  string
	again time.Duration
	// blocks is a reason.
	blocks string
}

func (v verdict) isDone() bool { return v.again == 0 && v.blocks == "" }

// reader gives answers their meaning. It holds no client.
type reader struct {
	settings v1alpha1.HTTPStep
	exchange Exchange
	mask     func(string) string
	// atLocation means that the status is the Location of a 202.
	atLocation bool
}

func (r reader) judgeRequest(a answer) verdict {
	switch {
	case a.isRefused():
		return verdict{says: a.err.Error(), blocks: reason.AccessRefused}
	case a.err != nil:
		return verdict{says: r.quote(a.err.Error()), again: r.temporary(a)}
	case a.isTemporary(), a.is(http.StatusConflict):
		return verdict{says: statusOf(a), again: r.temporary(a)}
	case a.isSuccess() || a.seeOther || a.isNotFound() && r.settings.NotFoundMeansDone:
		return verdict{says: statusOf(a)}
	}
	return verdict{says: statusOf(a) + r.details(a), blocks: reason.RequestRejected}
}

func (r reader) judgeStatus(a answer) verdict {
	pending := plan.DurationOr(r.settings.Intervals.Pending, defaultPending)
	switch plain := r.judgeRequest(a); {
	case a.isBusy():
		return verdict{says: plain.says, again: pending}
	case !a.isSuccess():
		return plain
	case r.exchange.State == nil && r.atLocation && !r.settings.NotFoundMeansDone && !a.is(http.StatusAccepted):
		return plain
	case r.exchange.State == nil:
		return verdict{says: plain.says + ", so it is still there", again: pending}
	}
	state, err := pick(a.body, r.exchange.State)
	if err == nil && state == "" {
		err = fmt.Errorf("the answer has nothing at %s", r.settings.Status.StatePath)
	}
	lists, says, details := r.settings.Status, fmt.Sprintf("the state is %q", r.quote(state)), r.details(a)
	switch {
	case err != nil && a.is(http.StatusAccepted):
		return verdict{says: statusOf(a), again: pending}
	case err != nil:
		return verdict{says: "the state is unknown: " + r.quote(err.Error()), blocks: reason.UnknownState}
	case slices.Contains(lists.Done, state):
		return verdict{says: says}
	case slices.Contains(lists.Pending, state):
		return verdict{says: says + details, again: pending}
	case slices.Contains(lists.Retryable, state):
		return verdict{says: says + details, again: plan.DurationOr(r.settings.Intervals.Retryable, defaultRetryable)}
	case slices.Contains(lists.Failed, state):
		return verdict{says: says + details, blocks: reason.RemoteFailed}
	}
	return verdict{says: says + ", which is in none of the policy's lists" + details, blocks: reason.UnknownState}
}

// details quotes only what the policy picks out, because a cluster's owner may get to read it.
func (r reader) details(a answer) string {
	if r.exchange.Details == nil {
		return ""
	}
	if details, err := pick(a.body, r.exchange.Details); err == nil && details != "" {
		return ": " + r.quote(details)
	}
	return ""
}

func (r reader) quote(foreign string) string { return printable.Line(r.mask(foreign), maxQuote) }

func (r reader) temporary(a answer) time.Duration {
	if delay, asked := egress.RetryAfter(a.retryAfter); asked {
		return delay
	}
	return plan.DurationOr(r.settings.Intervals.Temporary, defaultTemporary)
}

func statusOf(a answer) string {
	return strings.TrimSpace(fmt.Sprint(a.status, " ", http.StatusText(a.status)))
}

// pick joins several matches with spaces, as kubectl does.
func pick(body []byte, path *jsonpath.JSONPath) (string, error) {
	document, err := decode(body)
	if err != nil {
		return "", err
	}
	var picked strings.Builder
	err = path.Execute(&picked, document)
	return picked.String(), err
}

// decode keeps whole numbers whole.
func decode(body []byte) (document any, _ error) {
	if len(body) > maxResponse {
		return nil, errors.New("the answer is larger than 1 MiB")
	}
	if err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &document); err != nil || document == nil {
		return nil, errors.New("the answer is not JSON")
	}
	return document, nil
}
