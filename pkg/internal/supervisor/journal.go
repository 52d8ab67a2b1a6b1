package supervisor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

// Journal carries one task's news to the controller, and the controller's answers back.
type Journal struct {
	cancel context.CancelFunc
	wake   func()
	failed atomic.Bool
	// updated has a token whenever saved may have changed.
	updated     chan struct{}
	stop        chan struct{}
	requestStop func()

	mu     sync.Mutex
	report engine.Report
	saved  []v1alpha1.Object
}

func newJournal(cancel context.CancelFunc, wake func()) *Journal {
	stop := make(chan struct{})
	return &Journal{cancel: cancel, wake: wake, updated: make(chan struct{}, 1), stop: stop, requestStop: sync.OnceFunc(func() { close(stop) })}
}

// Report changes what the task has to say.
func (j *Journal) Report(change func(*engine.Report)) {
	j.mu.Lock()
	change(&j.report)
	j.mu.Unlock()
	j.wake()
}

// Progress says what the task is waiting for.
func (j *Journal) Progress(waitingFor string) {
	if j.read().Progress != waitingFor {
		j.Report(func(report *engine.Report) { report.Progress = waitingFor })
	}
}

// Launched returns nil once the object is in the saved status. Calls must not overlap.
func (j *Journal) Launched(ctx context.Context, object v1alpha1.Object) error {
	j.Report(func(report *engine.Report) { report.Objects = append(slices.Clip(report.Objects), object) })
	for {
		if saved, found := j.savedAs(object.Name); found && saved.UID != object.UID {
			return fmt.Errorf("another %s was saved as %s", object.Kind, object.Name)
		} else if found {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-j.updated:
		}
	}
}

// Stop is closed when the task is to end early.
func (j *Journal) Stop() <-chan struct{} { return j.stop }

func (j *Journal) savedAs(name string) (v1alpha1.Object, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, object := range j.saved {
		if object.Name == name {
			return object, true
		}
	}
	return v1alpha1.Object{}, false
}

func (j *Journal) read() engine.Report {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.report
}

func (j *Journal) update(order Order) {
	j.mu.Lock()
	j.saved = order.Saved
	j.mu.Unlock()
	select {
	case j.updated <- struct{}{}:
	default:
	}
	if order.Stop {
		j.requestStop()
	}
}
