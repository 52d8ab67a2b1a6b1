// Package reach is how the controller gets at what is outside it: a dying cluster, which a trigger
// finds and a step uses, and addresses that somebody else has chosen.
package reach

import (
	"context"
	"fmt"

	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Absence says that a cluster's API server, or the way to it, does not exist. One that is down is another matter.
type Absence struct {
	Detail string
	// Conclusive means that the cluster never had one, unless something shows that it did.
	Conclusive bool
}

func (a Absence) Error() string { return a.Detail }

// Refusal says why an address or a kubeconfig is not used. Trying again cannot help.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Route is a trigger's way into its clusters.
type Route interface {
	// Config is the controller's for a teardown's own cluster. It is never another cluster's.
	Config(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error)
	// Issue returns nil once the pass's Secret has a token. It can be called again.
	Issue(ctx context.Context, cluster *Cluster, pass Pass) error
	// Mount does not contact the dying cluster.
	Mount(ctx context.Context, teardown *v1alpha1.Teardown, pass Pass) (Mount, error)
}

// Routes holds each trigger's Route, by the kind of its holder.
type Routes map[string]Route

// For gives a teardown's Route. If its trigger is off, that leads nowhere.
func (r Routes) For(teardown *v1alpha1.Teardown) Route {
	if route := r[teardown.Spec.Holder.Kind]; route != nil {
		return route
	}
	return noRoute{}
}

// Connect goes through no proxy, and to no link-local address.
func (r Routes) Connect(ctx context.Context, teardown *v1alpha1.Teardown) (*Cluster, error) {
	return r.connect(ctx, teardown, rest.CopyConfig)
}

// ConnectReadOnly is Connect for whatever must change nothing.
func (r Routes) ConnectReadOnly(ctx context.Context, teardown *v1alpha1.Teardown) (*Cluster, error) {
	return r.connect(ctx, teardown, ReadOnly)
}

func (r Routes) connect(ctx context.Context, teardown *v1alpha1.Teardown, adapt func(*rest.Config) *rest.Config) (*Cluster, error) {
	config, err := r.For(teardown).Config(ctx, teardown)
	if err != nil {
		return nil, err
	}
	config.Dial, config.Proxy = Dial, noProxy
	return Connect(adapt(config))
}

type noRoute struct{ TokenIssuer }

func (noRoute) Config(_ context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error) {
	return nil, fmt.Errorf("no trigger for %s is switched on", teardown.Spec.Holder.Kind)
}
