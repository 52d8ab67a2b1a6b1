package podrunner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/utils/retry"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
)

// requestTimeout keeps a request that gets no answer from outlasting a deadline by much.
const requestTimeout = 30 * time.Second

// uncachedInterval is how often a pod is read that the informer does not have.
const uncachedInterval = 5 * time.Second

// run is the state of one call of Run.
type run struct {
	Request

	dispatcher *dispatcher
	pods       corev1client.PodInterface
	wake       wakeup
	tracker    *tracker
	logs       *collector
	warnings   *warnings
	progress   progress

	// uid is that of the pod that was launched or adopted.
	uid types.UID
	// notBefore spaces out requests that failed.
	notBefore time.Time
	// cachedAt is when the pod was last in the informer, or was read in its place.
	cachedAt time.Time
	// startBy is the creation deadline.
	startBy time.Time
	// obstacle is why the pod could not be launched yet.
	obstacle cause
}

func (r *Runner) newRun(request Request) (*run, error) {
	pod := request.Pod
	if pod == nil || pod.Name == "" || pod.Namespace == "" || len(pod.Spec.Containers) == 0 {
		return nil, errors.New("Request.Pod needs a name, a namespace and a container")
	}
	request.Container = cmp.Or(request.Container, pod.Spec.Containers[0].Name)
	if !slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == request.Container }) {
		return nil, fmt.Errorf("Request.Container: the pod has no container %q", request.Container)
	}
	request.StartedAt = cmp.Or(request.StartedAt, time.Now())
	request.Timeout = cmp.Or(request.Timeout, DefaultTimeout)
	if request.LaunchedAt.Before(request.StartedAt) {
		request.LaunchedAt = request.StartedAt
	}
	remaining := request.StartedAt.Add(request.Timeout).Sub(request.LaunchedAt)
	request.CreationTimeout = max(0, min(cmp.Or(request.CreationTimeout, DefaultCreationTimeout), remaining))
	wake, pods := newWakeup(), r.client.CoreV1().Pods(pod.Namespace)
	return &run{
		Request:    request,
		startBy:    request.LaunchedAt.Add(request.CreationTimeout),
		dispatcher: r.dispatcher,
		pods:       pods,
		wake:       wake,
		logs:       newCollector(pods, pod.Name, request.Logs),
		warnings:   &warnings{events: r.client.CoreV1().Events(pod.Namespace), wake: wake},
		progress:   progress{report: request.Progress},
	}, nil
}

func (r *run) execute(parent context.Context) (Result, error) {
	ctx, cancel := context.WithCancel(parent)
	defer r.logs.stopFollowing()
	defer cancel()
	var untrack func()
	r.tracker, untrack = r.dispatcher.track(cache.MetaObjectToName(r.Pod), r.wake)
	defer untrack()
	defer r.wake.signalAt(r.startBy)()
	defer r.wake.signalAt(r.StartedAt.Add(r.Timeout))()
	go func() {
		select {
		case <-r.Stop:
			r.wake.signal()
		case <-ctx.Done():
		}
	}()

	decided, err := r.await(ctx, r.launch)
	if err == nil && decided == nil {
		decided, err = r.await(ctx, r.observe)
	}
	if err == nil && r.uid != "" {
		err = r.stop(ctx, decided)
	}
	if err != nil {
		return Result{}, err
	}
	result := r.explain(ctx, decided)
	// What was cut short by the context is incomplete, and the next call can do better.
	return result, parent.Err()
}

// A check is done with a verdict, or with nil if the next stage is to give one.
type check func(ctx context.Context) (decided *verdict, done bool, err error)

func (r *run) await(ctx context.Context, check check) (decided *verdict, err error) {
	err = r.wake.until(ctx, func(ctx context.Context) (done bool, err error) {
		if decided, done, err = check(ctx); err != nil {
			return retry.SevereError(err)
		}
		return done, nil
	})
	return decided, err
}

