// Package aws lists and deletes what a cluster's controllers make in AWS.
package aws

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/sync/errgroup"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/dial"
)

type provider struct {
	location cloud.Location

	ec2     *ec2.Client
	elb     *elb.Client
	elbv2   *elbv2.Client
	route53 *route53.Client

	// batches has a *route53.ChangeResourceRecordSetsInput for each DNSRecord's ID. Route 53 deletes a record only if
	// it is as it was listed, so one that has passed to another cluster since then is safe.
	batches sync.Map
}

// Connect is a cloud.ConnectFunc. It builds the SDK's configuration by hand, so that the SDK reads no variable, file
// or metadata address.
func Connect(ctx context.Context, connection cloud.Connection) (cloud.Provider, error) {
	login, err := readLogin(connection)
	if err != nil {
		return nil, err
	}
	config := sdk.Config{
		Region:  login.region,
		Retryer: func() sdk.Retryer { return sdk.NopRetryer{} }, // each service's pacer retries
		HTTPClient: &http.Client{
			Transport: dial.NewTransport(), Timeout: requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	if connection.Endpoint != "" {
		config.BaseEndpoint = &connection.Endpoint
	}
	config.Credentials = login.provider(sts.NewFromConfig(paced(config, "sts", usualRate)))
	identity, err := sts.NewFromConfig(paced(config, "sts", usualRate)).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, explain(err)
	} else if sdk.ToString(identity.Account) == "" {
		return nil, errors.New("sts:GetCallerIdentity failed: the answer names no account")
	}
	return &provider{
		location: cloud.Location{Account: *identity.Account, Region: login.region},
		ec2:      ec2.NewFromConfig(paced(config, "ec2", usualRate)),
		elb:      elb.NewFromConfig(paced(config, "elasticloadbalancing", usualRate)),
		elbv2:    elbv2.NewFromConfig(paced(config, "elasticloadbalancing", usualRate)),
		route53:  route53.NewFromConfig(paced(config, "route53", route53Rate)),
	}, nil
}

func paced(config sdk.Config, service string, limit callRate) sdk.Config {
	pacer := newPacer(service, limit)
	config.APIOptions = []func(*middleware.Stack) error{func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("Pacer", pacer.handle), middleware.Before)
	}}
	return config
}

func (p *provider) Location() cloud.Location { return p.location }

func (p *provider) Kinds() []cloud.Kind {
	return slices.DeleteFunc(slices.Clone(cloud.Kinds), func(kind cloud.Kind) bool { return kind == cloud.FloatingIP })
}

func (p *provider) List(ctx context.Context, query cloud.Query) ([]cloud.Resource, error) {
	group, ctx := errgroup.WithContext(ctx)
	balancers := sync.OnceValues(func() ([]balancer, error) {
		return p.describeBalancers(ctx, slices.Contains(query.Kinds, cloud.LoadBalancer))
	})
	listers := map[cloud.Kind]func() ([]cloud.Resource, error){
		cloud.DNSRecord:        func() ([]cloud.Resource, error) { return p.listRecords(ctx, query.DNS) },
		cloud.LoadBalancer:     func() ([]cloud.Resource, error) { return p.listBalancers(ctx, query, balancers) },
		cloud.TargetGroup:      func() ([]cloud.Resource, error) { return p.listTargetGroups(ctx, balancers) },
		cloud.NetworkInterface: func() ([]cloud.Resource, error) { return p.listInterfaces(ctx) },
		cloud.SecurityGroup:    func() ([]cloud.Resource, error) { return p.listSecurityGroups(ctx, balancers) },
		cloud.Snapshot:         func() ([]cloud.Resource, error) { return p.listSnapshots(ctx, query.ClusterID) },
		cloud.Volume:           func() ([]cloud.Resource, error) { return p.listVolumes(ctx, query.ClusterID) },
	}
	listings := make([][]cloud.Resource, len(query.Kinds))
	for i, kind := range query.Kinds {
		group.Go(func() (err error) {
			if listers[kind] == nil {
				return fmt.Errorf("AWS has no %s", kind)
			}
			listings[i], err = listers[kind]()
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, explain(err)
	}
	return slices.DeleteFunc(slices.Concat(listings...), func(found cloud.Resource) bool { return found.Maker == "" }), nil
}

func (p *provider) Delete(ctx context.Context, resource cloud.Resource) error {
	err := p.delete(ctx, resource.Kind, resource.ID)
	switch {
	case hasCode(err, notFoundCodes...):
		return nil
	case hasCode(err, inUseCodes...):
		return cloud.InUseError{Cause: explain(err).Error()}
	}
	return explain(err)
}

func (p *provider) delete(ctx context.Context, kind cloud.Kind, id string) (err error) {
	switch {
	case kind == cloud.DNSRecord:
		err = p.deleteRecords(ctx, id)
	case kind == cloud.LoadBalancer && strings.HasPrefix(id, "arn:"):
		_, err = p.elbv2.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: &id})
	case kind == cloud.LoadBalancer:
		_, err = p.elb.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &id})
	case kind == cloud.TargetGroup:
		_, err = p.elbv2.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &id})
	case kind == cloud.NetworkInterface:
		_, err = p.ec2.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &id})
	case kind == cloud.SecurityGroup:
		_, err = p.ec2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &id})
	case kind == cloud.Snapshot:
		_, err = p.ec2.DeleteSnapshot(ctx, &ec2.DeleteSnapshotInput{SnapshotId: &id})
	case kind == cloud.Volume:
		_, err = p.ec2.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &id})
	default:
		err = fmt.Errorf("AWS has no %s", kind)
	}
	return err
}
