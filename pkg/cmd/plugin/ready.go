package plugin

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

// awaitReady also waits for the Teardown itself, because a script asks just after it has created the cluster. Until
// then, the name may be that of an earlier cluster's receipt.
func (s *session) awaitReady(ctx context.Context, name string, failIfNotReady bool) error {
	seen := v1alpha1.TeardownStatus{Phase: "New", Message: "no living cluster of this name has a Teardown"}
	var teardown *v1alpha1.Teardown
	err := wait.PollUntilContextCancel(ctx, followInterval, true, func(ctx context.Context) (_ bool, err error) {
		if teardown, err = s.find(ctx, name); errors.Is(err, errNoSuchName) {
			return false, nil
		}
		return err == nil && !teardown.Status.Phase.Ended(), err
	})
	if err == nil {
		err = s.poll(ctx, teardown, func(fresh *v1alpha1.Teardown) (bool, error) {
			seen = v1alpha1.TeardownStatus{Phase: fresh.Status.Phase, Message: "its readiness has not been checked yet"}
			ready := meta.FindStatusCondition(fresh.Status.Conditions, v1alpha1.ConditionReady)
			if !fresh.Alive() {
				return false, errors.New("the cluster is being deleted, and readiness is only about a living one")
			} else if ready == nil {
				return false, nil
			}
			if seen.Message = ready.Message; ready.Status != metav1.ConditionTrue && failIfNotReady {
				return false, exitError{code: exitBlocked, status: seen}
			}
			return ready.Status == metav1.ConditionTrue, nil
		})
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return exitError{code: exitTimedOut, status: seen}
	} else if err == nil {
		_, err = fmt.Fprintln(s.Out, "Ready:", printable.Text(seen.Message))
	}
	return err
}
