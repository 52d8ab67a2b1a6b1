// Package podrunner runs a pod to its end and says how it ended.
//
// [Runner.Run] launches or adopts one pod, waits for it under a creation deadline and an overall
// deadline, and collects its logs. [Runner.Clean] removes pods and waits until none is left. They are
// apart so that the caller can save the result while the pod still exists. Both can be called again
// after a crash, and neither harms a pod because of an API error or a cancelled context.
//
// The caller needs to create, get, list, watch, patch and delete pods, to get pods/log, and to list
// and watch events.
package podrunner

import (
	"context"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// The deadlines that apply when a request sets none.
const (
	DefaultCreationTimeout = 5 * time.Minute
	DefaultTimeout         = 20 * time.Minute
	DefaultCleaningTimeout = 20 * time.Minute
)

// Informer is a shared watch on pods. Those of client-go and of controller-runtime both fit.
type Informer interface {
	AddEventHandler(handler cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error)
}

// Runner runs pods. It is safe for concurrent use.
type Runner struct {
	client     kubernetes.Interface
	dispatcher *dispatcher
}

// New returns a Runner that learns about its pods from the informer, which the caller starts. A pod
// that the informer does not select is looked at only when a deadline passes.
func New(client kubernetes.Interface, pods Informer) (*Runner, error) {
	runner := &Runner{client: client, dispatcher: newDispatcher()}
	if _, err := pods.AddEventHandler(runner.dispatcher); err != nil {
		return nil, fmt.Errorf("watching pods: %w", err)
	}
	return runner, nil
}

// LogSink returns the writer for a container's log. It is called once for each container that ran.
// The pod must not be changed.
//
// Different containers' writers are used concurrently, and none after the call that was given the
// sink has returned.
type LogSink func(pod *corev1.Pod, container string) io.Writer

// Request describes one run of a pod. Only Pod is required.
type Request struct {
	// Pod is created unless a pod of its name exists. Its restart policy becomes Never.
	Pod *corev1.Pod
	// Container names the main container, whose exit decides. The default is the first.
	Container string

	// StartedAt is what both deadlines count from. Pass a saved time to keep them across restarts.
	// The default is now.
	StartedAt time.Time
	// LaunchedAt is what the creation deadline counts from instead, for a pod that is a later part of
	// some work that began at StartedAt.
	LaunchedAt time.Time
	// CreationTimeout limits the time until the main container runs. With SaveUID, a pod that is launched late still
	// gets half of it, and at most 2 minutes.
	CreationTimeout time.Duration
	// Timeout limits the whole run.
	Timeout time.Duration

	// UID is what SaveUID was given in an earlier call. If it is set, no pod is created, and the
	// outcome is Lost unless that very pod exists.
	UID types.UID
	// SaveUID, if set, has to return nil before the pod can be scheduled. So a pod never runs that
	// its launcher could not record. An error from it ends Run with that error.
	SaveUID func(ctx context.Context, uid types.UID) error

	// Stop, once closed, stops the pod gracefully. The outcome is Interrupted.
	Stop <-chan struct{}
	// Progress is told what the run is waiting for, whenever that changes.
	Progress func(waitingFor string)
	// Logs receives the log of every container, up to the end of its grace period.
	Logs LogSink
}

// Run launches or adopts the pod and waits until it has an outcome. A pod that is still running then
// is stopped, but never deleted: call Clean next.
//
// However the pod ends, the error is nil. An error means that there is no outcome yet, because the
// context ended, SaveUID failed or the request is malformed. The pod is then left as it is.
func (r *Runner) Run(ctx context.Context, request Request) (Result, error) {
	run, err := r.newRun(request)
	if err != nil {
		return Result{}, err
	}
	return run.execute(ctx)
}
