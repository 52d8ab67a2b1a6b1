package aws

import (
	"context"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// describeTargetGroups gives those of any owner.
func (r *region) describeTargetGroups(ctx context.Context) (resources []provider.Resource, _ error) {
	groups, err := collect(ctx, "elasticloadbalancing:DescribeTargetGroups",
		elbv2.NewDescribeTargetGroupsPaginator(r.elbv2, &elbv2.DescribeTargetGroupsInput{PageSize: new(balancerPageSize)}),
		func(page *elbv2.DescribeTargetGroupsOutput) []elbv2types.TargetGroup { return page.TargetGroups })
	if err != nil {
		return nil, err
	}
	var arns []string
	for _, group := range groups {
		arns = append(arns, sdk.ToString(group.TargetGroupArn))
	}
	found, err := describeTags(ctx, arns, r.v2Tags)
	for i, group := range groups {
		resource := item{kind: api.TargetGroup, id: arns[i], name: sdk.ToString(group.TargetGroupName), tags: found[arns[i]]}.
			describe()
		resource.UsedBy = group.LoadBalancerArns
		resources = append(resources, resource)
	}
	return resources, err
}

func (l *look) listTargetGroups() (resources []provider.Resource, _ error) {
	targets, err := l.targets()
	// The targets have needed these two, so their errors are the same.
	groups, _ := l.targetGroups()
	balancers, _ := l.balancers()
	// A group names its load balancer for a while after that has gone. If it does still exist, AWS refuses the deletion.
	isGone := func(arn string) bool {
		return !slices.ContainsFunc(balancers, func(listed balancer) bool { return listed.ID == arn })
	}
	for _, group := range groups {
		group.UsedBy, group.Targets = slices.DeleteFunc(slices.Clone(group.UsedBy), isGone), targets[group.ID]
		resources = append(resources, group)
	}
	return resources, err
}

func (l *look) targetsOfBalancer(arn string) (all []provider.Target, _ error) {
	targets, err := l.targets()
	groups, _ := l.targetGroups() // the targets have the same error
	for _, group := range groups {
		if slices.Contains(group.UsedBy, arn) {
			all = append(all, targets[group.ID]...)
		}
	}
	return all, err
}

// describeTargets also asks for a stranger's group that one of the cluster's load balancers sends traffic to.
func (l *look) describeTargets(ctx context.Context) (map[string][]provider.Target, error) {
	groups, err := l.targetGroups()
	if err != nil {
		return nil, err
	}
	balancers, err := l.balancers()
	if err != nil {
		return nil, err
	}
	deletable := map[string]bool{}
	for _, balancer := range balancers {
		deletable[balancer.ID] = l.mayBeDeleted(balancer.Resource)
	}
	found := make([][]provider.Target, len(groups))
	err = forEach(ctx, groups, func(ctx context.Context, i int, group provider.Resource) error {
		if !l.mayBeDeleted(group) && !slices.ContainsFunc(group.UsedBy, func(arn string) bool { return deletable[arn] }) {
			return nil
		}
		ids, err := l.describeHealth(ctx, group.ID)
		if err == nil {
			found[i], err = l.findTargets(ids)
		}
		return err
	})
	targets := map[string][]provider.Target{}
	for i, group := range groups {
		targets[group.ID] = found[i]
	}
	return targets, err
}

// describeHealth gives the IDs of the targets that may get traffic. The address of a pod that is gone stays registered,
// so an address counts only while it is not known to fail.
func (r *region) describeHealth(ctx context.Context, arn string) (ids []string, _ error) {
	answer, err := r.elbv2.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &arn})
	switch {
	case hasCode(err, notFoundCodes...):
		return nil, nil
	case err != nil:
		return nil, err
	case answer.TargetHealthDescriptions == nil:
		return nil, callError{"elasticloadbalancing:DescribeTargetHealth", errNoList}
	}
	for _, found := range answer.TargetHealthDescriptions {
		if found.Target == nil {
			continue
		}
		id := sdk.ToString(found.Target.Id)
		if isInstance(id) || found.TargetHealth == nil || !slices.Contains(idleStates, found.TargetHealth.State) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

var idleStates = []elbv2types.TargetHealthStateEnum{
	elbv2types.TargetHealthStateEnumUnhealthy, elbv2types.TargetHealthStateEnumUnhealthyDraining,
	elbv2types.TargetHealthStateEnumDraining, elbv2types.TargetHealthStateEnumUnused,
}

func isInstance(id string) bool { return strings.HasPrefix(id, "i-") }

// findTargets says whose each target is, and leaves out the instances that are terminated.
func (l *look) findTargets(ids []string) (targets []provider.Target, _ error) {
	if len(ids) == 0 {
		return nil, nil
	}
	machines, err := l.machines()
	for _, id := range ids {
		if i := slices.IndexFunc(machines, func(machine machine) bool { return machine.serves(id) }); i >= 0 {
			targets = append(targets, provider.Target{ID: id, ClusterIDs: machines[i].ClusterIDs()})
		} else if !isInstance(id) {
			targets = append(targets, provider.Target{ID: id})
		}
	}
	return targets, err
}
