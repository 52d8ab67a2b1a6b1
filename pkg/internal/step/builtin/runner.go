package builtin

import (
	"context"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// NewKind makes a kind of step whose work the controller does itself.
func NewKind(name string, read func(v1alpha1.Step) plan.Definition, work Work) step.Kind {
	return step.Kind{
		Kind: plan.Kind{Name: name, Read: read},
		NewRunner: func(_ context.Context, environment step.Environment) (step.Runner, error) {
			return runner{environment: environment, work: work}, nil
		},
	}
}

type runner struct {
	environment step.Environment
	work        Work
}

func (r runner) Run(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	session := newSession(r.environment, attempt)
	result := session.run(ctx, r.work)
	if attempt.Checking && (!attempt.Rehearsing() || attempt.Purpose == step.ForReadiness || ctx.Err() != nil) {
		return result, ctx.Err()
	}
	if ctx.Err() != nil {
		session.keepLogBriefly(context.WithoutCancel(ctx))
		return v1alpha1.Result{}, ctx.Err()
	}
	session.Narrate("%s: %s", result.Outcome, result.Message)
	session.noteRecord()
	var err error
	result.Logs, err = r.environment.Archive.Keep(ctx, attempt.Scope, session.logs(), attempt.Journal.Obstacle)
	return result, err
}

// DryRun does the work with a read-only client.
func (r runner) DryRun(ctx context.Context, attempt step.Attempt) (v1alpha1.Result, error) {
	if attempt.Teardown.Spec.Cluster.Hibernated() && plan.DefinitionOf(attempt.Definition).InCluster() {
		return v1alpha1.Result{Message: "cannot look, because the cluster is hibernated"}, nil
	}
	// The work reports every second, and each report would be a status write.
	attempt.Journal = step.UnsavedJournal(func(string) {})
	return r.Run(ctx, attempt)
}

// Clean has no pod to remove.
func (runner) Clean(context.Context, step.Cleaning) (step.Cleaned, error) {
	return step.Cleaned{Clean: true}, nil
}
