// Package openstack lists and deletes what the controllers of cloud-provider-openstack make.
package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
)

// project is one project in one region.
type project struct {
	client *client
	// pacer is the region's own, so that a region that is down or throttled holds up no other.
	pacer    *transport.Pacer
	location api.Location
	// endpoints lacks the services that the region lacks.
	endpoints    map[*service]string
	hasDesignate bool
}

// login is one project in all of its regions.
type login struct {
	client   *client
	settings settings
	token    token
}

// LogIn is a provider.LogInFunc.
func LogIn(ctx context.Context, connection provider.Connection) (provider.Account, error) {
	settings, err := readSettings(connection)
	if err != nil {
		return nil, err
	}
	client := newClient(settings)
	token, err := client.logIn(ctx)
	if err != nil {
		return nil, err
	}
	return &login{client: client, settings: settings, token: token}, nil
}

func (l *login) ID() string { return l.token.Project.ID }

func (l *login) Regions(context.Context) ([]string, error) {
	if regions := l.token.regions(l.settings.endpointInterface); len(regions) > 0 {
		return regions, nil
	}
	return []string{""}, nil // so that In says what the catalog lacks
}

func (l *login) In(region string) (provider.Provider, error) {
	settings := l.settings
	settings.region = cmp.Or(region, settings.region)
	region, err := l.token.chooseRegion(settings)
	if err != nil {
		return nil, err
	}
	return &project{
		client:       l.client,
		pacer:        newPacer(),
		hasDesignate: len(l.token.endpointsOf(designate, "")) > 0,
		location:     api.Location{Account: l.ID(), Region: region},
		endpoints:    l.token.findEndpoints(region, settings.endpointInterface),
	}, nil
}

func (p *project) Location() api.Location { return p.location }

func (p *project) Kinds() []api.Kind {
	kinds := []api.Kind{
		api.LoadBalancer, api.FloatingIP, api.SecurityGroup, api.Snapshot, api.Volume, api.Backup, api.Network,
	}
	if p.has(nova) {
		kinds = append(kinds, api.Machine)
	}
	if p.has(manila) {
		kinds = append(kinds, api.Share)
	}
	return kinds
}

func (p *project) Delete(ctx context.Context, resource provider.Resource) error {
	var err error
	refusals := []int{http.StatusConflict}
	switch resource.Kind {
	case api.LoadBalancer:
		// The cascade takes its listeners, pools and members, as the cloud controller's own deletion does.
		err = p.call(ctx, http.MethodDelete, loadBalancers.item(resource.ID, "?cascade=true"), nil)
	case api.FloatingIP:
		err = p.deleteFloatingIP(ctx, resource.ID)
	case api.SecurityGroup:
		err = p.call(ctx, http.MethodDelete, securityGroups.item(resource.ID, ""), nil)
	case api.Snapshot, api.Volume, api.Backup:
		// Cinder answers 400 for what is attached, has snapshots or incremental backups, or is in the wrong status.
		refusals = append(refusals, http.StatusBadRequest)
		err = p.call(ctx, http.MethodDelete, storageOf[resource.Kind].item(resource.ID, ""), nil)
	case api.Share:
		err = p.call(ctx, http.MethodDelete, shares.item(resource.ID, ""), nil)
	default:
		return fmt.Errorf("a %s is never deleted in OpenStack", resource.Kind)
	}
	switch status := statusOf(err); {
	case status == http.StatusNotFound:
		return nil
	case slices.Contains(refusals, status):
		return provider.InUseError{Cause: err.Error()}
	}
	return err
}
