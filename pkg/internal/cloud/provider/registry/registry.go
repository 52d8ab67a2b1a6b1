// Package registry has one row for each cloud. Importing it links the clouds' SDKs.
package registry

import (
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/aws"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider/openstack"
)

// Cloud is a row.
type Cloud struct {
	// Name is the value of --provider, and Title is for people.
	Name, Title string
	Connect     provider.ConnectFunc
	Makers      []provider.Maker
}

// Clouds are sorted by name.
var Clouds = []Cloud{
	{Name: "aws", Title: "AWS", Connect: aws.Connect, Makers: aws.Makers()},
	{Name: "openstack", Title: "OpenStack", Connect: openstack.Connect, Makers: openstack.Makers()},
}

// Find gives the cloud of a name.
func Find(name string) (Cloud, bool) {
	if i := slices.IndexFunc(Clouds, func(cloud Cloud) bool { return cloud.Name == name }); i >= 0 {
		return Clouds[i], true
	}
	return Cloud{}, false
}

// Names is for messages.
func Names() string {
	var names []string
	for _, cloud := range Clouds {
		names = append(names, cloud.Name)
	}
	return strings.Join(names, ", ")
}
