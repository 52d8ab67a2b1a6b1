package resource

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reach"
)

// Kubeconfig says where a cluster's kubeconfig is: in a Secret beside it, named after it.
type Kubeconfig struct {
	// SecretSuffix follows the cluster's name. The default is -kubeconfig.
	SecretSuffix string `json:"secretSuffix"`
	// Key is value by default.
	Key string `json:"key"`
}

// Route adds the way into the clusters of a kind. A missing Secret does not show that a cluster never
// had an API server, so it is an error like any other.
func (k Kind) Route(routes reach.Routes, store inputs.Store) {
	input := plan.Input{Input: v1alpha1.Input{Name: "kubeconfig", Secret: "${cluster.name}" + cmp.Or(k.Kubeconfig.SecretSuffix, "-kubeconfig")}}
	key := cmp.Or(k.Kubeconfig.Key, "value")
	routes[k.String()] = func(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error) {
		resolved := store.Resolve(ctx, teardown, []plan.Input{input}, nil)
		if resolved.Problem != nil {
			return nil, errors.New(resolved.Problem.Message)
		}
		secret := resolved.Found[0]
		if len(secret.Data[key]) == 0 {
			return nil, fmt.Errorf("there is nothing under the key %s in Secret %s", key, secret.Key)
		}
		config, err := reach.FromKubeconfig(secret.Data[key])
		if err != nil {
			return nil, fmt.Errorf("the kubeconfig in Secret %s: %w", secret.Key, err)
		}
		return config, nil
	}
}
