package cloud

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

var modelRegions = []string{"north", "south"}

// state is the truth about a cluster.
type state string

const (
	running state = "runs"
	// A hibernated cluster has no machine. With asleep, its platform leaves only a network too.
	hibernated, asleep  state = "hibernates", "sleeps with only a network"
	dead, halfDestroyed state = "dies", "dies and leaves its network"
)

type cluster struct {
	id    string
	place api.Location
	state state
}

func (c *cluster) exists() bool { return c.state != dead && c.state != halfDestroyed }

// resource is something in a cloud, with the truth about it. The tool is shown only the embedded part.
type resource struct {
	provider.Resource

	maker *cluster
	gone  bool
	// wanted says why somebody has come to need it.
	wanted string
}

// organisation is all accounts. A profile is named after its account.
type organisation struct {
	t *testing.T

	mutex     sync.Mutex
	clusters  []*cluster
	resources []*resource
	denied    api.Location
	// onDelete is told before a resource goes.
	onDelete func(*resource)
}

func (o *organisation) logIn(_ context.Context, connection provider.Connection) (provider.Account, error) {
	return place{o, api.Location{Account: connection.Profile}}, nil
}

// place is an account, or one of its regions.
type place struct {
	*organisation

	location api.Location
}

func (p place) ID() string                              { return p.location.Account }
func (place) Regions(context.Context) ([]string, error) { return slices.Clone(modelRegions), nil }
func (p place) Location() api.Location                  { return p.location }
func (place) Kinds() []api.Kind                         { return []api.Kind{api.LoadBalancer, api.Volume} }

func (p place) In(region string) (provider.Provider, error) {
	p.location.Region = region
	return p, nil
}

func (p place) List(_ context.Context, query provider.Query) provider.Listing {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	listing := provider.Listing{Location: p.location}
	if p.location == p.denied {
		listing.SignsError = provider.DeniedError{Permission: "list", Err: errors.New("denied by a policy")}
		for _, kind := range query.Kinds {
			listing.Add(kind, nil, listing.SignsError)
		}
		return listing
	}
	signs := map[state]api.Life{running: api.Alive, hibernated: api.Alive, asleep: api.Unsure, halfDestroyed: api.Unsure}
	for _, c := range p.clusters {
		if life := signs[c.state]; life != "" && c.place == p.location {
			listing.AddSigns(life, "it has a sign", c.id)
		}
	}
	for _, r := range p.resources {
		if !r.gone && r.maker.place == p.location && query.Concerns(r.Resource) {
			listing.Resources = append(listing.Resources, r.Resource)
		}
	}
	return listing
}

func (place) Search(context.Context, provider.Query) provider.Search { return provider.Search{} }

func (p place) Delete(_ context.Context, target provider.Resource) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, r := range p.resources {
		if r.ID == target.ID && r.maker.place == p.location && !r.gone {
			p.onDelete(r)
			r.gone = true
		}
	}
	return nil
}
