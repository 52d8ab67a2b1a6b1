package aws

import (
	"context"
	"regexp"
	"sync"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// vpcID lets no wildcard of a user's into a filter.
var vpcID = regexp.MustCompile(`^vpc-[0-9a-f]{1,32}$`)

// vpcLook is one listing of what holds a VPC.
type vpcLook struct {
	*region

	id string

	mutex   sync.Mutex
	listing provider.Listing
}

// ListNetwork gives what the other calls have found also if one of them fails.
func (r *region) ListNetwork(ctx context.Context, id string) (_ provider.Listing, found bool) {
	v := &vpcLook{region: r, id: id, listing: provider.Listing{Location: r.location}}
	if !vpcID.MatchString(id) {
		return v.listing, false
	}
	err := r.visitVPCs(ctx, v.where("vpc-id"), func(vpc ec2types.Vpc) { found = found || v.is(vpc.VpcId) })
	if v.listing.Add(api.Network, nil, explain(err)); !found {
		return v.listing, false
	}
	listers := []struct {
		kind api.Kind
		list func(context.Context) error
	}{
		{api.LoadBalancer, v.addBalancers}, {api.NetworkInterface, v.addInterfaces},
		{api.SecurityGroup, v.addSecurityGroups}, {api.Machine, v.addMachines},
		{api.Network, v.addSubnets}, {api.Network, v.addRouteTables}, {api.Network, v.addACLs},
		{api.Network, v.addEndpoints}, {api.Network, v.addPeerings}, {api.Network, v.addTransitAttachments},
		{api.Network, v.addNATGateways}, {api.Network, v.addInternetGateways}, {api.Network, v.addEgressGateways},
		{api.Network, v.addVPNGateways}, {api.Network, v.addCarrierGateways},
	}
	errs := make([]error, len(listers))
	var listed sync.WaitGroup
	for i, lister := range listers {
		listed.Go(func() { errs[i] = lister.list(ctx) })
	}
	listed.Wait()
	for i, lister := range listers {
		v.listing.Add(lister.kind, nil, explain(errs[i]))
	}
	return v.listing, true
}

func (v *vpcLook) where(name string) []ec2types.Filter { return []ec2types.Filter{filter(name, v.id)} }

func (v *vpcLook) is(id *string) bool { return sdk.ToString(id) == v.id }

func (v *vpcLook) add(resource provider.Resource) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.listing.Resources = append(v.listing.Resources, resource)
}

func (v *vpcLook) addBalancers(ctx context.Context) error {
	balancers, err := v.describeBalancers(ctx)
	for _, balancer := range balancers {
		if balancer.vpc == v.id {
			v.add(balancer.Resource)
		}
	}
	return err
}

func (v *vpcLook) addInterfaces(ctx context.Context) error {
	return v.visitInterfaces(ctx, v.where("vpc-id"), func(found ec2types.NetworkInterface) { v.add(interfaceOf(found)) })
}

func (v *vpcLook) addSecurityGroups(ctx context.Context) error {
	groups, err := v.describeSecurityGroups(ctx)
	for _, group := range groups {
		if group.vpc == v.id && !group.isDefault {
			v.add(group.Resource)
		}
	}
	return err
}

func (v *vpcLook) addMachines(ctx context.Context) error {
	machines, err := v.describeMachines(ctx)
	for _, machine := range machines {
		if machine.vpc == v.id {
			v.add(machine.Resource)
		}
	}
	return err
}
