package job

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

const (
	// tick is how soon a deadline is noticed. While nothing changes, a look reads only the cache.
	tick = time.Second
	// patience is how long a Job may be without a pod before its events are asked why.
	patience = 5 * time.Second

	suspended = "the Job is suspended; something else, such as a queueing controller, has to resume it"
)

// run is the state of one call of the step.
type run struct {
	*workload.Session

	job *batchv1.Job
	// seen holds the pods that have been handed to the runner, and endings those that it has returned.
	seen    sets.Set[types.UID]
	endings []workload.Ending
	// fatal ends the attempt, whatever becomes of the Job.
	fatal *workload.Ending

	runners sync.WaitGroup
	ended   chan workload.Ending
	// stopping ends once the attempt's end is certain.
	stopping context.Context
	stopAll  func()
	// haltBy is when the wait for the Job to stop making pods is given up.
	haltBy time.Time
	// explained is whether the Job's events have been asked why it has no pod.
	explained bool
	// resumedAt is the Job's generation after the launch. The cache may still have an earlier, suspended one.
	resumedAt int64
}

func (r *run) execute(ctx context.Context, changes *changes) (workload.Work, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer r.runners.Wait()
	defer cancel()
	// The end of ctx must not stop the pods: the next leader adopts them.
	r.stopping, r.stopAll = context.WithCancel(context.Background())
	r.ended = make(chan workload.Ending)

	changed := make(chan struct{}, 1)
	changes.listeners.Store(changed, cache.MetaObjectToName(r.job))
	defer changes.listeners.Delete(changed)
	if over, err := r.launch(ctx); err != nil {
		return workload.Work{}, err
	} else if over != nil {
		return workload.Work{Ending: *over}, nil
	}
	r.resumedAt = r.job.Generation
	ticks := time.Tick(tick)
	for !r.isOver(ctx) {
		select {
		case <-ctx.Done():
			return workload.Work{}, ctx.Err()
		case ending := <-r.ended:
			r.note(ending)
		case <-changed:
		case <-ticks:
		}
	}
	return verdict(r.job, r.endings, r.fatal), nil
}

// isOver looks at the cache, and past it only to confirm an end.
func (r *run) isOver(ctx context.Context) bool {
	if r.stopRequested() {
		r.fatal = cmp.Or(r.fatal, r.overdue())
	}
	missing := apierrors.IsNotFound(r.look(ctx, r.Client))
	if r.fatal != nil {
		r.stopAll()
		if !missing && !r.halt(ctx) {
			return false
		}
	}
	switch {
	case r.busy():
		return false
	case missing || r.hasVerdict() || r.overdue() != nil:
		return r.confirmEnd(ctx)
	}
	r.sayWhyIdle(ctx)
	return false
}

func (r *run) confirmEnd(ctx context.Context) bool {
	switch err := r.look(ctx, r.APIReader); {
	case err != nil && !apierrors.IsNotFound(err):
		r.Journal.Progress("the Job cannot be read: " + err.Error())
		return r.stopRequested() && r.fatal != nil
	case err != nil:
		r.fatal = cmp.Or(r.fatal, jobLost())
	case !r.busy() && !r.hasVerdict():
		suspendedByOthers := r.isSuspended()
		switch r.fatal = r.overdue(); {
		case r.fatal == nil:
		case suspendedByOthers:
			r.fatal.Message += ": " + suspended
		case len(r.seen) == 0:
			r.fatal.Message += r.obstacle(ctx)
		}
		return false // the Job has yet to be halted
	}
	return !r.busy()
}

func (r *run) hasVerdict() bool { return r.fatal != nil || hasEnded(r.job) }

func (r *run) busy() bool { return len(r.endings) < len(r.seen) }

