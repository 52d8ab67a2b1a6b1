// Package policy is the controller that tells each TeardownPolicy whether it is valid.
package policy

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Reconciler keeps the Valid condition. It only informs: teardowns check their policies themselves.
type Reconciler struct {
	Client      client.Client
	PolicyStore *policystore.Store
	// WatchedKinds are those that have a trigger, each as Kind.group.
	WatchedKinds []string
}

// AddToManager adds the controller.
func (r *Reconciler) AddToManager(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).
		Named("policy").
		For(&v1alpha1.TeardownPolicy{}).
		Watches(&v1alpha1.TeardownPolicy{}, handler.EnqueueRequestsFromMapFunc(r.ordered),
			builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// ordered gives the policies whose validity depends on others.
func (r *Reconciler) ordered(ctx context.Context, _ client.Object) (requests []reconcile.Request) {
	policies, err := r.PolicyStore.Policies(ctx)
	if err != nil {
		logf.FromContext(ctx).Error(err, "Cannot list policies after one changed")
	}
	for _, policy := range policies {
		if len(policy.Spec.After) > 0 {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKey{Name: policy.Name}})
		}
	}
	return requests
}

// Reconcile writes only when the verdict has changed.
func (r *Reconciler) Reconcile(ctx context.Context, policy *v1alpha1.TeardownPolicy) (reconcile.Result, error) {
	others, err := r.PolicyStore.Policies(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	valid := metav1.Condition{
		Type: v1alpha1.ConditionValid, Status: metav1.ConditionTrue, ObservedGeneration: policy.Generation,
		Reason: reason.Valid, Message: phrase.Count(len(policy.Spec.Steps), "step"),
	}
	compiled := policystore.Compile(policy)
	if problem := compiled.ProblemAmong(others); problem != "" {
		valid.Status, valid.Reason, valid.Message = metav1.ConditionFalse, reason.InvalidPolicy, problem
	}
	warnings := compiled.Warnings(plan.WatchedKinds{Kinds: r.WatchedKinds})
	for i, warning := range warnings {
		warnings[i] = "warning: " + warning
	}
	valid.Message = phrase.Join(valid.Message, plan.Summarize(warnings, "warning"))
	patch := client.MergeFrom(policy.DeepCopy())
	if !meta.SetStatusCondition(&policy.Status.Conditions, valid) {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, client.IgnoreNotFound(r.Client.Status().Patch(ctx, policy, patch))
}
