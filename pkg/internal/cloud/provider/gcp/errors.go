package gcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

const maxMessage = 300

// refusal is an error that GCP has answered with, at once or at the end of an operation.
type refusal struct {
	status  int
	message string
	reasons []string
	// disabledIn is the project in which the API is not enabled, if that is the cause.
	disabledIn string
}

func (r refusal) Error() string {
	return fmt.Sprintf("%d %s", r.status, printable.Line(cmp.Or(r.message, http.StatusText(r.status)), maxMessage))
}

// has takes a reason in either of its spellings, such as notFound or NOT_FOUND.
func (r refusal) has(reasons ...string) bool {
	return slices.ContainsFunc(r.reasons, func(given string) bool {
		given = strings.ReplaceAll(given, "_", "")
		return slices.ContainsFunc(reasons, func(wanted string) bool { return strings.EqualFold(given, wanted) })
	})
}

// isThrottled goes by the reason, because Compute answers 403 for that too.
func (r refusal) isThrottled() bool {
	return r.status == http.StatusTooManyRequests || r.has("rateLimitExceeded", "userRateLimitExceeded")
}

// errorBody has the forms of an answer's error, and those of Compute's and Filestore's operations.
type errorBody struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Status  string `json:"status"`
	Errors  []struct {
		Reason  string `json:"reason"`
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"errors"`
	Details []struct {
		Reason   string `json:"reason"`
		Metadata struct {
			Consumer string `json:"consumer"`
		} `json:"metadata"`
	} `json:"details"`
}

func (b errorBody) refusal(status int) refusal {
	r := refusal{status: status, message: b.Message, reasons: []string{b.Status}}
	for _, one := range b.Errors {
		r.message, r.reasons = cmp.Or(r.message, one.Message), append(r.reasons, one.Reason, one.Code)
	}
	for _, detail := range b.Details {
		if r.reasons = append(r.reasons, detail.Reason); detail.Reason == "SERVICE_DISABLED" {
			r.disabledIn = detail.Metadata.Consumer
		}
	}
	return r
}

func readRefusal(status int, body []byte) refusal {
	var answer struct {
		Error errorBody `json:"error"`
	}
	_ = json.Unmarshal(body, &answer) // a proxy's answer has only its status
	return answer.Error.refusal(status)
}

// exchangeFailure matches temporary errors of a token exchange by their text, because package externalaccount has no
// error types.
var exchangeFailure = regexp.MustCompile(`oauth2/google: (status code (429|5\d\d)|invalid response|unable to generate)`)

func classify(err error) transport.Fault {
	r, isRefusal := errors.AsType[refusal](err)
	if login, isLogins := errors.AsType[*oauth2.RetrieveError](err); isLogins {
		r, isRefusal = refusal{status: login.Response.StatusCode}, true
	}
	if isRefusal {
		return transport.Fault{Throttled: r.isThrottled(), Transient: r.status >= http.StatusInternalServerError}
	}
	_, isNetworks := errors.AsType[net.Error](err)
	return transport.Fault{Transient: isNetworks || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		strings.Contains(err.Error(), "oauth2: cannot fetch token") || exchangeFailure.MatchString(err.Error())}
}

// disabledError is a call to an API that is not enabled. No permission would help.
type disabledError struct {
	api.Failure

	refusal refusal
}

func (e disabledError) Unwrap() []error { return []error{e.Failure, e.refusal} }

// explain names the call, and tells a missing permission from the other causes of a 403.
func explain(permission string, err error) error {
	switch r, _ := errors.AsType[refusal](err); {
	case err == nil:
		return nil
	case r.has("accessNotConfigured", "serviceDisabled"):
		message := permission + ": the API is not enabled: " + r.Error()
		return disabledError{api.Failure{Reason: reason.CloudNotChecked, Message: message}, r}
	case r.status == http.StatusForbidden && !r.isThrottled():
		return provider.DeniedError{Permission: permission, Err: fmt.Errorf("%s is denied: %w", permission, err)}
	}
	return fmt.Errorf("%s: %w", permission, err)
}

// isUnavailable reports whether the API is not enabled, or not granted.
func isUnavailable(err error) bool {
	_, denied := errors.AsType[provider.DeniedError](err)
	_, disabled := errors.AsType[disabledError](err)
	return denied || disabled
}
