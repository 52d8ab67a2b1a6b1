package openstack

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

func TestALoadBalancerHasOneOwnerOnlyIfItsMarksLeaveNoDoubt(t *testing.T) {
	from := func(id string) string { return "Kubernetes external service shop/web from cluster " + id }
	long, longer := strings.Repeat("a", 236), strings.Repeat("a", 250)
	cut := func(id string) string { return origin{"shop/web", id}.name() }
	for name, test := range map[string]struct {
		name, description, wanted string
		tags, owners, sharedWith  []string
		ambiguous                 bool
	}{
		"both marks":       {name: "kube_service_prod_shop_web", description: from("prod"), owners: []string{"prod"}},
		"only one reading": {name: "kube_service_prod_shop_web", owners: []string{"prod"}},
		"the description decides": {
			name: "kube_service_prod_eu_shop_web", description: from("prod_eu"), owners: []string{"prod_eu"},
		},
		"two readings": {name: "kube_service_prod_eu_shop_web", owners: []string{"prod", "prod_eu"}, ambiguous: true},
		"a description that does not spell the name": {
			name: "kube_service_prod_eu_shop_web", description: from("prod"),
			owners: []string{"prod", "prod_eu"}, ambiguous: true,
		},
		"a renamed cluster": {
			name: "kube_service_prod_shop_web", description: from("kubernetes"),
			owners: []string{"prod", "kubernetes"}, ambiguous: true,
		},
		"only a description":            {name: "web", description: from("prod"), owners: []string{"prod"}, ambiguous: true},
		"no Service in the name":        {name: "kube_service_prod_web"},
		"an Ingress":                    {name: "kube_ingress_prod_shop_web"},
		"a cut name with a description": {name: cut(long), description: from(long), owners: []string{long}},
		"a cut name":                    {name: cut(long), owners: []string{long, long + "_shop", long + "_shop_"}, ambiguous: true},
		"a cut ID":                      {name: cut(longer), wanted: longer, owners: []string{longer[:242], longer}, ambiguous: true},
		"the cluster's own Services": {
			name: "kube_service_prod_eu_shop_web", description: from("prod_eu"), owners: []string{"prod_eu"},
			tags: []string{"kube_service_prod_eu_shop_web", "kube_service_prod_eu_shop_api", "team", ""},
		},
		"a Service of a cluster with a longer ID": {
			name: "kube_service_prod_shop_web", owners: []string{"prod"},
			tags: []string{"kube_service_prod_eu_shop_web"}, sharedWith: []string{"prod_eu"},
		},
		"a tag that cannot be read": {
			name: "kube_service_prod_shop_web", owners: []string{"prod"},
			tags: []string{"kube_service_prod"}, sharedWith: []string{"kube_service_prod"},
		},
		"made by hand": {name: "web", tags: []string{"kube_service_prod_shop_web"}, sharedWith: []string{"prod"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			lb := loadBalancer{common: common{Name: test.name, Description: test.description}, Tags: test.tags}
			resource := network{}.describeLoadBalancer(lb, test.wanted)
			g.Expect(resource.Owners).To(ConsistOf(test.owners))
			g.Expect(resource.SharedWith).To(ConsistOf(test.sharedWith))
			g.Expect(resource.Ambiguous || resource.Doubt != "").To(Equal(test.ambiguous))
			g.Expect(resource.Maker != "").To(Equal(len(test.owners)+len(test.sharedWith) > 0))
		})
	}
}

func TestAFloatingIPsOwnerIsAllThatFollowsTheService(t *testing.T) {
	const start = "Floating IP for Kubernetes external service shop/web from cluster "
	for description, owners := range map[string][]string{
		start + "prod":                  {"prod"},
		start + "old from cluster prod": {"old from cluster prod"},
		start + "prod, keep":            {"prod, keep"},
		start + "prod\nkeep":            nil,
		"Keep: " + start + "prod":       nil,
		"The bastion from cluster prod": nil,
	} {
		resource := network{}.describeFloatingIP(floatingIP{common: common{Description: description}})
		NewWithT(t).Expect(resource.Owners).To(Equal(owners), description)
	}
}

func TestADiskWithCopiedMarksIsInDoubt(t *testing.T) {
	for _, test := range []struct {
		kind       cloud.Kind
		key, value string
		copied     bool
	}{
		{cloud.Volume, "readonly", "False", false},
		{cloud.Volume, persistentVolumeKey, "pvc-1", false},
		{cloud.Volume, persistentVolumeKey, "pvc-2", true},
		{cloud.Volume, volumeSnapshotKey, "daily", true},
		{cloud.Volume, restoredKey, "1", true},
		{cloud.Snapshot, volumeSnapshotKey, "daily", false},
		{cloud.Snapshot, persistentVolumeKey, "pvc-1", true},
	} {
		d := disk{common: common{Name: "pvc-1"}, Metadata: map[string]string{clusterKey: "prod", test.key: test.value}}
		NewWithT(t).Expect(d.describe(test.kind).Doubt != "").To(Equal(test.copied), "%v", test)
	}
}

func TestOnlyADiskAtRestIsReadyToGo(t *testing.T) {
	g := NewWithT(t)
	for status, busy := range map[string]bool{
		"available": false, "error": false, "deleting": false,
		"creating": true, "reserved": true, "in-use": true, "backing-up": true, "error_deleting": true, "new": true,
	} {
		resource := disk{Status: status}.describe(cloud.Volume)
		g.Expect(resource.Busy != "").To(Equal(busy), status)
		g.Expect(resource.Deleting).To(Equal(status == "deleting"), status)
	}
}
