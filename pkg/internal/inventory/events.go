package inventory

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/reap"
)

// DeletedEvent is the reason of the event with which a cloud controller confirms a deletion.
const DeletedEvent = "DeletedLoadBalancer"

// Events knows when each Service's load balancer was last said to be deleted. It is safe for
// concurrent use.
type Events struct {
	// changed, if set, is told of the events that come after the first list.
	changed func()

	mu    sync.Mutex
	times map[types.UID]time.Time
}

// List learns of the events that exist. follow learns of those after them, and returns only with an error.
func (e *Events) List(ctx context.Context, cluster *reach.Cluster) (follow func(context.Context) error, err error) {
	source, selector := cluster.CoreV1().Events(metav1.NamespaceAll), metav1.ListOptions{FieldSelector: "involvedObject.kind=Service,reason=" + DeletedEvent}
	options := selector
	if options.ResourceVersion, err = reap.Each(ctx, source, selector, e.note); err != nil {
		return nil, fmt.Errorf("the events cannot be listed: %w", err)
	}
	announce := func(event *corev1.Event) {
		if e.note(event); e.changed != nil {
			e.changed()
		}
	}
	return func(ctx context.Context) (err error) {
		for err == nil {
			if err = reap.Follow(ctx, source, options, func(_ watch.EventType, event *corev1.Event) { announce(event) }); reap.IsExpired(err) {
				options.ResourceVersion, err = reap.Each(ctx, source, selector, announce)
			}
		}
		return fmt.Errorf("watching events: %w", err)
	}, nil
}

func (e *Events) note(event *corev1.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.times == nil {
		e.times = map[types.UID]time.Time{}
	}
	times := []time.Time{e.times[event.InvolvedObject.UID], event.CreationTimestamp.Time, event.LastTimestamp.Time}
	if event.Series != nil {
		times = append(times, event.Series.LastObservedTime.Time)
	}
	e.times[event.InvolvedObject.UID] = slices.MaxFunc(times, time.Time.Compare)
}

// Latest is zero if there was none.
func (e *Events) Latest(service types.UID) time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.times[service]
}
