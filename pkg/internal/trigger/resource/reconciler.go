// Package resource is the trigger for any kind of cluster that a finalizer can hold.
package resource

import (
	"context"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/freshread"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// Reconciler holds the clusters of one kind while a policy matches them.
type Reconciler struct {
	trigger.Environment

	Kind  Kind
	Rules Rules

	// left holds, by their keys, the UIDs of objects that have just gone while their clusters live on.
	left sync.Map
	// told holds a lastEvent by the key of each object that is being deleted.
	told sync.Map

	kindDeleted freshread.Shared[bool]
}

// Reconcile arms a living cluster, and starts and releases a dying one.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key, object := request.NamespacedName, trigger.Metadata(r.Kind.GVK())
	if err := r.Client.Get(ctx, key, object); apierrors.IsNotFound(err) {
		r.told.Delete(key)
		return reconcile.Result{}, r.handleUnheld(ctx, key, nil)
	} else if err != nil {
		return reconcile.Result{}, err
	}
	if err := r.follow(ctx, key, object); err != nil || object.DeletionTimestamp == nil {
		return reconcile.Result{}, err
	}
	teardowns, err := r.TeardownStore.HeldBy(ctx, r.holder(key))
	for _, teardown := range teardowns {
		if teardown.Spec.Cluster.UID == object.UID && !teardown.Status.Phase.Ended() {
			return reconcile.Result{RequeueAfter: r.tellOwner(object, &teardown)}, nil
		}
	}
	return reconcile.Result{}, err
}

func (r *Reconciler) follow(ctx context.Context, key client.ObjectKey, object *metav1.PartialObjectMetadata) error {
	if r.Rules.Leaves(object) {
		// The cluster lives on elsewhere, so it may go unless its teardown has started.
		spec := r.describe(object)
		teardown, err := r.TeardownStore.Fresh(ctx, spec.Cluster)
		if err != nil {
			return err
		}
		if teardown == nil || !teardown.Started() {
			return r.disarmAndRelease(ctx, object, spec)
		}
	}

	if err := r.handleUnheld(ctx, key, object); err != nil || isReleased(object) {
		return err
	}
	if object.DeletionTimestamp == nil {
		return r.arm(ctx, object)
	}
	return r.tearDown(ctx, object)
}

// handleUnheld deals with the Teardowns of this name that the present object, which may be nil, does not hold.
func (r *Reconciler) handleUnheld(
	ctx context.Context, key client.ObjectKey, present *metav1.PartialObjectMetadata,
) error {
	teardowns, err := r.TeardownStore.HeldBy(ctx, r.holder(key))
	left, _ := r.left.Load(key)
	for _, teardown := range teardowns {
		switch {
		case err != nil:
		case left == teardown.Spec.Cluster.UID && !teardown.Started():
			err = r.TeardownStore.Disarm(ctx, &teardown)
		case present != nil && present.UID != teardown.Spec.Cluster.UID:
			err = r.TeardownStore.Unheld(ctx, &teardown, trigger.Replaced)
		case present != nil && !isReleased(present):
		case trigger.IsPastFirstStage(&teardown):
			err = r.TeardownStore.SaveSecondHold(ctx, &teardown, lostSecondHold)
		default:
			err = r.TeardownStore.Unheld(ctx, &teardown, trigger.Vanished)
		}
	}
	if err == nil {
		r.left.CompareAndDelete(key, left)
	}
	return err
}

// arm adds the finalizer first, so that no armed Teardown ever promises a hold that is not there.
func (r *Reconciler) arm(ctx context.Context, object *metav1.PartialObjectMetadata) error {
	spec := r.describe(object)
	covered, err := r.isCovered(ctx, spec)
	switch {
	case err != nil:
		return err
	case !covered:
		return r.disarmAndRelease(ctx, object, spec)
	}
	policies, err := r.PolicyStore.Policies(ctx)
	if err != nil {
		return err
	}
	// The second finalizer stays when its policy goes, because that policy may still run if the cluster goes with it.
	if anyMatches(slices.DeleteFunc(slices.Clone(policies), func(p plan.Policy) bool { return !p.HasLateStep() }), spec) {
		err = r.hold(ctx, object, finalizers...)
	} else {
		err = r.hold(ctx, object, v1alpha1.Finalizer)
	}
	if spec.SecondHold = secondHoldOf(object); err == nil {
		spec.Unheld, err = r.Rules.Unheld(ctx, object)
	}
	if err == nil {
		_, err = r.TeardownStore.Record(ctx, spec)
	}
	return client.IgnoreNotFound(err)
}

