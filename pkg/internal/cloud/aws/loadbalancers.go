package aws

import (
	"context"
	"slices"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

const balancerPageSize int32 = 400

const (
	parallelLookups = 8

	describeBalancersAction = "elasticloadbalancing:DescribeLoadBalancers"
	describeTagsAction      = "elasticloadbalancing:DescribeTags"
)

// balancer is a load balancer of any type and any owner.
type balancer struct {
	// id is a classic load balancer's name, or else an ARN.
	id, name, dnsName string
	classic           bool
	createdAt         time.Time
	securityGroups    []string
	tags              tags
}

// describeBalancers gives all in the region. No listing of load balancers can filter by tag.
func (p *provider) describeBalancers(ctx context.Context, withTags bool) ([]balancer, error) {
	var classic, others []balancer
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if classic, err = p.describeClassic(ctx); err == nil && withTags {
			classic, err = addTags(ctx, classic, p.classicTags)
		}
		return err
	})
	group.Go(func() (err error) {
		if others, err = p.describeV2(ctx); err == nil && withTags {
			others, err = addTags(ctx, others, p.v2Tags)
		}
		return err
	})
	err := group.Wait()
	return slices.Concat(classic, others), err
}

func (p *provider) describeClassic(ctx context.Context) (balancers []balancer, _ error) {
	items, err := collect(ctx, describeBalancersAction,
		elb.NewDescribeLoadBalancersPaginator(p.elb, &elb.DescribeLoadBalancersInput{PageSize: new(balancerPageSize)}),
		func(page *elb.DescribeLoadBalancersOutput) []elbtypes.LoadBalancerDescription {
			return page.LoadBalancerDescriptions
		})
	for _, item := range items {
		name := sdk.ToString(item.LoadBalancerName)
		balancers = append(balancers, balancer{
			id: name, name: name, dnsName: sdk.ToString(item.DNSName), classic: true,
			createdAt: sdk.ToTime(item.CreatedTime), securityGroups: item.SecurityGroups,
		})
	}
	return balancers, err
}

func (p *provider) describeV2(ctx context.Context) (balancers []balancer, _ error) {
	input := &elbv2.DescribeLoadBalancersInput{PageSize: new(balancerPageSize)}
	items, err := collect(ctx, describeBalancersAction, elbv2.NewDescribeLoadBalancersPaginator(p.elbv2, input),
		func(page *elbv2.DescribeLoadBalancersOutput) []elbv2types.LoadBalancer { return page.LoadBalancers })
	for _, item := range items {
		balancers = append(balancers, balancer{
			id: sdk.ToString(item.LoadBalancerArn), name: sdk.ToString(item.LoadBalancerName),
			dnsName: sdk.ToString(item.DNSName), createdAt: sdk.ToTime(item.CreatedTime),
			securityGroups: item.SecurityGroups,
		})
	}
	return balancers, err
}

// addTags leaves out the load balancers that have gone since they were listed.
func addTags(ctx context.Context, balancers []balancer, describe describeFunc) (tagged []balancer, _ error) {
	var ids []string
	for _, balancer := range balancers {
		ids = append(ids, balancer.id)
	}
	found, err := describeTags(ctx, ids, describe)
	for _, balancer := range balancers {
		if tags, exists := found[balancer.id]; exists {
			balancer.tags = tags
			tagged = append(tagged, balancer)
		}
	}
	return tagged, err
}

func (p *provider) classicTags(ctx context.Context, names []string) (map[string]tags, error) {
	answer, err := p.elb.DescribeTags(ctx, &elb.DescribeTagsInput{LoadBalancerNames: names})
	if err != nil {
		return nil, err
	} else if answer.TagDescriptions == nil {
		return nil, callError{describeTagsAction, errNoList}
	}
	found := map[string]tags{}
	for _, item := range answer.TagDescriptions {
		found[sdk.ToString(item.LoadBalancerName)] = tagsOf(item.Tags,
			func(tag elbtypes.Tag) (key, value *string) { return tag.Key, tag.Value })
	}
	return found, nil
}

