// Package supervisor runs one goroutine for each live task and wakes the controller when one has news,
// so that no reconcile waits. It keeps nothing that a restart would miss.
package supervisor

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

const (
	// restartDelay follows a task that ended without a result.
	restartDelay = 2 * time.Second
	// progressDelay spares a wait that ends at once its status write.
	progressDelay = time.Second
)

// Order is a task that a saved status calls for.
type Order struct {
	Task  engine.Task
	Saved Saved
	// Stop asks the task to end early.
	Stop bool
	// Do is called unless the task is running. After an error, a later order starts it again. Without Do, a task
	// that is running goes on, and none is started.
	Do func(ctx context.Context, journal *Journal) error
}

// Saved is what the status has of a task's reports.
type Saved struct {
	Objects        []v1alpha1.Object
	RecordRevision int64
	Identity       types.UID
}

// Supervisor is safe for concurrent use.
type Supervisor struct {
	wake func(teardown string, after time.Duration)

	mu      sync.Mutex
	workers map[string]map[engine.Task]*Journal
	running sync.WaitGroup
	closed  bool
}

// New returns a supervisor that calls wake with the name of a Teardown that has news, and how long that can wait.
func New(wake func(teardown string, after time.Duration)) *Supervisor {
	return &Supervisor{wake: wake, workers: map[string]map[engine.Task]*Journal{}}
}

// Start waits for the context, then ends all tasks. Their pods go on, and the next leader adopts them.
func (s *Supervisor) Start(ctx context.Context) error {
	<-ctx.Done()
	s.mu.Lock()
	s.closed = true
	for _, workers := range s.workers {
		for _, journal := range workers {
			journal.cancel()
		}
	}
	s.mu.Unlock()
	s.running.Wait()
	return nil
}

// Reports gives what a Teardown's tasks have to say.
func (s *Supervisor) Reports(teardown string) map[engine.Task]engine.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	reports := map[engine.Task]engine.Report{}
	for task, journal := range s.workers[teardown] {
		reports[task] = journal.read()
	}
	return reports
}

// Sync makes a Teardown's running tasks be those that are ordered. They outlive the context, but keep
// its logger.
func (s *Supervisor) Sync(ctx context.Context, teardown string, orders []Order) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	previous, current := s.workers[teardown], map[engine.Task]*Journal{}
	for _, order := range orders {
		journal := previous[order.Task]
		switch idle := journal == nil || journal.failed.Load(); {
		case idle && order.Do == nil:
			continue
		case idle:
			journal = s.launch(ctx, teardown, order)
		default:
			journal.update(order)
			delete(previous, order.Task)
		}
		current[order.Task] = journal
	}
	for _, journal := range previous {
		journal.cancel()
	}
	s.workers[teardown] = current
	if len(current) == 0 {
		delete(s.workers, teardown)
	}
}

func (s *Supervisor) launch(ctx context.Context, teardown string, order Order) *Journal {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopping, requestStop := context.WithCancel(context.Background())
	journal := &Journal{
		cancel: cancel, wake: func(after time.Duration) { s.wake(teardown, after) }, updated: make(chan struct{}),
		stop: stopping.Done(), requestStop: requestStop,
	}
	journal.update(order)
	s.running.Go(func() {
		err := protect(ctx, order, journal)
		if err == nil || ctx.Err() != nil {
			return
		}
		logf.FromContext(ctx).
			Error(err, "Task ended without a result, and will be resumed", "step", order.Task.Step.String(), "attempt", order.Task.Attempt)
		journal.Obstacle(err.Error())
		select {
		case <-ctx.Done():
		case <-time.After(restartDelay):
			journal.failed.Store(true)
			journal.wake(0)
		}
	})
	return journal
}

// protect keeps one teardown's bug from stopping all the others.
func protect(ctx context.Context, order Order, journal *Journal) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
			logf.FromContext(ctx).Error(err, "Task panicked", "stack", string(debug.Stack()))
		}
	}()
	return order.Do(ctx, journal)
}
