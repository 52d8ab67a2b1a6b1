package trigger

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
)

// FirstHoldMayGo reports whether the platform may go on to delete the cluster's infrastructure.
func FirstHoldMayGo(teardown *v1alpha1.Teardown) bool {
	return teardown.Status.Phase.Ended() || teardown.Status.FirstStageFinishedAt != nil
}

// IsPastFirstStage reports whether only the second hold keeps a running teardown's cluster.
func IsPastFirstStage(teardown *v1alpha1.Teardown) bool {
	return IsRunning(teardown) && teardown.Status.FirstStageFinishedAt != nil && teardown.Spec.SecondHold != nil
}

// NeedsSecondHold reports whether a running teardown has a step of the second stage.
func NeedsSecondHold(teardown *v1alpha1.Teardown) bool {
	return IsRunning(teardown) && plan.MissingSecondHold(teardown.Spec) == "" &&
		slices.ContainsFunc(teardown.Status.Steps, func(step v1alpha1.StepStatus) bool { return plan.IsLate(step.Stage) })
}

// SaveSecondHold is for a teardown that is past its first stage. Neither a lost hold nor a deleted infrastructure
// comes back.
func (l *TeardownStore) SaveSecondHold(
	ctx context.Context,
	teardown *v1alpha1.Teardown,
	hold v1alpha1.SecondHold,
) error {
	if plan.MissingSecondHold(teardown.Spec) != "" || teardown.Spec.SecondHold.InfrastructureGoneAt != nil {
		return nil
	}
	return client.IgnoreNotFound(l.update(ctx, teardown, func() { teardown.Spec.SecondHold = &hold }))
}
