package aws

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// listAddresses gives Elastic IP addresses. Their listing has no pages.
func (l *look) listAddresses(ctx context.Context) (resources []provider.Resource, _ error) {
	answer, err := l.ec2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{})
	if err != nil {
		return nil, err
	} else if answer.Addresses == nil {
		return nil, callError{"ec2:DescribeAddresses", errNoList}
	}
	for _, address := range answer.Addresses {
		resource := item{kind: api.FloatingIP, id: sdk.ToString(address.AllocationId), tags: ec2Tags(address.Tags)}.describe()
		if !l.isWanted(resource) {
			continue
		}
		resource.Addresses = []string{sdk.ToString(address.PublicIp)}
		resource.Name = cmp.Or(resource.Name, resource.Addresses[0])
		// An association outlasts its load balancer for a while.
		if user := cmp.Or(sdk.ToString(address.InstanceId), sdk.ToString(address.NetworkInterfaceId),
			sdk.ToString(address.AssociationId)); user != "" {
			resource.Busy = "it is associated with " + user
			balancers, _ := l.balancers() // an associated address is not released either way
			resource.UsedBy = idsOfBalancers(balancers,
				func(b balancer) bool { return slices.Contains(b.allocations, resource.ID) })
		}
		resources = append(resources, resource)
	}
	return resources, nil
}
