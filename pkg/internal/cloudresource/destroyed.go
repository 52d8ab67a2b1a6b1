package cloudresource

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/phrase"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/printable"
)

var azureDrivers = []string{"disk.csi.azure.com", "file.csi.azure.com", "kubernetes.io/azure-disk"}

// GoesWithInfrastructure reports whether the platform destroys a volume or a snapshot, whatever its policy says. On
// Azure, Gardener deletes the Shoot's whole resource group.
func GoesWithInfrastructure(cluster v1alpha1.Cluster, resource v1alpha1.Asset) bool {
	if provider, _ := cluster.Infrastructure(); provider != "azure" || resource.Kind == v1alpha1.AssetLoadBalancer {
		return false
	}
	group := resourceGroupOf(IDOf(resource))
	return strings.EqualFold(group, cluster.TechnicalID()) || group == "" && slices.Contains(azureDrivers, resource.Driver)
}

// resourceGroupOf reads a resource's ID, or the handle GROUP#ACCOUNT#SHARE. Without a group, a driver uses the cluster's.
func resourceGroupOf(handle string) string {
	if _, rest, found := strings.Cut(strings.ToLower(handle), "/resourcegroups/"); found {
		group, _, _ := strings.Cut(rest, "/")
		return group
	} else if group, _, found := strings.Cut(handle, "#"); found {
		return group
	}
	return ""
}

// IsDestroyed reports whether a resource that is meant to stay will be deleted anyway, with the cluster's resource
// group.
func IsDestroyed(cluster v1alpha1.Cluster, resource v1alpha1.Asset) bool {
	return resource.State == v1alpha1.AssetKept && GoesWithInfrastructure(cluster, resource)
}

// Destroyed gives those resources of a teardown's inventory and steps.
func Destroyed(cluster v1alpha1.Cluster, status v1alpha1.TeardownStatus) (destroyed []v1alpha1.Thing) {
	add := func(all []v1alpha1.Asset) {
		for _, resource := range all {
			if IsDestroyed(cluster, resource) && !slices.ContainsFunc(destroyed, Describe(resource).Is) {
				destroyed = append(destroyed, Describe(resource))
			}
		}
	}
	add(ptr.Deref(status.Inventory, v1alpha1.Inventory{}).Assets)
	for _, step := range status.Steps {
		add(ptr.Deref(step.Record, v1alpha1.Record{}).Assets)
	}
	return destroyed
}

// WhyDestroyed says what becomes of those resources.
const WhyDestroyed = "the deletion of the Azure resource group destroys what is meant to stay"

// DescribeDestroyed is empty if there are none. It names their objects, because Azure's IDs are long.
func DescribeDestroyed(cluster v1alpha1.Cluster, status v1alpha1.TeardownStatus) string {
	var objects []string
	for _, resource := range Destroyed(cluster, status) {
		objects = append(objects, printable.Clip(resource.Note, 100))
	}
	return phrase.Optional(WhyDestroyed+", such as a disk with the policy Retain: %s", phrase.List(objects))
}
