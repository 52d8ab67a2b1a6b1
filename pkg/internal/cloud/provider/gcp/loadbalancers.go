package gcp

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

const instanceGroups, endpointGroups = "instanceGroups", "networkEndpointGroups"

// partCollections are all that a load balancer consists of, but for its firewalls.
var partCollections = []string{
	"forwardingRules", "addresses", "targetPools", "targetHttpProxies", "targetHttpsProxies", "urlMaps", "sslCertificates",
	"backendServices", "healthChecks", "httpHealthChecks", instanceGroups, endpointGroups,
}

// namedOnlyInRegions are the collections in whose regional form no real maker has been seen to create anything.
var namedOnlyInRegions = []string{
	"targetHttpProxies", "targetHttpsProxies", "urlMaps", "sslCertificates", instanceGroups, endpointGroups,
}

var kindsOfParts = map[string]api.Kind{
	"forwardingRules": api.LoadBalancer, "addresses": api.FloatingIP, "firewalls": api.SecurityGroup,
}

// listParts fails as a whole, because any part may be what uses another.
func (p *project) listParts(ctx context.Context) ([]item, error) {
	parts, errs := make([][]item, len(partCollections)), make([]error, len(partCollections))
	var listed sync.WaitGroup
	for i, collection := range partCollections {
		listed.Go(func() { parts[i], errs[i] = p.listCollection(ctx, collection) })
	}
	listed.Wait()
	return slices.Concat(parts...), cmp.Or(errs...)
}

// balancerGraph has all parts of a project's load balancers, whoever has made them.
type balancerGraph struct {
	*look

	byID    map[link]item
	origins map[link]origin
	users   map[link][]string
	// withKey has the IDs of the parts that have a key, but for the firewalls.
	withKey map[string][]string
	// claims has what the witnesses show for each key.
	claims map[string]claim
	// members has the machines of each group that has been asked.
	members map[link][]link
}

func (l *look) describeBalancers(ctx context.Context) (resources []provider.Resource, _ error) {
	parts, partsErr := l.parts()
	firewalls, firewallsErr := l.firewalls()
	_, machinesErr := l.machines()
	if err := cmp.Or(partsErr, firewallsErr, machinesErr); err != nil {
		return nil, err
	}
	g := l.newGraph(parts, firewalls)
	for _, part := range slices.Concat(parts, firewalls) {
		resource := g.describePart(part)
		// A stranger's forwarding rule shows that an address is in use.
		if resource.Maker == nil && len(resource.Owners) == 0 && resource.Kind != api.LoadBalancer {
			continue
		}
		if len(resource.Owners) > 0 && l.query.Concerns(resource) {
			var err error
			if resource.Targets, err = g.targetsOf(ctx, part); err != nil {
				return nil, err
			}
		}
		resources = append(resources, resource)
	}
	return resources, nil
}

func (l *look) newGraph(parts, firewalls []item) *balancerGraph {
	g := &balancerGraph{
		look:    l,
		byID:    map[link]item{},
		origins: map[link]origin{},
		users:   map[link][]string{},
		withKey: map[string][]string{},
		claims:  map[string]claim{},
		members: map[link][]link{},
	}
	for _, part := range parts {
		g.byID[part.Self], g.origins[part.Self] = part, originOf(part)
		key := g.origins[part.Self].key
		g.withKey[key] = append(g.withKey[key], string(part.Self))
		for _, used := range part.uses() {
			g.users[used] = append(g.users[used], string(part.Self))
		}
		for _, user := range part.Users {
			g.users[part.Self] = append(g.users[part.Self], string(user))
		}
	}
	for _, firewall := range firewalls {
		g.origins[firewall.Self] = readName(firewall)
		g.addWitness(g.origins[firewall.Self].key, l.claimOfTags(firewall.TargetTags))
	}
	for _, part := range parts {
		g.addWitnessOfSharedKey(part)
	}
	return g
}

func (g *balancerGraph) addWitness(key string, shown claim) {
	if known := g.claims[key]; key != "" {
		g.claims[key] = claim{provider.SortedSet(slices.Concat(known.owners, shown.owners)), cmp.Or(known.doubt, shown.doubt)}
	}
}

