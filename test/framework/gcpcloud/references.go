package gcpcloud

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

const linkPrefix = "https://www.googleapis.com/compute/v1/"

var (
	anyLink = regexp.MustCompile(
		`^(?:https?://[^/]+/compute/\w+/)?(projects/[^/]+/)?((?:global|zones|regions)/[^\s]+)$`)

	// holdingFields keep the resource that they name from being deleted. Others, such as a pool's instances, a route's
	// nextHopInstance and a snapshot's sourceDisk, may name what is gone.
	holdingFields = []string{
		"backendService", "defaultService", "group", "healthChecks", "network", "service", "source", "sslCertificates",
		"subnetwork", "target", "urlMap",
	}
)

func (p *Project) link(resource string) string { return linkPrefix + p.id(resource) }

func (p *Project) linked(link string) object {
	return p.resources[strings.TrimPrefix(link, p.link(""))]
}

// fullLink completes a partial URL, as Compute Engine does.
func (p *Project) fullLink(field, value string) string {
	parts := anyLink.FindStringSubmatch(value)
	switch {
	case parts == nil || field == "description":
		return value
	case parts[1] == "":
		return p.link(parts[2])
	}
	return linkPrefix + parts[1] + parts[2]
}

// users gives the links of the resources that hold one.
func (p *Project) users(resource string) (links []string) {
	link, address := p.link(resource), text(p.resources[resource], "address")
	for _, given := range list(p.resources[resource], "users") {
		if user, ok := given.(string); ok {
			links = append(links, user)
		}
	}
	for _, other := range p.paths() {
		holds := false
		rewriteStrings("", p.resources[other], func(field, value string) string {
			holds = holds || value == link && slices.Contains(holdingFields, field) ||
				address != "" && value == address && slices.Contains([]string{"IPAddress", "natIP", "networkIP"}, field)
			return value
		})
		if holds && !slices.Contains(links, p.link(other)) {
			links = append(links, p.link(other))
		}
	}
	return links
}

// blockingUser gives the ID of a resource that prevents a deletion, or "".
func (p *Project) blockingUser(resource string) string {
	for _, user := range p.users(resource) {
		// The cloud controller and ingress-gce both release an address that a forwarding rule has, which keeps the IP.
		if collectionOf(resource) == "addresses" && collectionOf(user) == "forwardingRules" {
			continue
		}
		return strings.TrimPrefix(user, linkPrefix)
	}
	return ""
}

// view adds the fields that depend on other resources.
func (p *Project) view(resource string) object {
	o := maps.Clone(p.resources[resource])
	switch collectionOf(resource) {
	case "disks":
		withItems(o, "users", p.users(resource))
	case "addresses":
		status := "RESERVED"
		if users := p.users(resource); len(users) > 0 {
			o["users"], status = users, "IN_USE"
		}
		setDefaults(o, object{"status": status})
	case "instanceGroups", "networkEndpointGroups":
		setDefaults(o, object{"size": len(p.members[resource])})
	}
	return o
}
