package aws

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	efstypes "github.com/aws/aws-sdk-go-v2/service/efs/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// listAccessPoints gives each its ARN as its ID, as the search does, so that none is named twice.
func (l *look) listAccessPoints(ctx context.Context) (resources []provider.Resource, _ error) {
	err := visit(ctx, "elasticfilesystem:DescribeAccessPoints", efs.NewDescribeAccessPointsPaginator(l.efs, nil),
		func(page *efs.DescribeAccessPointsOutput) []efstypes.AccessPointDescription { return page.AccessPoints },
		func(found efstypes.AccessPointDescription) {
			resource := item{
				kind: api.AccessPoint, id: sdk.ToString(found.AccessPointArn), name: sdk.ToString(found.Name),
				tags: tagsOf(found.Tags, func(tag efstypes.Tag) (key, value *string) { return tag.Key, tag.Value }),
			}.describe()
			// A PersistentVolume knows it by the short ID.
			resource.Addresses = []string{sdk.ToString(found.AccessPointId)}
			resource.Deleting = found.LifeCycleState == efstypes.LifeCycleStateDeleting
			if found.LifeCycleState != efstypes.LifeCycleStateDeleted && l.isWanted(resource) {
				resources = append(resources, resource)
			}
		})
	return resources, err
}
