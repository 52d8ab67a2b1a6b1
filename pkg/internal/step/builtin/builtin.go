// Package builtin runs the steps that the controller carries out itself, without a pod: it keeps their deadline,
// record and log, and connects them to the dying cluster.
package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/statuslist"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

var (
	errStopped = errors.New("stopped")
	// errDeadline is what a step's sleep returns. The http step knows its timeout by the wrapped error.
	errDeadline = fmt.Errorf("the step's time is up: %w", context.DeadlineExceeded)
)

// Work does a step's job, until its context ends. It is called again after a crash, and goes on from
// the session's record. Any error fails the attempt.
type Work func(ctx context.Context, session *Session) (Done, error)

// Done is how work has ended well.
type Done struct {
	Reason, Message string
	// Leftovers make the step Incomplete.
	Leftovers []v1alpha1.Thing
	Outputs   map[string]string
	// Recheck has the work called once more before release, with Checking set.
	Recheck bool
}

// InDyingCluster gives work that begins by connecting to the cluster that is being deleted.
func InDyingCluster(work Work) Work {
	return func(ctx context.Context, session *Session) (Done, error) {
		if err := session.ConnectDying(ctx); err != nil {
			return Done{}, err
		}
		return work(ctx, session)
	}
}

func (s *Session) run(ctx context.Context, work Work) v1alpha1.Result {
	var publishing sync.WaitGroup
	defer publishing.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	publishing.Go(func() { s.publish(ctx, cancel) })

	began, limit := s.Saved.StartedAt.Time, plan.Timeout(s.Definition)
	if s.Checking {
		began, limit = time.Now(), plan.CheckTimeout
	}
	s.Overtime = ctx
	timely, cancelTimely := context.WithDeadlineCause(ctx, began.Add(limit), errDeadline)
	defer cancelTimely()

	defer func() {
		if s.Cluster != nil {
			s.Cluster.Close()
		}
	}()

	done, err := work(timely, s)
	result := s.judge(done, err, context.Cause(timely), limit)
	result.Message, result.Inputs = s.Mask(result.Message), s.inputs
	return result
}

// judge lets the end of the context explain an error: whatever was under way fails along with it.
func (s *Session) judge(done Done, err, ended error, limit time.Duration) v1alpha1.Result {
	if errors.Is(err, step.ErrNoAPIServer) {
		return step.NotApplicable()
	}
	if err == nil {
		result := v1alpha1.Result{
			Outcome: v1alpha1.OutcomeSucceeded, Reason: done.Reason, Message: done.Message, Recheck: done.Recheck,
			Outputs: done.Outputs,
		}
		if len(done.Leftovers) > 0 {
			result.Outcome, result.Details = v1alpha1.OutcomeIncomplete, &v1alpha1.Details{Leftovers: done.Leftovers}
		}
		return result
	}

	result, waitingFor := step.Failed(err), cmp.Or(*s.waitingFor.Load(), "starting")
	result.Details = details(s.left)
	switch {
	case result.Reason == reason.DeadlineExceeded:
		result.Outcome = v1alpha1.OutcomeTimedOut
	case errors.Is(ended, errDeadline) && !result.Permanent:
		result.Outcome, result.Reason = v1alpha1.OutcomeTimedOut, reason.DeadlineExceeded
		result.Message = fmt.Sprintf("not done within %s: %s", limit, waitingFor)
	}
	if errors.Is(context.Cause(s.Overtime), errStopped) {
		result.Outcome, result.Reason = v1alpha1.OutcomeInterrupted, reason.Stopped
		result.Message, result.Permanent = "stopped: "+waitingFor, false
	}
	return result
}

func details(leftovers []v1alpha1.Thing) *v1alpha1.Details {
	if len(leftovers) == 0 {
		return nil
	}
	return &v1alpha1.Details{Leftovers: statuslist.Capped(leftovers)}
}
