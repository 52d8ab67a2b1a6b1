package aws

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// The descriptions of the rules that the makers add to the nodes' group.
const nlbRulePrefix, bindingRule = "kubernetes.io/rule/nlb/", "elbv2.k8s.aws/targetGroupBinding=shared"

const allPorts, allProtocols = "all", "-1"

// rule has one peer, which is a group's ID or a range of addresses.
type rule struct{ ports, peer, description string }

func rulesOf(permissions []ec2types.IpPermission) (rules []rule) {
	for _, permission := range permissions {
		ports := allPorts
		if protocol := sdk.ToString(permission.IpProtocol); protocol != allProtocols {
			ports = fmt.Sprintf("%s:%d-%d", protocol, sdk.ToInt32(permission.FromPort), sdk.ToInt32(permission.ToPort))
		}
		for _, peer := range permission.UserIdGroupPairs {
			rules = append(rules, rule{ports, sdk.ToString(peer.GroupId), sdk.ToString(peer.Description)})
		}
		for _, peer := range permission.IpRanges {
			rules = append(rules, rule{ports, sdk.ToString(peer.CidrIp), sdk.ToString(peer.Description)})
		}
		for _, peer := range permission.Ipv6Ranges {
			rules = append(rules, rule{ports, sdk.ToString(peer.CidrIpv6), sdk.ToString(peer.Description)})
		}
	}
	return rules
}

// id has all that revokeRule needs.
func (r rule) id(in securityGroup) string { return in.ID + "/" + r.ports + "/" + r.peer }

func (r rule) isFromGroup() bool { return strings.HasPrefix(r.peer, "sg-") }

// isMakers reports whether a maker has added the rule to a group that is not its own. source may be empty.
func (r rule) isMakers(in, source securityGroup) bool {
	isForClassic := source.Maker == &classicGroupMaker.Maker && r.ports == allPorts && r.description == ""
	return in.Maker == nil &&
		(isForClassic || r.description == bindingRule || strings.HasPrefix(r.description, nlbRulePrefix))
}

// balancerName is empty unless the cloud controller has made the rule for one network load balancer.
func (r rule) balancerName() string {
	if !strings.HasPrefix(r.description, nlbRulePrefix) {
		return ""
	}
	_, name, _ := strings.Cut(r.description, "=")
	return name
}

func (l *look) listRules() (resources []provider.Resource, _ error) {
	groups, err := l.groups()
	if err != nil {
		return nil, err
	}
	balancers, err := l.balancers()
	byID := groupsByID(groups)
	for _, group := range groups {
		for _, rule := range group.ingress {
			if !rule.isMakers(group, byID[rule.peer]) {
				continue
			}
			resource := rule.describe(group, byID[rule.peer])
			if l.query.Concerns(resource) {
				resource.UsedBy = idsOfBalancers(balancers, func(b balancer) bool { return l.needsRule(b, rule, group) })
			}
			resources = append(resources, resource)
		}
	}
	return resources, err
}

// describe says whose a maker's rule is.
func (r rule) describe(in, source securityGroup) provider.Resource {
	resource := provider.Resource{
		Kind: api.SecurityGroupRule, ID: r.id(in), Name: r.description, Maker: ruleMaker, Protection: in.Protection,
	}
	foreign := "it is in the security group " + in.ID + ", which is not the cluster's own"
	// Such a rule holds the load balancer's group, so it is not left to the platform.
	if source.Maker != nil && len(source.ClusterIDs()) > 0 {
		resource.Owners, resource.SharedWith, resource.Doubt = source.Owners, source.SharedWith, source.Doubt
		resource.Protection = cmp.Or(in.Protection, source.Protection)
		if slices.ContainsFunc(source.Owners, func(id string) bool { return !slices.Contains(in.Owners, id) }) {
			resource.Doubt = foreign
		}
		return resource
	}
	resource.Owners, resource.SharedWith, resource.Platform = in.Owners, in.SharedWith, len(in.Owners) > 0
	switch {
	case len(in.ClusterIDs()) == 0 && r.balancerName() != "":
		resource.PointsAt = []provider.Pointer{{Address: r.balancerName()}}
	case len(in.Owners) == 0 && len(in.SharedWith) == 1:
		resource.Doubt = foreign
	case r.isFromGroup() && source.ID == "":
		resource.Doubt = "its source " + r.peer + " is not in this account and region, so a load balancer may still need it"
	}
	return resource
}

// needsRule errs on the side of yes.
func (l *look) needsRule(b balancer, r rule, in securityGroup) bool {
	isNamedBy := func(r rule) bool { return slices.Contains(b.Aliases, r.balancerName()) }
	switch {
	case r.isFromGroup():
		return slices.Contains(b.securityGroups, r.peer)
	case r.balancerName() != "":
		return isNamedBy(r)
	case r.description != bindingRule:
		// All of a group's network load balancers share the rule for the MTU.
		return slices.ContainsFunc(in.ingress, isNamedBy)
	case b.Type == classicType:
		return false
	case shareCluster(b.Resource, in.Resource):
		return true
	}
	// A TargetGroupBinding can put the cluster's nodes behind a load balancer that the cluster has not made.
	machines, err := l.machines()
	return b.vpc == in.vpc &&
		(err != nil || slices.ContainsFunc(machines, func(m machine) bool { return shareCluster(m.Resource, in.Resource) }))
}

func shareCluster(a, b provider.Resource) bool {
	ids := b.ClusterIDs()
	return slices.ContainsFunc(a.ClusterIDs(), func(id string) bool { return slices.Contains(ids, id) })
}

func (r *region) revokeRule(ctx context.Context, resource provider.Resource) error {
	group, rest, _ := strings.Cut(resource.ID, "/")
	ports, peer, _ := strings.Cut(rest, "/")
	permission := ec2types.IpPermission{IpProtocol: new(allProtocols)}
	if protocol, numbers, hasPorts := strings.Cut(ports, ":"); hasPorts {
		permission = ec2types.IpPermission{IpProtocol: &protocol, FromPort: new(int32), ToPort: new(int32)}
		if _, err := fmt.Sscanf(numbers, "%d-%d", permission.FromPort, permission.ToPort); err != nil {
			return fmt.Errorf("reading the ports of rule %s: %w", resource.ID, err)
		}
	}
	var description *string
	if resource.Name != "" {
		description = &resource.Name
	}
	switch {
	case rule{peer: peer}.isFromGroup():
		permission.UserIdGroupPairs = []ec2types.UserIdGroupPair{{GroupId: &peer, Description: description}}
	case strings.Contains(peer, ":"):
		permission.Ipv6Ranges = []ec2types.Ipv6Range{{CidrIpv6: &peer, Description: description}}
	default:
		permission.IpRanges = []ec2types.IpRange{{CidrIp: &peer, Description: description}}
	}
	return errorOf(r.ec2.RevokeSecurityGroupIngress(ctx,
		&ec2.RevokeSecurityGroupIngressInput{GroupId: &group, IpPermissions: []ec2types.IpPermission{permission}}))
}
