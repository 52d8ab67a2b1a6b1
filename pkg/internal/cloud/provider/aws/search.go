package aws

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	taggingtypes "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

var (
	// These of EC2's types are listed whole, or are only the record of a request.
	unsearchedTypes = []ec2types.ResourceType{
		"instance", "volume", "snapshot", "security-group", "security-group-rule", "network-interface", "vpc", "subnet",
		"fleet", "spot-instances-request",
	}
	networkTypes = []ec2types.ResourceType{
		"natgateway", "internet-gateway", "egress-only-internet-gateway", "carrier-gateway", "route-table", "network-acl",
		"dhcp-options", "vpc-endpoint", "vpc-flow-log", "vpc-peering-connection",
	}
	// Each platform makes one of these for a cluster, too.
	platformsTypes = []ec2types.ResourceType{"key-pair", "launch-template"}
)

func (r *region) Search(ctx context.Context, query provider.Query) (search provider.Search) {
	var inEC2, elsewhere []provider.Resource
	var ec2Err, elsewhereErr error
	var searched sync.WaitGroup
	searched.Go(func() { inEC2, ec2Err = r.searchEC2(ctx, query.ClusterIDs) })
	searched.Go(func() { elsewhere, elsewhereErr = r.searchOtherServices(ctx, query.ClusterIDs) })
	search.DisksError = explain(r.searchDisks(ctx, query, &search))
	searched.Wait()
	// What was found before a call failed is named all the same.
	search.Resources = slices.Concat(search.Resources, inEC2, elsewhere)
	search.Add("EC2", nil, explain(ec2Err))
	search.Add("all services that the tagging API covers", nil, explain(elsewhereErr))
	return search
}

// searchDisks finds those whose cluster ID is in another tag than the usual one, and those that have none.
func (r *region) searchDisks(ctx context.Context, query provider.Query, search *provider.Search) (err error) {
	others := map[string]bool{}
	add := func(disk provider.Resource) {
		if query.Concerns(disk) || disk.Maker != nil && len(disk.ClusterIDs()) == 0 {
			search.Resources = append(search.Resources, disk)
		}
		for _, id := range disk.ClusterIDs() {
			others[id] = true
		}
	}
	if query.Wants(api.Snapshot) {
		err = r.visitSnapshots(ctx, nil, add)
		err = cmp.Or(err, r.protectImages(ctx, search.Resources))
	}
	if query.Wants(api.Volume) {
		err = cmp.Or(err, r.visitVolumes(ctx, nil, add))
	}
	search.ClusterIDs = slices.Collect(maps.Keys(others))
	return err
}

// searchEC2 needs no permission beyond Gardener's policy. A filter gives only the tags that match it, so a second call
// asks for all tags of what the first has found.
func (r *region) searchEC2(ctx context.Context, clusterIDs []string) (resources []provider.Resource, _ error) {
	found, types := map[string]tags{}, map[string]ec2types.ResourceType{}
	var filters [][]ec2types.Filter
	for ids := range slices.Chunk(clusterIDs, maxFilterValues/2) {
		filters = append(filters, []ec2types.Filter{filter("key", keysOf(ids)...)},
			[]ec2types.Filter{filter("key", idTags...), filter("value", ids...)})
	}
	err := r.visitTags(ctx, filters, func(id string, tag ec2types.TagDescription) {
		if !slices.Contains(unsearchedTypes, tag.ResourceType) {
			found[id], types[id] = tags{sdk.ToString(tag.Key): sdk.ToString(tag.Value)}, tag.ResourceType
		}
	})
	filters = nil
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(found)), maxFilterValues) {
		filters = append(filters, []ec2types.Filter{filter("resource-id", ids...)})
	}
	err = cmp.Or(err, r.visitTags(ctx, filters, func(id string, tag ec2types.TagDescription) {
		if found[id] != nil {
			found[id][sdk.ToString(tag.Key)] = sdk.ToString(tag.Value)
		}
	}))
	if err == nil && slices.Contains(slices.Collect(maps.Values(types)), "natgateway") {
		err = r.dropDeletedGateways(ctx, found)
	}
	for id, tags := range found {
		resource := item{kind: kindOfType(types[id]), id: id, name: cmp.Or(tags["Name"], string(types[id])), tags: tags}.
			describe()
		resource.Platform = resource.Platform || slices.Contains(platformsTypes, types[id])
		resources = append(resources, resource)
	}
	return resources, err
}