// look reads the Job, and then hands its new pods to the runner: a Job that has ended has no others.
func (r *run) look(ctx context.Context, reader client.Reader) error {
	job := &batchv1.Job{}
	err := reader.Get(ctx, client.ObjectKeyFromObject(r.job), job)
	if err == nil && job.UID == r.job.UID {
		r.job = job
	} else if err == nil {
		err = apierrors.NewNotFound(batchv1.Resource("jobs"), r.job.Name)
	}
	var pods corev1.PodList
	if err := reader.List(ctx, &pods, client.InNamespace(r.job.Namespace),
		client.MatchingLabels{batchv1.ControllerUidLabel: string(r.job.UID)}); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if !r.seen.Has(pod.UID) {
			r.seen.Insert(pod.UID)
			r.runners.Go(func() { r.follow(ctx, &pod) })
		}
	}
	return err
}

func (r *run) follow(ctx context.Context, pod *corev1.Pod) {
	request := r.Request(pod)
	request.UID, request.SaveUID, request.LaunchedAt = pod.UID, nil, pod.CreationTimestamp.Time
	request.Stop = r.stopping.Done()
	request.Progress = func(waitingFor string) { r.Journal.Progress("pod " + pod.Name + ": " + waitingFor) }
	ended, err := r.Run(ctx, request)
	if err != nil {
		ended.Result = podrunner.Result{Outcome: podrunner.Lost, Reason: podrunner.ReasonPodLost, Message: err.Error()}
	}
	ended.Message = "pod " + pod.Name + ": " + ended.Message
	select {
	case r.ended <- ended:
	case <-ctx.Done():
	}
}

// note leaves a pod's failure to the Job's podFailurePolicy, unless the Job would wait on it for ever
// or count it as done.
func (r *run) note(ended workload.Ending) {
	r.endings = append(r.endings, ended)
	countsAsDone := ended.Outcome != podrunner.Succeeded && ptr.Equal(ended.ExitCode, new(int32(0)))
	if countsAsDone || ended.Permanent || ended.Outcome == podrunner.TimedOut ||
		ended.Outcome == podrunner.CreationTimedOut {
		r.fatal = cmp.Or(r.fatal, &ended)
	}
	if r.busy() {
		r.Journal.Progress(fmt.Sprintf("%d of the Job's %d pods have ended; %s", len(r.endings), len(r.seen), ended.Message))
	}
}

// overdue keeps the deadlines while there is no pod to keep them.
func (r *run) overdue() *workload.Ending {
	elapsed := time.Since(r.Saved.StartedAt.Time)
	timeout, creation := plan.Timeout(r.Definition), plan.CreationTimeout(r.Definition)
	switch {
	case r.stopRequested():
		return ending(podrunner.Interrupted, podrunner.ReasonStopped, "the Job was stopped on request")
	case len(r.seen) == 0 && elapsed >= creation:
		return ending(podrunner.CreationTimedOut, podrunner.ReasonPodRejected, "the Job had no pod after %s", creation)
	case elapsed >= timeout:
		return ending(podrunner.TimedOut, podrunner.ReasonDeadlineExceeded, "the Job had not ended after %s", timeout)
	}
	return nil
}

func (r *run) sayWhyIdle(ctx context.Context) {
	switch {
	case r.isSuspended():
		r.explained = false
		r.Journal.Progress(suspended)
	case len(r.seen) > 0:
		r.Journal.Progress("waiting for the Job to end or make its next pod; " + r.endings[len(r.endings)-1].Message)
	case !r.explained && time.Since(r.Saved.StartedAt.Time) >= patience:
		r.explained = true
		r.Journal.Progress("the Job has no pod" + r.obstacle(ctx))
	}
}

// isSuspended is for a Job that this step has resumed, and not halted.
func (r *run) isSuspended() bool {
	return ptr.Deref(r.job.Spec.Suspend, false) && r.fatal == nil && r.job.Generation >= r.resumedAt
}

func (r *run) stopRequested() bool {
	select {
	case <-r.Journal.Stop():
		return true
	default:
		return false
	}
}
