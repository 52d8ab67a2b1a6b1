package aws

import (
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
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

	csiVolumeTag    = "CSIVolumeName"
	inTreeVolumeTag = "kubernetes.io/created-for/pv/name"
	csiSnapshotTag  = "CSIVolumeSnapshotName"

	deleted, namedOnly = false, true
)

var (
	balancerKinds = []api.Kind{api.LoadBalancer, api.TargetGroup, api.SecurityGroup}

	makers = []*maker{
		row(cloudController, balancerKinds[:2], deleted, "", mark{tag: "kubernetes.io/service-name"}),
		row(cloudController, only(api.SecurityGroup), deleted, "", mark{name: "k8s-elb-"}),
		row(cloudController, only(api.SecurityGroup), namedOnly, "",
			mark{description: "[k8s] Managed SecurityGroup for LoadBalancer"}),
		row(balancerController, balancerKinds, deleted, controllerTag,
			mark{tag: "ingress.k8s.aws/stack"}, mark{tag: "service.k8s.aws/stack"},
			mark{tag: "gateway.k8s.aws.alb/stack"}, mark{tag: "gateway.k8s.aws.nlb/stack"},
			mark{tag: "elbv2.k8s.aws/resource", value: "backend-sg"}),
		row("the VPC CNI", only(api.NetworkInterface), deleted, cniTag, mark{tag: "node.k8s.amazonaws.com/instance_id"}),
		row("the VPC resource controller", only(api.NetworkInterface), namedOnly, "",
			mark{tag: "eks:eni:owner", value: "eks-vpc-resource-controller"}),
		row(ebsDriver, only(api.Volume), deleted, "", mark{tag: csiVolumeTag}, mark{tag: inTreeVolumeTag}),
		row(ebsDriver, only(api.Snapshot), deleted, "", mark{tag: csiSnapshotTag}),
		row("Karpenter", []api.Kind{api.Machine, api.Volume, api.NetworkInterface, api.Other}, namedOnly, eksTag,
			mark{tag: "karpenter.sh/nodepool"}, mark{tag: "karpenter.k8s.aws/ec2nodeclass"}),
		row("EKS Auto Mode", balancerKinds, namedOnly, eksTag,
			mark{tag: "ingress.eks.amazonaws.com/stack"}, mark{tag: "service.eks.amazonaws.com/stack"}),
		row("EKS Auto Mode", only(api.Volume), namedOnly, eksTag, mark{tag: csiVolumeTag}),
	}

	// These makers mark what has no tags.
	ruleMaker = &provider.Maker{
		Name: cloudController + " or " + balancerController, Kinds: only(api.SecurityGroupRule), NamedOnly: true,
		ClusterID: "That of the rule's source, or of the group that has the rule",
		Mark: "Its source is a load balancer's group, or its description starts with `" + nlbRulePrefix + "` or `" +
			bindingRulePrefix + "`",
	}
	externalDNS = &provider.Maker{
		Name: "external-dns", Kinds: only(api.DNSRecord),
		ClusterID: "The owner in its TXT record", Mark: "`heritage=external-dns` in its TXT record",
	}
)

// Makers gives the table, for the docs.
func Makers() (table []provider.Maker) {
	for _, row := range makers {
		table = append(table, row.Maker)
	}
	return append(table, *ruleMaker, *externalDNS)
}

func only(kind api.Kind) []api.Kind { return []api.Kind{kind} }

func row(name string, kinds []api.Kind, namedOnly bool, idTag string, marks ...mark) *maker {
	clusterID := "Tag `" + clusterTagPrefix + "ID=owned`"
	if idTag != "" {
		clusterID = "Tag `" + idTag + "=ID`"
	}
	var alternatives []string
	for _, mark := range marks {
		alternatives = append(alternatives, mark.String())
	}
	return &maker{idTag: idTag, marks: marks, Maker: provider.Maker{
		Name: name, Kinds: kinds, NamedOnly: namedOnly, ClusterID: clusterID, Mark: strings.Join(alternatives, ", or "),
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