func (p *provider) v2Tags(ctx context.Context, arns []string) (map[string]tags, error) {
	answer, err := p.elbv2.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns})
	if err != nil {
		return nil, err
	} else if answer.TagDescriptions == nil {
		return nil, callError{describeTagsAction, errNoList}
	}
	found := map[string]tags{}
	for _, item := range answer.TagDescriptions {
		found[sdk.ToString(item.ResourceArn)] = tagsOf(item.Tags,
			func(tag elbv2types.Tag) (key, value *string) { return tag.Key, tag.Value })
	}
	return found, nil
}

func (p *provider) listBalancers(
	ctx context.Context, query cloud.Query, describe func() ([]balancer, error),
) ([]cloud.Resource, error) {
	balancers, err := describe()
	if err != nil {
		return nil, err
	}
	resources := make([]cloud.Resource, len(balancers))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLookups)
	for i, balancer := range balancers {
		resource := balancer.tags.describe(cloud.LoadBalancer, balancer.id, balancer.name)
		// Deletion protection takes a call for each load balancer, so other clusters' are left out.
		if resource.Maker == "" || query.ClusterID != "" &&
			!slices.Contains(slices.Concat(resource.Owners, resource.SharedWith), query.ClusterID) {
			continue
		}
		resource.CreatedAt = balancer.createdAt
		if balancer.dnsName != "" {
			resource.Addresses = []string{balancer.dnsName}
		}
		if resources[i] = resource; !balancer.classic {
			group.Go(func() error { return p.addProtection(ctx, &resources[i]) })
		}
	}
	err = group.Wait()
	return resources, err
}

// addProtection empties the resource if it has gone since it was listed.
func (p *provider) addProtection(ctx context.Context, resource *cloud.Resource) error {
	answer, err := p.elbv2.DescribeLoadBalancerAttributes(ctx,
		&elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: new(resource.ID)})
	switch {
	case hasCode(err, notFoundCodes...):
		*resource = cloud.Resource{}
		return nil
	case err != nil:
		return err
	case answer.Attributes == nil:
		return callError{"elasticloadbalancing:DescribeLoadBalancerAttributes", errNoList}
	}
	for _, attribute := range answer.Attributes {
		if sdk.ToString(attribute.Key) == "deletion_protection.enabled" && sdk.ToString(attribute.Value) == "true" {
			resource.Protection = "it has deletion protection"
		}
	}
	return nil
}

func (p *provider) listTargetGroups(
	ctx context.Context, listBalancers func() ([]balancer, error),
) (resources []cloud.Resource, _ error) {
	groups, err := collect(ctx, "elasticloadbalancing:DescribeTargetGroups",
		elbv2.NewDescribeTargetGroupsPaginator(p.elbv2, &elbv2.DescribeTargetGroupsInput{PageSize: new(balancerPageSize)}),
		func(page *elbv2.DescribeTargetGroupsOutput) []elbv2types.TargetGroup { return page.TargetGroups })
	if err != nil {
		return nil, err
	}
	balancers, err := listBalancers()
	if err != nil {
		return nil, err
	}
	// A group names its load balancer for a while after that has gone. If it does still exist, AWS refuses the deletion.
	isGone := func(arn string) bool {
		return !slices.ContainsFunc(balancers, func(listed balancer) bool { return listed.id == arn })
	}
	var arns []string
	for _, group := range groups {
		arns = append(arns, sdk.ToString(group.TargetGroupArn))
	}
	found, err := describeTags(ctx, arns, p.v2Tags)
	for i, group := range groups {
		resource := found[arns[i]].describe(cloud.TargetGroup, arns[i], sdk.ToString(group.TargetGroupName))
		resource.UsedBy = slices.DeleteFunc(group.LoadBalancerArns, isGone)
		resources = append(resources, resource)
	}
	return resources, err
}
