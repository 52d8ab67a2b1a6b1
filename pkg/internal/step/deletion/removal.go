package deletion

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const (
	// parallelDeletes stays within what a small API server's priority and fairness lets one client have.
	parallelDeletes = 32
	// patientRefusals is how often a deletion may be refused in a row. A webhook that is being deleted too needs that time.
	patientRefusals = 4
	maxRetryDelay   = 30 * time.Second
	// partialLookLife is how long a look that could not see everything is acted on. No watch tells when
	// it could, and what it has missed may be what the awaited objects wait for.
	partialLookLife = 15 * time.Second
)

// removal deletes the objects of one look, and waits for them. Watches and deletes run in goroutines of
// their own, and hand their news to run's, which alone touches the objects.
type removal struct {
	*Deleter

	findings Findings
	foundAt  time.Time
	awaited  map[key]*Object
	queue    []*Object
	inFlight int

	news    chan func()
	workers sync.WaitGroup
	// err ends the removal.
	err error
}

func newRemoval(deleter *Deleter, findings Findings) *removal {
	r := &removal{
		Deleter:  deleter,
		findings: findings,
		foundAt:  time.Now(),
		awaited:  map[key]*Object{},
		news:     make(chan func(), parallelDeletes),
	}
	// One object of each kind in turn, so that no kind waits for another.
	for i, more := 0, true; more; i++ {
		more = false
		for _, batch := range findings.Now {
			if i >= len(batch.Objects) {
				continue
			}
			object := batch.Objects[i]
			more, r.awaited[object.key()] = true, object
			if batch.deletes(object) {
				r.queue = append(r.queue, object)
			}
		}
	}
	return r
}

// run returns nil when no object is awaited any more, or when it is time for another look.
func (r *removal) run(ctx context.Context) error {
	defer r.workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, batch := range r.findings.Now {
		if !batch.Resource.Can("watch") {
			r.LookAgain()
		} else if batch.Version != "" {
			r.workers.Go(func() { r.follow(ctx, batch) })
		}
	}
	ticks := time.Tick(time.Second)
	defer r.publish()

	for r.review(); r.err == nil && len(r.awaited) > 0 && !r.wantsAnotherLook(); {
		r.dispatch(ctx)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case absorb := <-r.news:
			absorb()
		case <-ticks:
			r.err = r.tick(ctx)
		}
	}
	return r.err
}

func (r *removal) wantsAnotherLook() bool {
	outdated := !r.outdatedAt.IsZero() && time.Since(r.outdatedAt) > r.quietPeriod()
	partial := r.findings.Problem != nil && time.Since(r.foundAt) > partialLookLife
	return (outdated || partial) && len(r.queue)+r.inFlight == 0
}

func (r *removal) send(ctx context.Context, absorb func()) {
	select {
	case r.news <- absorb:
	case <-ctx.Done():
	}
}

// follow watches without a selector: with one, an object that loses its label would look deleted.
func (r *removal) follow(ctx context.Context, batch Batch) {
	err := clusteraccess.Watch(
		ctx,
		r.Cluster.Objects(batch.Resource).Namespace(r.Namespace),
		metav1.ListOptions{ResourceVersion: batch.Version},
		func(change watch.EventType, item *metav1.PartialObjectMetadata) {
			r.send(ctx, func() { r.changed(batch, change, item) })
		},
	)
	if apierrors.IsNotFound(err) || clusteraccess.IsExpired(err) {
		r.send(ctx, r.LookAgain) // only that can tell what has become of the objects
	} else {
		r.send(ctx, func() { r.err = fmt.Errorf("watching %s: %w", batch.Resource.GroupResource(), err) })
	}
}

func (r *removal) changed(batch Batch, change watch.EventType, item *metav1.PartialObjectMetadata) {
	if object := r.awaited[key{batch.Resource, item.Namespace, item.Name, item.UID}]; object != nil {
		object.update(item)
		object.Gone = change == watch.Deleted
		// Other labels may spare it.
		if !object.Gone && object.labels != digestLabels(item) {
			object.OnlyAwaited = true
			r.LookAgain()
		}
		r.stopAwaiting(object)
	} else if change == watch.Added && (batch.Selector == nil || batch.Selector.Matches(labels.Set(item.Labels))) {
		r.LookAgain()
	}
}

func (r *removal) stopAwaiting(object *Object) {
	if r.Settled == nil && !object.Gone || r.Settled != nil && !r.Settled(object) {
		return
	}
	delete(r.awaited, object.key())
	r.Record.Remaining--
	if object.Gone {
		r.Record.Removed++
		r.Logf("%s is gone", object)
	}
}

func (r *removal) dispatch(ctx context.Context) {
	for ; len(r.queue) > 0 && r.inFlight < parallelDeletes; r.queue = r.queue[1:] {
		object := r.queue[0]
		if object.OnlyAwaited || r.awaited[object.key()] == nil {
			continue
		}
		r.inFlight++
		r.workers.Go(func() {
			err := r.Objects(object).Delete(ctx, object.Name, metav1.DeleteOptions{
				PropagationPolicy: new(metav1.DeletePropagationBackground),
				Preconditions:     metav1.NewUIDPreconditions(string(object.UID)),
			})
			if err == nil {
				r.Logf("deleted %s", object)
			}
			r.send(ctx, func() { r.deleted(object, err) })
		})
	}
}

// deleted leaves it to a watch or a look to say that an object is gone: a webhook can answer 404 too.
func (r *removal) deleted(object *Object, err error) {
	r.inFlight--
	switch {
	case r.awaited[object.key()] == nil:
	case err == nil:
		object.refusals, object.refusal = 0, ""
	default:
		// Without its name, the same refusal of many objects is one cause.
		refusal := printable.Line(strings.ReplaceAll(err.Error(), strconv.Quote(object.Name)+" ", ""), maxCause)
		if refusal != object.refusal && !apierrors.IsNotFound(err) {
			r.Logf("cannot delete %s: %v", object, err)
		}
		object.refusal, object.retryAt = refusal, time.Now().Add(min(time.Second<<min(object.refusals, 5)/2, maxRetryDelay))
		object.refusals++
	}
}

func (r *removal) tick(ctx context.Context) error {
	if r.Attend != nil {
		if err := r.Attend(ctx, r.stillAwaited()); err != nil {
			return err
		}
	}
	r.review()
	hopeless := len(r.awaited) > 0
	for _, object := range r.awaited {
		refused := object.refusals > 0 && !object.Terminating() && !object.Gone
		hopeless = hopeless && refused && object.refusals >= patientRefusals
		if refused && !object.retryAt.IsZero() && time.Now().After(object.retryAt) {
			object.retryAt, r.queue = time.Time{}, append(r.queue, object)
		}
	}
	if hopeless {
		return step.Fail(reason.DeleteRefused, "%s", r.describe())
	}
	return nil
}

func (r *removal) review() {
	for _, object := range r.awaited {
		r.stopAwaiting(object)
	}
	r.publish()
}

func (r *removal) stillAwaited() []*Object { return slices.Collect(maps.Values(r.awaited)) }

func (r *removal) publish() {
	if len(r.awaited) > 0 {
		r.Waiting(r.describe(), leftovers(append(r.stillAwaited(), ObjectsOf(r.findings.Later)...)))
	}
}

func (r *removal) describe() string {
	message := fmt.Sprintf("%d gone, %d left; waiting for %s", r.Record.Removed, r.Record.Remaining,
		describe(r.stillAwaited(), cause))
	if r.findings.Problem != nil {
		message = phrase.Join(message, r.findings.Problem.Error())
	}
	return phrase.Join(message, r.recreation)
}
