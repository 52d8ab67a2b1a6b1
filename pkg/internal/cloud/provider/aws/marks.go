package aws

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	// The key of these two tags ends with a cluster's ID.
	clusterTagPrefix    = "kubernetes.io/cluster/"
	clusterAPITagPrefix = "sigs.k8s.io/cluster-api-provider-aws/cluster/"
	// Gardener's value stands where the others write owned.
	owned, ownedByGardener = "owned", "1"

	controllerTag   = "elbv2.k8s.aws/cluster"
	cniTag          = "cluster.k8s.amazonaws.com/name"
	eksTag          = "eks:eks-cluster-name"
	controlPlaneTag = "aws:eks:cluster-name"

	autoScalingTag = "aws:autoscaling:groupName"
)

// idTags have a cluster's ID as their value.
var idTags = []string{
	controllerTag,
	cniTag,
	eksTag,
	controlPlaneTag,
	"eks:cluster-name",
	"KubernetesCluster",
	"ebs.csi.aws.com/cluster-name",
}

type tags map[string]string

// tagsOf reads one service's type of tag.
func tagsOf[Tag any](list []Tag, split func(Tag) (key, value *string)) tags {
	all := tags{}
	for _, tag := range list {
		if key, value := split(tag); key != nil {
			all[*key] = *cmp.Or(value, new(""))
		}
	}
	return all
}

func ec2Tags(list []ec2types.Tag) tags {
	return tagsOf(list, func(tag ec2types.Tag) (key, value *string) { return tag.Key, tag.Value })
}

// item is all that can have a mark.
type item struct {
	kind                  api.Kind
	id, name, description string
	tags                  tags
}

// describe gives what the marks say.
func (i item) describe() provider.Resource {
	resource := provider.Resource{
		Kind: i.kind, ID: i.id, Name: cmp.Or(i.name, i.description, i.tags["Name"]), Protection: i.tags.protection(),
		Platform: len(i.tags.platformsClusters()) > 0,
	}
	resource.Owners, resource.SharedWith = i.tags.clusters()
	if maker, mark := makerOf(i); maker == nil {
		resource.Owners = provider.SortedSet(append(resource.Owners, i.tags.platformsClusters()...))
	} else {
		resource.Maker, resource.MadeFor = &maker.Maker, i.madeFor(mark)
		resource.Name, resource.Doubt = cmp.Or(resource.MadeFor, resource.Name), i.doubt()
		if len(resource.Owners) > 0 && !maker.hasClusterID(i.tags) && !maker.NamedOnly {
			resource.Doubt = "its cluster ID is not in the tag that " + maker.Name + " writes"
		}
	}
	resource.ReadCommonMarks(i.tags)
	return resource
}

// madeFor names the Kubernetes object as an inventory does.
func (i item) madeFor(mark mark) string {
	// One node class has many launch templates, which are better told apart by their own names.
	// An interface's mark names a machine, and no Kubernetes object.
	if mark.value != "" || mark == nodeClassMark || i.kind == api.NetworkInterface {
		return ""
	}
	return provider.ObjectOfDisk(i.kind, i.tags[mark.tag])
}

// doubt finds the signs that a maker's marks were copied, or written by somebody else.
func (i item) doubt() string {
	switch stack := i.tags["aws:cloudformation:stack-name"]; {
	case stack != "":
		return "CloudFormation has made it, in the stack " + stack
	case i.tags[autoScalingTag] != "":
		return "it belongs to the Auto Scaling group " + i.tags[autoScalingTag]
	case i.tags[csiSnapshotTag] != "" && i.tags[csiVolumeTag]+i.tags[inTreeVolumeTag] != "":
		return "it has the tags of a volume and of a snapshot, so they seem to be copied"
	}
	return ""
}

func (t tags) clusters() (owners, sharedWith []string) {
	for key, value := range t {
		switch id, isClusterTag := strings.CutPrefix(key, clusterTagPrefix); {
		case isClusterTag && id != "" && (value == owned || value == ownedByGardener):
			owners = append(owners, id)
		case isClusterTag && id != "":
			sharedWith = append(sharedWith, id)
		case slices.Contains(idTags, key) && value != "":
			owners = append(owners, value)
		}
	}
	owners = slices.DeleteFunc(owners, func(id string) bool { return slices.Contains(sharedWith, id) })
	return provider.SortedSet(owners), provider.SortedSet(sharedWith)
}

// platformsClusters gives the clusters for which Gardener or Cluster API has made the resource.
func (t tags) platformsClusters() (ids []string) {
	for key, value := range t {
		if id, found := strings.CutPrefix(key, clusterTagPrefix); found && value == ownedByGardener {
			ids = append(ids, id)
		} else if id, found := strings.CutPrefix(key, clusterAPITagPrefix); found && value == owned {
			ids = append(ids, id)
		}
	}
	return provider.SortedSet(ids)
}

func (t tags) protection() string {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		switch {
		case strings.HasPrefix(key, "aws:backup:"):
			return "AWS Backup has tagged it"
		case strings.HasPrefix(key, "aws:dlm:"), key == "dlm:managed":
			return "Data Lifecycle Manager has tagged it"
		}
	}
	return ""
}
