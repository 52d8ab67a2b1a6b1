package aws

import (
	"cmp"
	"context"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

// ec2PageSize is the most that DescribeVolumes gives.
const ec2PageSize int32 = 500

func filter(name string, values ...string) ec2types.Filter {
	return ec2types.Filter{Name: &name, Values: values}
}

func ec2Tags(list []ec2types.Tag) tags {
	return tagsOf(list, func(tag ec2types.Tag) (key, value *string) { return tag.Key, tag.Value })
}

// diskFilter only shortens a listing. It asks for a tag's key, so that what is shared is listed too.
func diskFilter(kind cloud.Kind, clusterID string) ec2types.Filter {
	if clusterID == "" {
		return filter("tag-key", makerTags[kind]...)
	}
	return filter("tag-key", clusterTagPrefix+clusterID)
}

func (p *provider) describeVolumes(ctx context.Context, filter ec2types.Filter) ([]ec2types.Volume, error) {
	input := &ec2.DescribeVolumesInput{Filters: []ec2types.Filter{filter}, MaxResults: new(ec2PageSize)}
	volumes, err := collect(ctx, "ec2:DescribeVolumes", ec2.NewDescribeVolumesPaginator(p.ec2, input),
		func(page *ec2.DescribeVolumesOutput) []ec2types.Volume { return page.Volumes })
	return slices.DeleteFunc(volumes, func(volume ec2types.Volume) bool {
		return volume.State == ec2types.VolumeStateDeleted
	}), err
}

func (p *provider) listVolumes(ctx context.Context, clusterID string) (resources []cloud.Resource, _ error) {
	volumes, err := p.describeVolumes(ctx, diskFilter(cloud.Volume, clusterID))
	for _, volume := range volumes {
		resource := ec2Tags(volume.Tags).describe(cloud.Volume, sdk.ToString(volume.VolumeId), "")
		resource.CreatedAt, resource.Busy = sdk.ToTime(volume.CreateTime), whyBusy(volume)
		resource.Deleting = volume.State == ec2types.VolumeStateDeleting
		resources = append(resources, resource)
	}
	return resources, err
}

func whyBusy(volume ec2types.Volume) string {
	var users []string
	for _, attachment := range volume.Attachments {
		if attachment.State != ec2types.VolumeAttachmentStateDetached && attachment.InstanceId != nil {
			users = append(users, *attachment.InstanceId)
		}
	}
	switch {
	case len(users) > 0:
		return "it is attached to instance " + strings.Join(sortedSet(users), ", ")
	case volume.State == ec2types.VolumeStateInUse:
		return "it is attached"
	case volume.State == ec2types.VolumeStateCreating:
		return "it is still being created"
	}
	return ""
}

func (p *provider) describeSnapshots(
	ctx context.Context, filter ec2types.Filter, owners ...string,
) ([]ec2types.Snapshot, error) {
	input := &ec2.DescribeSnapshotsInput{
		OwnerIds: owners, Filters: []ec2types.Filter{filter}, MaxResults: new(ec2PageSize),
	}
	return collect(ctx, "ec2:DescribeSnapshots", ec2.NewDescribeSnapshotsPaginator(p.ec2, input),
		func(page *ec2.DescribeSnapshotsOutput) []ec2types.Snapshot { return page.Snapshots })
}

func (p *provider) listSnapshots(ctx context.Context, clusterID string) (resources []cloud.Resource, _ error) {
	snapshots, err := p.describeSnapshots(ctx, diskFilter(cloud.Snapshot, clusterID), "self")
	if err != nil || len(snapshots) == 0 {
		return nil, err
	}
	images, err := p.imagesBySnapshot(ctx)
	for _, snapshot := range snapshots {
		resource := ec2Tags(snapshot.Tags).describe(cloud.Snapshot, sdk.ToString(snapshot.SnapshotId), "")
		resource.CreatedAt = sdk.ToTime(snapshot.StartTime)
		if image := images[resource.ID]; image != "" {
			resource.Protection = cmp.Or(resource.Protection, "image "+image+" is made from it")
		}
		resources = append(resources, resource)
	}
	return resources, err
}

func (p *provider) imagesBySnapshot(ctx context.Context) (map[string]string, error) {
	input := &ec2.DescribeImagesInput{
		Owners: []string{"self"}, IncludeDeprecated: new(true), IncludeDisabled: new(true), MaxResults: new(ec2PageSize),
	}
	images, err := collect(ctx, "ec2:DescribeImages", ec2.NewDescribeImagesPaginator(p.ec2, input),
		func(page *ec2.DescribeImagesOutput) []ec2types.Image { return page.Images })
	found := map[string]string{}
	for _, image := range images {
		for _, device := range image.BlockDeviceMappings {
			if device.Ebs != nil {
				found[sdk.ToString(device.Ebs.SnapshotId)] = sdk.ToString(image.ImageId)
			}
		}
	}
	return found, err
}
