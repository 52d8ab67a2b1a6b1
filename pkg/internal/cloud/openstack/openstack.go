// Package openstack lists and deletes what the OpenStack cloud controller and the Cinder CSI driver make.
package openstack

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

// provider is one project in one region.
type provider struct {
	client   *client
	location cloud.Location
	// endpoints lacks the services that the region lacks.
	endpoints map[*service]string
}

// Connect is a cloud.ConnectFunc.
func Connect(ctx context.Context, connection cloud.Connection) (cloud.Provider, error) {
	settings, err := readSettings(connection)
	if err != nil {
		return nil, err
	}
	client := newClient(settings)
	token, err := client.logIn(ctx)
	if err != nil {
		return nil, err
	}
	region, err := token.chooseRegion(settings)
	if err != nil {
		return nil, err
	}
	return &provider{
		client:    client,
		location:  cloud.Location{Account: token.Project.ID, Region: region},
		endpoints: token.findEndpoints(region, settings.endpointInterface),
	}, nil
}

func (p *provider) Location() cloud.Location { return p.location }

func (p *provider) Kinds() []cloud.Kind { return slices.Concat(networkKinds, storageKinds) }

// The kinds of one group use each other, so none of them can be judged without the others' listings.
var (
	networkKinds = []cloud.Kind{cloud.LoadBalancer, cloud.FloatingIP, cloud.SecurityGroup}
	storageKinds = []cloud.Kind{cloud.Snapshot, cloud.Volume}
)

func (p *provider) List(ctx context.Context, query cloud.Query) ([]cloud.Resource, error) {
	wanted := func(kind cloud.Kind) bool { return slices.Contains(query.Kinds, kind) }
	var network, storage []cloud.Resource
	group, ctx := errgroup.WithContext(ctx)
	if slices.ContainsFunc(networkKinds, wanted) {
		group.Go(func() (err error) {
			network, err = p.listNetwork(ctx, query)
			return err
		})
	}
	if slices.ContainsFunc(storageKinds, wanted) {
		group.Go(func() (err error) {
			storage, err = p.listStorage(ctx, query)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Concat(network, storage), func(resource cloud.Resource) bool {
		return resource.Maker == "" || !wanted(resource.Kind)
	}), nil
}

func (p *provider) Delete(ctx context.Context, resource cloud.Resource) error {
	var err error
	refusals := []int{http.StatusConflict}
	switch resource.Kind {
	case cloud.LoadBalancer:
		// The cascade takes its listeners, pools and members, as the cloud controller's own deletion does.
		err = p.call(ctx, http.MethodDelete, loadBalancers.item(resource.ID, "?cascade=true"), nil)
	case cloud.FloatingIP:
		err = p.deleteFloatingIP(ctx, resource.ID)
	case cloud.SecurityGroup:
		err = p.call(ctx, http.MethodDelete, securityGroups.item(resource.ID, ""), nil)
	case cloud.Snapshot, cloud.Volume:
		// Cinder answers 400 for what is attached, has snapshots or is in the wrong status.
		refusals = append(refusals, http.StatusBadRequest)
		err = p.call(ctx, http.MethodDelete, storageOf(resource.Kind).item(resource.ID, ""), nil)
	default:
		return fmt.Errorf("OpenStack has no %s", resource.Kind)
	}
	switch status := statusOf(err); {
	case status == http.StatusNotFound:
		return nil
	case slices.Contains(refusals, status):
		return cloud.InUseError{Cause: err.Error()}
	}
	return err
}
