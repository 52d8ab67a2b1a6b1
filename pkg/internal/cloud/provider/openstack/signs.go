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
	// Nova has no created_at.
	Created timestamp `json:"created"`
	Flavor  struct {
		ID string `json:"id"`
	} `json:"flavor"`
}

func (l *look) listMachines() (machines []provider.Resource, _ error) {
	if !l.has(nova) {
		return nil, nil
	}
	servers, err := l.servers()
	for _, server := range servers {
		if machine := server.describe(api.Machine); len(machine.Owners) > 0 && !strings.HasSuffix(server.Status, "DELETED") {
			machine.CreatedAt, machine.Type = server.Created.Time, server.Flavor.ID
			machines = append(machines, machine)
		}
	}
	return machines, err
}

// askForSigns starts the listings that addPlatform reads. Each keeps its own error.
func (l *look) askForSigns() (wait func()) {
	var asked sync.WaitGroup
	for _, ask := range []func() ([]common, error){l.securityGroups, l.networks, l.routers} {
		asked.Go(func() { _, _ = ask() })
	}
	asked.Go(func() { _, _ = l.listMachines() })
	asked.Go(func() { _, _ = l.backends() })
	return asked.Wait
}

// addPlatform adds the signs of life, and what platforms make. Only a name says whose a network or a security group
// is, so this comes after the other kinds, which show what IDs there are.
func (l *look) addPlatform(listing *provider.Listing) {
	machines, machinesErr := l.listMachines()
	for _, machine := range machines {
		listing.AddSigns(api.Alive, "its machine "+machine.Name+" exists", machine.Owners...)
	}
	ids := slices.Clone(l.query.ClusterIDs)
	if len(ids) == 0 {
		for _, resource := range listing.Resources {
			ids = append(ids, resource.ClusterIDs()...)
		}
	}
	ids = provider.SortedSet(ids)

	groups, groupsErr := l.securityGroups()
	for _, group := range groups {
		if owners := ownersByName(group.Name, ids); len(owners) > 0 {
			listing.AddSigns(api.Alive, "its platform still has the security group "+group.Name, owners...)
			l.addPlatforms(listing, group.describe(api.SecurityGroup), owners)
		}
	}
	l.addBalancersSigns(listing, ids)

	networks, networksErr := l.networks()
	routers, routersErr := l.routers()
	networksErr = cmp.Or(networksErr, routersErr, groupsErr)
	var found []provider.Resource
	for _, item := range slices.Concat(networks, routers) {
		network := item.describe(api.Network)
		network.Owners = provider.SortedSet(append(network.Owners, ownersByName(item.Name, ids)...))
		if network.Platform = len(network.Owners) > 0; network.Platform {
			listing.AddSigns(api.Unsure, "the network or router "+network.ID+" has its ID", network.Owners...)
			found = append(found, network)
		}
	}
	if l.query.Wants(api.Network) {
		listing.Add(api.Network, found, networksErr)
	}
	listing.SignsError = cmp.Or(machinesErr, networksErr)
}

// addBalancersSigns is for clusters whose machines have no mark. Many users may not ask Octavia, so an error is not one
// of the signs. It fails the load balancers, and those are what a living cluster would lose by default.
func (l *look) addBalancersSigns(listing *provider.Listing, ids []string) {
	all, _ := l.holders()
	backends, _ := l.backends()
	for _, lb := range all {
		name, isAPIServers := strings.CutSuffix(lb.Name, "-kubeapi")
		if owners := ownersByName(name, ids); isAPIServers && len(owners) > 0 {
			listing.AddSigns(api.Alive, "its platform still has the load balancer "+lb.Name, owners...)
			l.addPlatforms(listing, lb.describe(api.LoadBalancer), owners)
		}
		for _, backend := range backends[lb.ID] {
			if backend.node != "" {
				listing.AddSigns(api.Alive, "its machine "+backend.node+" exists", backend.ClusterIDs...)
			}
		}
	}
}

// addPlatforms lists a resource as the platform's, in the place of what the listing may have of it.
func (l *look) addPlatforms(listing *provider.Listing, resource provider.Resource, owners []string) {
	if !l.query.Wants(resource.Kind) || listing.Failed(resource.Kind) {
		return
	}
	i := slices.IndexFunc(listing.Resources, func(listed provider.Resource) bool { return listed.ID == resource.ID })
	if i < 0 {
		i, listing.Resources = len(listing.Resources), append(listing.Resources, resource)
	}
	listed := &listing.Resources[i]
	listed.Owners, listed.Platform = provider.SortedSet(append(listed.Owners, owners...)), true
}

// ownersByName knows Gardener's names, which are the ID, and Cluster API's, which have the namespace before it.
func ownersByName(name string, ids []string) (owners []string) {
	cluster, _, _ := strings.Cut(name, "-secgroup-")
	isClusterAPIs := strings.HasPrefix(name, "k8s-cluster-") || strings.HasPrefix(name, "k8s-clusterapi-cluster-")
	for _, id := range ids {
		if name == id || isClusterAPIs && strings.HasSuffix(cluster, "-"+id) {
			owners = append(owners, id)
		}
	}
	return owners
}
