// Package transport paces and repeats the calls to a cloud. It takes the place of the SDKs' retry loops. Those count
// attempts, so they fail a run that is only throttled, and let each of many calls wait anew for a service that is down.
package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/egress"
)

const (
	// giveUpAfter is how long an action may fail without one call of it getting through. Its calls then fail at once
	// for restAfterGivingUp.
	giveUpAfter, restAfterGivingUp = 15 * time.Second, 30 * time.Second
	minBackoff, maxBackoff         = 200 * time.Millisecond, 3 * time.Second
	// The first throttled call shows that the account's burst is used up. Clouds refill at about throttledRate.
	minRate, throttledRate rate.Limit = 1, 10
	// rateStep is what each call that gets through adds to the rate.
	rateStep rate.Limit = 0.05
)

// NewHTTPClient follows no redirect, which would carry the credentials to an address that nobody has named.
func NewHTTPClient(timeout time.Duration, config *tls.Config) *http.Client {
	transport := egress.NewTransport()
	transport.TLSClientConfig = config
	return &http.Client{
		Transport: transport, Timeout: timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Fault is what an error means for the next try. The zero value is final.
type Fault struct {
	Throttled, Transient bool
	// RetryAfter is the pause that the server has asked for.
	RetryAfter time.Duration
}

// Pacer paces and repeats all calls to one service. Every call has to be safe to repeat.
type Pacer struct {
	classify func(error) Fault
	maxRate  rate.Limit
	limiter  *rate.Limiter
	// turn is held by the one call that waits for the limiter. If all calls reserved their time at once, those that
	// are then cancelled would delay every later one.
	turn chan struct{}

	mutex                 sync.Mutex
	slowedAt, pausedUntil time.Time
	actions               map[string]*action
}

// action is shared by all calls of one name, so that they give up together.
type action struct {
	failingSince, failedAt, givenUpAt time.Time
	// givenUp is closed once lastingError is set.
	givenUp      chan struct{}
	lastingError error
}

// NewPacer allows at most callsPerSecond.
func NewPacer(callsPerSecond rate.Limit, burst int, classify func(error) Fault) *Pacer {
	return &Pacer{
		classify: classify, maxRate: callsPerSecond, limiter: rate.NewLimiter(callsPerSecond, burst),
		turn: make(chan struct{}, 1), actions: map[string]*action{},
	}
}

// Call gives the last try's error. name is the same for all calls that fail for the same reasons.
func (p *Pacer) Call(ctx context.Context, name string, try func() error) error {
	action := p.action(name)
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		if err := p.waitForTurn(ctx, action); err != nil {
			return err
		}
		startedAt := time.Now()
		err := try()
		if ctx.Err() != nil || !p.record(action, startedAt, err) {
			return err
		}
		if err := action.wait(ctx, backoff/2+rand.N(backoff/2)); err != nil {
			return err
		}
	}
}

func (p *Pacer) action(name string) *action {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if known := p.actions[name]; known == nil ||
		known.lastingError != nil && time.Since(known.givenUpAt) >= restAfterGivingUp {
		p.actions[name] = &action{givenUp: make(chan struct{})}
	}
	return p.actions[name]
}

func (p *Pacer) waitForTurn(ctx context.Context, action *action) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-action.givenUp:
		return action.lastingError
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
		if ctx.Err() != nil { // select takes any case that is ready
			return context.Cause(ctx)
		}
		return action.wait(ctx, p.nextTurn())
	}
}

func (p *Pacer) nextTurn() time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return max(0, time.Until(p.pausedUntil)) + p.limiter.Reserve().Delay()
}

func (a *action) wait(ctx context.Context, delay time.Duration) error {
	select {
	case <-a.givenUp:
		return a.lastingError
	default:
	}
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
func (p *Pacer) record(action *action, startedAt time.Time, err error) (again bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	fault, current := p.faultOf(err), p.limiter.Limit()
	if !fault.Throttled && !fault.Transient {
		p.limiter.SetLimit(min(current+rateStep, p.maxRate))
		action.failingSince = time.Time{}
		return false
	}
	// Calls that were under way together are throttled together, and count as one.
	if fault.Throttled && time.Since(p.slowedAt) > time.Second {
		p.slowedAt = time.Now()
		p.limiter.SetLimit(max(min(current/2, throttledRate), minRate))
		p.limiter.SetBurst(1)
	}
	// A call that was cancelled after its failure has not shown that the failure lasts.
	if action.failingSince.IsZero() || startedAt.Sub(action.failedAt) > restAfterGivingUp {
		action.failingSince = startedAt
	}
	action.failedAt = time.Now()
	switch resumeAt := time.Now().Add(fault.RetryAfter); {
	case action.lastingError != nil:
	case resumeAt.Sub(action.failingSince) >= giveUpAfter:
		action.lastingError, action.givenUpAt = err, time.Now()
		close(action.givenUp)
	case resumeAt.After(p.pausedUntil):
		p.pausedUntil = resumeAt
	}
	return action.lastingError == nil
}

func (p *Pacer) faultOf(err error) Fault {
	_, refused := errors.AsType[egress.Refusal](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, invalid := errors.AsType[api.Failure](err)
	if err == nil || refused || untrusted || invalid {
		return Fault{}
	}
	return p.classify(err)
}
