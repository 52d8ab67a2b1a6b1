package aws

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/smithy-go"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
)

// callMany calls as the delete loop does. The clock is synctest's.
func callMany(t *testing.T, limit callRate, calls int, attempt func() error) (time.Duration, error) {
	pacer, startedAt := newPacer("ec2", limit), time.Now()
	var group errgroup.Group
	group.SetLimit(16)
	for range calls {
		group.Go(func() error { return pacer.call(t.Context(), "ec2:DeleteVolume", attempt) })
	}
	err := group.Wait()
	return time.Since(startedAt), err
}

func TestThrottledCallsSlowDownToWhatTheCloudAllows(t *testing.T) {
	for _, allowed := range []float64{2, 5, 20} {
		synctest.Test(t, func(t *testing.T) {
			const calls = 1000
			g, bucket := NewWithT(t), rate.NewLimiter(rate.Limit(allowed), 50)
			var refused atomic.Int64

			took, err := callMany(t, usualRate, calls, func() error {
				if bucket.Allow() {
					return nil
				}
				refused.Add(1)
				return &smithy.GenericAPIError{Code: "RequestLimitExceeded"}
			})

			g.Expect(took.Seconds(), err).To(BeNumerically("<", 1.5*calls/allowed))
			g.Expect(refused.Load()).To(BeNumerically("<", calls/5))
		})
	}
}

func TestAFailureThatLastsEndsAllCallsTogether(t *testing.T) {
	for _, code := range []string{"RequestTimeout", "Throttling"} {
		synctest.Test(t, func(t *testing.T) {
			g := NewWithT(t)

			took, err := callMany(t, usualRate, 200, func() error { return &smithy.GenericAPIError{Code: code, Message: "no"} })

			g.Expect(err).To(MatchError("ec2:DeleteVolume failed: " + code + ": no"))
			g.Expect(took).To(BeNumerically("~", 20*time.Second, 5*time.Second), code)
		})
	}
}

func TestRoute53IsCalledLessThanFiveTimesASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, bucket := NewWithT(t), rate.NewLimiter(5, 1)
		var tooSoon atomic.Bool

		_, err := callMany(t, route53Rate, 100, func() error {
			tooSoon.CompareAndSwap(false, !bucket.Allow())
			return nil
		})

		g.Expect(tooSoon.Load(), err).To(BeFalse())
	})
}
