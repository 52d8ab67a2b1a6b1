// Package freshread lets callers share a read past the cache, without making it any less fresh.
package freshread

import (
	"context"
	"sync"
	"time"
)

const timeout = 30 * time.Second

// Shared gives each caller the answer of a read that began after its call. Those who come while a read is under way
// share the next one. Unlike with singleflight, nobody joins a read that has begun. The zero value is ready for use.
type Shared[T any] struct {
	// reading is held for the time of a read, and mu guards next.
	reading, mu sync.Mutex
	next        *round[T]
}

type round[T any] struct {
	done   chan struct{}
	answer T
	err    error
}

// Do needs the same read from all callers. They must not change the answer.
func (s *Shared[T]) Do(ctx context.Context, read func(context.Context) (T, error)) (answer T, _ error) {
	s.mu.Lock()
	if s.next == nil {
		s.next = &round[T]{done: make(chan struct{})}
		go s.run(context.WithoutCancel(ctx), s.next, read)
	}
	joined := s.next
	s.mu.Unlock()
	select {
	case <-joined.done:
		return joined.answer, joined.err
	case <-ctx.Done():
		return answer, ctx.Err()
	}
}

func (s *Shared[T]) run(ctx context.Context, r *round[T], read func(context.Context) (T, error)) {
	s.reading.Lock()
	defer s.reading.Unlock()
	s.mu.Lock()
	s.next = nil
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r.answer, r.err = read(ctx)
	close(r.done)
}
