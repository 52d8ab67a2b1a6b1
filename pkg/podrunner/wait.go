package podrunner

import (
	"context"
	"time"

	contextutils "github.com/gardener/gardener/pkg/utils/context"
	"github.com/gardener/gardener/pkg/utils/retry"
)

// wakeup ends the interval of a wait early. A signal is never lost, and several count as one.
type wakeup chan struct{}

func newWakeup() wakeup { return make(wakeup, 1) }

func (a wakeup) signal() {
	select {
	case a <- struct{}{}:
	default:
	}
}

// signalAt signals at the given time, unless the returned function is called first.
func (a wakeup) signalAt(at time.Time) (cancel func() bool) {
	return time.AfterFunc(time.Until(at), a.signal).Stop
}

// retryInterval is the pause after an API error. While nothing changes, a check reads only memory.
const retryInterval = time.Second

// until is Gardener's retry.Until, with intervals that a signal cuts short. Deadlines are the
// check's business: retry's own timeout error hides what kind it is.
func (a wakeup) until(ctx context.Context, check retry.Func) error {
	intervals := retry.IntervalFactoryFunc(func(interval time.Duration) retry.WaitFunc {
		return func(ctx context.Context) (context.Context, context.CancelFunc) {
			ctx, cancel := context.WithTimeout(ctx, interval)
			go func() {
				select {
				case <-a:
					cancel()
				case <-ctx.Done():
				}
			}()
			return ctx, cancel
		}
	})
	err := retry.NewOps(intervals, retry.DefaultErrorAggregatorFactory(), contextutils.DefaultOps()).
		Until(ctx, retryInterval, check)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
