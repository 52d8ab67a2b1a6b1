package aws

import (
	"cmp"
	"context"
	"sync"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const cniCreatedTag = "node.k8s.amazonaws.com/createdAt"

// describeNetworks gives the VPCs and subnets that have a cluster's ID.
func (r *region) describeNetworks(ctx context.Context) ([]provider.Resource, error) {
	add := func(networks *[]provider.Resource, id *string, tags []ec2types.Tag) {
		network := item{kind: api.Network, id: sdk.ToString(id), tags: ec2Tags(tags)}.describe()
		if len(network.ClusterIDs()) > 0 {
			*networks = append(*networks, network)
		}
	}
	var vpcs, subnets []provider.Resource
	var subnetsErr error
	var listed sync.WaitGroup
	listed.Go(func() {
		subnetsErr = r.visitSubnets(ctx, nil, func(subnet ec2types.Subnet) { add(&subnets, subnet.SubnetId, subnet.Tags) })
	})
	err := r.visitVPCs(ctx, nil, func(vpc ec2types.Vpc) { add(&vpcs, vpc.VpcId, vpc.Tags) })
	listed.Wait()
	return append(vpcs, subnets...), cmp.Or(err, subnetsErr)
}

func (r *region) visitVPCs(ctx context.Context, filters []ec2types.Filter, each func(ec2types.Vpc)) error {
	return visit(ctx, "ec2:DescribeVpcs",
		ec2.NewDescribeVpcsPaginator(r.ec2, &ec2.DescribeVpcsInput{Filters: filters, MaxResults: new(ec2PageSize)}),
		func(page *ec2.DescribeVpcsOutput) []ec2types.Vpc { return page.Vpcs }, each)
}

func (r *region) visitSubnets(ctx context.Context, filters []ec2types.Filter, each func(ec2types.Subnet)) error {
	return visit(ctx, "ec2:DescribeSubnets",
		ec2.NewDescribeSubnetsPaginator(r.ec2, &ec2.DescribeSubnetsInput{Filters: filters, MaxResults: new(ec2PageSize)}),
		func(page *ec2.DescribeSubnetsOutput) []ec2types.Subnet { return page.Subnets }, each)
}

func (r *region) visitNATGateways(ctx context.Context, each func(ec2types.NatGateway)) error {
	return visit(ctx, "ec2:DescribeNatGateways",
		ec2.NewDescribeNatGatewaysPaginator(r.ec2, &ec2.DescribeNatGatewaysInput{MaxResults: new(ec2PageSize)}),
		func(page *ec2.DescribeNatGatewaysOutput) []ec2types.NatGateway { return page.NatGateways }, each)
}

func (r *region) visitInterfaces(
	ctx context.Context, filters []ec2types.Filter, each func(ec2types.NetworkInterface),
) error {
	input := &ec2.DescribeNetworkInterfacesInput{
		Filters: filters, MaxResults: new(ec2PageSize), IncludeManagedResources: new(true),
	}
	return visit(ctx, "ec2:DescribeNetworkInterfaces", ec2.NewDescribeNetworkInterfacesPaginator(r.ec2, input),
		func(page *ec2.DescribeNetworkInterfacesOutput) []ec2types.NetworkInterface {
			return page.NetworkInterfaces
		}, each)
}

func (l *look) listInterfaces(ctx context.Context) (resources []provider.Resource, _ error) {
	err := l.visitInterfaces(ctx, nil, func(found ec2types.NetworkInterface) {
		if resource := interfaceOf(found); l.isWanted(resource) {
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
		resource.Maker, resource.Doubt = nil, "it is attached to "+cmp.Or(instance, userOf(found))
	}
	return resource
}

// userOf is for an interface that a service has. Its description names the load balancer, gateway or database.
func userOf(found ec2types.NetworkInterface) string {
	return cmp.Or(sdk.ToString(found.Description), sdk.ToString(found.RequesterId), "something")
}
