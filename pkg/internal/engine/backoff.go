package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// Backoff says when a failed step is tried again, and when it counts as blocked.
type Backoff struct {
	// Delay follows each of the first QuickRetries failures, and the one after them. Then it doubles.
	Delay        time.Duration
	QuickRetries int32
	MaxDelay     time.Duration
	// BlockedAfter is how long a step has to have been failing, as well as QuickRetries times.
	BlockedAfter time.Duration
}

// DefaultBackoff rides out a short outage at a steady pace, and spares a service that stays down.
var DefaultBackoff = Backoff{
	Delay: 4 * time.Second, QuickRetries: 6, MaxDelay: 5 * time.Minute, BlockedAfter: 3 * time.Minute,
}

// maxJitter is the share of a delay that may be taken off it, so MaxDelay is never exceeded.
const maxJitter = 0.2

// after gives the delay after a step's nth failure. jitter is in [0, 1).
func (b Backoff) after(failures int32, permanent bool, jitter float64) time.Duration {
	delay := float64(b.MaxDelay)
	switch {
	case permanent:
	case failures <= b.QuickRetries:
		return b.Delay
	default:
		delay = min(delay, float64(b.Delay)*math.Exp2(float64(failures-b.QuickRetries-1)))
	}
	return max(b.Delay, time.Duration(delay*(1-maxJitter*jitter)).Truncate(time.Millisecond))
}

// jitter spreads a fleet's retries without making the engine random.
func jitter(cluster types.UID, step plan.StepID, attempt int32) float64 {
	sum := sha256.Sum256(fmt.Append(nil, cluster, step, attempt))
	return float64(binary.BigEndian.Uint32(sum[:])) / (math.MaxUint32 + 1)
}
