// Package makers compares teardown-cloud with the controllers that made a cluster's resources: the cloud controller,
// the EBS CSI driver and external-dns. Their own deletion says what the account should look like afterwards.
//
// This package links none of them. Its test replays their recorded calls, and the module test/suite/makers runs them.
package makers

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/awscloud"
	"github.com/cluster-teardown/gardener-extension-teardown/test/framework/recordingfile"
)

// Domain is the name of the hosted zone.
const Domain = "example.com"

// Site is an account that is ready for a case's makers.
type Site struct {
	*awscloud.Account

	// Pools are by the cluster's ID.
	Pools        map[string]awscloud.NodePool
	Placeholders awscloud.Placeholders

	t    *testing.T
	zone string
}

// Maker creates the resources of a case's clusters. The function that it returns deletes those of the first cluster.
type Maker func(t *testing.T, site *Site, c Case) (deleteAll func())

// NewSite makes an account with a hosted zone, and with a node for each cluster.
func NewSite(t *testing.T, mock *awscloud.Cloud, c Case) *Site {
	s := &Site{Account: mock.NewAccount(func(err error) { t.Error(err) }), Pools: map[string]awscloud.NodePool{}, t: t}
	s.SupportControllers()
	s.zone = s.PlantZone(Domain, false)
	s.PlantRecords(s.zone, awscloud.Record{Name: "manual." + Domain, Type: "A", Values: []string{"192.0.2.99"}})
	s.Placeholders = awscloud.Placeholders{"{zone}": s.zone}
	for i, cluster := range c.Clusters {
		pool := s.PlantNodePool(cluster.ID, i)
		s.Pools[cluster.ID], s.Placeholders["{vpc}"] = pool, pool.VPC
		for name, id := range map[string]string{"subnet": pool.Subnet, "group": pool.SecurityGroup, "node": pool.Instance} {
			s.Placeholders[fmt.Sprintf("{%s-of-%s}", name, cluster.ID)] = id
		}
	}
	return s
}

// State has an account's resources by "Kind name".
type State map[string]awscloud.Resource

// State reads the account without the product's code.
func (s *Site) State() State {
	state := State{}
	for _, resource := range s.Account.State(s.zone) {
		key := resource.Kind + " " + resource.Name
		if _, taken := state[key]; taken {
			s.t.Errorf("two resources are called %s, so the comparison would miss one", key)
		}
		state[key] = resource
	}
	return state
}

// Details is the part of a state that is equal in two accounts with the same resources.
func (s State) Details() map[string]string {
	details := map[string]string{}
	for key, resource := range s {
		details[key] = resource.Detail
	}
	return details
}

func (s State) keys() []string { return slices.Sorted(maps.Keys(s)) }

// Recording has the calls with which the makers changed the account in one case.
type Recording struct {
	Creation []awscloud.RecordedCall `json:"creation"`
	Deletion []awscloud.RecordedCall `json:"deletion"`
}

// Replay is a maker that repeats the recordings in a directory.
func Replay(dir string) Maker {
	return func(t *testing.T, site *Site, c Case) func() {
		recording := recordingfile.Load[Recording](t, dir, c.Name)
		site.Replay(recording.Creation, site.Placeholders)
		return func() { site.Replay(recording.Deletion, site.Placeholders) }
	}
}
