// Package reach is how the controller gets at what is outside it: a dying cluster, which a trigger
// finds and a step uses, and addresses that somebody else has chosen.
package reach

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// ErrNoAPIServer means that it is known that the cluster has none. One that is down is another matter.
var ErrNoAPIServer = errors.New("the cluster has no API server")

// Refusal says why an address or a kubeconfig is not used. Trying again cannot help.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Func gives the way into a teardown's own cluster, or an error. It never gives another cluster's.
type Func func(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error)

// Routes holds each trigger's Func, by the kind of its holder.
type Routes map[string]Func

// Config is a Func. What it gives goes through no proxy, and to no link-local address.
func (r Routes) Config(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error) {
	route := r[teardown.Spec.Holder.Kind]
	if route == nil {
		return nil, fmt.Errorf("no trigger for %s is switched on", teardown.Spec.Holder.Kind)
	}
	config, err := route(ctx, teardown)
	if err != nil {
		return nil, err
	}
	config.Dial, config.Proxy = Dial, noProxy
	return config, nil
}
