package rehearsal

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const (
	parallelSteps = 4
	maxMessage    = 900
)

// run is one rehearsal.
type run struct {
	*Reconciler

	teardown *v1alpha1.Teardown
	purpose  step.Purpose

	mu     sync.Mutex
	status v1alpha1.Rehearsal
}

// tryAllSteps ignores the steps' order, since none changes what another sees. When wanted ends, only the
// cleaning goes on.
func (p *run) tryAllSteps(ctx, wanted context.Context, work plan.Plan) error {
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
			entry := &p.status.Steps[i]
			progress := func(waitingFor string) {
				// The end is saved in any case.
				_ = p.save(wanted, func() { entry.Message = printable.Line(waitingFor, maxMessage) })
			}
			request := step.DryRun{Teardown: p.teardown, Step: planned, Purpose: p.purpose, Progress: progress}
			result, err := p.Runners.DryRun(wanted, request)
			p.mu.Lock()
			defer p.mu.Unlock()
			entry.Outcome, entry.Message, entry.Logs = result.Outcome, printable.Line(result.Message, maxMessage), result.Logs
			return err
		})
	}
	if err := group.Wait(); wanted.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return err
	}
	return p.save(ctx, func() { p.status.FinishedAt = new(metav1.Now()) })
}

// save changes the status under the lock, and writes it.
func (p *run) save(ctx context.Context, change func()) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		teardown := &v1alpha1.Teardown{}
		err := p.APIReader.Get(ctx, client.ObjectKeyFromObject(p.teardown), teardown)
		if err != nil || !isWanted(teardown, p.status.Request) {
			return err
		}
		teardown.Status.Rehearsal = p.status.DeepCopy()
		return p.Client.Status().Update(ctx, teardown)
	}))
}
