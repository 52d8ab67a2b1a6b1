// Package builtin is what the steps that need no pod have in common: the deadline, stopping, the
// record, the log, and the way into the dying cluster.
package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/things"
)

var (
	errStopped  = errors.New("stopped")
	errDeadline = errors.New("the deadline has passed")
)

// Work does a step's job, until its context ends. It is called again after a crash, and goes on from
// the session's record. Any error fails the attempt.
type Work func(ctx context.Context, session *Session) (Done, error)

// Done is how work has ended well.
type Done struct {
	Reason, Message string
	// Leftovers make the step Incomplete.
	Leftovers []v1alpha1.Thing
	// Recheck has the work called once more before release, with Checking set.
	Recheck bool
}

func (s *Session) run(ctx context.Context, work Work) v1alpha1.Result {
	ctx, cancel := context.WithCancelCause(ctx)
	published := make(chan struct{})
	go func() {
		defer close(published)
		s.publish(ctx, cancel)
	}()
	defer func() {
		cancel(nil)
		<-published
	}()
	limit, deadline := s.deadline()
	s.overtime = ctx
	timely, cancelTimely := context.WithDeadlineCause(ctx, deadline, errDeadline)
	defer cancelTimely()

	done, err := work(timely, s)
	result := s.judge(done, err, context.Cause(timely), limit)
	result.Message, result.Inputs = s.log.Mask(result.Message), s.inputs
	return result
}

func (s *Session) deadline() (limit time.Duration, at time.Time) {
	if s.Checking {
		return plan.CheckTimeout, time.Now().Add(plan.CheckTimeout)
	}
	limit = plan.Timeout(s.Definition)
	return limit, s.Saved.StartedAt.Add(limit)
}

// judge lets the end of the context explain an error: whatever was under way fails along with it.
func (s *Session) judge(done Done, err, ended error, limit time.Duration) v1alpha1.Result {
	switch {
	case errors.Is(err, step.ErrNoAPIServer):
		return step.NotApplicable()
	case err == nil && len(done.Leftovers) > 0:
		return v1alpha1.Result{
			Outcome: v1alpha1.OutcomeIncomplete,
			Reason:  done.Reason,
			Message: done.Message,
			Recheck: done.Recheck,
			Details: &v1alpha1.Details{Leftovers: done.Leftovers},
		}
	case err == nil:
		return v1alpha1.Result{
			Outcome: v1alpha1.OutcomeSucceeded, Reason: done.Reason, Message: done.Message, Recheck: done.Recheck,
		}
	}
	failure, waitingFor := step.FailureOf(err), cmp.Or(s.waitingFor, "starting")
	result := v1alpha1.Result{
		Outcome:   v1alpha1.OutcomeFailed,
		Reason:    failure.Reason,
		Message:   err.Error(),
		Permanent: failure.Permanent,
		Details:   details(s.left),
	}
	switch {
	case failure.Reason == reason.DeadlineExceeded:
		result.Outcome = v1alpha1.OutcomeTimedOut
	case errors.Is(ended, errDeadline) && !failure.Permanent:
		result.Outcome, result.Reason, result.Message = v1alpha1.OutcomeTimedOut, reason.DeadlineExceeded, fmt.Sprintf(
			"not done within %s: %s", limit, waitingFor)
	}
	if errors.Is(context.Cause(s.overtime), errStopped) {
		result.Outcome, result.Reason = v1alpha1.OutcomeInterrupted, reason.Stopped
		result.Message, result.Permanent = "stopped: "+waitingFor, false
	}
	return result
}

func details(leftovers []v1alpha1.Thing) *v1alpha1.Details {
	if len(leftovers) == 0 {
		return nil
	}
	return &v1alpha1.Details{Leftovers: things.Capped(leftovers)}
}

// Sleep returns the context's error if that ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
