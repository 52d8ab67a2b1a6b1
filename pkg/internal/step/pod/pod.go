// Package pod is the step that runs one pod for each attempt.
package pod

import (
	"context"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
)

// New returns the step.
func New(environment workload.Environment) step.Func {
	return func(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
		template, err := plan.PodTemplate(*attempt.Definition.Pod)
		if err != nil {
			return v1alpha1.Result{}, err
		}
		return environment.Execute(ctx, attempt, template, func(ctx context.Context, session *workload.Session) (workload.Work, error) {
			ending, err := session.Run(ctx, session.Request(session.Pod("")))
			return workload.Work{Ending: ending}, err
		})
	}
}
