// Package sleep waits for a duration, or until a context ends.
package sleep

import (
	"context"
	"time"
)

// For returns the context's cause if the context ends first.
func For(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
