package gcp

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// targetsOf gives the machines to which a part sends traffic. A pool still names those that have gone.
func (g *balancerGraph) targetsOf(ctx context.Context, part item) (targets []provider.Target, _ error) {
	machines, _ := g.machines() // the graph is not made without them
	for reached := []item{part}; len(reached) > 0; reached = reached[1:] {
		members, err := g.membersOf(ctx, reached[0])
		if err != nil {
			return nil, err
		}
		for _, id := range members {
			if machine, exists := machines[id]; exists {
				targets = append(targets, provider.Target{ID: machine.ID, ClusterIDs: machine.Owners})
			}
		}
		for _, used := range slices.Compact(slices.Sorted(slices.Values(reached[0].uses()))) {
			reached = append(reached, g.byID[used])
		}
	}
	return targets, nil
}

type member struct {
	Instance link `json:"instance"`
	Endpoint struct {
		// Instance may be only a name.
		Instance link `json:"instance"`
	} `json:"networkEndpoint"`
}

func (g *balancerGraph) membersOf(ctx context.Context, part item) ([]link, error) {
	ask := request{method: http.MethodPost, url: computeURL + string(part.Self), body: []byte("{}")}
	switch known, asked := g.members[part.Self]; {
	case asked:
		return known, nil
	case part.Self.collection() == instanceGroups:
		ask.permission, ask.url = "compute.instanceGroups.list", ask.url+"/listInstances"
	case part.Self.collection() == endpointGroups && levelOf(part.Self) == "zone":
		ask.permission, ask.url = "compute.networkEndpointGroups.get", ask.url+"/listNetworkEndpoints"
	default:
		return part.Instances, nil
	}
	members, err := readPages(ctx, g.client, ask, plainItems[member])
	if r, _ := errors.AsType[refusal](err); r.status == http.StatusNotFound {
		err = nil // it has gone since the listing
	}
	var machines []link
	for _, one := range members {
		machines = append(machines, one.Instance, link(part.Self.scope()+"/instances/"+one.Endpoint.Instance.name()))
	}
	g.members[part.Self] = machines
	return machines, err
}
