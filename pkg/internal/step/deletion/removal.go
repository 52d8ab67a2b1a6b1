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

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	// parallelDeletes stays within what a small API server's priority and fairness lets one client have.
	parallelDeletes = 32
	// patientRefusals rides out a webhook that is being removed alongside.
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

	news    chan func() error
	workers sync.WaitGroup
}

func newRemoval(deleter *Deleter, findings Findings) *removal {
	r := &removal{
		Deleter:  deleter,
		findings: findings,
		foundAt:  time.Now(),
		awaited:  map[key]*Object{},
		news:     make(chan func() error, parallelDeletes),
	}
	// One object of each kind in turn, so that no kind waits for another.
	for i, more := 0, true; more; i++ {
		more = false
		for _, batch := range findings.Now {
			if i < len(batch.Objects) {
				more = true
				r.add(batch.Objects[i], batch.AwaitOnly)
			}
		}
	}
	return r
}

func (r *removal) add(object *Object, awaitOnly bool) {
	r.awaited[object.key()] = object
	if !awaitOnly && !object.Gone && !object.Terminating() {
		r.queue = append(r.queue, object)
	}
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
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	defer r.publish()
	var err error
	for r.review(); err == nil && len(r.awaited) > 0 && !r.wantsAnotherLook(); {
		r.dispatch(ctx)
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case absorb := <-r.news:
			err = absorb()
		case <-ticker.C:
			err = r.tick(ctx)
		}
	}
	return err
}

func (r *removal) wantsAnotherLook() bool {
	outdated := !r.outdatedAt.IsZero() && time.Since(r.outdatedAt) > r.quietPeriod()
	partial := r.findings.Problem != nil && time.Since(r.foundAt) > partialLookLife
	return (outdated || partial) && len(r.queue)+r.inFlight == 0
}

func (r *removal) send(ctx context.Context, absorb func() error) {
	select {
	case r.news <- absorb:
	case <-ctx.Done():
	}
}

// follow watches without a selector: with one, an object that loses its label would look deleted.
func (r *removal) follow(ctx context.Context, batch Batch) {
	source := r.Cluster.Metadata.Resource(batch.Resource.GroupVersionResource)
	err := Watch(ctx, source, metav1.ListOptions{ResourceVersion: batch.Version},
		func(change watch.EventType, item *metav1.PartialObjectMetadata) {
			r.send(ctx, func() error {
				r.changed(batch, change, item)
				return nil
			})
		})
	r.send(ctx, func() error {
		if !apierrors.IsNotFound(err) && !IsExpired(err) {
			return fmt.Errorf("watching %s: %w", batch.Resource.GroupResource(), err)
		}
		r.LookAgain() // only that can send what has become of the objects
		return nil
	})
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
	r.Session.Record.Remaining--
	if object.Gone {
		r.Session.Record.Removed++
		r.Session.Logf("%s is gone", object)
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
			options := metav1.DeleteOptions{
				PropagationPolicy: new(metav1.DeletePropagationBackground),
				Preconditions:     metav1.NewUIDPreconditions(string(object.UID)),
			}
			err := r.Cluster.Metadata.Resource(object.Resource.GroupVersionResource).
				Namespace(object.Namespace).
				Delete(ctx, object.Name, options)
			if err == nil {
				r.Session.Logf("deleted %s", object)
			}
			r.send(ctx, func() error {
				r.deleted(object, err)
				return nil
			})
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
		refusal := text.Line(strings.ReplaceAll(err.Error(), strconv.Quote(object.Name)+" ", ""), maxCause)
		if refusal != object.refusal && !apierrors.IsNotFound(err) {
			r.Session.Logf("cannot delete %s: %v", object, err)
		}
		object.refusal, object.retryAt = refusal, time.Now().Add(min(time.Second<<min(object.refusals, 5)/2, maxRetryDelay))
		object.refusals++
	}
}

func (r *removal) tick(ctx context.Context) error {
	if r.Attend != nil {
		if err := r.Attend(ctx, slices.Collect(maps.Values(r.awaited))); err != nil {
			return err
		}
	}
	r.review()
	hopeless := len(r.awaited) > 0
	for _, object := range r.awaited {
		refused := object.refusals > 0 && !object.Terminating() && !object.Gone
		if hopeless = hopeless && refused &&
			object.refusals >= patientRefusals; refused && !object.retryAt.IsZero() &&
			time.Now().After(object.retryAt) {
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

func (r *removal) publish() {
	if len(r.awaited) > 0 {
		r.Session.Waiting(r.describe(),
			leftovers(append(slices.Collect(maps.Values(r.awaited)), objectsOf(r.findings.Later)...)))
	}
}

func (r *removal) describe() string {
	record := r.Session.Record
	message := fmt.Sprintf("%d gone, %d left; waiting for %s", record.Removed, record.Remaining,
		describe(slices.Collect(maps.Values(r.awaited)), cause))
	if r.findings.Problem != nil {
		message = text.Join(message, r.findings.Problem.Error())
	}
	return text.Join(message, r.recreation)
}
