package workload

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// Somebody is waiting for a rehearsal.
const maxPreflightCreation, maxPreflight = 2 * time.Minute, 5 * time.Minute

// preflightOf makes a pod step that runs a step's preflight command, and nothing else that its template
// would: no other container, no hook and no probe. It gets no access to the cluster, which is alive.
func preflightOf(step v1alpha1.Step) (v1alpha1.Step, error) {
	template, err := definitionOf(step).PodTemplate()
	if err != nil {
		return v1alpha1.Step{}, err
	}
	workload, spec := settingsOf(step), &template.Spec
	main := spec.Containers[max(0, slices.IndexFunc(spec.Containers, func(c corev1.Container) bool { return c.Name == workload.Container }))]
	main.Command, main.Args = workload.Preflight.Command, workload.Preflight.Args
	main.Lifecycle, main.StartupProbe, main.LivenessProbe, main.ReadinessProbe = nil, nil, nil, nil
	spec.Containers, spec.InitContainers, template.Finalizers = []corev1.Container{main}, nil, nil
	encoded, err := json.Marshal(template)
	return v1alpha1.Step{
		Name:            step.Name,
		CreationTimeout: step.CreationTimeout,
		Timeout:         step.Timeout,
		CleaningTimeout: step.CleaningTimeout,
		Pod: &v1alpha1.PodStep{
			Workload: v1alpha1.Workload{RunIn: workload.RunIn, Inputs: workload.Inputs},
			Template: runtime.RawExtension{Raw: encoded},
		},
	}, err
}

func atMost(setting *v1alpha1.Duration, limit time.Duration) *v1alpha1.Duration {
	if setting != nil && plan.Duration(setting) < limit {
		return setting
	}
	return &v1alpha1.Duration{Duration: metav1.Duration{Duration: limit}}
}

// preflight runs a step's preflight command.
func (r Runner) preflight(ctx context.Context, attempt step.Attempt) (result v1alpha1.Result, err error) {
	if settingsOf(attempt.Definition).Preflight == nil {
		return v1alpha1.Result{Message: "not rehearsed, because it has no preflight command"}, nil
	}
	if attempt.Definition, err = preflightOf(attempt.Definition); err != nil {
		return result, err
	}
	return r.Rehearse(ctx, attempt, r.Run)
}

// Rehearse lets a run make pods for a cluster that lives, under short deadlines, and removes them.
func (r Runner) Rehearse(
	ctx context.Context, attempt step.Attempt, run func(context.Context, step.Attempt) (v1alpha1.Result, error),
) (v1alpha1.Result, error) {
	definition := &attempt.Definition
	definition.CreationTimeout = atMost(definition.CreationTimeout, maxPreflightCreation)
	definition.Timeout = atMost(definition.Timeout, maxPreflight)
	definition.CleaningTimeout = atMost(definition.CleaningTimeout, time.Minute)
	clean := func(ctx context.Context) (step.Cleaned, error) {
		return r.Clean(ctx, step.Cleaning{
			Scope: attempt.Scope, Definitions: []v1alpha1.Step{attempt.Definition},
			Saved: v1alpha1.Cleaning{StartedAt: metav1.NowMicro()}, Progress: func(string) {},
		})
	}
	// A crash may have left a pod, whose outcome would be an older request's.
	if cleaned, err := clean(ctx); err != nil || !cleaned.Clean {
		return v1alpha1.Result{
			Outcome: v1alpha1.OutcomeFailed,
			Reason:  reason.CleaningTimedOut,
			Message: "an earlier rehearsal is in the way: " + cleaned.Message,
		}, err
	}
	attempt.Saved.StartedAt = metav1.NowMicro()
	result, err := run(ctx, attempt)
	_, cleanErr := clean(r.lifetime) // also when the rehearsal is no longer wanted
	return result, errors.Join(err, cleanErr)
}
