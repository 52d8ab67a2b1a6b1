// Package trigger is what all triggers share. A trigger knows one kind of cluster: when it is really
// being deleted, and how to hold it. It writes that into a Teardown's spec, and never runs a step.
package trigger

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/policy/policystore"
)

// Trigger is one kind of cluster.
type Trigger interface {
	// ClusterKind is the Kind.group that policies name.
	ClusterKind() string
	// Holder gives the kind of object that holds a cluster's deletion, and the finalizers that do it.
	Holder() (kind schema.GroupVersionKind, finalizers []string)
	// IsDeleting reports whether a holder's cluster is being deleted, which may be long before the holder is.
	IsDeleting(ctx context.Context, reader client.Reader, holder *metav1.PartialObjectMetadata) (bool, error)
	// Route leads into the clusters, and says where their pods run.
	Route(environment Environment) clusteraccess.Route
	// AddToManager adds the controller that holds each cluster, starts its teardown at the right moment, and
	// releases it when the Teardown has ended.
	AddToManager(ctx context.Context, mgr manager.Manager, environment Environment) error
}

// Environment is what triggers work with.
type Environment struct {
	// Client must not cache Secrets.
	Client        client.Client
	APIReader     client.Reader
	Recorder      events.EventRecorder
	Inputs        inputs.Store
	PolicyStore   *policystore.Store
	TeardownStore *TeardownStore
	Controller    controller.Options
}

var registered []Trigger

// Register adds a trigger that needs no flags. Call it from an init function.
func Register(trigger Trigger) { registered = append(registered, trigger) }

// Registered gives those triggers.
func Registered() []Trigger { return slices.Clone(registered) }
