package openstack

import (
	"regexp"
	"slices"
	"strings"
)

const (
	namePrefix = "kube_service_"
	// maxName is where the cloud controller cuts names and tags.
	maxName = 255
)

// The cloud controller's descriptions. A cluster's name may be any text.
var (
	loadBalancerDescription  = regexp.MustCompile(`^Kubernetes external service ([^\s/]+/[^\s/]+) from cluster (.+)$`)
	floatingIPDescription    = regexp.MustCompile(`^Floating IP for Kubernetes external service (\S+) from cluster (.+)$`)
	securityGroupDescription = regexp.MustCompile(`^Security Group for (\S+) Service LoadBalancer in cluster (.+)$`)
)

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

// readings gives each cluster ID with which kube_service_ID_NAMESPACE_NAME may begin, the shortest first. wanted is the
// ID that is looked for, which a cut name may hold only the start of.
func readings(name, wanted string) (ids []string) {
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
	if len(name) >= maxName && len(wanted) > len(rest) && strings.HasPrefix(wanted, rest) {
		ids = append(ids, wanted)
	}
	return ids
}

// ownersOf is sure when the description spells the name, or when both leave only one cluster.
func ownersOf(name, description, wanted string) (owners []string, ambiguous bool) {
	owners = readings(name, wanted)
	described, found := parseDescription(loadBalancerDescription, description)
	if found && described.name() == name {
		return []string{described.clusterID}, false
	}
	// A cut name may have lost the end of the ID, and without the name the description is only one witness.
	doubtful := len(name) >= maxName || len(owners) == 0
	if found && !slices.Contains(owners, described.clusterID) {
		owners = append(owners, described.clusterID)
	}
	return owners, len(owners) > 1 || len(owners) == 1 && doubtful
}

// usersOf gives the clusters of the Services that have joined a load balancer, apart from its owners.
func usersOf(name string, tags, owners []string, wanted string) (users []string) {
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
	return slices.Compact(slices.Sorted(slices.Values(users)))
}
