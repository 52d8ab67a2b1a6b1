// Package registry has one row for each cloud. Importing it links the clouds' SDKs.
package registry

import (
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/aws"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/gcp"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/openstack"
)

// Cloud is a row.
type Cloud struct {
	// Name is the value of --provider, and Title is for people.
	Name, Title string
	LogIn       provider.LogInFunc
	Makers      []provider.Maker
	// Prices is a table for package prices. It is empty for a cloud that has no list prices.
	Prices string
}

// Clouds are sorted by name.
var Clouds = []Cloud{
	{Name: "aws", Title: "AWS", LogIn: aws.LogIn, Makers: aws.Makers(), Prices: aws.Prices},
	{Name: "gcp", Title: "GCP", LogIn: gcp.LogIn, Makers: gcp.Makers(), Prices: gcp.Prices},
	{Name: "openstack", Title: "OpenStack", LogIn: openstack.LogIn, Makers: openstack.Makers()},
}

// Find gives the cloud of a name.
func Find(name string) (Cloud, bool) {
	if i := slices.IndexFunc(Clouds, func(cloud Cloud) bool { return cloud.Name == name }); i >= 0 {
		return Clouds[i], true
	}
	return Cloud{}, false
}

// Names are the values of --provider.
func Names() (names []string) {
	for _, cloud := range Clouds {
		names = append(names, cloud.Name)
	}
	return names
}
