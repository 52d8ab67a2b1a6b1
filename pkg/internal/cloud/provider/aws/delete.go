package aws

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

func (r *region) Delete(ctx context.Context, resource provider.Resource) error {
	err := r.delete(ctx, resource)
	switch {
	case hasCode(err, notFoundCodes...):
		return nil
	// No listing shows a machine's termination protection, so waiting is of no use.
	case resource.Kind == api.Machine && hasCode(err, "OperationNotPermitted"):
	case hasCode(err, inUseCodes...):
		return provider.InUseError{Cause: explain(err).Error()}
	}
	return explain(err)
}

func (r *region) delete(ctx context.Context, resource provider.Resource) (err error) {
	switch kind, id := resource.Kind, resource.ID; {
	case kind == api.DNSRecord:
		err = r.deleteRecords(ctx, id)
	case kind == api.LoadBalancer && strings.HasPrefix(id, "arn:"):
		_, err = r.elbv2.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: &id})
	case kind == api.LoadBalancer:
		_, err = r.elb.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &id})
	case kind == api.TargetGroup:
		_, err = r.elbv2.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: &id})
	case kind == api.NetworkInterface:
		_, err = r.ec2.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &id})
	case kind == api.SecurityGroup:
		_, err = r.ec2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &id})
	case kind == api.Snapshot:
		_, err = r.ec2.DeleteSnapshot(ctx, &ec2.DeleteSnapshotInput{SnapshotId: &id})
	case kind == api.Volume:
		_, err = r.ec2.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &id})
	case kind == api.SecurityGroupRule:
		err = r.revokeRule(ctx, resource)
	case kind == api.FloatingIP:
		_, err = r.ec2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: &id})
	case kind == api.AccessPoint:
		_, err = r.efs.DeleteAccessPoint(ctx, &efs.DeleteAccessPointInput{AccessPointId: new(path.Base(id))})
	case kind == api.Machine:
		_, err = r.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}})
	case kind == api.LaunchTemplate:
		_, err = r.ec2.DeleteLaunchTemplate(ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &id})
	case kind == api.InstanceProfile:
		err = r.profiles.delete(ctx, path.Base(id))
	default:
		err = fmt.Errorf("a %s is never deleted in AWS", kind)
	}
	return err
}
