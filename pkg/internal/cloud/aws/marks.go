package aws

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

const (
	clusterTagPrefix = "kubernetes.io/cluster/"
	// The value of these two is a cluster's ID, and each is its maker's mark too.
	controllerTag = "elbv2.k8s.aws/cluster"
	cniTag        = "cluster.k8s.amazonaws.com/name"

	serviceTag      = "kubernetes.io/service-name"
	csiVolumeTag    = "CSIVolumeName"
	inTreeVolumeTag = "kubernetes.io/created-for/pv/name"
	csiSnapshotTag  = "CSIVolumeSnapshotName"

	// balancerGroupPrefix starts the name of a security group that the cloud controller makes.
	balancerGroupPrefix = "k8s-elb-"
)

// makerTags are the marks of the controllers that make each kind.
var makerTags = map[cloud.Kind][]string{
	cloud.LoadBalancer:     {controllerTag, serviceTag},
	cloud.TargetGroup:      {controllerTag, serviceTag},
	cloud.SecurityGroup:    {controllerTag},
	cloud.NetworkInterface: {cniTag},
	cloud.Volume:           {csiVolumeTag, inTreeVolumeTag},
	cloud.Snapshot:         {csiSnapshotTag},
}

// otherClusterTags have a cluster's ID as their value. They never make it an owner, but they do spare a resource.
var otherClusterTags = []string{"KubernetesCluster", "ebs.csi.aws.com/cluster-name", controllerTag, cniTag}

// nameTags say what a resource was made for.
var nameTags = []string{
	serviceTag, "service.k8s.aws/stack", "ingress.k8s.aws/stack", inTreeVolumeTag, csiVolumeTag, csiSnapshotTag,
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

// describe gives all that tags and a name say of a resource. Its Maker is empty if no controller has made it.
func (t tags) describe(kind cloud.Kind, id, name string) cloud.Resource {
	resource := cloud.Resource{Kind: kind, ID: id, Name: name, Protection: t.protection()}
	if kind == cloud.SecurityGroup && strings.HasPrefix(name, balancerGroupPrefix) {
		resource.Maker = "name " + balancerGroupPrefix + "*"
	}
	if key := t.first(makerTags[kind]); key != "" {
		resource.Maker = "tag " + key
	}
	if key := t.first(nameTags); key != "" {
		resource.Name = t[key]
	}
	resource.Owners, resource.SharedWith = t.clusters(kind)
	return resource
}

func (t tags) first(keys []string) string {
	if i := slices.IndexFunc(keys, func(key string) bool { return t[key] != "" }); i >= 0 {
		return keys[i]
	}
	return ""
}

func (t tags) clusters(kind cloud.Kind) (owners, sharedWith []string) {
	for key, value := range t {
		id, isClusterTag := strings.CutPrefix(key, clusterTagPrefix)
		switch {
		case isClusterTag && id != "" && value == "owned":
			owners = append(owners, id)
		case isClusterTag && id != "":
			sharedWith = append(sharedWith, id)
		case (key == controllerTag || key == cniTag) && value != "" && slices.Contains(makerTags[kind], key):
			owners = append(owners, value)
		}
	}
	for _, key := range otherClusterTags {
		if len(owners) > 0 && t[key] != "" && !slices.Contains(owners, t[key]) {
			sharedWith = append(sharedWith, t[key])
		}
	}
	return sortedSet(owners), sortedSet(sharedWith)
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

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
