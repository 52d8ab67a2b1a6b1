package resource

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/trigger"
)

// Trigger holds the objects of one kind with a finalizer.
type Trigger struct {
	Kind Kind
	// Extend, if it is set, lets another trigger add its rules before the controller starts.
	Extend func(mgr manager.Manager, reconciler *Reconciler) error
}

// ClusterKind implements trigger.Trigger.
func (t Trigger) ClusterKind() string { return t.Kind.String() }

// Holder is the cluster's own object.
func (t Trigger) Holder() (schema.GroupVersionKind, []string) { return t.Kind.GVK(), finalizers }

// IsDeleting implements trigger.Trigger.
func (Trigger) IsDeleting(_ context.Context, _ client.Reader, holder *metav1.PartialObjectMetadata) (bool, error) {
	return holder.DeletionTimestamp != nil, nil
}

// Route implements trigger.Trigger.
func (t Trigger) Route(environment trigger.Environment) clusteraccess.Route {
	return Route{
		TokenIssuer: clusteraccess.TokenIssuer{Client: environment.Client},
		Kubeconfig:  t.Kind.Kubeconfig,
		Inputs:      environment.Inputs,
	}
}
