package aws

import (
	"context"
	"errors"
	"fmt"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// probe tries the calls that a listing makes only once it has found something, or once another call has worked. AWS
// checks the permission first, so they name resources that do not exist, and only a denial counts.
func (r *region) probe(ctx context.Context, query provider.Query) (failures []provider.Failure) {
	arn := func(resource string) string {
		return fmt.Sprintf("arn:aws:elasticloadbalancing:%s:%s:%s/teardown-probe/0000000000000000",
			r.location.Region, r.location.Account, resource)
	}
	describeTags := func() error { return errorOf(r.v2Tags(ctx, []string{arn("targetgroup")})) }
	describeHealth := func() error { return errorOf(r.describeHealth(ctx, arn("targetgroup"))) }
	probes := map[api.Kind][]func() error{
		api.TargetGroup: {describeTags, describeHealth},
		api.LoadBalancer: {describeTags, describeHealth, func() error {
			return errorOf(r.elbv2.DescribeLoadBalancerAttributes(ctx,
				&elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: new(arn("loadbalancer/net"))}))
		}},
		api.Snapshot: {func() error { return errorOf(r.imagesBySnapshot(ctx)) }},
		api.Network:  {func() error { return r.visitSubnets(ctx, func(ec2types.Subnet) {}) }},
	}
	for _, kind := range query.Kinds {
		for _, try := range probes[kind] {
			if denied, isDenied := errors.AsType[provider.DeniedError](explain(try())); isDenied {
				failures = append(failures, provider.Failure{Kind: kind, Err: denied})
			}
		}
	}
	return failures
}

func errorOf[Answer any](_ Answer, err error) error { return err }
