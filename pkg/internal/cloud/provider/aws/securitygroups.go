package aws

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// securityGroup is one of any owner, because any group's rule can hold one of the cluster's.
type securityGroup struct {
	provider.Resource

	vpc string
	// isDefault means that it goes with its VPC.
	isDefault         bool
	platformsClusters []string
	ingress, egress   []rule
}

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
				vpc: sdk.ToString(found.VpcId), isDefault: item.name == "default",
				ingress: rulesOf(found.IpPermissions), egress: rulesOf(found.IpPermissionsEgress),
			})
		})
	return groups, err
}

func groupsByID(groups []securityGroup) map[string]securityGroup {
	byID := map[string]securityGroup{}
	for _, group := range groups {
		byID[group.ID] = group
	}
	return byID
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
	byID := groupsByID(groups)
	for _, group := range groups {
		for _, rule := range group.ingress {
			// A maker's rule can go by itself. Any other goes only with its group.
			if rule.isMakers(group, byID[rule.peer]) {
				users[rule.peer] = append(users[rule.peer], rule.id(group))
			} else if rule.peer != group.ID {
				users[rule.peer] = append(users[rule.peer], group.ID)
			}
		}
		for _, rule := range group.egress {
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
