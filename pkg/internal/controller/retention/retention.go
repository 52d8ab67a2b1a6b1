// Package retention removes old receipts and unused snapshots, so that they cannot fill etcd.
package retention

import (
	"context"
	"errors"
	"time"

	"github.com/gardener/gardener/pkg/controllerutils"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
)

const interval = time.Minute

// Sweeper is a manager.Runnable.
type Sweeper struct {
	Client      client.Client
	PolicyStore *policystore.Store
	Limits      Limits

	// unused holds the snapshots that the last sweep found unused.
	unused sets.Set[string]
}

// Start sweeps until the context ends.
func (s *Sweeper) Start(ctx context.Context) error {
	ctx = logf.IntoContext(ctx, logf.Log.WithName("retention"))
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := s.sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
			logf.FromContext(ctx).Error(err, "Sweep was incomplete")
		}
	}, interval)
	return nil
}

func (s *Sweeper) sweep(ctx context.Context, now time.Time) error {
	var teardowns v1alpha1.TeardownList
	if err := s.Client.List(ctx, &teardowns, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	var errs []error
	for _, receipt := range s.Limits.expired(teardowns.Items, now) {
		errs = append(errs, client.IgnoreNotFound(s.remove(ctx, receipt.DeepCopy())))
	}
	return errors.Join(append(errs, s.removeSnapshots(ctx, teardowns.Items))...)
}

// remove leaves the logs to the garbage collector: the Teardown owns them.
func (s *Sweeper) remove(ctx context.Context, receipt *v1alpha1.Teardown) error {
	logf.FromContext(ctx).Info("Removing receipt", "name", receipt.Name, "finishedAt", receipt.Status.FinishedAt)
	if controllerutil.ContainsFinalizer(receipt, v1alpha1.Finalizer) {
		return controllerutils.RemoveFinalizers(ctx, s.Client, receipt, v1alpha1.Finalizer)
	}
	return s.Client.Delete(ctx, receipt, client.Preconditions{UID: &receipt.UID})
}

// removeSnapshots waits for a second sweep, because a snapshot is saved before the status that names it.
func (s *Sweeper) removeSnapshots(ctx context.Context, teardowns []v1alpha1.Teardown) error {
	policies, err := s.PolicyStore.Policies(ctx)
	if err != nil {
		return err
	}
	used := revisionsOf(teardowns)
	for _, policy := range policies {
		used.Insert(policy.Revision)
	}
	var snapshots appsv1.ControllerRevisionList
	if err := s.Client.List(ctx, &snapshots, client.InNamespace(s.PolicyStore.Namespace),
		client.HasLabels{v1alpha1.LabelPolicy}); err != nil {
		return err
	}
	unusedBefore := s.unused
	s.unused = sets.New[string]()
	for _, snapshot := range snapshots.Items {
		if used.Has(snapshot.Name) {
			continue
		}
		s.unused.Insert(snapshot.Name)
		if unusedBefore.Has(snapshot.Name) {
			err = errors.Join(err, client.IgnoreNotFound(s.Client.Delete(ctx, &snapshot)))
		}
	}
	return err
}

func revisionsOf(teardowns []v1alpha1.Teardown) sets.Set[string] {
	revisions := sets.New[string]()
	for _, teardown := range teardowns {
		for _, policy := range teardown.Status.Policies {
			revisions.Insert(policy.Revision)
		}
		for _, policy := range teardown.Status.AppliedPolicies {
			revisions.Insert(policy.Revision)
		}
		for _, step := range teardown.Status.Steps {
			for _, attempt := range step.Attempts {
				revisions.Insert(attempt.Revision)
			}
		}
	}
	return revisions
}
