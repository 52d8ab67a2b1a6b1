package aws

import (
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/externaldns"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// maker is a row of the table. Its text for the docs is made from the marks that the code looks for.
type maker struct {
	provider.Maker

	// idTag has the cluster's ID as its value. Without it, the ID is in the tag kubernetes.io/cluster/ID=owned.
	idTag string
	// marks are alternatives.
	marks []mark
}

// mark is one of: a tag with any value or with the given one, the start of a name, the start of a description.
type mark struct{ tag, value, name, description string }

const (
	cloudController    = "the cloud controller manager"
	balancerController = "the AWS Load Balancer Controller"
	ebsDriver          = "the EBS CSI driver"
	karpenter          = "Karpenter"
	autoMode           = "EKS Auto Mode"

	csiVolumeTag    = "CSIVolumeName"
	inTreeVolumeTag = "kubernetes.io/created-for/pv/name"
	csiSnapshotTag  = "CSIVolumeSnapshotName"
)

// deletion says when a maker's resources may go.
type deletion int

const (
	deleted deletion = iota
	onRequest
	namedOnly
)

var (
	balancerKinds = []api.Kind{api.LoadBalancer, api.TargetGroup, api.FloatingIP, api.SecurityGroup}

	nodePoolMark, nodeClassMark = mark{tag: "karpenter.sh/nodepool"}, mark{tag: "karpenter.k8s.aws/ec2nodeclass"}
	classicGroupMaker           = row(cloudController, only(api.SecurityGroup), deleted, "", mark{name: "k8s-elb-"})

	makers = []*maker{
		row(cloudController, balancerKinds[:3], deleted, "", mark{tag: "kubernetes.io/service-name"}),
		classicGroupMaker,
		row(cloudController, only(api.SecurityGroup), deleted, "",
			mark{description: "[k8s] Managed SecurityGroup for LoadBalancer"}),
		row(balancerController, balancerKinds, deleted, controllerTag,
			mark{tag: "ingress.k8s.aws/stack"}, mark{tag: "service.k8s.aws/stack"},
			mark{tag: "gateway.k8s.aws.alb/stack"}, mark{tag: "gateway.k8s.aws.nlb/stack"},
			mark{tag: "elbv2.k8s.aws/resource", value: "backend-sg"}),
		row("the VPC CNI", only(api.NetworkInterface), deleted, cniTag, mark{tag: "node.k8s.amazonaws.com/instance_id"}),
		row("the VPC resource controller", only(api.NetworkInterface), deleted, "",
			mark{tag: "eks:eni:owner", value: "eks-vpc-resource-controller"}),
		row(ebsDriver, only(api.Volume), deleted, "", mark{tag: csiVolumeTag}, mark{tag: inTreeVolumeTag}),
		row(ebsDriver, only(api.Snapshot), deleted, "", mark{tag: csiSnapshotTag}),
		row("the EFS CSI driver", only(api.AccessPoint), onRequest, "", mark{tag: "efs.csi.aws.com/cluster", value: "true"}),
		row(karpenter, only(api.Machine), onRequest, eksTag, nodePoolMark, nodeClassMark),
		row(karpenter, only(api.NetworkInterface), deleted, eksTag, nodePoolMark, nodeClassMark),
		row(karpenter, []api.Kind{api.LaunchTemplate, api.InstanceProfile}, deleted, eksTag, nodeClassMark),
		// A machine's disk goes with the machine. Karpenter never deletes one that was set to outlive it.
		row(karpenter, []api.Kind{api.Volume, api.Other}, namedOnly, eksTag, nodePoolMark, nodeClassMark),
		row(autoMode, balancerKinds, deleted, eksTag,
			mark{tag: "ingress.eks.amazonaws.com/stack"}, mark{tag: "service.eks.amazonaws.com/stack"}),
		row(autoMode, only(api.Volume), onRequest, eksTag, mark{tag: csiVolumeTag}),
	}

	// These makers mark what has no tags.
	ruleMaker = &provider.Maker{
		Name: cloudController + " or " + balancerController, Kinds: only(api.SecurityGroupRule),
		ClusterID: "That of the group that has the rule. If its source is a load balancer's group, that of both",
		Mark: "All protocols from a group `k8s-elb-…` with no description, or a description that starts with `" +
			nlbRulePrefix + "`, or the description `" + bindingRule + "`",
	}
)

// Makers gives the table, for the docs.
func Makers() (table []provider.Maker) {
	for _, row := range makers {
		table = append(table, row.Maker)
	}
	return append(table, *ruleMaker, *externaldns.Maker)
}

func only(kind api.Kind) []api.Kind { return []api.Kind{kind} }

func row(name string, kinds []api.Kind, when deletion, idTag string, marks ...mark) *maker {
	clusterID := "Tag `" + clusterTagPrefix + "ID=owned`"
	if idTag != "" {
		clusterID = "Tag `" + idTag + "=ID`"
	}
	var alternatives []string
	for _, mark := range marks {
		alternatives = append(alternatives, mark.String())
	}
	return &maker{idTag: idTag, marks: marks, Maker: provider.Maker{
		Name: name, Kinds: kinds, ClusterID: clusterID, Mark: strings.Join(alternatives, ", or "),
		NamedOnly: when == namedOnly, OnRequest: when == onRequest,
	}}
}

func (m mark) String() string {
	switch {
	case m.name != "":
		return "a name that starts with `" + m.name + "`"
	case m.description != "":
		return "the description `" + m.description + "`"
	}
	return "tag `" + strings.TrimSuffix(m.tag+"="+m.value, "=") + "`"
}

func (m mark) isOn(item item) bool {
	switch value := item.tags[m.tag]; {
	case m.name != "":
		return strings.HasPrefix(item.name, m.name)
	case m.description != "":
		return strings.HasPrefix(item.description, m.description)
	default:
		return value != "" && (m.value == "" || m.value == value)
	}
}

// makerOf prefers a maker whose cluster ID is on the item too. It gives nil for an item without any maker's mark.
func makerOf(item item) (found *maker, by mark) {
	for _, maker := range makers {
		i := slices.IndexFunc(maker.marks, func(mark mark) bool { return mark.isOn(item) })
		switch {
		case i < 0 || !slices.Contains(maker.Kinds, item.kind):
		case maker.hasClusterID(item.tags):
			return maker, maker.marks[i]
		case found == nil:
			found, by = maker, maker.marks[i]
		}
	}
	return found, by
}

func (m *maker) hasClusterID(all tags) bool {
	for key, value := range all {
		if m.idTag == "" && strings.HasPrefix(key, clusterTagPrefix) && value == owned || key == m.idTag && value != "" {
			return true
		}
	}
	return false
}
