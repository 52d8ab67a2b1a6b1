package aws

import (
	"context"
	"slices"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	balancerPageSize int32 = 400

	classicType = "classic"

	describeBalancersAction = "elasticloadbalancing:DescribeLoadBalancers"
	describeTagsAction      = "elasticloadbalancing:DescribeTags"
)

// balancer is a load balancer of any type and any owner. Its ID is a classic load balancer's name, or else an ARN.
type balancer struct {
	provider.Resource

	vpc            string
	securityGroups []string
	// allocations are a network load balancer's Elastic IP addresses.
	allocations []string
	// instances are a classic load balancer's targets.
	instances []string
}

func newBalancer(id, name, host *string, createdAt *time.Time, securityGroups []string) balancer {
	found := balancer{securityGroups: securityGroups, Resource: provider.Resource{
		ID: sdk.ToString(id), Name: sdk.ToString(name), CreatedAt: sdk.ToTime(createdAt),
	}}
	if sdk.ToString(host) != "" {
		found.Addresses = []string{*host}
	}
	return found
}

func idsOfBalancers(balancers []balancer, fits func(balancer) bool) (ids []string) {
	for _, balancer := range balancers {
		if fits(balancer) {
			ids = append(ids, balancer.ID)
		}
	}
	return ids
}

// describeBalancers gives all in the region. No listing of load balancers can filter by tag.
func (r *region) describeBalancers(ctx context.Context) ([]balancer, error) {
	var classic, others []balancer
	var group errgroup.Group
	group.Go(func() (err error) {
		if classic, err = r.describeClassic(ctx); err == nil {
			classic, err = addMarks(ctx, classic, r.classicTags)
		}
		return err
	})
	group.Go(func() (err error) {
		if others, err = r.describeV2(ctx); err == nil {
			others, err = addMarks(ctx, others, r.v2Tags)
		}
		return err
	})
	err := group.Wait()
	return slices.Concat(classic, others), err
}

func (r *region) describeClassic(ctx context.Context) (balancers []balancer, _ error) {
	err := visit(ctx, describeBalancersAction,
		elb.NewDescribeLoadBalancersPaginator(r.elb, &elb.DescribeLoadBalancersInput{PageSize: new(balancerPageSize)}),
		func(page *elb.DescribeLoadBalancersOutput) []elbtypes.LoadBalancerDescription {
			return page.LoadBalancerDescriptions
		},
		func(lb elbtypes.LoadBalancerDescription) {
			found := newBalancer(lb.LoadBalancerName, lb.LoadBalancerName, lb.DNSName, lb.CreatedTime, lb.SecurityGroups)
			found.Type, found.vpc = classicType, sdk.ToString(lb.VPCId)
			for _, instance := range lb.Instances {
				found.instances = append(found.instances, sdk.ToString(instance.InstanceId))
			}
			balancers = append(balancers, found)
		})
	return balancers, err
}

func (r *region) describeV2(ctx context.Context) (balancers []balancer, _ error) {
	input := &elbv2.DescribeLoadBalancersInput{PageSize: new(balancerPageSize)}
	err := visit(ctx, describeBalancersAction, elbv2.NewDescribeLoadBalancersPaginator(r.elbv2, input),
		func(page *elbv2.DescribeLoadBalancersOutput) []elbv2types.LoadBalancer { return page.LoadBalancers },
		func(lb elbv2types.LoadBalancer) {
			found := newBalancer(lb.LoadBalancerArn, lb.LoadBalancerName, lb.DNSName, lb.CreatedTime, lb.SecurityGroups)
			found.Type, found.vpc = string(lb.Type), sdk.ToString(lb.VpcId)
			for _, zone := range lb.AvailabilityZones {
				for _, address := range zone.LoadBalancerAddresses {
					found.allocations = append(found.allocations, sdk.ToString(address.AllocationId))
				}
			}
			balancers = append(balancers, found)
		})
	return balancers, err
}

// addMarks leaves out the load balancers that have gone since they were listed.
func addMarks(ctx context.Context, balancers []balancer, describe describeFunc) (marked []balancer, _ error) {
	var ids []string
	for _, balancer := range balancers {
		ids = append(ids, balancer.ID)
	}
	found, err := describeTags(ctx, ids, describe)
	for _, balancer := range balancers {
		if tags, exists := found[balancer.ID]; exists {
			resource := item{kind: api.LoadBalancer, id: balancer.ID, name: balancer.Name, tags: tags}.describe()
			resource.Addresses, resource.CreatedAt, resource.Type = balancer.Addresses, balancer.CreatedAt, balancer.Type
			// The cloud controller's rules name a load balancer by its name.
			resource.Aliases = []string{balancer.Name}
			balancer.Resource = resource
			marked = append(marked, balancer)
		}
	}
	return marked, err
}

func (r *region) classicTags(ctx context.Context, names []string) (map[string]tags, error) {
	answer, err := r.elb.DescribeTags(ctx, &elb.DescribeTagsInput{LoadBalancerNames: names})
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

func (r *region) v2Tags(ctx context.Context, arns []string) (map[string]tags, error) {
	answer, err := r.elbv2.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns})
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

func (l *look) listBalancers(ctx context.Context) ([]provider.Resource, error) {
	balancers, err := l.balancers()
	if err != nil {
		return nil, err
	}
	resources := make([]provider.Resource, len(balancers))
	err = forEach(ctx, balancers, func(ctx context.Context, i int, balancer balancer) (err error) {
		resource := &resources[i]
		switch *resource = balancer.Resource; {
		case !l.mayBeDeleted(*resource):
		case !strings.HasPrefix(resource.ID, "arn:"):
			resource.Targets, err = l.findTargets(balancer.instances)
		default:
			// The targets come second, because the listing of the target groups is already asking for them.
			if err = l.addProtection(ctx, resource); err == nil && resource.ID != "" {
				resource.Targets, err = l.targetsOfBalancer(resource.ID)
			}
		}
		return err
	})
	return slices.DeleteFunc(resources, func(resource provider.Resource) bool { return resource.ID == "" }), err
}

// addProtection empties the resource if it has gone since it was listed.
func (r *region) addProtection(ctx context.Context, resource *provider.Resource) error {
	answer, err := r.elbv2.DescribeLoadBalancerAttributes(ctx,
		&elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: new(resource.ID)})
	switch {
	case hasCode(err, notFoundCodes...):
		*resource = provider.Resource{}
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
