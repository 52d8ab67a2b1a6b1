package teardown

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/controller/teardown/supervisor"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/engine"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

// orders hands the saved Teardown to its tasks, which only read it.
func (r *Reconciler) orders(teardown *v1alpha1.Teardown, decision engine.Decision) []supervisor.Order {
	var orders []supervisor.Order
	for _, task := range engine.Tasks(teardown.Status) {
		scope := step.Scope{Teardown: teardown, Step: task.Step, Number: task.Attempt}
		order, do := supervisor.Order{Task: task, Stop: decision.Stop[task]}, r.clean
		if task.Activity != engine.Clean {
			order.Saved = supervisor.Saved{
				Objects:        latest(scope).Objects,
				RecordRevision: record(scope).Revision,
				Identity:       teardown.Status.KubeSystemUID,
			}
			do = r.run
		}
		order.Do = func(ctx context.Context, journal *supervisor.Journal) error { return do(ctx, scope, journal) }
		orders = append(orders, order)
	}
	if task, calledFor := engine.InventoryTaskOf(teardown); calledFor {
		keep := func(ctx context.Context, journal *supervisor.Journal) error {
			return r.Inventory.Keep(ctx, teardown, func(taken v1alpha1.Inventory) {
				journal.Report(func(report *engine.Report) { report.Inventory = &taken })
			})
		}
		orders = append(orders, supervisor.Order{Task: task, Do: keep})
	}
	return orders
}

// startOnlyCleanings is for a cluster whose name may be another's by now. A cleaning goes by UID.
func startOnlyCleanings(orders []supervisor.Order) []supervisor.Order {
	for i, order := range orders {
		if order.Task.Activity != engine.Clean {
			orders[i].Do = nil
		}
	}
	return orders
}

func statusOf(scope step.Scope) v1alpha1.StepStatus {
	return engine.Find(scope.Teardown.Status, scope.Step)
}

func latest(scope step.Scope) *v1alpha1.Attempt { return engine.Latest(statusOf(scope)) }

func record(scope step.Scope) v1alpha1.Record {
	return ptr.Deref(statusOf(scope).Record.DeepCopy(), v1alpha1.Record{})
}

// run carries out an attempt or, if that has its result, the final check.
func (r *Reconciler) run(ctx context.Context, scope step.Scope, journal *supervisor.Journal) error {
	checking := latest(scope).Result != nil
	if scope.Number > engine.MaxHistory && !checking {
		if err := r.Archive.Prune(ctx, scope, statusOf(scope).Attempts); err != nil {
			logf.FromContext(ctx).Error(err, "Cannot prune logs; the next attempt tries again", "step", scope.Step.String())
		}
	}
	var result v1alpha1.Result
	policy, definition, err := r.definition(ctx, statusOf(scope))
	if apierrors.IsNotFound(err) {
		result = v1alpha1.Result{Outcome: v1alpha1.OutcomeLost, Reason: reason.SnapshotUnavailable, Message: err.Error()}
		err = nil
	} else if err == nil {
		result, err = r.Runners.Run(ctx, step.Attempt{
			Scope: scope, Definition: definition, Saved: *latest(scope), Record: record(scope), Checking: checking,
			Outputs: policy.OutputsFor(definition, scope.Teardown.Status), Journal: journal,
			OutputsAreRead: policy.ReadsOutputsOf(definition.Name),
		})
		if result.Outcome == v1alpha1.OutcomeSucceeded && result.Reason != reason.NotApplicable {
			if missing := policy.MissingOutput(definition.Name, result.Outputs); missing != "" {
				result.Outcome, result.Reason, result.Permanent = v1alpha1.OutcomeFailed, reason.OutputMissing, true
				result.Message = missing + "; " + result.Message
			}
		}
	}
	if err == nil {
		journal.Report(func(report *engine.Report) { report.Result = &result })
	}
	return err
}

// definition is the one that the step's latest attempt began with, whatever the policy says by now.
func (r *Reconciler) definition(ctx context.Context, status v1alpha1.StepStatus) (plan.Policy, v1alpha1.Step, error) {
	revision := engine.Latest(status).Revision
	policy, err := r.PolicyStore.Snapshot(ctx, status.Policy, revision)
	if err != nil {
		return policy, v1alpha1.Step{}, fmt.Errorf("the attempt's definition cannot be read: %w", err)
	}
	definition, found := policy.Step(status.Name)
	if !found {
		err = fmt.Errorf("snapshot %s has no step %s", revision, status.Name)
	}
	return policy, definition, err
}

func (r *Reconciler) clean(ctx context.Context, scope step.Scope, journal *supervisor.Journal) error {
	cleaning := step.Cleaning{Scope: scope, Definitions: r.definitions(ctx, scope), Progress: journal.Progress}
	if scope.Number > 0 {
		cleaning.Saved, cleaning.Objects, cleaning.Last = *latest(scope).Cleaning, latest(scope).Objects, isLast(scope)
	} else {
		cleaning.Saved = *scope.Teardown.Status.FinalCleaning
	}
	for {
		cleaned, err := r.Runners.Clean(ctx, cleaning)
		if err != nil {
			return err
		}
		journal.Report(func(report *engine.Report) {
			report.Cleaned, report.NoPodsLeft = cleaned.Clean, cleaned.NoPodsLeft
			report.TimedOut = report.TimedOut || !cleaned.Clean
			report.Progress, report.Problem, report.Logs = cleaned.Message, cleaned.Problem, cmp.Or(cleaned.Logs, report.Logs)
		})
		if cleaned.Clean {
			return nil
		}
		cleaning.Saved.TimedOut = true
	}
}

// isLast reports whether the attempt's cleaning may stand for the final one, which saves a status write
// before the release. Not so where there were Jobs: the final one looks for those too.
func isLast(scope step.Scope) bool {
	return latest(scope).Result.Outcome == v1alpha1.OutcomeSucceeded &&
		!slices.ContainsFunc(scope.Teardown.Status.Steps, func(other v1alpha1.StepStatus) bool {
			return plan.IDOf(other) != scope.Step && !other.Phase.Ended() || slices.ContainsFunc(other.Attempts, hasJob)
		})
}

func hasJob(attempt v1alpha1.Attempt) bool {
	return slices.ContainsFunc(attempt.Objects, func(object v1alpha1.Object) bool { return object.Kind == "Job" })
}

// definitions leaves one that cannot be read empty, because the pods have to go all the same.
func (r *Reconciler) definitions(ctx context.Context, scope step.Scope) (definitions []v1alpha1.Step) {
	for _, status := range scope.Teardown.Status.Steps {
		if len(status.Attempts) > 0 && (scope.Number == 0 || plan.IDOf(status) == scope.Step) {
			_, definition, _ := r.definition(ctx, status)
			definitions = append(definitions, definition)
		}
	}
	return definitions
}
