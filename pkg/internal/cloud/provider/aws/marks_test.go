package aws

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

func TestTagsSayWhoMadeAResourceAndWhoseItIs(t *testing.T) {
	const prod, test, serviceTag = clusterTagPrefix + "prod", clusterTagPrefix + "test", "kubernetes.io/service-name"
	type ids = []string
	for name, c := range map[string]struct {
		kind                               api.Kind
		name                               string
		tags                               tags
		made, doubted, protected, platform bool
		owners, sharedWith                 ids
	}{
		"the cluster's tag alone": {kind: api.Volume, tags: tags{prod: "owned"}, owners: ids{"prod"}},
		"an in-tree volume": {
			kind: api.Volume, tags: tags{prod: "owned", inTreeVolumeTag: "pv"}, made: true, owners: ids{"prod"},
		},
		"a snapshot with a copy of its volume's tags": {
			kind: api.Snapshot, tags: tags{prod: "owned", csiVolumeTag: "pv", inTreeVolumeTag: "pv"}, owners: ids{"prod"},
		},
		"a volume with a copy of its snapshot's tags": {
			kind: api.Volume, tags: tags{prod: "owned", csiVolumeTag: "pv", csiSnapshotTag: "s"},
			made: true, doubted: true, owners: ids{"prod"},
		},
		"a value that is not owned": {
			kind: api.Volume, tags: tags{prod: "Owned", test: "", csiVolumeTag: "pv"},
			made: true, sharedWith: ids{"prod", "test"},
		},
		"the legacy tag alone": {
			kind: api.Volume, tags: tags{"KubernetesCluster": "prod", csiVolumeTag: "pv"},
			made: true, doubted: true, owners: ids{"prod"},
		},
		"a legacy tag of another cluster": {
			kind: api.Volume, tags: tags{prod: "owned", "KubernetesCluster": "test", csiVolumeTag: "pv"},
			made: true, owners: ids{"prod", "test"},
		},
		"the controller's cluster tag is not its mark": {
			kind: api.LoadBalancer, tags: tags{prod: "owned", controllerTag: "prod"}, owners: ids{"prod"},
		},
		"two controllers that disagree": {
			kind: api.TargetGroup, tags: tags{prod: "owned", controllerTag: "test", "service.k8s.aws/stack": "a/b"},
			made: true, owners: ids{"prod", "test"},
		},
		"the controller's shared group": {
			kind: api.SecurityGroup, tags: tags{controllerTag: "prod", "elbv2.k8s.aws/resource": "backend-sg"},
			made: true, owners: ids{"prod"},
		},
		"a stack of CloudFormation's": {
			kind: api.LoadBalancer, tags: tags{prod: "owned", serviceTag: "a/b", "aws:cloudformation:stack-name": "s"},
			made: true, doubted: true, owners: ids{"prod"},
		},
		"another kind's mark": {kind: api.Volume, tags: tags{prod: "owned", serviceTag: "a/b"}, owners: ids{"prod"}},
		"a load balancer's security group": {
			kind: api.SecurityGroup, name: "k8s-elb-a1", tags: tags{prod: "owned"}, made: true, owners: ids{"prod"},
		},
		"a security group of a Service's own": {
			kind: api.SecurityGroup, name: "my-k8s-elb-a1", tags: tags{prod: "owned", serviceTag: "a/b"}, owners: ids{"prod"},
		},
		"Gardener's value":              {kind: api.Machine, tags: tags{prod: "1"}, platform: true, owners: ids{"prod"}},
		"Cluster API's tag":             {kind: api.Network, tags: tags{clusterAPITagPrefix + "prod": "owned"}, platform: true, owners: ids{"prod"}},
		"a lifecycle policy's snapshot": {kind: api.Snapshot, tags: tags{"aws:dlm:lifecycle-policy-id": "1"}, protected: true},
		"the tag that keeps":            {kind: api.Other, tags: tags{"Teardown-Keep": ""}, protected: true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			resource := item{kind: c.kind, id: "id", name: c.name, tags: c.tags}.describe()
			g.Expect(resource.Maker != nil).To(Equal(c.made))
			g.Expect(resource.Doubt != "").To(Equal(c.doubted))
			g.Expect(resource.Protection != "").To(Equal(c.protected))
			g.Expect(resource.Platform).To(Equal(c.platform))
			g.Expect(resource.Owners).To(Equal(c.owners))
			g.Expect(resource.SharedWith).To(Equal(c.sharedWith))
		})
	}
}

func TestOnlyHandlesOfThisRegionAreLookedUp(t *testing.T) {
	const classic, network = "internal-a1-2.eu-west-1.elb.amazonaws.com", "a1-2.elb.eu-west-1.amazonaws.com"
	for handle, name := range map[provider.Handle]string{
		{Kind: api.Volume, ID: "vol-0a"}:                                      "vol-0a",
		{Kind: api.Volume, ID: "vol-0a", Controller: "kubernetes.io/aws-ebs"}: "vol-0a",
		{Kind: api.Snapshot, ID: "snap-0a", Controller: "ebs.csi.aws.com"}:    "snap-0a",
		{Kind: api.Volume, ID: "vol-0a", Controller: "csi.example.com"}:       "",
		{Kind: api.Volume, ID: "snap-0a"}:                                     "",
		{Kind: api.Volume, ID: "vol-0?"}:                                      "",
		{Kind: api.Volume, ID: "vol-0a\n*"}:                                   "",
		{Kind: api.LoadBalancer, ID: classic}:                                 classic,
		{Kind: api.LoadBalancer, ID: "dualstack." + classic}:                  classic,
		{Kind: api.LoadBalancer, ID: network, Controller: "a/finalizer"}:      network,
		{Kind: api.LoadBalancer, ID: "eu-west-1a." + network}:                 "",
		{Kind: api.LoadBalancer, ID: network + ".example.com"}:                "",
		{Kind: api.LoadBalancer, ID: "a1-2.elb.eu-west-2.amazonaws.com"}:      "",
		{Kind: api.LoadBalancer, ID: "192.0.2.1"}:                             "",
	} {
		NewWithT(t).Expect(nameIn("eu-west-1", handle)).To(Equal(name), "%v", handle)
	}
}
