package openstack

import (
	"regexp"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const (
	ingressPrefix = "kube_ingress_"
	ingressOrigin = `(?P<name>[^\s_]+) in namespace (?P<namespace>[^\s_]+) from cluster (?P<id>.+?)`
)

var (
	// Neither a namespace's nor an Ingress's name has an underscore, so a name has one reading.
	ingressName = regexp.MustCompile(`^` + ingressPrefix + `(?P<id>.+)_(?P<namespace>[^_]+)_(?P<name>[^_]+)$`)

	ingressDescriptions = map[api.Kind]*regexp.Regexp{
		// The controller writes the capital and the version once the load balancer is complete.
		api.LoadBalancer: regexp.MustCompile(`^Kubernetes [Ii]ngress ` + ingressOrigin + `(?:, version: \d+)?$`),
		api.FloatingIP:   regexp.MustCompile(`^Floating IP for Kubernetes ingress ` + ingressOrigin + `$`),
		api.SecurityGroup: regexp.MustCompile(
			`^Security group created for Ingress (?P<namespace>[^\s_/]+)/(?P<name>[^\s_]+) from cluster (?P<id>.+)$`),
	}
)

// ingress is the Ingress that a name or a description spells. It is zero if that has another form.
type ingress struct {
	// object is NAMESPACE/NAME.
	object, clusterID string
}

func parseIngress(form *regexp.Regexp, mark string) ingress {
	match := form.FindStringSubmatch(mark)
	if match == nil {
		return ingress{}
	}
	part := func(name string) string { return match[form.SubexpIndex(name)] }
	return ingress{object: part("namespace") + "/" + part("name"), clusterID: part("id")}
}

// readIngressMarks is sure only when the description spells the name. A floating IP has no name.
func (c common) readIngressMarks(resource *provider.Resource) {
	form := ingressDescriptions[resource.Kind]
	if form == nil {
		return
	}
	described, named := parseIngress(form, c.Description), parseIngress(ingressName, c.Name)
	for _, id := range []string{described.clusterID, named.clusterID} {
		if id != "" {
			resource.Maker, resource.Owners = ingressMaker, provider.SortedSet(append(resource.Owners, id))
		}
	}
	switch {
	case resource.Maker == nil:
	case resource.Kind == api.FloatingIP && named == ingress{}:
		resource.Maker, resource.MadeFor, resource.Name = ingressAddressMaker, described.object, described.object
	case described == named:
		resource.MadeFor, resource.Name = described.object, described.object
	default:
		resource.Doubt = marksDisagree
	}
}
