package podrunner

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

const (
	maxEvents = 5
	// patience is how long a pod may take to start before its events are watched and its progress is reported.
	patience = 3 * time.Second
)

// warnings reads a pod's warning events. Some causes, such as a missing volume, show nowhere else.
// They only explain, so errors in reading them are ignored.
type warnings struct {
	events corev1client.EventInterface
	wake   wakeup
	cancel context.CancelFunc
	newest atomic.Pointer[Event]
}

// latest returns the newest warning. The first call starts a watch for them.
func (w *warnings) latest(ctx context.Context, uid types.UID) string {
	if w.cancel == nil {
		ctx, w.cancel = context.WithCancel(ctx)
		go w.watch(ctx, uid)
	}
	if event := w.newest.Load(); event != nil {
		return event.String()
	}
	return ""
}

func (w *warnings) unwatch() {
	if w.cancel != nil {
		w.cancel()
	}
}

func (w *warnings) watch(ctx context.Context, uid types.UID) {
	if !sleep(ctx, patience) {
		return
	}
	watcher, err := w.events.Watch(ctx, warningsAbout(uid))
	if err != nil {
		return
	}
	context.AfterFunc(ctx, watcher.Stop)
	for change := range watcher.ResultChan() {
		if event, ok := change.Object.(*corev1.Event); ok && explains(*event) {
			w.newest.Store(&Event{Reason: event.Reason, Message: event.Message})
			w.wake.signal()
		}
	}
}

func (w *warnings) list(ctx context.Context, uid types.UID) []Event {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	list, err := w.events.List(ctx, warningsAbout(uid))
	if err != nil {
		return nil
	}
	slices.SortStableFunc(list.Items, func(a, b corev1.Event) int { return lastSeen(a).Compare(lastSeen(b)) })
	var events []Event
	for _, event := range list.Items {
		if explains(event) {
			events = append(events, Event{Reason: event.Reason, Message: event.Message})
		}
	}
	return events[max(0, len(events)-maxEvents):]
}

// explains leaves out what the kubelet says about every pod on a node without cluster DNS.
func explains(event corev1.Event) bool { return event.Reason != "MissingClusterDNS" }

func lastSeen(event corev1.Event) time.Time {
	return cmp.Or(event.LastTimestamp.Time, event.EventTime.Time)
}

func warningsAbout(uid types.UID) metav1.ListOptions {
	return metav1.ListOptions{
		FieldSelector: fields.Set{"involvedObject.uid": string(uid), "type": corev1.EventTypeWarning}.String(),
	}
}

// sleep reports false if the context ended first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
