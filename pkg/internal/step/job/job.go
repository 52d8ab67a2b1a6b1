// Package job is the step that runs one Job for each attempt. The Job makes the pods; each of them is
// then waited for, judged and logged like a pod step's.
package job

import (
	"context"
	"fmt"
	"math"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
)

// kubeletMargin lets the attempt's deadline come before the one that the kubelet enforces by itself.
const kubeletMargin = 5

type runner struct {
	workload.Runner

	changes *changes
}

func newRunner(ctx context.Context, environment step.Environment) (step.Runner, error) {
	r := runner{Runner: workload.NewRunner(ctx, environment), changes: &changes{}}
	handler := cache.ResourceEventHandlerFuncs{
		AddFunc:    r.changes.dispatch,
		UpdateFunc: func(_, object any) { r.changes.dispatch(object) },
		DeleteFunc: r.changes.dispatch,
	}
	for _, kind := range []client.Object{&batchv1.Job{}, &corev1.Pod{}} {
		informer, err := environment.Informers.GetInformer(ctx, kind)
		if err == nil {
			_, err = informer.AddEventHandler(handler)
		}
		if err != nil {
			return nil, fmt.Errorf("watching Jobs and their pods: %w", err)
		}
	}
	return r, nil
}

func (r runner) Run(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	template, _ := decode(attempt.Definition.Job.Template.Raw, nil) // Execute reports what cannot be read
	return r.Execute(ctx, attempt, func(ctx context.Context, session *workload.Session) (workload.Work, error) {
		call := &run{Session: session, job: render(session, template), seen: sets.New[types.UID]()}
		return call.execute(ctx, r.changes)
	})
}

// render leaves the retries to the engine. The Job starts suspended, as a pod starts behind its gate.
func render(session *workload.Session, template batchv1.JobTemplateSpec) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: session.Meta(session.Namespace, ""), Spec: template.Spec}
	job.Labels, job.Annotations = labels.Merge(template.Labels, job.Labels), template.Annotations
	job.Spec.Template = *session.Template.DeepCopy()
	job.Spec.Suspend, job.Spec.PodReplacementPolicy = new(true), new(batchv1.Failed)
	if job.Spec.BackoffLimitPerIndex == nil {
		job.Spec.BackoffLimit = new(int32(0))
	}
	// The Job's own deadline would delete the pods, and their logs with them.
	seconds := math.Ceil(plan.Timeout(session.Definition).Seconds()) + kubeletMargin
	job.Spec.Template.Spec.ActiveDeadlineSeconds = new(int64(min(seconds, math.MaxInt32)))
	return job
}
