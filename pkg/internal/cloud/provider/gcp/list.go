package gcp

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// look is one listing while it is made. Each collection is asked for once, and only if a kind needs it.
type look struct {
	*project

	query provider.Query

	instances, disks, instantSnapshots, snapshots, images func() ([]item, error)
	firewalls, routes, networks, subnetworks, parts       func() ([]item, error)
	controlPlanes                                         func() ([]controlPlane, error)
	// machines have their IDs as keys.
	machines func() (map[link]provider.Resource, error)
	// balancers has all kinds that a load balancer consists of.
	balancers func() ([]provider.Resource, error)
}

func (p *project) newLook(ctx context.Context, query provider.Query) *look {
	once := func(collection string) func() ([]item, error) {
		return sync.OnceValues(func() ([]item, error) { return p.listCollection(ctx, collection) })
	}
	l := &look{
		project: p, query: query, instances: once("instances"), disks: once("disks"), snapshots: once("snapshots"),
		instantSnapshots: once("instantSnapshots"), images: once("images"), firewalls: once("firewalls"),
		routes: once("routes"), networks: once("networks"), subnetworks: once("subnetworks"),
	}
	l.parts = sync.OnceValues(func() ([]item, error) { return p.listParts(ctx) })
	l.controlPlanes = sync.OnceValues(func() ([]controlPlane, error) { return p.listControlPlanes(ctx) })
	l.machines = sync.OnceValues(l.describeMachines)
	l.balancers = sync.OnceValues(func() ([]provider.Resource, error) { return l.describeBalancers(ctx) })
	return l
}

func (p *project) List(ctx context.Context, query provider.Query) provider.Listing {
	l, listing := p.newLook(ctx, query), provider.Listing{Location: p.location}
	listers := map[api.Kind]provider.Lister{
		api.Route: l.listRoutes, api.Volume: l.listDisks, api.Snapshot: l.listSnapshots, api.Machine: l.listMachines,
		api.Share:  func() ([]provider.Resource, error) { return p.listFilestore(ctx, api.Share) },
		api.Backup: func() ([]provider.Resource, error) { return p.listFilestore(ctx, api.Backup) },
		api.DNSRecord: func() (records []provider.Resource, err error) {
			records, listing.Zones, err = l.listRecords(ctx)
			return records, err
		},
	}
	for _, kind := range []api.Kind{api.LoadBalancer, api.LoadBalancerPart, api.FloatingIP, api.SecurityGroup} {
		listers[kind] = func() ([]provider.Resource, error) {
			all, err := l.balancers()
			return slices.DeleteFunc(slices.Clone(all), func(r provider.Resource) bool { return r.Kind != kind }), err
		}
	}
	waitForSigns := l.askForSigns()
	listing.AddEach(query, listers)
	waitForSigns()
	l.addPlatform(&listing)
	l.doubtNamesakes(listing.Resources)
	// Few projects have Filestore. If the cluster has used it, it has to be checked.
	usesFilestore := slices.ContainsFunc(
		query.Handles,
		func(h provider.Handle) bool { return h.Controller == filestoreDriver },
	)
	listing.SkipOptional(query, func(failure provider.Failure) bool {
		return (failure.Kind == api.Share || failure.Kind == api.Backup) && !usesFilestore && isUnavailable(failure.Err)
	})
	listing.FindAbsent(query, func(handle provider.Handle) string { return l.nameOf(handle, &listing) })
	listing.NotAsked = append(listing.NotAsked, neverListed(query)...)
	return listing
}

// neverListed names where else resources of the query's kinds can be.
func neverListed(query provider.Query) (places []string) {
	if query.Wants(api.SecurityGroup) {
		places = append(places, "SecurityGroup: the host project of a Shared VPC")
	}
	if query.Wants(api.Snapshot) {
		places = append(places, "Snapshot: regional snapshots")
	}
	return places
}

// nameOf gives the name under which a handle's resource would be listed. It is empty if the handle may be another
// system's or another project's, or if the listing cannot tell.
func (l *look) nameOf(handle provider.Handle, listing *provider.Listing) string {
	isOwn := strings.HasPrefix(handle.ID, l.path()+"/")
	switch {
	case handle.Kind == api.LoadBalancer:
		isGoogles := handle.Controller == "" || strings.Contains(handle.Controller, "gke.")
		if address, err := netip.ParseAddr(handle.ID); err == nil && isGoogles {
			return address.String()
		}
	case handle.Controller == diskDriver && isOwn && !strings.Contains(handle.ID, "/zones/multi-zone/"):
		return handle.ID
	case handle.Controller == filestoreDriver && (isOwn || strings.HasPrefix(handle.ID, "modeinstance/")):
		kind := map[api.Kind]api.Kind{api.Volume: api.Share, api.Snapshot: api.Backup}[handle.Kind]
		isListed := slices.ContainsFunc(listing.Resources, func(r provider.Resource) bool {
			return r.ID == handle.ID ||
				slices.ContainsFunc(r.Addresses, func(own string) bool { return strings.EqualFold(own, handle.ID) })
		})
		if l.query.Wants(kind) && !listing.Failed(kind) && !isListed {
			return handle.ID
		}
	}
	return ""
}
