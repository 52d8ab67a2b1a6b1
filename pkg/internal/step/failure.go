package step

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Failure is an error with a reason of its own.
type Failure struct {
	Reason, Message string
	// Permanent means that trying the same again cannot help.
	Permanent bool
}

func (f Failure) Error() string { return f.Message }

// Fail is for what another attempt may get over.
func Fail(reason, format string, args ...any) error {
	return Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Block is for what needs an operator.
func Block(reason, format string, args ...any) error {
	return Failure{Reason: reason, Message: fmt.Sprintf(format, args...), Permanent: true}
}

// FailureOf gives any error a reason.
func FailureOf(err error) Failure {
	var failure Failure
	switch {
	case errors.As(err, &failure):
	case errors.As(err, new(egress.Refusal)):
		failure.Reason, failure.Permanent = reason.AccessRefused, true
	case errors.As(err, new(*url.Error)):
		failure.Reason = reason.ClusterUnreachable
	case apierrors.IsForbidden(err):
		failure.Reason = reason.Forbidden
	default:
		failure.Reason = reason.RequestFailed
	}
	return failure
}

// Join is errors.Join on one line.
func Join(errs ...error) error {
	if err := errors.Join(errs...); err != nil {
		return oneLine{err}
	}
	return nil
}

type oneLine struct{ error }

func (e oneLine) Error() string { return strings.ReplaceAll(e.error.Error(), "\n", "; ") }

func (e oneLine) Unwrap() error { return e.error }

// Failed is the result of an attempt that an error has ended.
func Failed(err error) v1alpha1.Result {
	failure := FailureOf(err)
	return v1alpha1.Result{
		Outcome:   v1alpha1.OutcomeFailed,
		Reason:    failure.Reason,
		Message:   err.Error(),
		Permanent: failure.Permanent,
	}
}
