package podrunner

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
)

// dispatcher passes the informer's events to whoever waits for that pod.
type dispatcher struct {
	mu       sync.Mutex
	trackers map[cache.ObjectName]sets.Set[*tracker]
	// cached holds the pods that the informer has.
	cached sets.Set[types.UID]
}

func newDispatcher() *dispatcher {
	return &dispatcher{trackers: map[cache.ObjectName]sets.Set[*tracker]{}, cached: sets.New[types.UID]()}
}

// OnAdd implements cache.ResourceEventHandler.
func (h *dispatcher) OnAdd(object any, _ bool) { h.dispatch(object, false) }

// OnUpdate implements cache.ResourceEventHandler.
func (h *dispatcher) OnUpdate(previous, object any) {
	// After a broken watch, a pod that was replaced shows as an update.
	if before, after := asPod(previous), asPod(object); before != nil && after != nil && before.UID != after.UID {
		h.dispatch(before, true)
	}
	h.dispatch(object, false)
}

// OnDelete implements cache.ResourceEventHandler.
func (h *dispatcher) OnDelete(object any) { h.dispatch(object, true) }

func asPod(object any) *corev1.Pod {
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	pod, _ := object.(*corev1.Pod)
	return pod
}

func (h *dispatcher) dispatch(object any, gone bool) {
	pod := asPod(object)
	if pod == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if gone {
		h.cached.Delete(pod.UID)
	} else {
		h.cached.Insert(pod.UID)
	}
	for tracker := range h.trackers[cache.MetaObjectToName(pod)] {
		tracker.record(pod, gone)
	}
}

// isCached reports whether the informer will tell of a pod's deletion. It never hears of one that comes and
// goes while its watch is broken.
func (h *dispatcher) isCached(uid types.UID) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.cached.Has(uid)
}

// track follows the pods of one name until the returned function is called.
func (h *dispatcher) track(name cache.ObjectName, wake wakeup) (*tracker, func()) {
	t := &tracker{wake: wake, seen: map[types.UID]observation{}}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.trackers[name] == nil {
		h.trackers[name] = sets.New[*tracker]()
	}
	h.trackers[name].Insert(t)
	return t, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.trackers[name], t)
		if len(h.trackers[name]) == 0 {
			delete(h.trackers, name)
		}
	}
}

// observation is the newest known state of a pod.
type observation struct {
	pod  *corev1.Pod
	gone bool
}

// tracker merges what the watch and the API's answers say, in whatever order they arrive.
type tracker struct {
	wake wakeup
	mu   sync.Mutex
	seen map[types.UID]observation
}

func (t *tracker) record(pod *corev1.Pod, gone bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.seen[pod.UID]
	next := observation{pod: known.pod, gone: known.gone || gone}
	if known.pod == nil || isNewer(pod, known.pod) {
		next.pod = pod
	}
	if next != known {
		t.seen[pod.UID] = next
		t.wake.signal()
	}
}

func (t *tracker) latest(uid types.UID) observation {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.seen[uid]
}

func isNewer(pod, than *corev1.Pod) bool {
	order, err := resourceversion.CompareResourceVersion(pod.ResourceVersion, than.ResourceVersion)
	return err != nil || order > 0
}
