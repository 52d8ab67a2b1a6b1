package aws

import (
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
const nlbRulePrefix, bindingRulePrefix = "kubernetes.io/rule/nlb/", "elbv2.k8s.aws/targetGroupBinding"

// securityGroup is one of any owner, because any group's rule can hold one of the cluster's.
type securityGroup struct {
	provider.Resource

	platformsClusters []string
	ingress, egress   []rule
}

// rule has one peer, which is a group's ID or a range of addresses.
type rule struct{ ports, peer, description string }

func (r *region) describeSecurityGroups(ctx context.Context) (groups []securityGroup, _ error) {
	err := visit(ctx, "ec2:DescribeSecurityGroups",
		ec2.NewDescribeSecurityGroupsPaginator(r.ec2, &ec2.DescribeSecurityGroupsInput{MaxResults: new(ec2PageSize)}),
		func(page *ec2.DescribeSecurityGroupsOutput) []ec2types.SecurityGroup { return page.SecurityGroups },
		func(found ec2types.SecurityGroup) {
			item := item{
				kind: api.SecurityGroup, id: sdk.ToString(found.GroupId), name: sdk.ToString(found.GroupName),
				description: sdk.ToString(found.Description), tags: ec2Tags(found.Tags),
			}
			groups = append(groups, securityGroup{
				Resource: item.describe(), platformsClusters: platformsClustersOf(item),
				ingress: rulesOf(found.IpPermissions), egress: rulesOf(found.IpPermissionsEgress),
			})
		})
	return groups, err
}

func rulesOf(permissions []ec2types.IpPermission) (rules []rule) {
	for _, permission := range permissions {
		ports := "all"
		if protocol := sdk.ToString(permission.IpProtocol); protocol != "-1" {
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

func (l *look) listSecurityGroups() (resources []provider.Resource, _ error) {
	groups, err := l.groups()
	if err != nil {
		return nil, err
	}
	balancers, err := l.balancers()
	users := map[string][]string{}
	for _, balancer := range balancers {
		for _, id := range balancer.securityGroups {
			users[id] = append(users[id], balancer.ID)
		}
	}
	for _, group := range groups {
		for _, rule := range slices.Concat(group.ingress, group.egress) {
			if rule.peer != group.ID {
				users[rule.peer] = append(users[rule.peer], group.ID)
			}
		}
	}
	for _, group := range groups {
		if group.UsedBy = provider.SortedSet(users[group.ID]); len(group.ClusterIDs()) > 0 {
			resources = append(resources, group.Resource)
		}
	}
	return resources, err
}

// listRules gives the rules that the makers have added to groups that are not their own.
func (l *look) listRules() (resources []provider.Resource, _ error) {
	groups, err := l.groups()
	makersGroups := map[string]provider.Resource{}
	for _, group := range groups {
		if group.Maker != nil {
			makersGroups[group.ID] = group.Resource
		}
	}
	for _, group := range groups {
		for _, rule := range group.ingress {
			source, isFromBalancer := makersGroups[rule.peer]
			isMarked := strings.HasPrefix(rule.description, nlbRulePrefix) ||
				strings.HasPrefix(rule.description, bindingRulePrefix)
			if group.Maker != nil || !isMarked && (!isFromBalancer || rule.description != "") {
				continue
			}
			resource := provider.Resource{
				Kind: api.SecurityGroupRule, ID: group.ID + "/" + rule.ports + "/" + rule.peer, Name: rule.description,
				Maker: ruleMaker, Owners: group.ClusterIDs(), Platform: len(group.Owners) > 0, Protection: group.Protection,
			}
			if isFromBalancer {
				resource.Owners = source.Owners
			} else if _, balancer, named := strings.Cut(rule.description, "="); named {
				resource.PointsAt = []provider.Pointer{{Address: balancer}}
			}
			resources = append(resources, resource)
		}
	}
	return resources, err
}
