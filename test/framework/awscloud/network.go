package awscloud

import (
	"cmp"
	"strconv"
	"strings"
)

// Rule lets traffic in from a security group or a range of addresses. Without a protocol, it is for all protocols.
type Rule struct {
	Protocol          string
	From, To          int
	Peer, Description string
}

// Allow adds a rule to a security group.
func (a *Account) Allow(group string, rule Rule) {
	const permission = "IpPermissions.1."
	list, field := "IpRanges", "CidrIp"
	if strings.HasPrefix(rule.Peer, "sg-") {
		list, field = "Groups", "GroupId"
	} else if strings.Contains(rule.Peer, ":") {
		list, field = "Ipv6Ranges", "CidrIpv6"
	}
	call := newCall("ec2:AuthorizeSecurityGroupIngress", "GroupId", group,
		permission+"IpProtocol", cmp.Or(rule.Protocol, "-1"), permission+list+".1."+field, rule.Peer).
		with(permission+list+".1.Description", rule.Description)
	if rule.Protocol != "" {
		call = call.with(permission+"FromPort", strconv.Itoa(rule.From)).with(permission+"ToPort", strconv.Itoa(rule.To))
	}
	a.do(call)
}

// Rules gives those that let traffic into a security group.
func (a *Account) Rules(group string) (rules []Rule) {
	for _, permission := range a.do(newCall(groupKind.list, "GroupId.1", group)).find("ipPermissions").Children {
		var rule Rule
		if protocol := permission.text("ipProtocol"); protocol != "-1" {
			rule.Protocol = protocol
			rule.From, _ = strconv.Atoi(permission.text("fromPort")) // moto writes numbers
			rule.To, _ = strconv.Atoi(permission.text("toPort"))
		}
		for _, peer := range permission.all("item") {
			rule.Peer = cmp.Or(peer.text("groupId"), peer.text("cidrIp"), peer.text("cidrIpv6"))
			rule.Description = peer.text("description")
			rules = append(rules, rule)
		}
	}
	return rules
}

// PlantAddress makes an Elastic IP address that has only these tags.
func (a *Account) PlantAddress(tags Tags) string {
	return a.create("ec2:AllocateAddress", "elastic-ip", tags, nil, "Domain", "vpc").text("allocationId")
}

// Associate gives a network interface an Elastic IP address.
func (a *Account) Associate(address, networkInterface string) {
	a.do(newCall("ec2:AssociateAddress", "AllocationId", address, "NetworkInterfaceId", networkInterface))
}

// PlantHeldNetwork makes a VPC with one of each thing that holds it, and gives their IDs by what they are. The
// interface is the machine's. Nothing has a tag.
func (a *Account) PlantHeldNetwork() (vpc string, holders map[string]string) {
	vpc, holders = a.PlantNetwork(nil), map[string]string{}
	add := func(what, name, id string, params ...string) string {
		holders[what] = a.do(newCall(name, params...)).text(id)
		return holders[what]
	}
	subnet := add("subnet", "ec2:CreateSubnet", "subnetId", "VpcId", vpc, "CidrBlock", "10.250.0.0/24")
	group := add("group", "ec2:CreateSecurityGroup", "groupId", "VpcId", vpc, "GroupName", "db", "GroupDescription", "db")
	machine := add("machine", "ec2:RunInstances", "instanceId",
		"ImageId", "ami-12345678", "MinCount", "1", "MaxCount", "1", "SubnetId", subnet)
	add("interface", machineKind.list, "networkInterfaceId", "InstanceId.1", machine)
	add("balancer", "elbv2:CreateLoadBalancer", "LoadBalancerArn",
		"Name", balancerName(), "Subnets.member.1", subnet, "SecurityGroups.member.1", group)
	add("route table", "ec2:CreateRouteTable", "routeTableId", "VpcId", vpc)
	add("ACL", "ec2:CreateNetworkAcl", "networkAclId", "VpcId", vpc)
	add("endpoint", "ec2:CreateVpcEndpoint", "vpcEndpointId", "VpcId", vpc, "ServiceName", "com.amazonaws."+Region+".s3")
	add(
		"peering",
		"ec2:CreateVpcPeeringConnection",
		"vpcPeeringConnectionId",
		"VpcId",
		a.PlantNetwork(nil),
		"PeerVpcId",
		vpc,
	)
	add("NAT gateway", "ec2:CreateNatGateway", "natGatewayId", "SubnetId", subnet, "ConnectivityType", "private")
	add("egress gateway", "ec2:CreateEgressOnlyInternetGateway", "egressOnlyInternetGatewayId", "VpcId", vpc)
	add("carrier gateway", "ec2:CreateCarrierGateway", "carrierGatewayId", "VpcId", vpc)
	add("transit attachment", "ec2:CreateTransitGatewayVpcAttachment", "transitGatewayAttachmentId", "VpcId", vpc,
		"SubnetIds.1", subnet, "TransitGatewayId", a.do(newCall("ec2:CreateTransitGateway")).text("transitGatewayId"))
	a.do(newCall("ec2:AttachInternetGateway", "VpcId", vpc,
		"InternetGatewayId", add("internet gateway", "ec2:CreateInternetGateway", "internetGatewayId")))
	a.do(newCall("ec2:AttachVpnGateway", "VpcId", vpc,
		"VpnGatewayId", add("VPN gateway", "ec2:CreateVpnGateway", "vpnGatewayId", "Type", "ipsec.1")))
	return vpc, holders
}
