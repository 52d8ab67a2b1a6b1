package aws

import (
	"cmp"
	"context"
	"maps"
	"net/netip"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// machine is an instance of any owner that is not terminated.
type machine struct {
	provider.Resource

	state, vpc string
	// profile is the ARN of its instance profile.
	profile string
	// dependentVolumes are those that its termination deletes.
	dependentVolumes []string
	// podAddresses are all that its interfaces have.
	podAddresses []netip.Prefix
}

func (r *region) describeMachines(ctx context.Context) (machines []machine, _ error) {
	input := &ec2.DescribeInstancesInput{MaxResults: new(ec2PageSize), IncludeManagedResources: new(true)}
	err := visit(ctx, "ec2:DescribeInstances", ec2.NewDescribeInstancesPaginator(r.ec2, input),
		func(page *ec2.DescribeInstancesOutput) []ec2types.Reservation { return page.Reservations },
		func(reservation ec2types.Reservation) {
			for _, instance := range reservation.Instances {
				if instance.State == nil || instance.State.Name != ec2types.InstanceStateNameTerminated {
					machines = append(machines, machineOf(instance))
				}
			}
		})
	return machines, err
}

func machineOf(instance ec2types.Instance) machine {
	found := machine{
		Resource: item{kind: api.Machine, id: sdk.ToString(instance.InstanceId), tags: ec2Tags(instance.Tags)}.describe(),
		state:    "not terminated", vpc: sdk.ToString(instance.VpcId),
	}
	found.CreatedAt, found.Type = sdk.ToTime(instance.LaunchTime), string(instance.InstanceType)
	found.Doubt = cmp.Or(found.Doubt, whyManaged(instance.Operator))
	if instance.State != nil {
		found.state, found.Deleting = string(
			instance.State.Name,
		), instance.State.Name == ec2types.InstanceStateNameShuttingDown
	}
	if instance.IamInstanceProfile != nil {
		found.profile = sdk.ToString(instance.IamInstanceProfile.Arn)
	}
	for _, device := range instance.BlockDeviceMappings {
		if device.Ebs != nil && sdk.ToBool(device.Ebs.DeleteOnTermination) {
			found.dependentVolumes = append(found.dependentVolumes, sdk.ToString(device.Ebs.VolumeId))
		}
	}
	for _, address := range []*string{instance.PublicIpAddress, instance.PrivateIpAddress} {
		if sdk.ToString(address) != "" {
			found.Aliases = append(found.Aliases, *address)
		}
	}
	add := func(address *string, bits string) {
		if prefix, err := netip.ParsePrefix(sdk.ToString(address) + bits); err == nil {
			found.podAddresses = append(found.podAddresses, prefix)
		}
	}
	for _, networkInterface := range instance.NetworkInterfaces {
		for _, address := range networkInterface.PrivateIpAddresses {
			add(address.PrivateIpAddress, "/32")
		}
		for _, prefix := range networkInterface.Ipv4Prefixes {
			add(prefix.Ipv4Prefix, "")
		}
		for _, prefix := range networkInterface.Ipv6Prefixes {
			add(prefix.Ipv6Prefix, "")
		}
	}
	return found
}

// whyManaged is for what EKS Auto Mode makes with Karpenter's marks. Only EKS can delete it.
func whyManaged(operator *ec2types.OperatorResponse) string {
	if operator == nil || !sdk.ToBool(operator.Managed) {
		return ""
	}
	return "it is managed by " + cmp.Or(sdk.ToString(operator.Principal), "a service of AWS")
}

// serves reports whether a load balancer's target is the machine, or one of its pods.
func (m machine) serves(target string) bool {
	address, err := netip.ParseAddr(target)
	return m.ID == target ||
		err == nil && slices.ContainsFunc(m.podAddresses, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

func (l *look) listMachines() (resources []provider.Resource, _ error) {
	machines, err := l.machines()
	for _, machine := range machines {
		if len(machine.ClusterIDs()) > 0 {
			resources = append(resources, machine.Resource)
		}
	}
	return resources, err
}

// listMachinesToDelete spares a machine whose termination would delete a PersistentVolume's disk, or one that is kept.
func (l *look) listMachinesToDelete(ctx context.Context) ([]provider.Resource, error) {
	resources, err := l.listMachines()
	if err != nil || !slices.Contains(l.query.Named, api.Machine) {
		return resources, err
	}
	machines, _ := l.machines() // the listing has had the same error
	machineWith := map[string]string{}
	for _, machine := range machines {
		for _, id := range machine.dependentVolumes {
			if l.mayBeDeleted(machine.Resource) {
				machineWith[id] = machine.ID
			}
		}
	}
	doubts := map[string]string{}
	for batch := range slices.Chunk(slices.Sorted(maps.Keys(machineWith)), maxFilterValues) {
		err := l.visitVolumes(ctx, []ec2types.Filter{filter("volume-id", batch...)}, func(volume provider.Resource) {
			if volume.Protection != "" || volume.Maker != nil && volume.Maker.Name != karpenter {
				doubts[machineWith[volume.ID]] = "its termination would delete the volume " + volume.ID
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for i, resource := range resources {
		resources[i].Doubt = cmp.Or(resource.Doubt, doubts[resource.ID])
	}
	return resources, nil
}
