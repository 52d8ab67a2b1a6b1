package job

import (
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// changes tells a run that its Job, or the set of its pods, may have changed.
type changes struct {
	mu        sync.Mutex
	listeners map[chan<- struct{}]cache.ObjectName
}

func newChanges() *changes { return &changes{listeners: map[chan<- struct{}]cache.ObjectName{}} }

// OnAdd implements cache.ResourceEventHandler.
func (c *changes) OnAdd(object any, _ bool) { c.dispatch(object) }

// OnUpdate implements cache.ResourceEventHandler.
func (c *changes) OnUpdate(_, object any) { c.dispatch(object) }

// OnDelete implements cache.ResourceEventHandler.
func (c *changes) OnDelete(object any) { c.dispatch(object) }

func (c *changes) dispatch(object any) {
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	meta, ok := object.(metav1.Object)
	if !ok {
		return
	}
	job := cache.NewObjectName(meta.GetNamespace(), meta.GetLabels()[batchv1.JobNameLabel])
	if _, isJob := object.(*batchv1.Job); isJob {
		job.Name = meta.GetName()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for listener, name := range c.listeners {
		if name == job {
			select {
			case listener <- struct{}{}:
			default:
			}
		}
	}
}

func (c *changes) listen(job metav1.Object) (<-chan struct{}, func()) {
	listener := make(chan struct{}, 1)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners[listener] = cache.MetaObjectToName(job)
	return listener, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.listeners, listener)
	}
}
