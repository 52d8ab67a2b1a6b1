package openstack

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	namePrefix = "kube_service_"
	// maxName is where the cloud controller cuts names and tags.
	maxName = 255

	marksDisagree = "its name and its description do not both name the cluster"
)

// The cloud controller's descriptions. A cluster's name may be any text.
var (
	loadBalancerDescription  = regexp.MustCompile(`^Kubernetes external service ([^\s/]+/[^\s/]+) from cluster (.+)$`)
	floatingIPDescription    = regexp.MustCompile(`^Floating IP for Kubernetes external service (\S+) from cluster (.+)$`)
	securityGroupDescription = regexp.MustCompile(`^Security Group for (\S+) Service LoadBalancer in cluster (.+)$`)
)

// describe gives what is the same for all kinds.
func (c common) describe(kind api.Kind) provider.Resource {
	resource := provider.Resource{Kind: kind, ID: c.ID, Name: c.Name, CreatedAt: c.CreatedAt.Time}
	marks := c.marks()
	for key, value := range marks {
		if id := platformsID(key, value); id != "" {
			resource.Owners, resource.Platform = append(resource.Owners, id), true
		}
	}
	resource.Owners = provider.SortedSet(resource.Owners)
	resource.ReadCommonMarks(marks)
	c.readIngressMarks(&resource)
	return resource
}

// marks takes a tag for KEY, KEY=VALUE or KEY:VALUE. OpenStack's tags are plain text, and people write all three.
func (c common) marks() map[string]string {
	marks := map[string]string{}
	for _, tag := range c.Tags {
		if i := strings.IndexAny(tag, "=:"); i >= 0 {
			marks[tag[:i]] = tag[i+1:]
		} else {
			marks[tag] = ""
		}
	}
	maps.Copy(marks, c.Metadata)
	return marks
}

// platformsID knows Gardener's key, the one that people bring from AWS, and that of kops.
func platformsID(key, value string) string {
	for _, prefix := range []string{"kubernetes.io-cluster-", "kubernetes.io/cluster/"} {
		if id, found := strings.CutPrefix(key, prefix); found {
			return id
		}
	}
	if key == "KubernetesCluster" {
		return value
	}
	return ""
}

// origin is the Service that a description names.
type origin struct {
	// service is NAMESPACE/NAME.
	service, clusterID string
}

func parseDescription(form *regexp.Regexp, description string) (origin, bool) {
	if match := form.FindStringSubmatch(description); match != nil {
		return origin{service: match[1], clusterID: match[2]}, true
	}
	return origin{}, false
}

// name is that of the Service's own load balancer, and the Service's tag on a shared one.
func (o origin) name() string {
	name := namePrefix + o.clusterID + "_" + strings.ReplaceAll(o.service, "/", "_")
	return name[:min(len(name), maxName)]
}

// readings gives each cluster ID with which kube_service_ID_NAMESPACE_NAME may begin, the shortest first. wanted are the
// IDs that are looked for, which a cut name may hold only the start of.
func readings(name string, wanted []string) (ids []string) {
	rest, marked := strings.CutPrefix(name, namePrefix)
	if !marked {
		return nil
	}
	parts := strings.Split(rest, "_")
	longest := len(parts) - 2
	if len(name) >= maxName {
		longest = len(parts)
	}
	for n := 1; n <= longest; n++ {
		if id := strings.Join(parts[:n], "_"); id != "" {
			ids = append(ids, id)
		}
	}
	for _, id := range wanted {
		if len(name) >= maxName && len(id) > len(rest) && strings.HasPrefix(id, rest) {
			ids = append(ids, id)
		}
	}
	return ids
}

// ownersOf is sure only when the description spells the name. Either alone is one witness.
func ownersOf(name, description string, wanted []string) (owners []string, sure bool) {
	owners = readings(name, wanted)
	described, found := parseDescription(loadBalancerDescription, description)
	if found && described.name() == name {
		return []string{described.clusterID}, true
	}
	if found && !slices.Contains(owners, described.clusterID) {
		owners = append(owners, described.clusterID)
	}
	return owners, false
}

// usersOf gives the clusters of the Services that have joined a load balancer, apart from its owners.
func usersOf(name string, tags, owners, wanted []string) (users []string) {
	for _, tag := range tags {
		if !strings.HasPrefix(tag, namePrefix) || tag == name {
			continue
		}
		ids := readings(tag, wanted)
		switch {
		case len(ids) == 0:
			// The cloud controller takes any tag with the prefix for another Service.
			ids = []string{tag}
		case len(tag) < maxName:
			// Neither a namespace's nor a Service's name has an underscore.
			ids = ids[len(ids)-1:]
		}
		users = append(users, slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(owners, id) })...)
	}
	return provider.SortedSet(users)
}
