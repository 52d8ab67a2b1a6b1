package openstack

import (
	"context"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

const parallelLookups = 8

var (
	// A handle is a tenant's text. Only a UUID goes into a URL.
	uuid = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

	cinderDrivers = []string{csiDriver, "kubernetes.io/cinder"}
)

func (p *provider) Exists(ctx context.Context, handles []cloud.Handle) (map[cloud.Handle]bool, error) {
	existing, err := p.findLoadBalancers(ctx, handles)
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLookups)
	for _, handle := range handles {
		ours := slices.Contains(cinderDrivers, handle.Controller)
		if !slices.Contains(storageKinds, handle.Kind) || !uuid.MatchString(handle.ID) || !ours && handle.Controller != "" {
			continue
		}
		group.Go(func() error {
			exists, err := p.findDisk(ctx, handle)
			mutex.Lock()
			defer mutex.Unlock()
			if exists || ours {
				existing[handle] = exists
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return existing, nil
}

func (p *provider) findDisk(ctx context.Context, handle cloud.Handle) (bool, error) {
	places := []collection{storageOf(handle.Kind)}
	if handle.Kind == cloud.Snapshot {
		// With the parameter "type: backup", a VolumeSnapshot's handle is the ID of a backup.
		places = append(places, backups)
	}
	for _, place := range places {
		err := p.call(ctx, http.MethodGet, place.item(strings.ToLower(handle.ID), ""), nil)
		if statusOf(err) != http.StatusNotFound {
			return err == nil, err
		}
	}
	return false, nil
}

func (p *provider) findLoadBalancers(ctx context.Context, handles []cloud.Handle) (map[cloud.Handle]bool, error) {
	existing, wanted := map[cloud.Handle]bool{}, map[cloud.Handle]netip.Addr{}
	for _, handle := range handles {
		address, err := netip.ParseAddr(strings.TrimSuffix(handle.ID, proxySuffix))
		if err == nil && handle.Kind == cloud.LoadBalancer && handle.Controller == "" {
			wanted[handle] = address.Unmap()
		}
	}
	if len(wanted) == 0 {
		return existing, nil
	}
	n, err := p.readNetwork(ctx, cloud.Query{})
	if err != nil {
		return nil, err
	}
	inUse := map[netip.Addr]bool{}
	for _, lb := range n.loadBalancers {
		for _, address := range n.addressesOf(lb) {
			if parsed, err := netip.ParseAddr(address); err == nil {
				inUse[parsed] = true
			}
		}
	}
	for handle, address := range wanted {
		existing[handle] = inUse[address]
	}
	return existing, nil
}
