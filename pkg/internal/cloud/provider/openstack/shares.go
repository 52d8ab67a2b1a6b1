package openstack

import (
	"context"
	"slices"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	shareClusterKey  = "manila.csi.openstack.org/cluster"
	shareDescription = "provisioned-by=manila.csi.openstack.org"
)

type share struct {
	common

	Status string `json:"status"`
	Size   int64  `json:"size"`
	Type   string `json:"share_type"`
}

func (p *project) listShares(ctx context.Context) (resources []provider.Resource, _ error) {
	all, err := list[share](ctx, p, shares)
	for _, share := range all {
		resources = append(resources, share.resource())
	}
	return resources, err
}

func (s share) resource() provider.Resource {
	resource := s.describe(api.Share)
	resource.Size, resource.Type = s.Size, s.Type
	if id := s.Metadata[shareClusterKey]; id != "" {
		resource.Owners = provider.SortedSet(append(resource.Owners, id))
	}
	// An ID that only a platform has written is not the driver's word.
	if s.Description == shareDescription && (s.Metadata[shareClusterKey] != "" || !resource.Platform) {
		resource.Maker, resource.MadeFor = shareMaker, s.Name
	}
	// The driver gives a share the name of its PersistentVolume.
	object := s.Metadata[persistentVolumeKey]
	hasDriversName := object == s.Name && object != "" || object == "" && driversName.MatchString(s.Name)
	if resource.Maker != nil && resource.Doubt == "" && !hasDriversName {
		resource.Doubt = "its name is not one that " + manilaDriver + " gives, so it may be a copy"
	}
	if s.Status == "deleting" {
		resource.Deleting = true
	} else if !slices.Contains([]string{"available", "error", "inactive"}, s.Status) {
		resource.Busy = "its status is " + s.Status
	}
	return resource
}
