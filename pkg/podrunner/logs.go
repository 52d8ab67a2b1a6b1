package podrunner

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

const (
	// fetchTimeout limits the last read of a pod's logs.
	fetchTimeout = time.Minute
	// outageTimeout is for how long that read is tried again.
	outageTimeout = 15 * time.Second
	// drainTimeout is how long the streams of a deleted pod get to deliver their end.
	drainTimeout = 3 * time.Second
)

// collector gathers the logs of one pod. It follows containers while they run, because the start of
// a long log is rotated away, and a deleted pod takes its logs with it.
type collector struct {
	pods corev1client.PodInterface
	pod  string
	sink LogSink

	containers map[string]*containerLog
	followers  sync.WaitGroup
	cancels    []context.CancelFunc
}

type containerLog struct {
	cursor logCursor
	// running is whether a stream that ends should be opened again.
	running atomic.Bool
	// done is closed when the latest follower has ended, and retired cuts its pause short.
	done    chan struct{}
	retired wakeup
	// complete is whether the last read ended without an error.
	complete bool
	// followedUntil is when a followed stream last came to its end, as it does when the container ends.
	followedUntil time.Time
	// sealed is whether a complete read began after the container had ended, so that there is no more.
	sealed bool
	// sealing is whether the follower began after the container had ended.
	sealing bool
}

// outlasted reports whether the container was followed to its end. The pod's status says so only
// later, and a stream that is opened meanwhile fails if the pod is being deleted.
func (l *containerLog) outlasted(status corev1.ContainerStatus) bool {
	return status.State.Terminated != nil && l.followedUntil.After(status.State.Terminated.FinishedAt.Time)
}

func newCollector(pods corev1client.PodInterface, pod string, sink LogSink) *collector {
	return &collector{pods: pods, pod: pod, sink: sink, containers: map[string]*containerLog{}}
}

// started yields the logs of the pod's containers that have run.
func (c *collector) started(pod *corev1.Pod) iter.Seq2[string, *containerLog] {
	return func(yield func(string, *containerLog) bool) {
		for _, status := range statuses(pod) {
			if c.sink == nil || !hasRun(status) && c.containers[status.Name] == nil {
				continue
			}
			if c.containers[status.Name] == nil {
				c.containers[status.Name] = &containerLog{cursor: logCursor{sink: c.sink(pod, status.Name)}}
			}
			log := c.containers[status.Name]
			log.running.Store(status.State.Running != nil)
			if !yield(status.Name, log) {
				return
			}
		}
	}
}

// observe follows containers that have ended as well, as long as their pod has not: it may yet be
// deleted. The phase comes about a second later, and then need not wait for a last read.
func (c *collector) observe(ctx context.Context, pod *corev1.Pod) {
	for container, log := range c.started(pod) {
		ended := statusOf(pod, container).State.Terminated != nil && !isSidecar(pod, container)
		if !isTerminal(pod) && (log.done == nil || ended && !log.sealing) {
			log.sealing = ended
			c.follow(ctx, container, log, ended)
		}
	}
}

// catchUp reads the logs so far before it follows them, for a pod that is about to be deleted.
func (c *collector) catchUp(ctx context.Context, pod *corev1.Pod) {
	limited, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	for container, log := range c.started(pod) {
		if log.done == nil {
			log.complete = c.read(limited, container, log, false) == nil
		}
	}
	c.observe(ctx, pod)
}

// follow lets an earlier follower read its stream to the end first.
func (c *collector) follow(ctx context.Context, container string, log *containerLog, ended bool) {
	earlier, done, retired := log.done, make(chan struct{}), newWakeup()
	log.retired.signal()
	log.done, log.retired = done, retired
	ctx, cancel := context.WithCancel(ctx)
	c.cancels = append(c.cancels, cancel)
	c.followers.Go(func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		for pause := 2 * retryInterval; ctx.Err() == nil; pause = min(2*pause, time.Minute) {
			err := c.read(ctx, container, log, !ended)
			if err == nil && !ended {
				log.followedUntil = time.Now()
			}
			log.complete, log.sealed = err == nil || ended && log.complete, err == nil && ended
			if !log.running.Load() {
				return
			}
			select {
			case <-time.After(pause):
			case <-retired:
			case <-ctx.Done():
			}
			if !log.running.Load() {
				return
			}
		}
	})
}

func (c *collector) read(ctx context.Context, container string, log *containerLog, follow bool) error {
	options := &corev1.PodLogOptions{Container: container, Follow: follow, Timestamps: true}
	if since := log.cursor.since(); !since.IsZero() {
		options.SinceTime = &metav1.Time{Time: since}
	}
	stream, err := c.pods.GetLogs(c.pod, options).Stream(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	return log.cursor.copy(stream)
}

func (c *collector) stopFollowing() {
	for _, cancel := range c.cancels {
		cancel()
	}
	c.followers.Wait()
}

// finish reads whatever the followers have not.
func (c *collector) finish(ctx context.Context, pod *corev1.Pod) []LogError {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	deleted := pod.DeletionTimestamp != nil
	if deleted {
		c.drain(ctx)
	}
	c.stopFollowing()
	var failures []LogError
	for container, log := range c.started(pod) {
		if log.sealed {
			continue
		}
		whole := deleted && (log.complete || log.outlasted(statusOf(pod, container)))
		if err := c.readRest(ctx, container, log); err != nil && !whole {
			failures = append(failures, LogError{Pod: c.pod, Container: container, Err: err})
		}
	}
	return failures
}

// readRest outlasts a short outage, because the pod and its logs are deleted next.
func (c *collector) readRest(ctx context.Context, container string, log *containerLog) error {
	for giveUp := time.Now().Add(outageTimeout); ; {
		err := c.read(ctx, container, log, false)
		if err == nil || apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) || time.Now().After(giveUp) ||
			!sleep(ctx, retryInterval) {
			return err
		}
	}
}

func (c *collector) drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for _, log := range c.containers {
		log.running.Store(false)
		if log.done != nil {
			select {
			case <-log.done:
			case <-ctx.Done():
			}
		}
	}
}
