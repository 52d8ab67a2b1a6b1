package openstack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"regexp"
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

	loadBalancers                     func() ([]loadBalancer, error)
	floatingIPs                       func() ([]floatingIP, error)
	ports                             func() ([]port, error)
	securityGroups, networks, routers func() ([]common, error)
	volumes, snapshots, backups       func() ([]disk, error)
	servers                           func() ([]server, error)
	// backends has those of the load balancers that concern the query, by ID.
	backends func() (map[string][]backend, error)
}

func once[T listed](ctx context.Context, p *project, c collection) func() ([]T, error) {
	return sync.OnceValues(func() ([]T, error) { return list[T](ctx, p, c) })
}

// unlessHidden fails if Neutron may have left the project's resources out.
func unlessHidden[T listed](l *look, ask func() ([]T, error)) func() ([]T, error) {
	return func() ([]T, error) {
		all, err := ask()
		if err == nil && len(all) == 0 {
			_, err = l.securityGroups()
		}
		return all, err
	}
}

func (p *project) newLook(ctx context.Context, query provider.Query) *look {
	l := &look{
		project: p, query: query, networks: once[common](ctx, p, networks), servers: once[server](ctx, p, servers),
		volumes: once[disk](ctx, p, volumes), snapshots: once[disk](ctx, p, snapshots), backups: once[disk](ctx, p, backups),
	}
	l.floatingIPs = unlessHidden(l, once[floatingIP](ctx, p, floatingIPs))
	l.ports = unlessHidden(l, once[port](ctx, p, ports))
	l.backends = sync.OnceValues(func() (map[string][]backend, error) { return l.findBackends(ctx) })
	l.loadBalancers = sync.OnceValues(func() ([]loadBalancer, error) {
		all, err := list[loadBalancer](ctx, p, loadBalancers)
		return slices.DeleteFunc(all, func(lb loadBalancer) bool { return lb.Status == "DELETED" }), err
	})
	l.routers = sync.OnceValues(func() ([]common, error) {
		all, err := list[common](ctx, p, routers)
		// A cloud with only provider networks has no routers.
		if statusOf(err) == http.StatusNotFound {
			return nil, nil
		}
		return all, err
	})
	// Neutron gives no error for what its policy hides. Every project has a default group, so that shows it.
	l.securityGroups = sync.OnceValues(func() ([]common, error) {
		all, err := list[common](ctx, p, securityGroups)
		if err == nil && len(all) == 0 {
			err = provider.DeniedError{
				Permission: "Neutron: the role reader",
				Err: errors.New("the policy of Neutron hides the project's resources, even its default security group; " +
					"give the user the role reader"),
			}
		}
		return all, err
	})
	return l
}

func (p *project) List(ctx context.Context, query provider.Query) provider.Listing {
	l, listing := p.newLook(ctx, query), provider.Listing{Location: p.location}
	waitForSigns := l.askForSigns()
	listing.AddEach(query, map[api.Kind]provider.Lister{
		api.LoadBalancer: l.listLoadBalancers, api.FloatingIP: l.listFloatingIPs, api.SecurityGroup: l.listSecurityGroups,
		api.Snapshot: l.listSnapshots, api.Volume: l.listVolumes, api.Backup: l.listBackups,
		api.Share: func() ([]provider.Resource, error) { return p.listShares(ctx) }, api.Machine: l.listMachines,
	})
	waitForSigns()
	l.addPlatform(&listing)
	listing.SkipOptional(query, func(failure provider.Failure) bool {
		return (failure.Kind == api.Share || failure.Kind == api.Backup) && isUnavailable(failure.Err)
	})
	if p.hasDesignate {
		listing.NotAsked = append(listing.NotAsked, "Designate: DNS records are not checked")
	}
	listing.FindAbsent(query, func(handle provider.Handle) string {
		if handle.Kind == api.Snapshot && query.Wants(api.Snapshot) && l.mayBeBackup(handle.ID) {
			return ""
		}
		return nameOf(handle)
	})
	if query.Probe {
		l.probe(&listing)
	}
	return listing
}

// probe makes the calls that a listing makes only once it has found something.
func (l *look) probe(listing *provider.Listing) {
	try := func(kind api.Kind, errs ...error) {
		if err := cmp.Or(errs...); err != nil && !listing.Failed(kind) {
			listing.Add(kind, nil, err)
		}
	}
	if l.query.Wants(api.LoadBalancer) {
		try(api.LoadBalancer, errorOf(l.floatingIPs), errorOf(l.ports))
	}
	if l.query.Wants(api.SecurityGroup) {
		try(api.SecurityGroup, errorOf(l.holders), errorOf(l.ports))
	}
}

func errorOf[T listed](ask func() ([]T, error)) error {
	_, err := ask()
	return err
}

var (
	uuid          = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	cinderDrivers = []string{csiDriver, "kubernetes.io/cinder"}
)

// nameOf gives the name under which a handle's resource would be listed. It is empty if the handle may be another
// system's.
func nameOf(handle provider.Handle) string {
	if handle.Kind != api.LoadBalancer {
		if uuid.MatchString(handle.ID) && slices.Contains(cinderDrivers, handle.Controller) {
			return handle.ID
		}
	} else if address, err := netip.ParseAddr(strings.TrimSuffix(handle.ID, proxySuffix)); err == nil && handle.Controller == "" {
		return address.Unmap().String()
	}
	return ""
}

// Search finds nothing. OpenStack has no search through all services.
func (*project) Search(context.Context, provider.Query) provider.Search { return provider.Search{} }
