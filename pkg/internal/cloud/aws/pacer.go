package aws

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/time/rate"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/dial"
)

const (
	requestTimeout = 20 * time.Second
	// giveUpAfter is how long an action may fail without one call of it getting through.
	giveUpAfter            = 15 * time.Second
	minBackoff, maxBackoff = 200 * time.Millisecond, 3 * time.Second
	// The first throttled call shows that the account's burst is used up. AWS refills at about throttledRate.
	minRate, throttledRate rate.Limit = 1, 10
	// rateStep is what each call that gets through adds to the rate.
	rateStep rate.Limit = 0.05
)

// callRate is the most that a service is asked, in calls a second.
type callRate struct {
	limit rate.Limit
	burst int
}

var (
	usualRate = callRate{limit: 200, burst: 50}
	// Route 53 allows a whole account 5.
	route53Rate = callRate{limit: 4, burst: 1}
)

// pacer paces and retries all calls to one service. It takes the place of the SDK's retryer, which counts attempts,
// and so fails a run that is only throttled but lets each of many calls wait anew for a service that is down.
type pacer struct {
	service string
	maxRate rate.Limit
	limiter *rate.Limiter

	mutex    sync.Mutex
	slowedAt time.Time
	actions  map[string]*action
}

// action is shared by all calls of one name, so that they give up together.
type action struct {
	failingSince time.Time
	// givenUp is closed once lastingError is set.
	givenUp      chan struct{}
	lastingError error
}

func newPacer(service string, limit callRate) *pacer {
	return &pacer{
		service: service, maxRate: limit.limit, limiter: rate.NewLimiter(limit.limit, limit.burst),
		actions: map[string]*action{},
	}
}

// handle comes before a request is written and signed, so each attempt is a new request.
func (p *pacer) handle(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (out middleware.InitializeOutput, metadata middleware.Metadata, err error) {
	err = p.call(ctx, p.service+":"+middleware.GetOperationName(ctx), func() (err error) {
		out, metadata, err = next.HandleInitialize(ctx, in)
		return err
	})
	return out, metadata, err
}

func (p *pacer) call(ctx context.Context, name string, attempt func() error) error {
	action := p.action(name)
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		if err := action.wait(ctx, p.limiter.Reserve().Delay()); err != nil {
			return callError{name, err}
		}
		startedAt := time.Now()
		err := attempt()
		// The exchange of a token is a call of its own, and has had its retries.
		if exchange, failed := errors.AsType[callError](err); failed {
			return exchange
		}
		again := p.record(action, startedAt, err)
		if again {
			err = action.wait(ctx, backoff/2+rand.N(backoff/2))
		}
		if err != nil {
			return callError{name, err}
		} else if !again {
			return nil
		}
	}
}

func (p *pacer) action(name string) *action {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.actions[name] == nil {
		p.actions[name] = &action{givenUp: make(chan struct{})}
	}
	return p.actions[name]
}

func (a *action) wait(ctx context.Context, delay time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-a.givenUp:
		return a.lastingError
	case <-time.After(delay):
		return nil
	}
}

// record halves the rate when it is throttled and raises it slowly otherwise. It reports whether to try again.
func (p *pacer) record(action *action, startedAt time.Time, err error) (again bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	current := p.limiter.Limit()
	throttled := err != nil && retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err) == sdk.TrueTernary
	if !throttled && !isTransient(err) {
		p.limiter.SetLimit(min(current+rateStep, p.maxRate))
		action.failingSince = time.Time{}
		return false
	}
	// Calls that were under way together are throttled together, and count as one.
	if throttled && time.Since(p.slowedAt) > time.Second {
		p.slowedAt = time.Now()
		p.limiter.SetLimit(max(min(current/2, throttledRate), minRate))
		p.limiter.SetBurst(1)
	}
	if action.failingSince.IsZero() {
		action.failingSince = startedAt
	}
	if action.lastingError == nil && time.Since(action.failingSince) >= giveUpAfter {
		action.lastingError = err
		close(action.givenUp)
	}
	return action.lastingError == nil
}

func isTransient(err error) bool {
	_, refused := errors.AsType[dial.Refusal](err)
	_, invalid := errors.AsType[cloud.Failure](err)
	return err != nil && !refused && !invalid &&
		retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err) == sdk.TrueTernary
}