// disarmAndRelease is for a cluster that no policy has matched for a while, or that leaves.
func (r *Reconciler) disarmAndRelease(
	ctx context.Context, object *metav1.PartialObjectMetadata, spec v1alpha1.TeardownSpec,
) error {
	if known, err := r.TeardownStore.HeldBy(ctx, spec.Holder); err != nil || len(known) == 0 && !isHeld(object) {
		return err
	}
	if err := r.TeardownStore.DisarmCluster(ctx, spec.Cluster); err != nil {
		return err
	}
	return r.release(ctx, object, finalizers...)
}

func (r *Reconciler) tearDown(ctx context.Context, object *metav1.PartialObjectMetadata) error {
	spec := r.describe(object)
	known, err := r.TeardownStore.HeldBy(ctx, spec.Holder)
	if err != nil {
		return err
	}
	hasStarted := func(t v1alpha1.Teardown) bool { return t.Spec.Cluster.UID == object.UID && t.Started() }
	if !slices.ContainsFunc(known, hasStarted) {
		// Only a read past the cache shows that the object's deletion is the cluster's.
		fresh, kindDeleted, err := r.read(ctx, client.ObjectKeyFromObject(object))
		if err != nil || fresh.GetUID() != object.UID || !isHeld(fresh) {
			return client.IgnoreNotFound(err)
		}
		if spec, err = r.judge(ctx, fresh, kindDeleted, false); err != nil {
			return err
		}
	}
	if spec.Doubt != nil && spec.Doubt.Reason != reason.AwaitingTurn {
		if covered, err := r.isCovered(ctx, spec); err != nil {
			return err
		} else if !covered {
			return r.disarmAndRelease(ctx, object, spec)
		}
	}
	teardown, err := r.TeardownStore.Record(ctx, spec)
	if err != nil {
		return err
	}
	return r.followTeardown(ctx, object, teardown)
}

// followTeardown releases each hold of a deleted object when its stage has ended.
func (r *Reconciler) followTeardown(
	ctx context.Context, object *metav1.PartialObjectMetadata, teardown *v1alpha1.Teardown,
) error {
	if teardown.Status.Phase.Ended() {
		return r.release(ctx, object, finalizers...)
	}
	if teardown.Started() && !trigger.FirstHoldMayGo(teardown) {
		return client.IgnoreNotFound(r.Rules.FollowHold(ctx, object, teardown))
	}
	if !trigger.IsPastFirstStage(teardown) {
		return nil
	}
	if err := r.release(ctx, object, v1alpha1.Finalizer); err != nil {
		return err
	}
	return r.followInfrastructure(ctx, object, teardown)
}

// isCovered reports whether a policy matches the cluster, or its Teardown still remembers one that did.
func (r *Reconciler) isCovered(ctx context.Context, spec v1alpha1.TeardownSpec) (bool, error) {
	policies, err := r.PolicyStore.Policies(ctx)
	if err != nil || anyMatches(policies, spec) {
		return true, err
	}
	known, err := r.TeardownStore.HeldBy(ctx, spec.Holder)
	return slices.ContainsFunc(known, func(teardown v1alpha1.Teardown) bool {
		// Without a phase, the cache may lack the status that remembers it.
		return teardown.Spec.Cluster.UID == spec.Cluster.UID &&
			(teardown.Status.Phase == "" || len(teardown.Status.Plan)+len(teardown.Status.AppliedPolicies) > 0)
	}), err
}

func anyMatches(policies []plan.Policy, spec v1alpha1.TeardownSpec) bool {
	return slices.ContainsFunc(policies, func(policy plan.Policy) bool { return policy.Matches(spec) })
}

func (r *Reconciler) describe(object client.Object) v1alpha1.TeardownSpec {
	cluster := v1alpha1.Cluster{
		Kind:              r.Kind.String(),
		Namespace:         object.GetNamespace(),
		Name:              object.GetName(),
		UID:               object.GetUID(),
		Labels:            object.GetLabels(),
		CreationTimestamp: trigger.CreationOf(object),
		DeletionTimestamp: object.GetDeletionTimestamp(),
	}
	config := object.GetAnnotations()[v1alpha1.AnnotationConfig]
	spec := trigger.Describe(cluster, r.holder(client.ObjectKeyFromObject(object)), []byte(config),
		"annotation "+v1alpha1.AnnotationConfig)
	spec.SecondHold = secondHoldOf(object)
	return spec
}

func (r *Reconciler) holder(key client.ObjectKey) v1alpha1.Holder {
	return v1alpha1.Holder{Kind: r.Kind.String(), Namespace: key.Namespace, Name: key.Name}
}
