// Package readiness is the controller that tells each armed Teardown whether it could run today. It has
// workers of its own, so that no check holds up a teardown that is running.
package readiness

import (
	"context"
	"slices"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloudresource"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/step"
)

const (
	workers = 8
	// firstRetry follows a fault that is new. The delay grows with the fault's age, up to the interval.
	firstRetry = 10 * time.Second
)

// Settings apply to the whole fleet.
type Settings struct {
	Interval time.Duration
	// ChecksPerSecond counts Teardowns.
	ChecksPerSecond int
}

// Reconciler keeps the Ready condition.
type Reconciler struct {
	Settings

	Client      client.Client
	Recorder    events.EventRecorder
	PolicyStore *policystore.Store
	Routes      clusteraccess.Routes
	Runners     step.Runners

	limiter *rate.Limiter
}

// AddToManager adds the controller. unended gives the Teardowns that a policy's change may concern.
func (r *Reconciler) AddToManager(mgr manager.Manager, unended handler.MapFunc) error {
	r.limiter = rate.NewLimiter(rate.Limit(r.ChecksPerSecond), r.ChecksPerSecond)
	return builder.ControllerManagedBy(mgr).
		Named("readiness").
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		For(&v1alpha1.Teardown{}, builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, destroyedChanged))).
		Watches(&v1alpha1.TeardownPolicy{}, handler.EnqueueRequestsFromMapFunc(unended),
			builder.WithPredicates(policystore.Changed)).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// destroyedChanged lets the warning about a retained disk follow the inventory.
var destroyedChanged = predicate.Funcs{UpdateFunc: func(change event.UpdateEvent) bool {
	before, after := change.ObjectOld.(*v1alpha1.Teardown), change.ObjectNew.(*v1alpha1.Teardown)
	return !slices.Equal(
		cloudresource.Destroyed(before.Spec.Cluster, before.Status),
		cloudresource.Destroyed(after.Spec.Cluster, after.Status),
	)
}}

// Reconcile writes only when the verdict has changed.
func (r *Reconciler) Reconcile(ctx context.Context, teardown *v1alpha1.Teardown) (reconcile.Result, error) {
	if !teardown.Alive() {
		return reconcile.Result{}, nil
	}
	if err := r.limiter.Wait(ctx); err != nil {
		return reconcile.Result{}, err
	}
	work, err := r.PolicyStore.Plan(ctx, teardown)
	if err != nil {
		return reconcile.Result{}, err
	}
	verdict, reached := r.check(ctx, teardown, work)
	ready, err := r.save(ctx, teardown, verdict, reached)
	switch {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: time.Second}, nil
	case err != nil || ready == nil:
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	delay := r.Interval
	if ready.Status != metav1.ConditionTrue {
		delay = min(max(time.Since(ready.LastTransitionTime.Time)/2, firstRetry), r.Interval)
	}
	return reconcile.Result{RequeueAfter: wait.Jitter(delay, 0.2)}, nil
}

// save gives the condition as it is saved, or nil if it came too late.
func (r *Reconciler) save(
	ctx context.Context, checked *v1alpha1.Teardown, ready metav1.Condition, reached bool,
) (*metav1.Condition, error) {
	teardown := &v1alpha1.Teardown{}
	err := r.Client.Get(ctx, client.ObjectKeyFromObject(checked), teardown)
	if err != nil || teardown.Generation != checked.Generation || teardown.Started() {
		return nil, err
	}
	changed := meta.SetStatusCondition(&teardown.Status.Conditions, ready)
	if reached && teardown.Status.FirstReachedAt == nil {
		teardown.Status.FirstReachedAt, changed = new(metav1.Now()), true
	}
	if changed {
		if err := r.Client.Status().Update(ctx, teardown); err != nil {
			return nil, err
		}
		if ready.Status != metav1.ConditionTrue {
			r.Recorder.Eventf(teardown, nil, corev1.EventTypeWarning, "NotReady", "Check", "%s", ready.Message)
		}
	}
	return meta.FindStatusCondition(teardown.Status.Conditions, v1alpha1.ConditionReady), nil
}
