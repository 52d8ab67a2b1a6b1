package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// probe tries the calls that a listing makes only once it has found something, or once another call has worked. AWS
// checks the permission first, so they name resources that do not exist, and only a denial counts.
func (l *look) probe(ctx context.Context) (failures []provider.Failure) {
	arn := func(resource string) string {
		return fmt.Sprintf("arn:aws:elasticloadbalancing:%s:%s:%s/teardown-probe/0000000000000000",
			l.location.Region, l.location.Account, resource)
	}
	tags := sync.OnceValue(func() error { return errorOf(l.v2Tags(ctx, []string{arn("targetgroup")})) })
	health := sync.OnceValue(func() error { return errorOf(l.describeHealth(ctx, arn("targetgroup"))) })
	balancers := func() error { return errorOf(l.balancers()) }
	targetGroups := func() error { return errorOf(l.targetGroups()) }
	machines := func() error { return errorOf(l.machines()) }
	// A policy may be limited to the real zones, so a denial here says something only while those cannot be found.
	records := func() error {
		if _, err := l.describeZones(ctx); !hasCode(err, deniedCodes...) {
			return nil
		}
		_, _, err := l.describeRecords(ctx, provider.Zone{ID: "ZTEARDOWNPROBE"})
		return err
	}
	probes := map[api.Kind][]func() error{
		api.DNSRecord:     {balancers, tags, records},
		api.SecurityGroup: {balancers, tags},
		api.TargetGroup:   {balancers, tags, health, machines},
		api.LoadBalancer: {tags, targetGroups, health, machines, func() error {
			return errorOf(l.elbv2.DescribeLoadBalancerAttributes(ctx,
				&elbv2.DescribeLoadBalancerAttributesInput{LoadBalancerArn: new(arn("loadbalancer/net"))}))
		}},
		api.Snapshot: {func() error { return errorOf(l.imagesBySnapshot(ctx)) }},
		api.Network:  {func() error { return l.visitSubnets(ctx, nil, func(ec2types.Subnet) {}) }},
	}
	if slices.Contains(l.query.Named, api.InstanceProfile) {
		probes[api.InstanceProfile] = []func() error{
			machines, func() error { return errorOf(l.profiles.describe(ctx, "teardown-probe")) },
		}
	}
	for _, kind := range l.query.Kinds {
		for _, try := range probes[kind] {
			if denied, isDenied := errors.AsType[provider.DeniedError](explain(try())); isDenied {
				failures = append(failures, provider.Failure{Kind: kind, Err: denied})
			}
		}
	}
	return failures
}

func errorOf[Answer any](_ Answer, err error) error { return err }
