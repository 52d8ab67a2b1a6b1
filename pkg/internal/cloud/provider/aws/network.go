package aws

import (
	"cmp"
	"context"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const cniCreatedTag = "node.k8s.amazonaws.com/createdAt"

// describeNetworks gives the VPCs and subnets that have a cluster's ID.
func (r *region) describeNetworks(ctx context.Context) (networks []provider.Resource, _ error) {
	add := func(id *string, tags []ec2types.Tag) {
		if network := (item{kind: api.Network, id: sdk.ToString(id), tags: ec2Tags(tags)}).describe(); len(
			network.ClusterIDs(),
		) > 0 {
			networks = append(networks, network)
		}
	}
	if err := r.visitVPCs(ctx, func(vpc ec2types.Vpc) { add(vpc.VpcId, vpc.Tags) }); err != nil {
		return nil, err
	}
	err := r.visitSubnets(ctx, func(subnet ec2types.Subnet) { add(subnet.SubnetId, subnet.Tags) })
	return networks, err
}

func (r *region) visitVPCs(ctx context.Context, each func(ec2types.Vpc)) error {
	return visit(ctx, "ec2:DescribeVpcs",
		ec2.NewDescribeVpcsPaginator(r.ec2, &ec2.DescribeVpcsInput{MaxResults: new(ec2PageSize)}),
		func(page *ec2.DescribeVpcsOutput) []ec2types.Vpc { return page.Vpcs }, each)
}

func (r *region) visitSubnets(ctx context.Context, each func(ec2types.Subnet)) error {
	return visit(ctx, "ec2:DescribeSubnets",
		ec2.NewDescribeSubnetsPaginator(r.ec2, &ec2.DescribeSubnetsInput{MaxResults: new(ec2PageSize)}),
		func(page *ec2.DescribeSubnetsOutput) []ec2types.Subnet { return page.Subnets }, each)
}

func (l *look) listInterfaces(ctx context.Context) (resources []provider.Resource, _ error) {
	input := &ec2.DescribeNetworkInterfacesInput{MaxResults: new(ec2PageSize), IncludeManagedResources: new(true)}
	err := visit(ctx, "ec2:DescribeNetworkInterfaces", ec2.NewDescribeNetworkInterfacesPaginator(l.ec2, input),
		func(page *ec2.DescribeNetworkInterfacesOutput) []ec2types.NetworkInterface {
			return page.NetworkInterfaces
		},
		func(found ec2types.NetworkInterface) {
			if resource := interfaceOf(found); len(resource.ClusterIDs()) > 0 && l.query.Concerns(resource) {
				resources = append(resources, resource)
			}
		})
	return resources, err
}

func interfaceOf(found ec2types.NetworkInterface) provider.Resource {
	tags := ec2Tags(found.TagSet)
	resource := item{
		kind: api.NetworkInterface, id: sdk.ToString(found.NetworkInterfaceId),
		description: sdk.ToString(found.Description), tags: tags,
	}.describe()
	resource.CreatedAt, _ = time.Parse(time.RFC3339, tags[cniCreatedTag]) // it stays unknown
	// An attached interface goes with its machine, and so is the platform's.
	if found.Status != ec2types.NetworkInterfaceStatusAvailable {
		instance := sdk.ToString(cmp.Or(found.Attachment, &ec2types.NetworkInterfaceAttachment{}).InstanceId)
		resource.Maker, resource.Doubt = nil, "it is attached to "+cmp.Or(instance, "something")
	}
	return resource
}
