package step

import (
	"context"
	"fmt"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Runners hands each step to the runner of its kind. Teardowns, readiness, plans and rehearsals all go through it.
type Runners struct {
	byKind   map[string]Runner
	cleanAll CleanFunc
	inputs   inputs.Store
}

// NewRunners makes one for each kind that is registered. cleanAll is for a whole teardown, and for an attempt
// whose definition cannot be read.
func NewRunners(ctx context.Context, environment Environment, cleanAll CleanFunc) (_ Runners, err error) {
	runners := Runners{byKind: map[string]Runner{}, cleanAll: cleanAll, inputs: environment.Inputs}
	for _, kind := range kinds {
		if runners.byKind[kind.Name], err = kind.NewRunner(ctx, environment); err != nil {
			return Runners{}, fmt.Errorf("preparing %s steps: %w", kind.Name, err)
		}
	}
	return runners, nil
}

// Run carries out an attempt or its final check.
func (r Runners) Run(ctx context.Context, attempt Attempt) (v1alpha1.Result, error) {
	return r.byKind[plan.KindOf(attempt.Definition)].Run(ctx, attempt)
}

// Clean is a CleanFunc.
func (r Runners) Clean(ctx context.Context, cleaning Cleaning) (Cleaned, error) {
	if cleaning.Number != 0 {
		if runner := r.byKind[plan.KindOf(cleaning.Definitions[0])]; runner != nil {
			return runner.Clean(ctx, cleaning)
		}
	}
	return r.cleanAll(ctx, cleaning)
}

// DryRun asks what a step would do for a cluster that lives.
type DryRun struct {
	Teardown *v1alpha1.Teardown
	Step     plan.Step
	Purpose  Purpose
	Progress func(waitingFor string)
	// Probe, if it is set, comes before a step that would contact the cluster. Its error fails the step.
	Probe func() error
}

// DryRun gives a result without an outcome for a step that was not tried.
func (r Runners) DryRun(ctx context.Context, request DryRun) (v1alpha1.Result, error) {
	planned, spec := request.Step, request.Teardown.Spec
	inCluster := plan.DefinitionOf(planned.Definition).InCluster()
	preview := planned.Preview(spec.Cluster)
	if fault := preview.Fault; fault != nil {
		return Failed(Fail(fault.Reason, "%s", fault.Message)), nil
	}
	if preview.NotApplicable {
		return v1alpha1.Result{Message: preview.Message}, nil
	}
	if inCluster && spec.Unheld != "" {
		return v1alpha1.Result{Message: "would not run, because " + spec.Unheld}, nil
	}
	if missing := plan.MissingSecondHold(spec); plan.IsLate(planned.Stage) && missing != "" {
		return Failed(Fail(reason.NoSecondHold, "it would not run, because %s", missing)), nil
	}
	if preview.NeedsOutputs {
		wanted := plan.DefinitionOf(planned.Definition).Inputs()
		if problem := r.inputs.Resolve(ctx, request.Teardown, wanted, planned.Parameters).Problem; problem != nil {
			return Failed(Fail(problem.Reason, "%s", problem.Message)), nil
		}
		if request.Purpose == ForPreflight {
			preview.Message += "; not checked: it needs the outputs of other steps"
		}
		return v1alpha1.Result{Message: preview.Message}, nil
	}
	if inCluster && !spec.Cluster.Hibernated() && request.Probe != nil {
		if err := request.Probe(); err != nil {
			return Failed(err), nil
		}
	}
	attempt := Rehearsal(request.Teardown, planned, request.Purpose, request.Progress)
	return r.byKind[plan.KindOf(planned.Definition)].DryRun(ctx, attempt)
}
