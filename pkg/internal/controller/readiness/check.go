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

// checkTimeout is for each step.
const checkTimeout = 20 * time.Second

// check names every step that would fail. The reason is the first one's.
func (r *Reconciler) check(ctx context.Context, teardown *v1alpha1.Teardown, work plan.Plan) metav1.Condition {
	ready := metav1.Condition{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: "Ready", Message: "nothing is known that would block the teardown"}
	var cluster *reach.Cluster
	connect := sync.OnceValues(func() (_ *reach.Cluster, err error) {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		cluster, err = step.Rehearsal(teardown, plan.Step{}, nil).Connect(ctx, r.Environment.Routes)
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
	return ready
}

func (r *Reconciler) checkStep(ctx context.Context, teardown *v1alpha1.Teardown, planned plan.Step, connect func() (*reach.Cluster, error)) error {
	inside := plan.InCluster(planned.Definition)
	if planned.Hold != nil {
		return step.Fail(planned.Hold.Reason, "%s", planned.Hold.Message)
	} else if inside && teardown.Spec.Unheld != "" {
		return nil // it will not run, as the Teardown says
	} else if err := planned.Expand(teardown.Spec.Cluster); err != nil {
		return step.Fail(step.ReasonInvalidStep, "%v", err)
	}
	if shoot := teardown.Spec.Cluster.Shoot; inside && (shoot == nil || !shoot.Hibernated) {
		if err := checkAccess(ctx, planned, connect); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	found := r.Environment.Inputs.Resolve(ctx, teardown, plan.InputsOf(planned.Definition), planned.Parameters)
	if found.Problem != nil {
		return step.Fail(found.Problem.Reason, "%s", found.Problem.Message)
	}
	if plan.KindOf(planned.Definition).BuiltIn() {
		return nil
	}
	return r.Environment.DryRun(ctx, step.Rehearsal(teardown, planned, nil), found)
}

func checkAccess(ctx context.Context, planned plan.Step, connect func() (*reach.Cluster, error)) error {
	cluster, err := connect()
	if errors.Is(err, reach.ErrNoAPIServer) {
		return nil
	}
	if access := plan.WorkloadOf(planned.Definition).ClusterAccess; err == nil && access != nil {
		return workload.RequireRole(ctx, cluster, access.ClusterRole)
	}
	return err
}
