// Package aws lists and deletes what a cluster's controllers make in AWS.
package aws

import (
	"context"
	_ "embed"
	"net"
	"regexp"
	"sync"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/time/rate"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/transport"
)

// Prices are the built-in list prices.
//
//go:embed prices.yaml
var Prices string

const requestTimeout = 20 * time.Second

// callRate is the most that a service is asked, in calls a second.
type callRate struct {
	limit rate.Limit
	burst int
}

var (
	usualRate = callRate{limit: 200, burst: 50}
	// Route 53 allows a whole account 5.
	route53Rate = callRate{limit: 4, burst: 1}
	// IAM's limit is for a whole account too, and AWS does not publish it.
	iamRate = callRate{limit: 15, burst: 15}
)

// region is one account in one region.
type region struct {
	location api.Location

	ec2     *ec2.Client
	efs     *efs.Client
	eks     *eks.Client
	elb     *elb.Client
	elbv2   *elbv2.Client
	route53 *route53.Client
	tagging *tagging.Client
	// profiles is shared by the regions of an account.
	profiles *accountProfiles
	// lookUpHost asks the public DNS. It is nil with an endpoint, whose load balancers the public DNS does not know.
	lookUpHost func(ctx context.Context, host string) ([]string, error)

	// batches has a *route53.ChangeResourceRecordSetsInput for each DNSRecord's ID. Route 53 deletes a record only if
	// it is as it was listed, so one that has passed to another cluster since then is safe.
	batches sync.Map
	// skipped has the error for each kind that listings do without.
	skipped sync.Map
}

func newRegion(config sdk.Config, location api.Location, profiles *accountProfiles) *region {
	config.Region = location.Region
	profiles.connect(config)
	lookUpHost := net.DefaultResolver.LookupHost
	if config.BaseEndpoint != nil {
		lookUpHost = nil
	}
	return &region{
		location:   location,
		ec2:        ec2.NewFromConfig(paced(config, "ec2", usualRate)),
		efs:        efs.NewFromConfig(paced(config, "elasticfilesystem", usualRate)),
		eks:        eks.NewFromConfig(paced(config, "eks", usualRate)),
		elb:        elb.NewFromConfig(paced(config, "elasticloadbalancing", usualRate)),
		elbv2:      elbv2.NewFromConfig(paced(config, "elasticloadbalancing", usualRate)),
		route53:    route53.NewFromConfig(paced(config, "route53", route53Rate)),
		tagging:    tagging.NewFromConfig(paced(config, "tag", usualRate)),
		profiles:   profiles,
		lookUpHost: lookUpHost,
	}
}

var deletingAction = regexp.MustCompile(`:(Delete|Release|Revoke|Terminate)`)

// paced takes the name that the service has in an IAM policy.
func paced(config sdk.Config, service string, limit callRate) sdk.Config {
	usual := transport.NewPacer(limit.limit, limit.burst, classify)
	// AWS throttles deletions apart from listings, so they need not slow down the listing that ends a run. Route 53 has
	// one limit for all, and no call of this name.
	deletions := transport.NewPacer(limit.limit, limit.burst, classify)
	// This comes before a request is written and signed, so each try is a new request.
	pace := func(
		ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
	) (out middleware.InitializeOutput, metadata middleware.Metadata, err error) {
		action, pacer := service+":"+middleware.GetOperationName(ctx), usual
		if deletingAction.MatchString(action) {
			pacer = deletions
		}
		err = pacer.Call(ctx, action, func() (err error) {
			out, metadata, err = next.HandleInitialize(ctx, in)
			return err
		})
		if err != nil && !isFromTokenExchange(err) {
			err = callError{action, err}
		}
		return out, metadata, err
	}
	config.Retryer, config.RetryMaxAttempts = func() sdk.Retryer { return sdk.NopRetryer{} }, 0
	config.APIOptions = []func(*middleware.Stack) error{func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("Pacer", pace), middleware.Before)
	}}
	return config
}

func (r *region) Location() api.Location { return r.location }

func (r *region) Kinds() []api.Kind {
	return []api.Kind{
		api.DNSRecord, api.LoadBalancer, api.TargetGroup, api.FloatingIP, api.NetworkInterface, api.SecurityGroup,
		api.Snapshot, api.Volume, api.AccessPoint, api.Machine, api.LaunchTemplate, api.InstanceProfile,
		api.SecurityGroupRule, api.Network,
	}
}
