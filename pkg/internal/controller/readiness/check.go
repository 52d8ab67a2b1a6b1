package readiness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const connectTimeout = 20 * time.Second

// check names every step that would fail. The reason is the first one's. reached means that the cluster answered.
func (r *Reconciler) check(
	ctx context.Context, teardown *v1alpha1.Teardown, work plan.Plan,
) (ready metav1.Condition, reached bool) {
	ready = metav1.Condition{
		Type:    v1alpha1.ConditionReady,
		Status:  metav1.ConditionTrue,
		Reason:  reason.Ready,
		Message: "nothing is known that would block the teardown",
	}
	ready.Message += phrase.Optional(", but the cluster's deletion will not wait for it: %s", teardown.Spec.Unheld)
	// A cluster that does not answer costs one timeout, not one for each step.
	probe := sync.OnceValue(func() error {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		cluster, err := step.Rehearsal(teardown, plan.Step{}, step.ForReadiness, nil).Connect(ctx, r.Routes)
		reached = err == nil
		if reached {
			cluster.Close()
		} else if errors.Is(err, step.ErrNoAPIServer) {
			return nil
		}
		return err
	})
	var causes, warnings []string
	failing := map[string][]plan.StepID{}
	for _, planned := range work.Steps {
		result, err := r.Runners.DryRun(ctx,
			step.DryRun{Teardown: teardown, Step: planned, Purpose: step.ForReadiness, Progress: func(string) {}, Probe: probe})
		if err != nil {
			result = step.Failed(err)
		}
		if result.Outcome == "" || result.Outcome == v1alpha1.OutcomeSucceeded {
			continue
		}
		cause := printable.SteadyLine(result.Message, 400)
		if planned.Observes || result.Outcome == v1alpha1.OutcomeIncomplete {
			warnings = append(
				warnings,
				fmt.Sprintf("%s would end not checked: %s", planned.ID, strings.TrimPrefix(cause, "not checked: ")),
			)
			continue
		}
		if len(causes) == 0 {
			ready.Status, ready.Reason = metav1.ConditionFalse, result.Reason
		}
		if failing[cause] == nil {
			causes = append(causes, cause)
		}
		failing[cause] = append(failing[cause], planned.ID)
	}
	for i, cause := range causes {
		causes[i] = fmt.Sprintf("%s would fail: %s", phrase.List(failing[cause]), cause)
	}
	destroyed := cloudresource.DescribeDestroyed(teardown.Spec.Cluster, teardown.Status)
	if warning := phrase.Join(append([]string{destroyed}, warnings...)...); len(causes) > 0 {
		causes = []string{phrase.Join(append(causes, destroyed)...)}
	} else if warning != "" {
		ready.Reason, ready.Message = reason.ReadyWithWarnings, ready.Message+"; but "+warning
	}
	ready.Message = printable.Line(cmp.Or(strings.Join(causes, "; "), ready.Message), 1024)
	return ready, reached
}
