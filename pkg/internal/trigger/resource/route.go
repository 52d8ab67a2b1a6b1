package resource

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/clusteraccess"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/inputs"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/plan"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Kubeconfig says where a cluster's kubeconfig is: in a Secret beside it, named after it.
type Kubeconfig struct {
	// SecretSuffix follows the cluster's name. The default is -kubeconfig.
	SecretSuffix string `json:"secretSuffix"`
	// Key is value by default.
	Key string `json:"key"`
	// InitializedField is the dotted path of a field that is set once the cluster has had an API server.
	InitializedField string `json:"initializedField"`
}

func (k Kubeconfig) apiServerOf(object *unstructured.Unstructured) v1alpha1.APIServerState {
	switch {
	case k.InitializedField == "":
		return ""
	case isSet(object, k.InitializedField):
		return v1alpha1.APIServerStarted
	}
	return v1alpha1.APIServerNeverStarted
}

// Route is the way into the clusters of a kind.
type Route struct {
	clusteraccess.TokenIssuer
	clusteraccess.InWorkNamespace

	Kubeconfig Kubeconfig
	Inputs     inputs.Store
}

// Config does not take a missing Secret for proof that the cluster never had an API server.
func (r Route) Config(ctx context.Context, teardown *v1alpha1.Teardown) (*rest.Config, error) {
	input := plan.Input{
		Input: v1alpha1.Input{
			Name: "kubeconfig", Secret: "${cluster.name}" + cmp.Or(r.Kubeconfig.SecretSuffix, "-kubeconfig"),
		},
		Key: cmp.Or(r.Kubeconfig.Key, "value"),
	}
	resolved := r.Inputs.Resolve(ctx, teardown, []plan.Input{input}, nil)
	if resolved.Problem != nil && resolved.Problem.Reason == reason.InputMissing {
		return nil, clusteraccess.Absence{Detail: resolved.Problem.Message}
	} else if resolved.Problem != nil {
		return nil, errors.New(resolved.Problem.Message)
	}
	secret := resolved.Found[0]
	config, err := clusteraccess.FromKubeconfig(secret.Data[input.Key])
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig in Secret %s: %w", secret.Key, err)
	}
	return config, nil
}
