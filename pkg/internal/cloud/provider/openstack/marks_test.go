package openstack

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
)

func TestALoadBalancerHasOneOwnerOnlyIfItsMarksLeaveNoDoubt(t *testing.T) {
	from := func(id string) string { return "Kubernetes external service shop/web from cluster " + id }
	ingressFrom := func(id string) string {
		return "Kubernetes Ingress web in namespace shop from cluster " + id + ", version: 7"
	}
	long, longer := strings.Repeat("a", 236), strings.Repeat("a", 250)
	cut := func(id string) string { return origin{"shop/web", id}.name() }
	for name, test := range map[string]struct {
		name, description, wanted string
		tags, owners, sharedWith  []string
		ambiguous                 bool
	}{
		"both marks":  {name: "kube_service_prod_shop_web", description: from("prod"), owners: []string{"prod"}},
		"only a name": {name: "kube_service_prod_shop_web", owners: []string{"prod"}, ambiguous: true},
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
		"only a description":             {name: "web", description: from("prod"), owners: []string{"prod"}, ambiguous: true},
		"no Service in the name":         {name: "kube_service_prod_web"},
		"an Ingress":                     {name: "kube_ingress_prod_eu_shop_web", description: ingressFrom("prod_eu"), owners: []string{"prod_eu"}},
		"an Ingress's name alone":        {name: "kube_ingress_prod_shop_web", owners: []string{"prod"}, ambiguous: true},
		"an Ingress's description alone": {name: "web", description: ingressFrom("prod"), owners: []string{"prod"}, ambiguous: true},
		"another Ingress's description": {
			name: "kube_ingress_prod_shop_api", description: ingressFrom("prod"), owners: []string{"prod"}, ambiguous: true,
		},
		"an Ingress of two clusters": {
			name: "kube_ingress_prod_shop_web", description: ingressFrom("next"), owners: []string{"prod", "next"}, ambiguous: true,
		},
		"free text about an Ingress": {name: "web", description: "Old ingress web from cluster prod"},
		"an Ingress that a Service has joined": {
			name: "kube_ingress_prod_shop_web", description: ingressFrom("prod"), owners: []string{"prod"},
			tags: []string{"kube_service_next_shop_web"}, sharedWith: []string{"next"},
		},
		"the tag of another cluster's platform": {
			name: "kube_service_prod_shop_web", description: from("prod"), owners: []string{"prod"},
			tags: []string{"kubernetes.io/cluster/next", "kubernetes.io/cluster/prod"}, sharedWith: []string{"next"},
		},
		"a cut name with a description": {name: cut(long), description: from(long), owners: []string{long}},
		"a cut name":                    {name: cut(long), owners: []string{long, long + "_shop", long + "_shop_"}, ambiguous: true},
		"a cut ID":                      {name: cut(longer), wanted: longer, owners: []string{longer[:242], longer}, ambiguous: true},
		"the cluster's own Services": {
			name: "kube_service_prod_eu_shop_web", description: from("prod_eu"), owners: []string{"prod_eu"},
			tags: []string{"kube_service_prod_eu_shop_web", "kube_service_prod_eu_shop_api", "team", ""},
		},
		"a Service of a cluster with a longer ID": {
			name: "kube_service_prod_shop_web", description: from("prod"), owners: []string{"prod"},
			tags: []string{"kube_service_prod_eu_shop_web"}, sharedWith: []string{"prod_eu"},
		},
		"a tag that cannot be read": {
			name: "kube_service_prod_shop_web", description: from("prod"), owners: []string{"prod"},
			tags: []string{"kube_service_prod"}, sharedWith: []string{"kube_service_prod"},
		},
		"made by hand": {name: "web", tags: []string{"kube_service_prod_shop_web"}, sharedWith: []string{"prod"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			lb := loadBalancer{common: common{Name: test.name, Description: test.description, Tags: test.tags}}
			resource := lb.resource([]string{test.wanted})
			g.Expect(resource.Owners).To(ConsistOf(test.owners))
			g.Expect(resource.SharedWith).To(ConsistOf(test.sharedWith))
			g.Expect(resource.Ambiguous || resource.Doubt != "").To(Equal(test.ambiguous))
			g.Expect(resource.Maker != nil).To(Equal(len(test.owners)+len(test.sharedWith) > 0))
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
		resource := floatingIP{common: common{Description: description}}.resource(nil)
		NewWithT(t).Expect(resource.Owners).To(Equal(owners), description)
	}
}

func TestADiskWithCopiedMarksIsInDoubt(t *testing.T) {
	for _, test := range []struct {
		kind       api.Kind
		key, value string
		copied     bool
	}{
		{api.Volume, "readonly", "False", false},
		{api.Volume, persistentVolumeKey, "pvc-" + someID, false},
		{api.Volume, persistentVolumeKey, "pvc-2", true},
		{api.Volume, volumeSnapshotKey, "daily", true},
		{api.Volume, restoredKey, "1", true},
		{api.Snapshot, volumeSnapshotKey, "daily", false},
		{api.Snapshot, persistentVolumeKey, "pvc-1", true},
	} {
		d := disk{common: common{
			Name: "pvc-" + someID, Description: driverDescription,
			Metadata: map[string]string{clusterKey: "prod", test.key: test.value},
		}}
		NewWithT(t).Expect(d.resource(test.kind).Doubt != "").To(Equal(test.copied), "%v", test)
	}
}

func TestADiskNeedsExactlyTheNameThatTheDriverGives(t *testing.T) {
	for _, test := range []struct {
		kind              api.Kind
		name, description string
		marked            bool
	}{
		{api.Volume, "pvc-" + someID, "", true},
		{api.Volume, "pv-prod-" + someID, "", true},
		{api.Volume, "data-" + someID, driverDescription, true},
		{api.Snapshot, "snapshot-" + someID, "", true},
		{api.Snapshot, "prod-" + someID, "", true},
		{api.Volume, "pv-next-" + someID, "", false},
		{api.Volume, "restored-pv-prod-" + someID, "", false},
		{api.Volume, "pv-prod-" + someID + "-restored", driverDescription, false},
		{api.Volume, "do not delete", driverDescription, false},
		{api.Volume, someID + ".backup.1", "Velero backup from snapshot", false},
		{api.Snapshot, "snapshot-before-upgrade", "", false},
		{api.Snapshot, "pv-prod-" + someID, "", false},
	} {
		d := disk{
			common: common{Name: test.name, Description: test.description, Metadata: map[string]string{clusterKey: "prod"}},
		}
		NewWithT(t).Expect(d.resource(test.kind).Doubt == "").To(Equal(test.marked), "%v", test)
	}
}

func TestAMemberCountsWhileSomethingHasItsAddress(t *testing.T) {
	machine := func(name, subnet, clusterID string) []device {
		marks := common{ID: "1", Name: name, Metadata: map[string]string{"KubernetesCluster": clusterID}}
		return []device{{server{common: marks}, subnet}}
	}
	for name, test := range map[string]struct {
		health         string
		devices        []device
		exists, isSign bool
		clusterIDs     []string
	}{
		"its machine is gone":                          {health: "NO_MONITOR"},
		"it is healthy, and in no port of the project": {health: "ONLINE", exists: true},
		"another network has the same range":           {devices: machine("db", "elsewhere", "")},
		"an unknown machine":                           {devices: machine("db", "nodes", ""), exists: true},
		"a machine that fails the health check":        {health: "ERROR", devices: machine("db", "nodes", "")},
		"another cluster's machine":                    {devices: machine("db", "nodes", "next"), exists: true, clusterIDs: []string{"next"}},
		"another cluster's node of the same name": {
			devices: machine("worker", "nodes", "next"), exists: true, clusterIDs: []string{"next"},
		},
		"its own node, unhealthy and in another subnet": {
			health: "ERROR", devices: machine("Worker.novalocal", "elsewhere", ""), exists: true, isSign: true, clusterIDs: []string{"prod"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			m := member{common: common{Name: "worker"}, SubnetID: "nodes", Health: test.health}
			found, exists := m.backend(test.devices, []string{"prod"})
			g.Expect(exists).To(Equal(test.exists))
			g.Expect(found.node != "").To(Equal(test.isSign))
			g.Expect(found.ClusterIDs).To(ConsistOf(test.clusterIDs))
		})
	}
}

func TestOnlyADiskAtRestIsReadyToGo(t *testing.T) {
	g := NewWithT(t)
	for status, busy := range map[string]bool{
		"available": false, "error": false, "deleting": false,
		"creating": true, "reserved": true, "in-use": true, "backing-up": true, "error_deleting": true, "new": true,
	} {
		resource := disk{Status: status}.resource(api.Volume)
		g.Expect(resource.Busy != "").To(Equal(busy), status)
		g.Expect(resource.Deleting).To(Equal(status == "deleting"), status)
	}
}
