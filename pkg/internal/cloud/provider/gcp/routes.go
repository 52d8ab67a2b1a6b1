package gcp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	routeDescription = "k8s-node-route"
	// maxRouteID is how much of a cluster's ID the name of a route has.
	maxRouteID = 26
)

// routeName ends with the UID of the Node.
var routeName = regexp.MustCompile(`^(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func (l *look) listRoutes() (resources []provider.Resource, _ error) {
	routes, routesErr := l.routes()
	machines, machinesErr := l.machines()
	for _, route := range routes {
		if route.Description != routeDescription {
			continue
		}
		resource := l.describe(route, api.Route)
		resource.Maker, resource.MadeFor = routeMaker, route.NextHopInstance.name()
		machine, exists := machines[route.NextHopInstance]
		if exists {
			resource.Targets = []provider.Target{{ID: machine.ID, ClusterIDs: machine.Owners}}
		}
		resource.Owners, resource.Doubt = l.ownersOfRoute(route, machine)
		resource.Doubt = cmp.Or(l.whyOutside(string(route.NextHopInstance)), resource.Doubt)
		resources = append(resources, resource)
	}
	return resources, cmp.Or(routesErr, machinesErr)
}

// ownersOfRoute never takes the start of an ID for the ID. The route's machine or its network has to give the rest.
func (l *look) ownersOfRoute(route item, machine provider.Resource) (owners []string, doubt string) {
	match := routeName.FindStringSubmatch(route.Name)
	if match != nil && len(match[1]) < maxRouteID {
		// GKE's routes begin as its nodes' tags do.
		if ofGKE := gkeTag.FindStringSubmatch(match[1] + "-node"); ofGKE != nil {
			return ofGKE[1:], gkeDoubt
		}
		return match[1:], ""
	}
	fitting := func(ids ...string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			return !strings.HasPrefix(route.Name, id[:min(len(id), maxRouteID)]+"-") || match != nil && len(id) < maxRouteID
		})
	}
	witnesses := []string{route.Network.name()}
	if machine.ID != "" {
		witnesses = machine.Owners
	}
	if owners = fitting(witnesses...); match != nil && (len(owners) > 0 || machine.ID != "") {
		return owners, ""
	}
	return fitting(l.query.ClusterIDs...), "its name shows only the start of a cluster's ID"
}
