package loadbalancer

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

const deletedEvent = "DeletedLoadBalancer"

// events knows when each Service's load balancer was last said to be deleted. It is safe for
// concurrent use.
type events struct {
	mu    sync.Mutex
	times map[types.UID]time.Time
	err   error
}

// follow returns once the events that exist are known.
func (e *events) follow(ctx context.Context, cluster *reach.Cluster) (stop func(), err error) {
	e.times = map[types.UID]time.Time{}
	source, selector := cluster.CoreV1().Events(metav1.NamespaceAll), metav1.ListOptions{FieldSelector: "involvedObject.kind=Service,reason=" + deletedEvent}
	options := selector
	if options.ResourceVersion, err = reap.Each(ctx, source, selector, e.note); err != nil {
		return nil, fmt.Errorf("the events cannot be listed: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() {
		var err error
		for err == nil {
			if err = reap.Follow(ctx, source, options, func(_ watch.EventType, event *corev1.Event) { e.note(event) }); reap.IsExpired(err) {
				options.ResourceVersion, err = reap.Each(ctx, source, selector, e.note)
			}
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		e.err = fmt.Errorf("watching events: %w", err)
	})
	return func() {
		cancel()
		following.Wait()
	}, nil
}

func (e *events) note(event *corev1.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	times := []time.Time{e.times[event.InvolvedObject.UID], event.CreationTimestamp.Time, event.LastTimestamp.Time}
	if event.Series != nil {
		times = append(times, event.Series.LastObservedTime.Time)
	}
	e.times[event.InvolvedObject.UID] = slices.MaxFunc(times, time.Time.Compare)
}

// latest is zero if there was none.
func (e *events) latest(service types.UID) time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.times[service]
}

func (e *events) failure() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.err
}
