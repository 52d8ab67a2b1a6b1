package aws

import (
	"cmp"
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// templatePageSize is the most that DescribeLaunchTemplates gives.
const templatePageSize int32 = 200

func (l *look) listLaunchTemplates(ctx context.Context) (resources []provider.Resource, _ error) {
	input := &ec2.DescribeLaunchTemplatesInput{MaxResults: new(templatePageSize), IncludeManagedResources: new(true)}
	err := visit(ctx, "ec2:DescribeLaunchTemplates", ec2.NewDescribeLaunchTemplatesPaginator(l.ec2, input),
		func(page *ec2.DescribeLaunchTemplatesOutput) []ec2types.LaunchTemplate { return page.LaunchTemplates },
		func(found ec2types.LaunchTemplate) {
			resource := item{
				kind: api.LaunchTemplate, id: sdk.ToString(found.LaunchTemplateId),
				name: sdk.ToString(found.LaunchTemplateName), tags: ec2Tags(found.Tags),
			}.describe()
			resource.CreatedAt, resource.Doubt = sdk.ToTime(found.CreateTime), cmp.Or(resource.Doubt, whyManaged(found.Operator))
			// Each platform makes launch templates for a cluster, too.
			if resource.Platform = resource.Maker == nil; l.isWanted(resource) {
				resources = append(resources, resource)
			}
		})
	return resources, err
}
