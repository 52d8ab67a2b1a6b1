package teardown

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Inputs are polled, because watching them would mean caching the tenants' Secrets.
const (
	// waitingPoll is for a step that is backing off, and for a young cluster whose input has yet to come.
	waitingPoll = 10 * time.Second
	youth       = time.Hour
)

// pollInputs gives the digests of the steps that a changed input would wake.
func (r *Reconciler) pollInputs(
	ctx context.Context, teardown *v1alpha1.Teardown, work plan.Plan,
) map[plan.StepID]string {
	digests := map[plan.StepID]string{}
	for _, step := range work.Steps {
		if awaitsInputs(step, teardown.Status) {
			resolved := r.Inputs.Resolve(ctx, teardown, plan.DefinitionOf(step.Definition).Inputs(), step.Parameters)
			if resolved.Problem == nil || resolved.Problem.Reason != reason.InputUnavailable {
				digests[step.ID] = resolved.Digest
			}
		}
	}
	return digests
}

// keepCopies brings the saved inputs in line with a new status, and says when to look at the inputs
// again, or 0. Nothing that goes wrong here holds up the teardown.
func (r *Reconciler) keepCopies(
	ctx context.Context, teardown *v1alpha1.Teardown, work plan.Plan, status *v1alpha1.TeardownStatus,
) time.Duration {
	wanted := inputs.Wanted(teardown, work)
	var err error
	switch {
	case status.Phase.Ended() && len(wanted)+len(status.SavedInputs) > 0:
		if err = r.Inputs.Discard(ctx, teardown); err == nil {
			status.SavedInputs = nil
		}
	case teardown.Spec.Doubt != nil:
		// What has an input's name by now may be another cluster's.
	case status.StartedAt == nil:
		status.SavedInputs, err = r.Inputs.Save(ctx, teardown, wanted)
		if !work.Held() {
			status.SavedInputs = r.Inputs.Prune(ctx, teardown, status.SavedInputs, wanted)
		}
	case !slices.Equal(engine.Tasks(teardown.Status), engine.Tasks(*status)):
		status.SavedInputs, err = r.Inputs.Save(ctx, teardown, wanted)
	}
	if err != nil {
		logf.FromContext(ctx).Error(err, "Cannot bring the copies of inputs up to date")
	}
	switch {
	case status.StartedAt != nil && (err != nil ||
		slices.ContainsFunc(work.Steps, func(step plan.Step) bool { return awaitsInputs(step, *status) })):
		return waitingPoll
	case status.StartedAt != nil || len(wanted) == 0:
		return 0
	case len(status.SavedInputs) < len(wanted) && time.Since(teardown.CreationTimestamp.Time) < youth:
		return min(waitingPoll, r.CopyInterval)
	}
	return wait.Jitter(r.CopyInterval, 0.1)
}

func awaitsInputs(step plan.Step, status v1alpha1.TeardownStatus) bool {
	return len(plan.DefinitionOf(step.Definition).Inputs()) > 0 &&
		engine.Find(status, step.ID).Phase == v1alpha1.StepBackingOff
}