// addWitnessOfSharedKey is for a cluster that has no shared firewall. Then its endpoint groups, or the instance groups
// behind one of its Services, show its key.
func (g *balancerGraph) addWitnessOfSharedKey(part item) {
	from := g.origins[part.Self]
	if uid := g.query.KubeSystemUID; uid != "" && part.marks()[clusterUIDKey] == uid {
		g.addWitness(from.key, claim{owners: g.query.ClusterIDs})
	}
	for _, backend := range part.Backends {
		if group := g.origins[backend.Group]; group.maker == sharedMaker && from.maker != sharedMaker && madeFor(part) != "" {
			user := g.describePart(part)
			g.addWitness(group.key, claim{user.Owners, user.Doubt})
		}
	}
}

func (g *balancerGraph) describePart(part item) provider.Resource {
	collection, from := part.Self.collection(), g.origins[part.Self]
	resource := g.describe(part, cmp.Or(kindsOfParts[collection], api.LoadBalancerPart))
	resource.Maker, resource.MadeFor, resource.Type = from.maker, madeFor(part), cmp.Or(part.AddressType, collection)
	shown := g.witness(from.key, g.claims[from.key])
	resource.Owners, resource.Doubt = shown.owners, cmp.Or(resource.Doubt, shown.doubt)
	resource.UsedBy = provider.SortedSet(g.users[part.Self])
	switch {
	case from.maker == ingressMaker || from.maker == backendMaker:
		g.checkKubeSystemUID(part, &resource)
	case from.maker == serviceMaker && resource.Kind != api.SecurityGroup && resource.MadeFor == "":
		resource.Maker = nil
	}
	if levelOf(part.Self) == "region" && slices.Contains(namedOnlyInRegions, collection) {
		resource.Doubt = cmp.Or(resource.Doubt, "regional "+collection+" have to be deleted by hand")
	}
	// GCP would let a firewall go first. Then nothing would show whose the rest is.
	if resource.Kind == api.SecurityGroup {
		resource.UsedBy = g.withKey[from.key]
	}
	// Another cluster's network can have the same private address.
	first, _, _ := strings.Cut(cmp.Or(part.IPAddress, part.Address), "/") // an IPv6 rule has a range
	if address, err := netip.ParseAddr(first); err == nil &&
		(!address.IsPrivate() || len(resource.Owners) == 0 || g.query.Concerns(resource)) {
		resource.Addresses = []string{address.String()}
	}
	return resource
}

// checkKubeSystemUID is for what ingress-gce has made. A firewall can name its cluster, but only that UID proves it.
func (g *balancerGraph) checkKubeSystemUID(part item, resource *provider.Resource) {
	from, uid, marked := g.origins[part.Self], g.query.KubeSystemUID, part.marks()[clusterUIDKey]
	switch {
	case uid == "":
		resource.Doubt = cmp.Or(resource.Doubt, "ingress-gce has made it, and no inventory gives the UID of kube-system")
	case marked == uid, marked == "" && from.key == keyOfCluster(uid):
		// A cluster that was restored from another's etcd has the same UID.
		resource.Owners = provider.SortedSet(slices.Concat(resource.Owners, g.query.ClusterIDs))
		resource.Ambiguous, resource.Doubt = len(resource.Owners) > 1, g.whyOutside(resource.ID)
	case marked != "" || from.maker == ingressMaker:
		resource.Doubt = cmp.Or(resource.Doubt, "ingress-gce has made it for a cluster with another UID of kube-system")
	}
}

// checkNoPartNeeds looks once more before a firewall goes, because GCP does not refuse that.
func (p *project) checkNoPartNeeds(ctx context.Context, firewall link) error {
	parts, err := p.partsNow.Do(ctx, p.listParts)
	key := readName(item{Name: firewall.name()}).key
	if i := slices.IndexFunc(parts, func(part item) bool { return originOf(part).key == key }); err == nil && i >= 0 {
		return provider.InUseError{Cause: "it shows whose " + string(parts[i].Self) + " is"}
	}
	return err
}
