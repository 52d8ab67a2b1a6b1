package freshread

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
)

func TestACallerSeesAllThatWasWrittenBeforeItsCall(t *testing.T) {
	var shared Shared[int64]
	var written atomic.Int64
	var callers sync.WaitGroup
	for range 50 {
		callers.Go(func() {
			for range 200 {
				own := written.Add(1)
				seen, err := shared.Do(t.Context(), func(context.Context) (int64, error) { return written.Load(), nil })
				if err != nil || seen < own {
					t.Errorf("it wrote %d, and then read %d, %v", own, seen, err)
				}
			}
		})
	}
	callers.Wait()
}

func TestCallersThatComeDuringAReadShareTheNextEvenIfOneGivesUp(t *testing.T) {
	g, began, proceed := NewWithT(t), make(chan struct{}), make(chan struct{})
	var shared Shared[int]
	var reads atomic.Int32
	read := func(ctx context.Context) (int, error) {
		if reads.Add(1) == 1 {
			close(began)
			<-proceed
		}
		return int(reads.Load()), ctx.Err()
	}
	go func() { _, _ = shared.Do(t.Context(), read) }()
	<-began
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for range 20 {
		g.Expect(shared.Do(ended, read)).Error().To(MatchError(context.Canceled))
	}
	next := shared.next

	close(proceed)

	<-next.done
	g.Expect(next.answer, next.err).To(Equal(2))
}
