package aws

import (
	"context"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// goneStates are those in which EC2 still lists a part that holds nothing. Their spelling differs between the calls.
var goneStates = []string{"deleted", "detached", "rejected", "failed", "expired"}

func isGone[State ~string](state State) bool {
	return slices.Contains(goneStates, strings.ToLower(string(state)))
}

func partOf(partType string, id *string, tags []ec2types.Tag) provider.Resource {
	part := item{kind: api.Network, id: sdk.ToString(id), tags: ec2Tags(tags)}.describe()
	part.Type, part.Name = partType, strings.TrimSpace(partType+" "+part.Name)
	return part
}

func (v *vpcLook) addPart(partType string, id *string, tags []ec2types.Tag) {
	v.add(partOf(partType, id, tags))
}

func (v *vpcLook) addSubnets(ctx context.Context) error {
	return v.visitSubnets(ctx, v.where("vpc-id"),
		func(found ec2types.Subnet) { v.addPart("subnet", found.SubnetId, found.Tags) })
}

func (v *vpcLook) addNATGateways(ctx context.Context) error {
	return v.visitNATGateways(ctx, func(found ec2types.NatGateway) {
		if v.is(found.VpcId) && !isGone(found.State) {
			gateway := partOf("natgateway", found.NatGatewayId, found.Tags)
			gateway.CreatedAt = sdk.ToTime(found.CreateTime)
			v.add(gateway)
		}
	})
}

func (v *vpcLook) addRouteTables(ctx context.Context) error {
	input := &ec2.DescribeRouteTablesInput{Filters: v.where("vpc-id")}
	return visit(ctx, "ec2:DescribeRouteTables", ec2.NewDescribeRouteTablesPaginator(v.ec2, input),
		func(page *ec2.DescribeRouteTablesOutput) []ec2types.RouteTable { return page.RouteTables },
		func(found ec2types.RouteTable) {
			isMain := func(association ec2types.RouteTableAssociation) bool { return sdk.ToBool(association.Main) }
			if !slices.ContainsFunc(found.Associations, isMain) {
				v.addPart("route-table", found.RouteTableId, found.Tags)
			}
		})
}

func (v *vpcLook) addACLs(ctx context.Context) error {
	input := &ec2.DescribeNetworkAclsInput{Filters: v.where("vpc-id")}
	return visit(ctx, "ec2:DescribeNetworkAcls", ec2.NewDescribeNetworkAclsPaginator(v.ec2, input),
		func(page *ec2.DescribeNetworkAclsOutput) []ec2types.NetworkAcl { return page.NetworkAcls },
		func(found ec2types.NetworkAcl) {
			if !sdk.ToBool(found.IsDefault) {
				v.addPart("network-acl", found.NetworkAclId, found.Tags)
			}
		})
}

func (v *vpcLook) addEndpoints(ctx context.Context) error {
	input := &ec2.DescribeVpcEndpointsInput{Filters: v.where("vpc-id")}
	return visit(ctx, "ec2:DescribeVpcEndpoints", ec2.NewDescribeVpcEndpointsPaginator(v.ec2, input),
		func(page *ec2.DescribeVpcEndpointsOutput) []ec2types.VpcEndpoint { return page.VpcEndpoints },
		func(found ec2types.VpcEndpoint) {
			if !isGone(found.State) {
				endpoint := partOf("vpc-endpoint", found.VpcEndpointId, found.Tags)
				endpoint.CreatedAt = sdk.ToTime(found.CreationTimestamp)
				v.add(endpoint)
			}
		})
}

// addPeerings has no filter, because the VPC can be on either side.
func (v *vpcLook) addPeerings(ctx context.Context) error {
	input := &ec2.DescribeVpcPeeringConnectionsInput{}
	return visit(ctx, "ec2:DescribeVpcPeeringConnections", ec2.NewDescribeVpcPeeringConnectionsPaginator(v.ec2, input),
		func(page *ec2.DescribeVpcPeeringConnectionsOutput) []ec2types.VpcPeeringConnection {
			return page.VpcPeeringConnections
		},
		func(found ec2types.VpcPeeringConnection) {
			isHere := func(side *ec2types.VpcPeeringConnectionVpcInfo) bool { return side != nil && v.is(side.VpcId) }
			if (isHere(found.RequesterVpcInfo) || isHere(found.AccepterVpcInfo)) &&
				(found.Status == nil || !isGone(found.Status.Code)) {
				v.addPart("vpc-peering-connection", found.VpcPeeringConnectionId, found.Tags)
			}
		})
}

func (v *vpcLook) addTransitAttachments(ctx context.Context) error {
	input := &ec2.DescribeTransitGatewayVpcAttachmentsInput{Filters: v.where("vpc-id")}
	return visit(
		ctx,
		"ec2:DescribeTransitGatewayVpcAttachments",
		ec2.NewDescribeTransitGatewayVpcAttachmentsPaginator(v.ec2, input),
		func(page *ec2.DescribeTransitGatewayVpcAttachmentsOutput) []ec2types.TransitGatewayVpcAttachment {
			return page.TransitGatewayVpcAttachments
		},
		func(found ec2types.TransitGatewayVpcAttachment) {
			if !isGone(found.State) {
				attachment := partOf("transit-gateway-attachment", found.TransitGatewayAttachmentId, found.Tags)
				attachment.CreatedAt = sdk.ToTime(found.CreationTime)
				v.add(attachment)
			}
		},
	)
}

func (v *vpcLook) addInternetGateways(ctx context.Context) error {
	input := &ec2.DescribeInternetGatewaysInput{Filters: v.where("attachment.vpc-id")}
	return visit(ctx, "ec2:DescribeInternetGateways", ec2.NewDescribeInternetGatewaysPaginator(v.ec2, input),
		func(page *ec2.DescribeInternetGatewaysOutput) []ec2types.InternetGateway {
			return page.InternetGateways
		},
		func(found ec2types.InternetGateway) {
			v.addPart("internet-gateway", found.InternetGatewayId, found.Tags)
		})
}

func (v *vpcLook) addEgressGateways(ctx context.Context) error {
	input := &ec2.DescribeEgressOnlyInternetGatewaysInput{}
	return visit(
		ctx,
		"ec2:DescribeEgressOnlyInternetGateways",
		ec2.NewDescribeEgressOnlyInternetGatewaysPaginator(v.ec2, input),
		func(page *ec2.DescribeEgressOnlyInternetGatewaysOutput) []ec2types.EgressOnlyInternetGateway {
			return page.EgressOnlyInternetGateways
		},
		func(found ec2types.EgressOnlyInternetGateway) {
			isHere := func(to ec2types.InternetGatewayAttachment) bool { return v.is(to.VpcId) && !isGone(to.State) }
			if slices.ContainsFunc(found.Attachments, isHere) {
				v.addPart("egress-only-internet-gateway", found.EgressOnlyInternetGatewayId, found.Tags)
			}
		},
	)
}

func (v *vpcLook) addCarrierGateways(ctx context.Context) error {
	input := &ec2.DescribeCarrierGatewaysInput{Filters: v.where("vpc-id")}
	err := visit(ctx, "ec2:DescribeCarrierGateways", ec2.NewDescribeCarrierGatewaysPaginator(v.ec2, input),
		func(page *ec2.DescribeCarrierGatewaysOutput) []ec2types.CarrierGateway { return page.CarrierGateways },
		func(found ec2types.CarrierGateway) {
			if !isGone(found.State) {
				v.addPart("carrier-gateway", found.CarrierGatewayId, found.Tags)
			}
		})
	// Only a region with Wavelength Zones has the call.
	if hasCode(err, "UnsupportedOperation", "InvalidAction") {
		return nil
	}
	return err
}

func (v *vpcLook) addVPNGateways(ctx context.Context) error {
	answer, err := v.ec2.DescribeVpnGateways(ctx, &ec2.DescribeVpnGatewaysInput{})
	if err != nil {
		return err
	} else if answer.VpnGateways == nil {
		return callError{"ec2:DescribeVpnGateways", errNoList}
	}
	isHere := func(to ec2types.VpcAttachment) bool { return v.is(to.VpcId) && !isGone(to.State) }
	for _, found := range answer.VpnGateways {
		if slices.ContainsFunc(found.VpcAttachments, isHere) {
			v.addPart("vpn-gateway", found.VpnGatewayId, found.Tags)
		}
	}
	return nil
}
