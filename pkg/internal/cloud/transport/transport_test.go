package transport

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
)

var (
	errThrottled, errBrief = errors.New("throttled"), errors.New("brief")
	errLater, errDenied    = errors.New("come back later"), errors.New("denied")
)

const askedPause = 7 * time.Second

func classify(err error) Fault {
	if errors.Is(err, errLater) {
		return Fault{Throttled: true, RetryAfter: askedPause}
	}
	return Fault{Throttled: errors.Is(err, errThrottled), Transient: !errors.Is(err, errDenied)}
}

// inBubble gives the test synctest's clock.
func inBubble(t *testing.T, test func(context.Context, Gomega, *Pacer)) {
	synctest.Test(t, func(t *testing.T) { test(t.Context(), NewWithT(t), NewPacer(200, 50, classify)) })
}

// callMany calls as the deletions do.
func callMany(ctx context.Context, pacer *Pacer, calls int, try func() error) (time.Duration, error) {
	startedAt := time.Now()
	var group errgroup.Group
	group.SetLimit(16)
	for range calls {
		group.Go(func() error { return pacer.Call(ctx, "delete", try) })
	}
	err := group.Wait()
	return time.Since(startedAt), err
}

// inTurn gives each error once, and then none.
func inTurn(errs ...error) func() error {
	return func() (err error) {
		if len(errs) > 0 {
			err, errs = errs[0], errs[1:]
		}
		return err
	}
}

func TestThrottledCallsSlowDownToWhatTheCloudAllows(t *testing.T) {
	for _, allowed := range []float64{2, 5, 20} {
		inBubble(t, func(ctx context.Context, g Gomega, pacer *Pacer) {
			const calls = 1000
			bucket := rate.NewLimiter(rate.Limit(allowed), 50)
			var refused atomic.Int64

			took, err := callMany(ctx, pacer, calls, func() error {
				if bucket.Allow() {
					return nil
				}
				refused.Add(1)
				return errThrottled
			})

			g.Expect(took.Seconds(), err).To(BeNumerically("<", 1.5*calls/allowed))
			g.Expect(refused.Load()).To(BeNumerically("<", calls/5))
		})
	}
}

func TestAFailureThatLastsEndsAllCallsOfOneNameTogetherAndForAWhile(t *testing.T) {
	for _, failure := range []error{errBrief, errThrottled} {
		inBubble(t, func(ctx context.Context, g Gomega, pacer *Pacer) {
			took, err := callMany(ctx, pacer, 200, func() error { return failure })

			g.Expect(err).To(MatchError(failure))
			g.Expect(took).To(BeNumerically("~", 20*time.Second, 5*time.Second))
			g.Expect(pacer.Call(ctx, "delete", inTurn())).To(MatchError(failure))
			g.Expect(pacer.Call(ctx, "list", inTurn())).To(Succeed())
			time.Sleep(restAfterGivingUp)
			g.Expect(pacer.Call(ctx, "delete", inTurn(errBrief))).To(Succeed())
		})
	}
}

func TestTheRateIsNeverAboveTheLimit(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega, _ *Pacer) {
		g.Expect(callMany(ctx, NewPacer(4, 1, classify), 101, inTurn())).To(BeNumerically(">=", 25*time.Second))
	})
}

func TestAFinalErrorIsNotTriedAgain(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega, pacer *Pacer) {
		for _, final := range []error{errDenied, api.Failure{Message: "the token is gone"}} {
			g.Expect(pacer.Call(ctx, "list", inTurn(final))).To(MatchError(final))
		}
	})
}

func TestThePauseThatAServerAsksForIsKept(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega, pacer *Pacer) {
		g.Expect(callMany(ctx, pacer, 1, inTurn(errLater))).To(BeNumerically(">=", askedPause))
	})
}

func TestAFailureOfLongAgoDoesNotCountAgainstALaterCall(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega, pacer *Pacer) {
		brief, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		g.Expect(pacer.Call(brief, "list", func() error { return errBrief })).NotTo(Succeed())

		time.Sleep(time.Minute)

		g.Expect(pacer.Call(ctx, "list", inTurn(errBrief))).To(Succeed())
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	g, server := NewWithT(t), httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect))
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	g.Expect(err).NotTo(HaveOccurred())

	response, err := NewHTTPClient(time.Minute, nil).Do(request)

	g.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	g.Expect(response.StatusCode).To(Equal(http.StatusTemporaryRedirect))
}

func TestCallsThatWereCancelledWhileTheyWaitedDelayNoLaterOne(t *testing.T) {
	inBubble(t, func(ctx context.Context, g Gomega, pacer *Pacer) {
		limited, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		_, err := callMany(limited, pacer, 40, func() error { return errThrottled })
		g.Expect(err).To(HaveOccurred())

		startedAt := time.Now()
		g.Expect(pacer.Call(ctx, "list", inTurn())).To(Succeed())
		g.Expect(time.Since(startedAt)).To(BeNumerically("<=", 2*time.Second))
	})
}
