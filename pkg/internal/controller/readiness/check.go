package readiness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step/workload"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/text"
)

// checkTimeout is for the connection, and for each step that runs pods.
const checkTimeout = 20 * time.Second

// check names every step that would fail. The reason is the first one's. reached means that the cluster answered.
func (r *Reconciler) check(ctx context.Context, teardown *v1alpha1.Teardown, work plan.Plan) (ready metav1.Condition, reached bool) {
	ready = metav1.Condition{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: "Ready", Message: "nothing is known that would block the teardown"}
	var cluster *reach.Cluster
	connect := sync.OnceValues(func() (_ *reach.Cluster, err error) {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		cluster, err = step.Rehearsal(teardown, plan.Step{}, step.ForReadiness, nil).Connect(ctx, r.Environment.Routes)
		return cluster, err
	})
	var causes []string
	failing := map[string][]string{}
	for _, planned := range work.Steps {
		err := r.checkStep(ctx, teardown, planned, connect)
		if err == nil {
			continue
		}
		if len(causes) == 0 {
			ready.Status, ready.Reason = metav1.ConditionFalse, step.FailureOf(err).Reason
		}
		cause := text.Steady(err.Error(), 400)
		if failing[cause] = append(failing[cause], planned.ID.String()); !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	if cluster != nil {
		cluster.Close()
	}
	for i, cause := range causes {
		causes[i] = fmt.Sprintf("%s would fail: %s", text.List(failing[cause]), cause)
	}
	ready.Message = text.Line(cmp.Or(strings.Join(causes, "; "), ready.Message), 1024)
	return ready, cluster != nil
}

// checkStep does for a built-in step what a plan does.
func (r *Reconciler) checkStep(ctx context.Context, teardown *v1alpha1.Teardown, planned plan.Step, connect func() (*reach.Cluster, error)) error {
	inside := plan.InCluster(planned.Definition)
	if planned.Hold != nil {
		return step.Fail(planned.Hold.Reason, "%s", planned.Hold.Message)
	} else if inside && teardown.Spec.Unheld != "" {
		return nil // it will not run, as the Teardown says
	} else if err := planned.Expand(teardown.Spec.Cluster); err != nil {
		return step.Fail(step.ReasonInvalidStep, "%v", err)
	}
	asleep := inside && teardown.Spec.Cluster.Shoot != nil && teardown.Spec.Cluster.Shoot.Hibernated
	if inside && !asleep {
		if err := checkAccess(ctx, planned, connect); err != nil {
			return err
		}
	}
	attempt := step.Rehearsal(teardown, planned, step.ForReadiness, func(string) {})
	switch {
	case !plan.KindOf(planned.Definition).BuiltIn():
		return r.checkPod(ctx, attempt)
	case asleep:
		return nil
	}
	result, err := r.Run(ctx, attempt)
	if err == nil && result.Outcome != v1alpha1.OutcomeSucceeded {
		return step.Fail(result.Reason, "%s", result.Message)
	}
	return err
}

func (r *Reconciler) checkPod(ctx context.Context, attempt step.Attempt) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	found := r.Environment.Inputs.Resolve(ctx, attempt.Teardown, plan.InputsOf(attempt.Definition), attempt.Saved.Parameters)
	if found.Problem != nil {
		return step.Fail(found.Problem.Reason, "%s", found.Problem.Message)
	}
	return r.Environment.DryRun(ctx, attempt, found)
}

func checkAccess(ctx context.Context, planned plan.Step, connect func() (*reach.Cluster, error)) error {
	cluster, err := connect()
	if errors.Is(err, step.ErrNoAPIServer) {
		return nil
	}
	if access := plan.WorkloadOf(planned.Definition).ClusterAccess; err == nil && access != nil {
		return workload.RequireRole(ctx, cluster, access.ClusterRole)
	}
	return err
}
