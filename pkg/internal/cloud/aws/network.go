package aws

import (
	"context"
	"slices"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

const cniCreatedTag = "node.k8s.amazonaws.com/createdAt"

// listSecurityGroups lists without a filter, because any group's rule can hold one of the cluster's.
func (p *provider) listSecurityGroups(
	ctx context.Context, describeBalancers func() ([]balancer, error),
) (resources []cloud.Resource, _ error) {
	groups, err := collect(ctx, "ec2:DescribeSecurityGroups",
		ec2.NewDescribeSecurityGroupsPaginator(p.ec2, &ec2.DescribeSecurityGroupsInput{MaxResults: new(ec2PageSize)}),
		func(page *ec2.DescribeSecurityGroupsOutput) []ec2types.SecurityGroup { return page.SecurityGroups })
	if err != nil {
		return nil, err
	}
	balancers, err := describeBalancers()
	if err != nil {
		return nil, err
	}
	users := usersOfGroups(groups, balancers)
	for _, group := range groups {
		id := sdk.ToString(group.GroupId)
		resource := ec2Tags(group.Tags).describe(cloud.SecurityGroup, id, sdk.ToString(group.GroupName))
		resource.UsedBy = sortedSet(users[id])
		resources = append(resources, resource)
	}
	return resources, nil
}

func usersOfGroups(groups []ec2types.SecurityGroup, balancers []balancer) map[string][]string {
	users := map[string][]string{}
	for _, balancer := range balancers {
		for _, id := range balancer.securityGroups {
			users[id] = append(users[id], balancer.id)
		}
	}
	for _, group := range groups {
		for _, rule := range slices.Concat(group.IpPermissions, group.IpPermissionsEgress) {
			for _, peer := range rule.UserIdGroupPairs {
				if id, user := sdk.ToString(peer.GroupId), sdk.ToString(group.GroupId); id != user {
					users[id] = append(users[id], user)
				}
			}
		}
	}
	return users
}

// listInterfaces leaves out the attached ones, which go with their instance.
func (p *provider) listInterfaces(ctx context.Context) (resources []cloud.Resource, _ error) {
	input := &ec2.DescribeNetworkInterfacesInput{
		Filters: []ec2types.Filter{filter("status", "available"), filter("tag-key", cniTag)}, MaxResults: new(ec2PageSize),
	}
	interfaces, err := collect(ctx, "ec2:DescribeNetworkInterfaces",
		ec2.NewDescribeNetworkInterfacesPaginator(p.ec2, input),
		func(page *ec2.DescribeNetworkInterfacesOutput) []ec2types.NetworkInterface {
			return page.NetworkInterfaces
		})
	for _, item := range interfaces {
		if item.Status != ec2types.NetworkInterfaceStatusAvailable {
			continue
		}
		tags := ec2Tags(item.TagSet)
		resource := tags.describe(cloud.NetworkInterface, sdk.ToString(item.NetworkInterfaceId),
			sdk.ToString(item.Description))
		resource.CreatedAt, _ = time.Parse(time.RFC3339, tags[cniCreatedTag]) // it stays unknown
		resources = append(resources, resource)
	}
	return resources, err
}
