package step

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/gardener/gardener/pkg/utils/retry"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/logarchive"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// maxRefusals is more than one, because an API server that has just started refuses everything.
const maxRefusals = 5

// Archive keeps attempts' logs in the work namespace.
type Archive struct {
	Client    client.Client
	Namespace string
}

// Keep stores the logs, if there are any. It waits out an API server that is away, because the pods
// are deleted next. A refusal, such as a full quota, is recorded and blocks nothing.
func (a Archive) Keep(
	ctx context.Context, scope Scope, logs []logarchive.Log, progress func(string),
) (*v1alpha1.Logs, error) {
	if len(logs) == 0 {
		return nil, nil //nolint:nilnil // No container ran.
	}
	kept := &v1alpha1.Logs{}
	for _, log := range logs {
		if log.Problem != "" {
			kept.Problem = fmt.Sprintf("the log of container %s may be incomplete: %s", log.Container, log.Problem)
		}
	}
	meta, refusals := scope.Meta(a.Namespace, "-logs"), 0
	return kept, retry.Until(ctx, time.Second, func(ctx context.Context) (bool, error) {
		size, err := logarchive.Save(ctx, a.Client, meta, logs)
		switch {
		case err == nil:
			kept.Namespace, kept.Secret, kept.Bytes = meta.Namespace, meta.Name, size
		case IsRefusal(err):
			refusals++
			if refusals < maxRefusals {
				return retry.MinorError(err)
			}
			kept.Problem = printable.Line("the logs could not be stored: "+err.Error(), 300)
		default:
			progress("the logs cannot be stored: " + err.Error())
			return retry.MinorError(err)
		}
		return retry.Ok()
	})
}

// Prune deletes the logs of the step's earlier attempts that are not in its history.
func (a Archive) Prune(ctx context.Context, scope Scope, history []v1alpha1.Attempt) error {
	var numbers []string
	for _, attempt := range history {
		numbers = append(numbers, strconv.Itoa(int(attempt.Number)))
	}
	dropped, err := labels.NewRequirement(v1alpha1.LabelAttempt, selection.NotIn, numbers)
	if err != nil {
		return err
	}
	// A deposed leader must not reach the logs of attempts that it has never heard of.
	earlier, err := labels.NewRequirement(v1alpha1.LabelAttempt, selection.LessThan,
		[]string{strconv.Itoa(int(scope.Number))})
	if err != nil {
		return err
	}
	scope.Number = 0
	return logarchive.Delete(ctx, a.Client, a.Namespace, labels.SelectorFromSet(scope.Labels()).Add(*dropped, *earlier))
}

// IsRefusal reports whether the API server has understood a request and said no.
func IsRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsNotFound(err) || apierrors.IsRequestEntityTooLargeError(err)
}
