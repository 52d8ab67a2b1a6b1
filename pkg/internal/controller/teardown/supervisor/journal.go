package supervisor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
)

// Journal carries one task's news to the controller, and the controller's answers back.
type Journal struct {
	cancel      context.CancelFunc
	wake        func(after time.Duration)
	failed      atomic.Bool
	stop        <-chan struct{}
	requestStop func()

	mu     sync.Mutex
	report engine.Report
	saved  Saved
	// updated is closed, and replaced, whenever saved may have changed.
	updated chan struct{}
}

// Report changes what the task has to say.
func (j *Journal) Report(change func(*engine.Report)) { j.reportWithin(0, change) }

func (j *Journal) reportWithin(delay time.Duration, change func(*engine.Report)) {
	j.mu.Lock()
	change(&j.report)
	j.mu.Unlock()
	j.wake(delay)
}

// Progress says what the task is waiting for.
func (j *Journal) Progress(waitingFor string) { j.say(waitingFor, false, progressDelay) }

// Obstacle says what keeps the task from ending.
func (j *Journal) Obstacle(cause string) { j.say(cause, true, 0) }

func (j *Journal) say(progress string, stuck bool, delay time.Duration) {
	if said := j.read(); said.Progress != progress || said.Stuck != stuck {
		j.reportWithin(delay, func(report *engine.Report) { report.Progress, report.Stuck = progress, stuck })
	}
}

// Launched returns nil once the object is in the saved status.
func (j *Journal) Launched(ctx context.Context, object v1alpha1.Object) error {
	j.Report(func(report *engine.Report) { report.Objects = append(slices.Clip(report.Objects), object) })
	isNamesake := func(saved v1alpha1.Object) bool { return saved.Name == object.Name }
	saved, err := j.await(ctx, func(saved Saved) bool { return slices.ContainsFunc(saved.Objects, isNamesake) })
	if err == nil && saved.Objects[slices.IndexFunc(saved.Objects, isNamesake)].UID != object.UID {
		return fmt.Errorf("another %s was saved as %s", object.Kind, object.Name)
	}
	return err
}

// Note has the record saved soon. The caller must not change it afterwards.
func (j *Journal) Note(record v1alpha1.Record) { j.note(record) }

// Save is Note, and returns nil once the record is in the saved status.
func (j *Journal) Save(ctx context.Context, record v1alpha1.Record) error {
	revision := j.note(record)
	_, err := j.await(ctx, func(saved Saved) bool { return saved.RecordRevision >= revision })
	return err
}

// note gives a record that says nothing new no revision of its own, so that it costs no write.
func (j *Journal) note(record v1alpha1.Record) (revision int64) {
	j.Report(func(report *engine.Report) {
		last := ptr.Deref(report.Record, v1alpha1.Record{})
		record.Revision = last.Revision
		if report.Record == nil || !equality.Semantic.DeepEqual(last, record) {
			record.Revision = max(last.Revision, j.saved.RecordRevision) + 1
		}
		report.Record, revision = &record, record.Revision
	})
	return revision
}

// Pin offers the dying cluster's identity, and gives the one that is saved.
func (j *Journal) Pin(ctx context.Context, identity types.UID) (types.UID, error) {
	j.Report(func(report *engine.Report) { report.Identity = identity })
	saved, err := j.await(ctx, func(saved Saved) bool { return saved.Identity != "" })
	return saved.Identity, err
}

// Stop is closed when the task is to end early.
func (j *Journal) Stop() <-chan struct{} { return j.stop }

func (j *Journal) await(ctx context.Context, holds func(Saved) bool) (Saved, error) {
	for {
		j.mu.Lock()
		saved, updated := j.saved, j.updated
		j.mu.Unlock()
		if holds(saved) {
			return saved, nil
		}
		select {
		case <-ctx.Done():
			return Saved{}, ctx.Err()
		case <-updated:
		}
	}
}

func (j *Journal) read() engine.Report {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.report
}

func (j *Journal) update(order Order) {
	j.mu.Lock()
	close(j.updated)
	j.saved, j.updated = order.Saved, make(chan struct{})
	j.mu.Unlock()
	if order.Stop {
		j.requestStop()
	}
}
