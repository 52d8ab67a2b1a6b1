package openstack

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

type server struct {
	common

	Status string `json:"status"`
}

func (l *look) listMachines() (machines []provider.Resource, _ error) {
	if !l.has(nova) {
		return nil, nil
	}
	servers, err := l.servers()
	for _, server := range servers {
		if machine := server.describe(api.Machine); len(machine.Owners) > 0 && !strings.HasSuffix(server.Status, "DELETED") {
			machines = append(machines, machine)
		}
	}
	return machines, err
}

// addPlatform adds the signs of life, and what platforms make. Only a name says whose a network or a security group
// is, so this comes after the other kinds, which show what IDs there are.
func (l *look) addPlatform(listing *provider.Listing) {
	var asked sync.WaitGroup
	for _, ask := range []func() ([]common, error){l.securityGroups, l.networks, l.routers} {
		asked.Go(func() { _, _ = ask() }) // each keeps its error
	}
	machines, machinesErr := l.listMachines()
	asked.Wait()
	for _, machine := range machines {
		listing.AddSigns(api.Alive, "its machine "+machine.Name+" exists", machine.Owners...)
	}
	ids := slices.Clone(l.query.ClusterIDs)
	for _, resource := range listing.Resources {
		if len(l.query.ClusterIDs) == 0 {
			ids = append(ids, resource.ClusterIDs()...)
		}
	}
	ids = provider.SortedSet(ids)

	groups, groupsErr := l.securityGroups()
	for _, group := range platformsOf(groups, api.SecurityGroup, ids) {
		listing.AddSigns(api.Alive, "its platform still has the security group "+group.Name, group.Owners...)
		if l.query.Wants(api.SecurityGroup) && !listing.Failed(api.SecurityGroup) {
			listing.Resources = append(listing.Resources, group)
		}
	}
	networks, networksErr := l.networks()
	routers, routersErr := l.routers()
	found, networksErr := platformsOf(slices.Concat(networks, routers), api.Network, ids), cmp.Or(networksErr, routersErr, groupsErr)
	for _, network := range found {
		listing.AddSigns(api.Unsure, "the network or router "+network.ID+" has its name", network.Owners...)
	}
	if l.query.Wants(api.Network) {
		listing.Add(api.Network, found, networksErr)
	}
	listing.SignsError = cmp.Or(machinesErr, networksErr)
}

// platformsOf knows Gardener's names, which are the ID, and Cluster API's, which have the namespace before it.
func platformsOf(items []common, kind api.Kind, ids []string) (resources []provider.Resource) {
	for _, item := range items {
		name, _, _ := strings.Cut(item.Name, "-secgroup-")
		isClusterAPIs := strings.HasPrefix(name, "k8s-cluster-") || strings.HasPrefix(name, "k8s-clusterapi-cluster-")
		resource := item.describe(kind)
		for _, id := range ids {
			if item.Name == id || isClusterAPIs && strings.HasSuffix(name, "-"+id) {
				resource.Owners, resource.Platform = append(resource.Owners, id), true
			}
		}
		if resource.Platform {
			resources = append(resources, resource)
		}
	}
	return resources
}
