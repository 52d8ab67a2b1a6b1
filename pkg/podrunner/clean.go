package podrunner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/utils/retry"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// A watch can be broken, or miss a deletion. So the pods are listed again, at intervals that double within these bounds.
const minRelistInterval, maxRelistInterval = 2 * time.Second, time.Minute

// CleanRequest describes which pods have to go. Namespaces and Labels are required.
type CleanRequest struct {
	// Namespaces are searched for pods.
	Namespaces []string
	// Labels select the pods.
	Labels map[string]string

	// StartedAt is what the deadline counts from. The default is now.
	StartedAt time.Time
	// Timeout limits the wait.
	Timeout time.Duration

	// Progress is told what is being waited for, whenever that changes.
	Progress func(waitingFor string)
	// Logs receives the logs of the pods that are left at the deadline.
	Logs LogSink
	// LogsOfAll reads every pod's logs before deleting it. Set it for pods whose logs Run has not
	// collected.
	LogsOfAll bool
}

// CleanResult is how a wait for a clean environment ended.
type CleanResult struct {
	// Clean means that an uncached read showed no pod, terminating ones included. Otherwise the
	// deadline has passed.
	Clean bool
	// Message says what is left, and why.
	Message string
	// LogErrors names the logs that may be incomplete.
	LogErrors []LogError
}

// Clean deletes the selected pods, with their grace period, and waits until none is left. It never
// forces a deletion. An error means that the context ended or the request is malformed.
func (r *Runner) Clean(ctx context.Context, request CleanRequest) (CleanResult, error) {
	if len(request.Labels) == 0 || len(request.Namespaces) == 0 || slices.Contains(request.Namespaces, "") {
		return CleanResult{}, errors.New("CleanRequest needs Labels and Namespaces, or it would select other pods too")
	}
	selector, err := labels.ValidatedSelectorFromSet(request.Labels)
	if err != nil {
		return CleanResult{}, fmt.Errorf("CleanRequest.Labels: %w", err)
	}
	c := &cleaning{
		CleanRequest: request, Runner: r, selector: selector.String(), wake: newWakeup(),
		calledAt: time.Now(), progress: progress{report: request.Progress}, pods: map[types.UID]*targetPod{},
	}
	defer c.release()
	deadline := cmp.Or(request.StartedAt, time.Now()).Add(cmp.Or(request.Timeout, DefaultCleaningTimeout))
	// After a restart the deadline may be long past, though nobody has deleted the pods yet.
	if earliest := c.calledAt.Add(retryInterval); deadline.Before(earliest) {
		deadline = earliest
	}
	defer c.wake.signalAt(deadline)()

	var result CleanResult
	if err := c.wake.until(ctx, func(ctx context.Context) (bool, error) {
		overdue := !time.Now().Before(deadline)
		result = c.sweep(ctx, overdue)
		if result.Clean || overdue {
			return retry.Ok()
		}
		if time.Since(c.calledAt) >= patience {
			c.progress.set(result.Message)
		}
		return retry.NotOk()
	}); err != nil {
		return CleanResult{}, err
	}
	result.LogErrors = c.collectLogs(ctx)
	return result, ctx.Err()
}

// cleaning is the state of one call of Clean.
type cleaning struct {
	CleanRequest
	*Runner

	selector string
	wake     wakeup
	progress progress
	pods     map[types.UID]*targetPod
	calledAt time.Time
	listedAt time.Time
}

type targetPod struct {
	uid     types.UID
	tracker *tracker
	untrack func()
	logs    *collector
	deleted bool
}

func (d *targetPod) latest() observation { return d.tracker.latest(d.uid) }

// sweep trusts the watch while it shows pods, and only a list to show that there are none.
func (c *cleaning) sweep(ctx context.Context, overdue bool) CleanResult {
	relistInterval := min(max(c.listedAt.Sub(c.calledAt), minRelistInterval), maxRelistInterval)
	if overdue || len(c.remaining()) == 0 || time.Since(c.listedAt) >= relistInterval {
		count, err := c.list(ctx)
		if err != nil {
			return CleanResult{Message: "pods cannot be listed: " + err.Error()}
		}
		if count == 0 {
			return CleanResult{Clean: true}
		}
	}
	var blockers []string
	for _, target := range c.remaining() {
		if err := c.delete(ctx, target); err != nil {
			blockers = append(blockers, fmt.Sprintf("pod %s cannot be deleted: %v", target.latest().pod.Name, err))
		} else {
			blockers = append(blockers, describeBlocker(target.latest().pod))
		}
	}
	return CleanResult{Message: summarize(blockers)}
}

func (c *cleaning) list(ctx context.Context) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	listed := map[types.UID]bool{}
	for _, namespace := range c.Namespaces {
		pods := c.client.CoreV1().Pods(namespace)
		list, err := pods.List(ctx, metav1.ListOptions{LabelSelector: c.selector})
		if err != nil {
			return 0, err
		}
		for _, pod := range list.Items {
			listed[pod.UID] = true
			if c.pods[pod.UID] == nil {
				target := &targetPod{uid: pod.UID, logs: newCollector(pods, pod.Name, c.Logs)}
				target.tracker, target.untrack = c.dispatcher.track(cache.MetaObjectToName(&pod), c.wake)
				c.pods[pod.UID] = target
			}
			c.pods[pod.UID].tracker.record(&pod, false)
		}
	}
	for uid, target := range c.pods {
		if !listed[uid] {
			target.tracker.record(target.latest().pod, true)
		}
	}
	c.listedAt = time.Now()
	return len(listed), nil
}

// delete is sent even for a terminating pod: its answer covers the gap between list and watch.
func (c *cleaning) delete(ctx context.Context, target *targetPod) error {
	if target.deleted {
		return nil
	}
	pod := target.latest().pod
	if c.LogsOfAll {
		target.logs.catchUp(ctx, pod)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	options := metav1.NewPreconditionDeleteOptions(string(pod.UID))
	err := c.client.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, *options)
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		target.tracker.record(pod, true)
		return nil
	}
	target.deleted = err == nil
	return err
}

func (c *cleaning) remaining() []*targetPod {
	return slices.DeleteFunc(slices.Collect(maps.Values(c.pods)), func(d *targetPod) bool { return d.latest().gone })
}

func (c *cleaning) collectLogs(ctx context.Context) []LogError {
	var failures []LogError
	for _, target := range c.pods {
		if seen := target.latest(); c.LogsOfAll || !seen.gone {
			failures = append(failures, target.logs.finish(ctx, seen.pod)...)
		}
	}
	return failures
}

func (c *cleaning) release() {
	for _, target := range c.pods {
		target.untrack()
		target.logs.stopFollowing()
	}
}

func describeBlocker(pod *corev1.Pod) string {
	switch {
	case len(pod.Finalizers) > 0 && !hasRunning(pod):
		return fmt.Sprintf("pod %s is held by finalizer %s", pod.Name, strings.Join(pod.Finalizers, ", "))
	case pod.Spec.NodeName != "":
		return fmt.Sprintf("pod %s is still terminating on node %s", pod.Name, pod.Spec.NodeName)
	}
	return fmt.Sprintf("pod %s is still terminating", pod.Name)
}

func summarize(blockers []string) string {
	const shown = 3
	slices.Sort(blockers)
	if len(blockers) > shown {
		blockers = append(blockers[:shown], fmt.Sprintf("and %d more", len(blockers)-shown))
	}
	return strings.Join(blockers, ", ")
}