func keysOf(clusterIDs []string) (keys []string) {
	for _, id := range clusterIDs {
		keys = append(keys, clusterTagPrefix+id, clusterAPITagPrefix+id)
	}
	return keys
}

func kindOfType(resourceType ec2types.ResourceType) api.Kind {
	switch {
	case resourceType == ec2types.ResourceTypeElasticIp:
		return api.FloatingIP
	case resourceType == ec2types.ResourceTypeLaunchTemplate:
		return api.LaunchTemplate
	case slices.Contains(networkTypes, resourceType):
		return api.Network
	}
	return api.Other
}

func (r *region) visitTags(
	ctx context.Context, calls [][]ec2types.Filter, each func(id string, tag ec2types.TagDescription),
) error {
	for _, filters := range calls {
		err := visit(ctx, "ec2:DescribeTags",
			ec2.NewDescribeTagsPaginator(r.ec2, &ec2.DescribeTagsInput{Filters: filters, MaxResults: new(ec2PageSize)}),
			func(page *ec2.DescribeTagsOutput) []ec2types.TagDescription { return page.Tags },
			func(tag ec2types.TagDescription) { each(sdk.ToString(tag.ResourceId), tag) })
		if err != nil {
			return err
		}
	}
	return nil
}

// dropDeletedGateways is needed because a NAT gateway keeps its tags for an hour after its deletion.
func (r *region) dropDeletedGateways(ctx context.Context, found map[string]tags) error {
	return r.visitNATGateways(ctx, func(gateway ec2types.NatGateway) {
		if gateway.State == ec2types.NatGatewayStateDeleted {
			delete(found, sdk.ToString(gateway.NatGatewayId))
		}
	})
}

// searchOtherServices leaves out the services that are asked directly, because the tagging API lists deleted resources.
// It makes one call for each key: the filters of one call all have to match.
func (r *region) searchOtherServices(ctx context.Context, clusterIDs []string) ([]provider.Resource, error) {
	const maxValues = 20
	var filters []taggingtypes.TagFilter
	for _, key := range keysOf(clusterIDs) {
		filters = append(filters, taggingtypes.TagFilter{Key: &key})
	}
	for _, key := range idTags {
		for ids := range slices.Chunk(clusterIDs, maxValues) {
			filters = append(filters, taggingtypes.TagFilter{Key: &key, Values: ids})
		}
	}
	var resources []provider.Resource
	var adding sync.Mutex
	add := func(found taggingtypes.ResourceTagMapping) {
		name, _ := arn.Parse(sdk.ToString(found.ResourceARN)) // what is no ARN has no service
		if name.Service == "ec2" || name.Service == "elasticloadbalancing" {
			return
		}
		resource := item{kind: api.Other, id: sdk.ToString(found.ResourceARN), tags: tagsOf(found.Tags,
			func(tag taggingtypes.Tag) (key, value *string) { return tag.Key, tag.Value })}.describe()
		resource.Platform = resource.Platform || name.Service == "eks"
		resource.Doubt = "the tagging API, which may lag, lists it with the cluster's ID"
		adding.Lock()
		defer adding.Unlock()
		resources = append(resources, resource)
	}
	ask := func(ctx context.Context, _ int, filter taggingtypes.TagFilter) error {
		input := &tagging.GetResourcesInput{TagFilters: []taggingtypes.TagFilter{filter}, ResourcesPerPage: new(int32(100))}
		return visit(ctx, "tag:GetResources", tagging.NewGetResourcesPaginator(r.tagging, input),
			func(page *tagging.GetResourcesOutput) []taggingtypes.ResourceTagMapping {
				return page.ResourceTagMappingList
			}, add)
	}
	// The first call goes alone, so that credentials without the permission are refused only once.
	first := min(1, len(filters))
	err := forEach(ctx, filters[:first], ask)
	if err == nil {
		err = forEach(ctx, filters[first:], ask)
	}
	return resources, err
}
