package aws

import (
	"cmp"
	"context"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// volumeOfCopies is the volume's ID of a snapshot that CopySnapshot has made. A copy can have the tags of its source.
const volumeOfCopies = "vol-ffffffff"

// visitDisks is visitVolumes or visitSnapshots.
type visitDisks func(ctx context.Context, filters []ec2types.Filter, each func(provider.Resource)) error

// listDisks asks for the cluster's tag, because an account can have 100,000 snapshots and a deletion lists many times.
// It then asks for the handles that lack the tag. That is a filter too: a call with IDs fails if one of them is gone.
func (l *look) listDisks(ctx context.Context, kind api.Kind, visit visitDisks) (disks []provider.Resource, _ error) {
	var filters []ec2types.Filter
	if len(l.query.ClusterIDs) == 1 {
		keys := []string{clusterTagPrefix + l.query.ClusterIDs[0]}
		if kind == api.Volume {
			keys = append(keys, eksTag) // EKS Auto Mode's
		}
		filters = append(filters, filter("tag-key", keys...))
	}
	listed := map[string]bool{}
	err := visit(ctx, filters, func(disk provider.Resource) {
		if l.isWanted(disk) {
			disks, listed[disk.ID] = append(disks, disk), true
		}
	})
	var missing []string
	for _, handle := range l.query.Handles {
		if id := nameIn(l.location.Region, handle); id != "" && handle.Kind == kind && !listed[id] {
			missing = append(missing, id)
		}
	}
	for batch := range slices.Chunk(provider.SortedSet(missing), maxFilterValues) {
		if err == nil {
			err = visit(ctx, []ec2types.Filter{filter(strings.ToLower(string(kind))+"-id", batch...)},
				func(disk provider.Resource) { disks = append(disks, disk) })
		}
	}
	return disks, err
}

func (l *look) listVolumes(ctx context.Context) ([]provider.Resource, error) {
	return l.listDisks(ctx, api.Volume, l.visitVolumes)
}

func (r *region) visitVolumes(ctx context.Context, filters []ec2types.Filter, each func(provider.Resource)) error {
	input := &ec2.DescribeVolumesInput{Filters: filters, MaxResults: new(ec2PageSize), IncludeManagedResources: new(true)}
	return visit(ctx, "ec2:DescribeVolumes", ec2.NewDescribeVolumesPaginator(r.ec2, input),
		func(page *ec2.DescribeVolumesOutput) []ec2types.Volume { return page.Volumes },
		func(volume ec2types.Volume) {
			if volume.State != ec2types.VolumeStateDeleted {
				each(volumeOf(volume))
			}
		})
}

func volumeOf(volume ec2types.Volume) provider.Resource {
	resource := item{kind: api.Volume, id: sdk.ToString(volume.VolumeId), tags: ec2Tags(volume.Tags)}.describe()
	resource.CreatedAt, resource.Deleting = sdk.ToTime(volume.CreateTime), volume.State == ec2types.VolumeStateDeleting
	resource.Type, resource.Size = string(volume.VolumeType), int64(sdk.ToInt32(volume.Size))
	for _, attachment := range volume.Attachments {
		if attachment.State != ec2types.VolumeAttachmentStateDetached && attachment.InstanceId != nil {
			resource.AttachedTo = append(resource.AttachedTo, *attachment.InstanceId)
		}
	}
	switch {
	case len(resource.AttachedTo) > 0:
		resource.Busy = "it is attached to instance " + strings.Join(provider.SortedSet(resource.AttachedTo), ", ")
	case volume.State == ec2types.VolumeStateInUse:
		resource.Busy = "it is attached"
	case volume.State == ec2types.VolumeStateCreating:
		resource.Busy = "it is still being created"
	}
	return resource
}

func (l *look) listSnapshots(ctx context.Context) ([]provider.Resource, error) {
	snapshots, err := l.listDisks(ctx, api.Snapshot, l.visitSnapshots)
	if err != nil {
		return nil, err
	}
	return snapshots, l.protectImages(ctx, snapshots)
}

func (r *region) visitSnapshots(ctx context.Context, filters []ec2types.Filter, each func(provider.Resource)) error {
	input := &ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, Filters: filters, MaxResults: new(ec2PageSize)}
	// A snapshot that another account has shared is not gone.
	if len(filters) > 0 && *filters[0].Name == "snapshot-id" {
		input.OwnerIds = nil
	}
	return visit(ctx, "ec2:DescribeSnapshots", ec2.NewDescribeSnapshotsPaginator(r.ec2, input),
		func(page *ec2.DescribeSnapshotsOutput) []ec2types.Snapshot { return page.Snapshots },
		func(snapshot ec2types.Snapshot) {
			resource := item{kind: api.Snapshot, id: sdk.ToString(snapshot.SnapshotId), tags: ec2Tags(snapshot.Tags)}.describe()
			resource.CreatedAt, resource.Size = sdk.ToTime(snapshot.StartTime), int64(sdk.ToInt32(snapshot.VolumeSize))
			if sdk.ToString(snapshot.VolumeId) == volumeOfCopies {
				resource.Doubt = "it is a copy of another snapshot, so it may be a backup"
			}
			each(resource)
		})
}

func (r *region) protectImages(ctx context.Context, snapshots []provider.Resource) error {
	if len(snapshots) == 0 {
		return nil
	}
	images, err := r.imagesBySnapshot(ctx)
	for i, snapshot := range snapshots {
		if image := images[snapshot.ID]; image != "" {
			snapshots[i].Protection = cmp.Or(snapshot.Protection, "image "+image+" is made from it")
		}
	}
	return err
}

func (r *region) imagesBySnapshot(ctx context.Context) (map[string]string, error) {
	input := &ec2.DescribeImagesInput{
		Owners: []string{"self"}, IncludeDeprecated: new(true), IncludeDisabled: new(true), MaxResults: new(ec2PageSize),
	}
	found := map[string]string{}
	err := visit(ctx, "ec2:DescribeImages", ec2.NewDescribeImagesPaginator(r.ec2, input),
		func(page *ec2.DescribeImagesOutput) []ec2types.Image { return page.Images },
		func(image ec2types.Image) {
			for _, device := range image.BlockDeviceMappings {
				if device.Ebs != nil {
					found[sdk.ToString(device.Ebs.SnapshotId)] = sdk.ToString(image.ImageId)
				}
			}
		})
	return found, err
}
