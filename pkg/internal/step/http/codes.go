package http

import (
	"errors"
	"net/http"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
)

// is reports whether a whole response came, with one of these codes.
func (a answer) is(codes ...int) bool { return a.err == nil && slices.Contains(codes, a.status) }

func (a answer) isSuccess() bool { return a.err == nil && a.status/100 == 2 }

func (a answer) isNotFound() bool { return a.is(http.StatusNotFound, http.StatusGone) }

// isBusy is how an API says that another change to the resource is under way.
func (a answer) isBusy() bool { return a.is(http.StatusConflict, http.StatusLocked) }

func (a answer) isTemporary() bool {
	return a.is(http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests) ||
		a.status >= http.StatusInternalServerError
}

// mayBeRedundant is how APIs refuse a request whose work is under way or over. Only the status can tell.
func (a answer) mayBeRedundant() bool {
	return a.isBusy() || a.isNotFound() || a.is(http.StatusMethodNotAllowed, http.StatusPreconditionFailed)
}

// mayHaveBeenAccepted is false only where the request cannot have had an effect. After a lost answer or
// a 5xx, that is unknown.
func (a answer) mayHaveBeenAccepted() bool { return a.connected && !a.isRefused() && a.status/100 != 4 }

// isRefused means that the controller would not go to an address.
func (a answer) isRefused() bool { return errors.As(a.err, new(egress.Refusal)) }
