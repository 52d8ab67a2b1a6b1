package resource

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// read asks for the CRD first: it is marked before its objects are deleted, and stays for as long as one
// of them does.
func (r *Reconciler) read(
	ctx context.Context, key client.ObjectKey,
) (object *unstructured.Unstructured, kindDeleted bool, err error) {
	if kindDeleted, err = r.kindIsBeingDeleted(ctx); err != nil {
		return nil, false, err
	}
	object = &unstructured.Unstructured{}
	object.SetGroupVersionKind(r.Kind.GVK())
	return object, kindDeleted, r.APIReader.Get(ctx, key, object)
}

// judge gives a spec that confirms a deleted object's deletion, or has a doubt.
func (r *Reconciler) judge(
	ctx context.Context, object *unstructured.Unstructured, kindDeleted, asked bool,
) (spec v1alpha1.TeardownSpec, err error) {
	spec = r.describe(object)
	if spec.Unheld, spec.Doubt, err = r.Rules.Turn(ctx, object, asked); err != nil {
		return spec, err
	}
	spec.APIServer = r.Kind.Kubeconfig.apiServerOf(object)
	switch marker := r.Kind.Markers.find(object); {
	case kindDeleted:
		spec.Doubt = plan.Causef(reason.KindBeingDeleted,
			"CRD %s is being deleted, which deletes the objects of living clusters too", r.crdName())
	case marker != "":
		spec.Doubt = plan.Causef(reason.PausedOrMoving,
			"the object has %s, so the cluster may be paused or moving; remove that to let the teardown start", marker)
	case spec.Doubt == nil:
		spec.DeletionConfirmedAt = new(metav1.Now())
	}
	return spec, nil
}

// recheck is a trigger.Recheck.
func (r *Reconciler) recheck(ctx context.Context, teardown *v1alpha1.Teardown) error {
	object, holder := trigger.Metadata(r.Kind.GVK()), teardown.Spec.Holder
	err := r.APIReader.Get(ctx, client.ObjectKey{Namespace: holder.Namespace, Name: holder.Name}, object)
	if err != nil || object.UID == teardown.Spec.Cluster.UID {
		return client.IgnoreNotFound(err)
	}
	return r.TeardownStore.Unheld(ctx, teardown, trigger.Replaced)
}

func (r *Reconciler) crdName() string { return r.Kind.Resource + "." + r.Kind.Group }

func (r *Reconciler) kindIsBeingDeleted(ctx context.Context) (bool, error) {
	if !strings.Contains(r.Kind.Group, ".") {
		return false, nil // no CRD can have such a group
	}
	return r.kindDeleted.Do(ctx, func(ctx context.Context) (bool, error) {
		crd := trigger.Metadata(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
		err := r.APIReader.Get(ctx, client.ObjectKey{Name: r.crdName()}, crd)
		return crd.DeletionTimestamp != nil, client.IgnoreNotFound(err)
	})
}

var errNotDeleting = errors.New("the API server does not confirm that this cluster is being deleted")

// Ask is for the kind's controller, which asks whether it may delete a cluster. It reads past the cache,
// because its answer is final. The Teardown is nil if no policy applies.
func (r *Reconciler) Ask(ctx context.Context, key client.ObjectKey, uid types.UID) (*v1alpha1.Teardown, error) {
	object, kindDeleted, err := r.read(ctx, key)
	switch {
	case client.IgnoreNotFound(err) != nil:
		return nil, err
	case err != nil || object.GetUID() != uid || object.GetDeletionTimestamp() == nil:
		return nil, errNotDeleting
	}
	if marker := r.Kind.Markers.find(object); marker != "" && r.Rules.Leaves(object) {
		return nil, fmt.Errorf("the cluster seems to be moving; if it is not, remove its %s", marker)
	}
	spec, err := r.judge(ctx, object, kindDeleted, true)
	if err != nil {
		return nil, err
	}
	teardown, err := r.TeardownStore.Fresh(ctx, spec.Cluster)
	if err != nil || teardown != nil && teardown.Started() {
		return teardown, err
	}
	if teardown == nil {
		policies, err := r.PolicyStore.FreshPolicies(ctx)
		if err != nil || !anyMatches(policies, spec) {
			return nil, err
		}
	}
	return r.TeardownStore.Record(ctx, spec)
}
