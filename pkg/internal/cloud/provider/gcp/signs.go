package gcp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// controlPlane is a cluster of GKE.
type controlPlane struct {
	Name     string `json:"name"`
	Location string `json:"location"`
}

func (p *project) listControlPlanes(ctx context.Context) ([]controlPlane, error) {
	address := gkeURL + p.path() + "/locations/-/clusters"
	return readPages(ctx, p.client, listRequest("container.clusters.list", address), plainItems[controlPlane])
}

// askForSigns starts the listings that addPlatform reads. Each keeps its own error.
func (l *look) askForSigns() (wait func()) {
	var asked sync.WaitGroup
	for _, ask := range []func() ([]item, error){l.instances, l.firewalls, l.networks, l.subnetworks} {
		asked.Go(func() { _, _ = ask() })
	}
	asked.Go(func() { _, _ = l.controlPlanes() })
	return asked.Wait
}

func (l *look) describeMachines() (map[link]provider.Resource, error) {
	instances, err := l.instances()
	machines := map[link]provider.Resource{}
	for _, instance := range instances {
		machine := l.describe(instance, api.Machine)
		// A node's network tag is what the cloud controller knows its cluster by.
		machine.Owners = provider.SortedSet(append(ownersByTags(instance.Tags), ownersByLabels(instance.Labels)...))
		machines[instance.Self] = machine
	}
	return machines, err
}

func (l *look) listMachines() ([]provider.Resource, error) {
	machines, err := l.machines()
	return slices.DeleteFunc(slices.Collect(maps.Values(machines)),
		func(machine provider.Resource) bool { return len(machine.Owners) == 0 }), err
}

// platformsName is what Gardener or Cluster API calls a firewall or a subnetwork. They outlast a hibernation.
var platformsName = regexp.MustCompile(
	`^(?:(.+)-(?:nodes|allow-internal-access|allow-health-checks)(?:-ipv6)?|allow-(.+)-(?:cluster|healthchecks))$`)

// addPlatform adds the signs of life of the whole project, and what platforms make.
func (l *look) addPlatform(listing *provider.Listing) {
	controlPlanes, gkeErr := l.controlPlanes()
	// Gardener's roles have no permission of GKE, and without that API a project has no such cluster.
	if _, denied := errors.AsType[provider.DeniedError](gkeErr); isUnavailable(gkeErr) && (!denied || !l.concernsGKE()) {
		listing.NotAsked, gkeErr = append(listing.NotAsked, gkeErr.Error()), nil
	}
	for _, plane := range controlPlanes {
		listing.AddSigns(api.Alive, "GKE has a control plane of that name in "+plane.Location, plane.Name)
	}
	machines, machinesErr := l.machines()
	for _, id := range slices.Sorted(maps.Keys(machines)) {
		listing.AddSigns(api.Alive, "its machine "+id.name()+" exists", machines[id].Owners...)
	}
	// Only a name or a tag says whose the rest is. Any firewall has tags, so they count only for a known cluster.
	ids := slices.Clone(l.query.ClusterIDs)
	for _, resource := range listing.Resources {
		if len(l.query.ClusterIDs) == 0 && resource.Kind != api.Machine {
			ids = append(ids, resource.Owners...)
		}
	}
	ids = provider.SortedSet(ids)
	isUnknown := func(id string) bool { _, found := slices.BinarySearch(ids, id); return !found }

	firewalls, firewallsErr := l.firewalls()
	subnetworks, subnetworksErr := l.subnetworks()
	networks, networksErr := l.networks()
	found := map[api.Kind][]provider.Resource{}
	for _, one := range slices.Concat(firewalls, subnetworks, networks) {
		resource, collection := l.describe(one, api.Network), one.Self.collection()
		if match := platformsName.FindStringSubmatch(one.Name); match != nil && collection != "networks" {
			resource.Owners, resource.Platform = []string{match[1] + match[2]}, true
			listing.AddSigns(
				api.Alive,
				"its platform still has the "+strings.TrimSuffix(collection, "s")+" "+one.Name,
				resource.Owners...)
		} else if collection == "networks" && !isUnknown(one.Name) {
			resource.Owners, resource.Platform = []string{one.Name}, true
			listing.AddSigns(api.Unsure, "the network "+one.Name+" has its ID", one.Name)
		} else if readName(one).maker == nil {
			resource.Owners = ownersByTags(one.TargetTags)
		}
		if collection == "firewalls" {
			resource.Kind = api.SecurityGroup
		}
		if slices.ContainsFunc(resource.Owners, func(id string) bool { return !isUnknown(id) }) {
			found[resource.Kind] = append(found[resource.Kind], resource)
		}
	}
	if l.query.Wants(api.SecurityGroup) && !listing.Failed(api.SecurityGroup) {
		listing.Add(api.SecurityGroup, found[api.SecurityGroup], nil)
	}
	if l.query.Wants(api.Network) {
		listing.Add(api.Network, found[api.Network], cmp.Or(subnetworksErr, networksErr))
	}
	l.addSignsOfDisks(listing)
	listing.SignsError = cmp.Or(machinesErr, firewallsErr, subnetworksErr, networksErr, gkeErr)
}

// concernsGKE reports whether a cluster of the query's is GKE's. Without nodes, only its control plane shows that it lives.
func (l *look) concernsGKE() bool {
	disks, _ := l.disks() // without them, no disk is deleted
	return slices.ContainsFunc(disks, func(disk item) bool {
		name := disk.Labels[gkeNameLabel]
		return name != "" && l.query.Concerns(provider.Resource{Owners: []string{name}})
	})
}

// addSignsOfDisks is for an ID that only disks have, so that no machine can show it.
func (l *look) addSignsOfDisks(listing *provider.Listing) {
	if !l.query.Wants(api.Volume) && !l.query.Wants(api.Snapshot) {
		return
	}
	disks, _ := l.disks() // without them, nothing has such an ID
	for _, disk := range disks {
		if owners := ownersByLabels(
			disk.Labels,
		); len(disk.Users) > 0 &&
			slices.Contains(owners, disk.Labels[ownershipLabel]) {
			listing.AddSigns(api.Alive, "its disk "+disk.Name+" is attached to "+disk.Users[0].name(), owners...)
		}
	}
}

// doubtNamesakes spares resources whose owner's name is used by GKE clusters in more than one of the request's
// locations.
func (l *look) doubtNamesakes(resources []provider.Resource) {
	if !l.query.Wants(api.Volume) && !l.query.Wants(api.Snapshot) {
		return
	}
	locations := map[string][]string{}
	note := func(name, location string) {
		if name != "" && location != "" && l.whyOutside(l.path()+"/locations/"+location) == "" {
			locations[name] = provider.SortedSet(append(locations[name], location))
		}
	}
	disks, _ := l.disks() // each error has failed its kind, or the signs
	instances, _ := l.instances()
	controlPlanes, _ := l.controlPlanes()
	for _, one := range slices.Concat(disks, instances) {
		note(one.Labels[gkeNameLabel], one.Labels[gkeLocationLabel])
	}
	for _, plane := range controlPlanes {
		note(plane.Name, plane.Location)
	}
	for i, resource := range resources {
		for _, id := range resource.Owners {
			if len(locations[id]) > 1 {
				resources[i].Doubt = "GKE has had a cluster " + id + " in each of " + strings.Join(locations[id], " and ")
			}
		}
	}
}