// observe waits for a verdict on a pod that exists.
func (r *run) observe(ctx context.Context) (*verdict, bool, error) {
	if r.cachedAt.IsZero() || r.dispatcher.isCached(r.uid) {
		r.cachedAt = time.Now()
	} else if time.Since(r.cachedAt) >= uncachedInterval {
		r.cachedAt = time.Now()
		_ = r.refresh(ctx) // the next interval tries again
	}
	seen := r.latest(ctx)
	if decided := judge(seen, r.Container); decided != nil {
		return decided, true, nil
	}
	if r.overdue(seen.pod) == nil {
		r.progress.set(r.waitingFor(ctx, seen.pod))
		return nil, false, nil
	}
	// The watch may be behind or broken, so only a fresh read may end a pod.
	if err := r.refresh(ctx); err != nil {
		r.progress.set("the pod cannot be read: " + err.Error())
		if r.stopRequested() {
			return r.overdue(seen.pod), true, nil
		}
		return nil, false, nil
	}
	seen = r.latest(ctx)
	decided := cmp.Or(judge(seen, r.Container), r.overdue(seen.pod))
	return decided, decided != nil, nil
}

// latest also starts following the logs of containers that have begun to run.
func (r *run) latest(ctx context.Context) observation {
	seen := r.tracker.latest(r.uid)
	r.logs.observe(ctx, seen.pod)
	return seen
}

func (r *run) refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	pod, err := r.pods.Get(ctx, r.Pod.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err), err == nil && pod.UID != r.uid:
		r.tracker.record(r.tracker.latest(r.uid).pod, true)
	case err == nil:
		r.tracker.record(pod, false)
	default:
		return err
	}
	return nil
}

// overdue gives the verdict that follows from a deadline or from Stop. pod is nil if there is none.
func (r *run) overdue(pod *corev1.Pod) *verdict {
	started := pod != nil && hasRun(statusOf(pod, r.Container))
	switch {
	case r.stopRequested():
		return newVerdict(Interrupted, ReasonStopped, "the pod was stopped on request")
	case started && time.Since(r.StartedAt) >= r.Timeout:
		message := fmt.Sprintf("container %s was still running after %s", r.Container, r.Timeout)
		return newVerdict(TimedOut, ReasonDeadlineExceeded, message)
	case !started && !time.Now().Before(r.startBy):
		why := r.obstacle
		if pod != nil && !isGated(pod) {
			why = pendingCause(pod)
		}
		return r.creationTimedOut(why)
	}
	return nil
}

func (r *run) creationTimedOut(why cause) *verdict {
	late := fmt.Sprintf("container %s was not running after %s", r.Container, r.CreationTimeout.Round(time.Millisecond))
	timedOut := newVerdict(CreationTimedOut, cmp.Or(why.reason, ReasonPodPending), late, why.message)
	timedOut.Container = why.container
	return timedOut
}

func (r *run) stopRequested() bool {
	select {
	case <-r.Stop:
		return true
	default:
		return false
	}
}

func (r *run) waitingFor(ctx context.Context, pod *corev1.Pod) string {
	if hasRun(statusOf(pod, r.Container)) {
		r.warnings.unwatch()
		return "container " + r.Container + " is running"
	}
	why := pendingCause(pod)
	if why.reason != ReasonPodPending {
		return why.message
	}
	warning := r.warnings.latest(ctx, r.uid)
	if r.progress.last == "" && time.Since(r.LaunchedAt) < patience {
		return ""
	}
	return sentence(why.message, warning)
}

// explain adds the evidence to a verdict.
func (r *run) explain(ctx context.Context, decided *verdict) Result {
	result := Result{
		Outcome: decided.Outcome, Reason: decided.Reason, Message: decided.Message, Permanent: decided.Permanent,
		Container: cmp.Or(decided.Container, r.Container),
	}
	if r.uid != "" {
		pod := r.tracker.latest(r.uid).pod
		status := statusOf(pod, result.Container)
		if ended := status.State.Terminated; ended != nil && hasRun(status) {
			result.ExitCode, result.TerminationMessage = new(ended.ExitCode), ended.Message
		}
		result.Images, result.LogErrors = imagesOf(pod), r.logs.finish(ctx, pod)
	}
	if uid := cmp.Or(r.uid, r.UID); uid != "" && result.Outcome != Succeeded {
		result.Events = r.warnings.list(ctx, uid)
	}
	if last := len(result.Events) - 1; last >= 0 && result.Reason == ReasonPodPending && decided.Container == "" {
		event := result.Events[last]
		timedOut := r.creationTimedOut(cause{reason: Reason(event.Reason), message: event.String()})
		result.Reason, result.Message = timedOut.Reason, timedOut.Message
	}
	return result
}

// progress reports each change once.
type progress struct {
	report func(string)
	last   string
}

func (p *progress) set(waitingFor string) {
	if p.report != nil && waitingFor != p.last {
		p.last = waitingFor
		p.report(waitingFor)
	}
}
