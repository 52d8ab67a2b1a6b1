package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

const (
	parallelSteps = 4
	maxMessage    = 900
)

// performance is one rehearsal.
type performance struct {
	*Reconciler

	teardown *v1alpha1.Teardown
	purpose  step.Purpose

	mu     sync.Mutex
	status v1alpha1.Rehearsal
}

// perform ignores the steps' order, since none changes what another sees. When wanted ends, only the
// cleaning goes on.
func (p *performance) perform(ctx, wanted context.Context, work plan.Plan) error {
	for _, planned := range work.Steps {
		p.status.Steps = append(p.status.Steps, v1alpha1.RehearsedStep{PlannedStep: planned.Outline()})
	}
	var group errgroup.Group
	group.SetLimit(parallelSteps)
	for i, planned := range work.Steps {
		group.Go(func() (err error) {
			// The request outlives a crash, so one rehearsal's bug would stop every teardown for good.
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("internal error in %s: %v", planned.ID, cause)
				}
			}()
			result, err := p.try(ctx, wanted, planned, func(waitingFor string) {
				_ = p.save(wanted, func(status *v1alpha1.Rehearsal) { status.Steps[i].Message = text.Line(waitingFor, maxMessage) }) // the end is saved in any case
			})
			p.mu.Lock()
			defer p.mu.Unlock()
			entry := &p.status.Steps[i]
			entry.Outcome, entry.Message, entry.Logs = result.Outcome, text.Line(result.Message, maxMessage), result.Logs
			return err
		})
	}
	if err := group.Wait(); wanted.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return err
	}
	return p.save(ctx, func(status *v1alpha1.Rehearsal) { status.FinishedAt = new(metav1.Now()) })
}

func (p *performance) try(ctx, wanted context.Context, planned plan.Step, progress func(string)) (result v1alpha1.Result, err error) {
	switch {
	case planned.Hold != nil:
		return v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Message: planned.Hold.Message}, nil
	case p.teardown.Spec.Unheld != "" && plan.InCluster(planned.Definition):
		return v1alpha1.Result{Message: "would not run, because " + p.teardown.Spec.Unheld}, nil
	case plan.KindOf(planned.Definition).BuiltIn():
		if shoot := p.teardown.Spec.Cluster.Shoot; shoot != nil && shoot.Hibernated && plan.InCluster(planned.Definition) {
			return v1alpha1.Result{Message: "cannot look, because the Shoot is hibernated"}, nil
		}
		return p.Run(wanted, step.Rehearsal(p.teardown, planned, p.purpose, func(string) {}))
	case p.purpose != step.ForPreflight:
		return v1alpha1.Result{Message: planned.Describe(p.teardown.Spec.Cluster)}, nil
	case plan.WorkloadOf(planned.Definition).Preflight == nil:
		return v1alpha1.Result{Message: "not rehearsed, because it has no preflight command"}, nil
	}
	if planned.Definition, err = plan.Preflight(planned.Definition); err != nil {
		return result, err
	}
	// A crash may have left a pod, whose outcome would be an older request's.
	if cleaned, err := p.clean(wanted, planned); err != nil || !cleaned.Clean {
		return v1alpha1.Result{Outcome: v1alpha1.OutcomeFailed, Message: "an earlier rehearsal is in the way: " + cleaned.Message}, err
	}
	result, err = p.Run(wanted, step.Rehearsal(p.teardown, planned, p.purpose, progress))
	_, cleanErr := p.clean(ctx, planned)
	return result, errors.Join(err, cleanErr)
}

func (p *performance) clean(ctx context.Context, planned plan.Step) (step.Cleaned, error) {
	return p.Clean(ctx, step.Cleaning{
		Scope: step.Rehearsal(p.teardown, planned, p.purpose, nil).Scope, Definitions: []v1alpha1.Step{planned.Definition},
		Saved: v1alpha1.Cleaning{StartedAt: metav1.NowMicro()}, Progress: func(string) {},
	})
}

func (p *performance) save(ctx context.Context, change func(*v1alpha1.Rehearsal)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.status)
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		teardown := &v1alpha1.Teardown{}
		if err := p.APIReader.Get(ctx, client.ObjectKeyFromObject(p.teardown), teardown); err != nil || !isWanted(teardown, p.status.Request) {
			return err
		}
		teardown.Status.Rehearsal = p.status.DeepCopy()
		return p.Client.Status().Update(ctx, teardown)
	}))
}
