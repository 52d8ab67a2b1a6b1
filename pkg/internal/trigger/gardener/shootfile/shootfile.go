// Package shootfile reads a Shoot's manifest, for a plan that has no seed to ask.
package shootfile

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

// Kind is that of a Shoot in a Teardown.
const Kind = "Shoot.core.gardener.cloud"

// shoot is the part of one that a plan depends on. Gardener's own type would double the plugin's size.
type shoot struct {
	Spec struct {
		Provider struct {
			Type    string
			Workers []struct{}
		}
		Region     string
		Purpose    string
		Extensions []struct {
			Type           string
			ProviderConfig json.RawMessage
		}
		Resources []struct {
			Name        string
			ResourceRef struct{ Kind, Name string }
		}
	}
	Status struct{ TechnicalID string }
}

// Describe adds to a cluster what its manifest in JSON says, and gives the config of this extension.
func Describe(encoded []byte, cluster *v1alpha1.Cluster) (config []byte, _ error) {
	var decoded shoot
	err := json.Unmarshal(encoded, &decoded)
	cluster.Shoot = &v1alpha1.Shoot{
		TechnicalID: cmp.Or(decoded.Status.TechnicalID,
			"shoot--"+strings.TrimPrefix(cluster.Namespace, "garden-")+"--"+cluster.Name),
		Provider:   decoded.Spec.Provider.Type,
		Region:     decoded.Spec.Region,
		Workerless: len(decoded.Spec.Provider.Workers) == 0,
		// That is Gardener's default.
		Purpose: cmp.Or(decoded.Spec.Purpose, "evaluation"),
	}
	for _, resource := range decoded.Spec.Resources {
		cluster.Shoot.Resources = append(cluster.Shoot.Resources,
			v1alpha1.ShootResource{Name: resource.Name, Kind: resource.ResourceRef.Kind, Copy: resource.ResourceRef.Name})
	}
	for _, extension := range decoded.Spec.Extensions {
		if extension.Type == v1alpha1.ExtensionType {
			config = extension.ProviderConfig
		}
	}
	return config, err
}
