package openstack

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"golang.org/x/time/rate"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/dial"
)

const (
	// Calls per second. Each sign of overload halves the rate, and each success wins a little back.
	maxRate, minRate, rateGain rate.Limit = 40, 2, 0.5

	firstBackoff, maxBackoff = 250 * time.Millisecond, 4 * time.Second
	// retryFor is counted from a call's first try.
	retryFor = 18 * time.Second
	// tryTimeout is long, because a large listing is slow.
	tryTimeout = 90 * time.Second
)

// pacer spaces all calls of a client, and repeats those that may work later.
type pacer struct {
	limiter *rate.Limiter

	mutex       sync.Mutex
	pausedUntil time.Time
}

func newPacer() *pacer { return &pacer{limiter: rate.NewLimiter(maxRate, 8)} }

// retry gives the last try's error. Every call here can be repeated safely.
func (p *pacer) retry(ctx context.Context, try func(context.Context) error) error {
	var deadline time.Time
	for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
		if err := p.awaitTurn(ctx); err != nil {
			return err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(retryFor)
		}
		tryCtx, cancel := context.WithTimeout(ctx, tryTimeout)
		err := try(tryCtx)
		cancel()
		if err == nil {
			p.limiter.SetLimit(min(p.limiter.Limit()+rateGain, maxRate))
		}
		if err == nil || ctx.Err() != nil || !mayPass(err) {
			return err
		}
		pause := retryAfter(err)
		delay := max(pause, backoff/2+rand.N(backoff/2))
		if time.Now().Add(delay).After(deadline) {
			return err
		}
		p.slowDown(pause)
		if err := sleep(ctx, delay); err != nil {
			return err
		}
	}
}

func (p *pacer) awaitTurn(ctx context.Context) error {
	p.mutex.Lock()
	pause := time.Until(p.pausedUntil)
	p.mutex.Unlock()
	if err := sleep(ctx, pause); err != nil {
		return err
	}
	return p.limiter.Wait(ctx)
}

// slowDown pauses the other calls too, because a rate limit is the project's.
func (p *pacer) slowDown(pause time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.limiter.SetLimit(max(p.limiter.Limit()/2, minRate))
	if until := time.Now().Add(pause); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

func mayPass(err error) bool {
	if status := statusOf(err); status != 0 {
		return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout ||
			status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	}
	_, refused := errors.AsType[dial.Refusal](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, network := errors.AsType[net.Error](err)
	return !refused && !untrusted && (network || errors.Is(err, io.ErrUnexpectedEOF))
}

// retryAfter reads the header in both of its forms. It gives 0 if there is none.
func retryAfter(err error) time.Duration {
	refusal, _ := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	header := refusal.ResponseHeader.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
