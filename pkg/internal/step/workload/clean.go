package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/utils/retry"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/podrunner"
)

const (
	glanceTimeout = 5 * time.Second
	// tidyPatience is short, because the step itself may have taken the cluster away.
	tidyPatience = 30 * time.Second
)

// Clean removes what a scope has launched, until none is left or the deadline passes.
func (r Runner) Clean(ctx context.Context, cleaning step.Cleaning) (step.Cleaned, error) {
	namespaces := r.namespacesOf(cleaning.Teardown)
	if cleaning.Number != 0 && plan.KindOf(cleaning.Definitions[0]) != "" {
		namespaces = []string{r.namespace(cleaning.Teardown, settingsOf(cleaning.Definitions[0]))}
	}
	// A Job goes first, or it would replace the pods.
	if slices.ContainsFunc(cleaning.Definitions, mayBeJob) {
		if err := r.deleteJobs(ctx, cleaning.Scope, namespaces); err != nil {
			return step.Cleaned{}, fmt.Errorf("the Job cannot be deleted: %w", err)
		}
	}
	request := podrunner.CleanRequest{
		Namespaces: namespaces, Labels: cleaning.Labels(),
		StartedAt: cleaning.Saved.StartedAt.Time, Timeout: longestTimeout(cleaning.Definitions), Progress: cleaning.Progress,
	}
	evidence := r.newEvidence()
	if cleaning.Saved.TimedOut {
		request.StartedAt, request.Timeout = time.Now(), podrunner.DefaultCleaningTimeout
	} else {
		// An attempt has kept its pods' logs. A pod that only the final cleaning finds has had none kept.
		request.Logs, request.LogsOfAll = evidence.sink(ctx), cleaning.Number == 0
	}
	result, noPodsLeft, err := r.removePods(ctx, cleaning, request)
	if err != nil {
		return step.Cleaned{}, err
	}
	evidence.noteFailures(result.LogErrors)
	cleaned := step.Cleaned{Clean: result.Clean, NoPodsLeft: noPodsLeft, Message: result.Message}
	// Only pods hold a teardown. What else cannot be done in a while goes on the receipt.
	var problems []string
	patiently := func(what string, do func(context.Context) error) {
		if err := retryBriefly(ctx, func(err error) { cleaning.Progress(what + ": " + err.Error()) }, do); err != nil {
			problems = append(problems, what+": "+err.Error())
		}
	}
	patiently("the logs of the pods that were in the way cannot be stored", func(ctx context.Context) (err error) {
		cleaned.Logs, err = evidence.keep(ctx, cleaning.Scope, cleaning.Progress)
		return err
	})
	if cleaning.Number != 0 {
		// A pod that will not go loses its access too.
		token := r.token(cleaning.Scope, cleaning.Definitions[0]).Secret
		patiently("the cluster may still have the ClusterRoleBinding and the ServiceAccount "+token.Name,
			func(ctx context.Context) error {
				return r.revoke(ctx, cleaning)
			})
	}
	if result.Clean && cleaning.Number != 0 {
		patiently("a copy of an input cannot be removed", func(ctx context.Context) error {
			definition := cleaning.Definitions[0]
			return errors.Join(
				r.unstage(ctx, cleaning.Scope, settingsOf(definition)),
				r.unstageEnvironment(ctx, cleaning.Scope, definition),
			)
		})
	}
	cleaned.Problem = phrase.Join(problems...)
	return cleaned, ctx.Err()
}

// removePods first tries the short way for the last attempt, which the release waits for. A pod that has ended is
// usually gone when its deletion returns, and one list then shows that the whole teardown has none.
func (r Runner) removePods(
	ctx context.Context, cleaning step.Cleaning, request podrunner.CleanRequest,
) (result podrunner.CleanResult, noPodsLeft bool, err error) {
	if cleaning.Last && r.deletePods(ctx, cleaning.Objects) && r.hasNoPodsLeft(ctx, cleaning.Teardown) {
		return podrunner.CleanResult{Clean: true}, true, nil
	}
	result, err = r.Pods.Clean(ctx, request)
	return result, result.Clean && cleaning.Last && r.hasNoPodsLeft(ctx, cleaning.Teardown), err
}

// deletePods is false after an error, which the long way then meets and reports.
func (r Runner) deletePods(ctx context.Context, launched []v1alpha1.Object) bool {
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	return !slices.ContainsFunc(launched, func(object v1alpha1.Object) bool {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name}}
		return client.IgnoreNotFound(r.Client.Delete(ctx, pod, client.Preconditions{UID: &object.UID})) != nil
	})
}

// retryBriefly tries something for a while, and gives the last error that was not the end of that while.
func retryBriefly(ctx context.Context, failed func(error), do func(context.Context) error) (last error) {
	if retry.UntilTimeout(ctx, 2*time.Second, tidyPatience, func(ctx context.Context) (bool, error) {
		err := do(ctx)
		if err == nil {
			return retry.Ok()
		}
		if ctx.Err() == nil || last == nil {
			last = err
			failed(err)
		}
		return retry.MinorError(err)
	}) == nil {
		return nil
	}
	return cmp.Or(last, ctx.Err())
}

func (r Runner) namespacesOf(teardown *v1alpha1.Teardown) []string {
	return slices.Compact([]string{r.WorkNamespace, r.namespace(teardown, v1alpha1.Workload{})})
}

// hasNoPodsLeft is false after an error, which leaves the question to the final cleaning.
func (r Runner) hasNoPodsLeft(ctx context.Context, teardown *v1alpha1.Teardown) bool {
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	return !slices.ContainsFunc(r.namespacesOf(teardown), func(namespace string) bool {
		var pods corev1.PodList
		err := r.APIReader.List(ctx, &pods, client.InNamespace(namespace),
			client.MatchingLabels(step.Scope{Teardown: teardown}.Labels()))
		return err != nil || len(pods.Items) > 0
	})
}

func mayBeJob(definition v1alpha1.Step) bool {
	return definitionOf(definition).MakesJob || plan.KindOf(definition) == ""
}

func (r Runner) deleteJobs(ctx context.Context, scope step.Scope, namespaces []string) error {
	for _, namespace := range namespaces {
		var jobs batchv1.JobList
		if err := r.APIReader.List(ctx, &jobs, client.InNamespace(namespace),
			client.MatchingLabels(scope.Labels())); err != nil {
			return err
		}
		for _, job := range jobs.Items {
			err := r.Client.Delete(ctx, &job, client.PropagationPolicy(metav1.DeletePropagationBackground),
				client.Preconditions{UID: &job.UID})
			if client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

func longestTimeout(definitions []v1alpha1.Step) (longest time.Duration) {
	for _, definition := range definitions {
		longest = max(longest, plan.CleaningTimeout(definition))
	}
	return longest
}
