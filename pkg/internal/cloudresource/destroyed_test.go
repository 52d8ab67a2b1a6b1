package cloudresource

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/apis/teardown/v1alpha1"
)

func TestOnlyWhatIsInAnAzureShootsResourceGroupGoesWithIt(t *testing.T) {
	const disks = "/providers/Microsoft.Compute/disks/pv-1"
	for _, test := range []struct {
		provider, driver, handle string
		goes                     bool
	}{
		{"azure", "disk.csi.azure.com", "/subscriptions/1/resourceGroups/shoot--a--b" + disks, true},
		{"azure", "disk.csi.azure.com", "/subscriptions/1/resourcegroups/SHOOT--A--B" + disks, true},
		{"azure", "disk.csi.azure.com", "/subscriptions/1/resourceGroups/shoot--a--b2" + disks, false},
		{"azure", "file.csi.azure.com", "shoot--a--b#account#share###default", true},
		{"azure", "file.csi.azure.com", "#account#share", true},
		{"azure", "file.csi.azure.com", "archive#account#share", false},
		{"azure", "nfs.csi.k8s.io", "server/share", false},
		{"aws", "ebs.csi.aws.com", "vol-1", false},
	} {
		cluster := v1alpha1.Cluster{Shoot: &v1alpha1.Shoot{Provider: test.provider, TechnicalID: "shoot--a--b"}}
		resource := v1alpha1.Asset{Kind: v1alpha1.AssetVolume, Driver: test.driver, IDs: []string{test.handle}}

		NewWithT(t).Expect(GoesWithInfrastructure(cluster, resource)).To(Equal(test.goes), test.handle)
	}
}
