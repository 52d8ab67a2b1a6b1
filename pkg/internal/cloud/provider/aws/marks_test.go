package aws

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

func TestTagsSayWhoMadeAResourceAndWhoseItIs(t *testing.T) {
	const prod, test = clusterTagPrefix + "prod", clusterTagPrefix + "test"
	type ids = []string
	for name, c := range map[string]struct {
		kind               cloud.Kind
		name               string
		tags               tags
		made, protected    bool
		owners, sharedWith ids
	}{
		"the cluster's tag alone": {kind: cloud.Volume, tags: tags{prod: "owned"}, owners: ids{"prod"}},
		"an in-tree volume": {
			kind: cloud.Volume, tags: tags{prod: "owned", inTreeVolumeTag: "pv"}, made: true, owners: ids{"prod"},
		},
		"a snapshot with a copy of its volume's tags": {
			kind: cloud.Snapshot, tags: tags{prod: "owned", csiVolumeTag: "pv", inTreeVolumeTag: "pv"}, owners: ids{"prod"},
		},
		"a value that is not owned": {
			kind: cloud.Volume, tags: tags{prod: "Owned", test: "", csiVolumeTag: "pv"},
			made: true, sharedWith: ids{"prod", "test"},
		},
		"the legacy tag alone": {kind: cloud.Volume, tags: tags{"KubernetesCluster": "prod", csiVolumeTag: "pv"}, made: true},
		"a legacy tag of another cluster": {
			kind: cloud.Volume, tags: tags{prod: "owned", "KubernetesCluster": "test", csiVolumeTag: "pv"},
			made: true, owners: ids{"prod"}, sharedWith: ids{"test"},
		},
		"both controllers' tags": {
			kind: cloud.LoadBalancer, tags: tags{prod: "owned", controllerTag: "prod"}, made: true, owners: ids{"prod"},
		},
		"two controllers that disagree": {
			kind: cloud.TargetGroup, tags: tags{prod: "owned", controllerTag: "test"}, made: true, owners: ids{"prod", "test"},
		},
		"another kind's mark": {kind: cloud.Volume, tags: tags{controllerTag: "prod", cniTag: "prod"}},
		"a load balancer's security group": {
			kind: cloud.SecurityGroup, name: "k8s-elb-a1", tags: tags{prod: "owned"}, made: true, owners: ids{"prod"},
		},
		"a security group of a Service's own": {
			kind: cloud.SecurityGroup, name: "my-k8s-elb-a1", tags: tags{prod: "owned", serviceTag: "a/b"}, owners: ids{"prod"},
		},
		"a lifecycle policy's snapshot": {kind: cloud.Snapshot, tags: tags{"aws:dlm:lifecycle-policy-id": "1"}, protected: true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			resource := c.tags.describe(c.kind, "id", c.name)
			g.Expect(resource.Maker != "").To(Equal(c.made))
			g.Expect(resource.Protection != "").To(Equal(c.protected))
			g.Expect(resource.Owners).To(Equal(c.owners))
			g.Expect(resource.SharedWith).To(Equal(c.sharedWith))
		})
	}
}

func TestOnlyHandlesOfThisRegionAreLookedUp(t *testing.T) {
	const classic, network = "internal-a1-2.eu-west-1.elb.amazonaws.com", "a1-2.elb.eu-west-1.amazonaws.com"
	for handle, name := range map[cloud.Handle]string{
		{Kind: cloud.Volume, ID: "vol-0a"}:                                      "vol-0a",
		{Kind: cloud.Volume, ID: "vol-0a", Controller: "kubernetes.io/aws-ebs"}: "vol-0a",
		{Kind: cloud.Snapshot, ID: "snap-0a", Controller: "ebs.csi.aws.com"}:    "snap-0a",
		{Kind: cloud.Volume, ID: "vol-0a", Controller: "csi.example.com"}:       "",
		{Kind: cloud.Volume, ID: "snap-0a"}:                                     "",
		{Kind: cloud.Volume, ID: "vol-0?"}:                                      "",
		{Kind: cloud.Volume, ID: "vol-0a\n*"}:                                   "",
		{Kind: cloud.LoadBalancer, ID: classic}:                                 classic,
		{Kind: cloud.LoadBalancer, ID: "dualstack." + classic}:                  classic,
		{Kind: cloud.LoadBalancer, ID: network, Controller: "a/finalizer"}:      network,
		{Kind: cloud.LoadBalancer, ID: "eu-west-1a." + network}:                 "",
		{Kind: cloud.LoadBalancer, ID: network + ".example.com"}:                "",
		{Kind: cloud.LoadBalancer, ID: "a1-2.elb.eu-west-2.amazonaws.com"}:      "",
		{Kind: cloud.LoadBalancer, ID: "192.0.2.1"}:                             "",
	} {
		NewWithT(t).Expect(nameIn("eu-west-1", handle)).To(Equal(name), "%v", handle)
	}
}
