package aws

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// look is one listing while it is made. What several kinds need is asked for once.
type look struct {
	*region

	query provider.Query

	controlPlanes func() ([]string, error)
	machines      func() ([]machine, error)
	networks      func() ([]provider.Resource, error)
	groups        func() ([]securityGroup, error)
	balancers     func() ([]balancer, error)
	targetGroups  func() ([]provider.Resource, error)
	// targets has those of the target groups that concern the query, by ARN.
	targets func() (map[string][]provider.Target, error)
}

func (r *region) newLook(ctx context.Context, query provider.Query) *look {
	l := &look{region: r, query: query}
	l.controlPlanes = sync.OnceValues(func() ([]string, error) { return r.listControlPlanes(ctx) })
	l.machines = sync.OnceValues(func() ([]machine, error) { return r.describeMachines(ctx) })
	l.networks = sync.OnceValues(func() ([]provider.Resource, error) { return r.describeNetworks(ctx) })
	l.groups = sync.OnceValues(func() ([]securityGroup, error) { return r.describeSecurityGroups(ctx) })
	l.balancers = sync.OnceValues(func() ([]balancer, error) { return r.describeBalancers(ctx) })
	l.targetGroups = sync.OnceValues(func() ([]provider.Resource, error) { return r.describeTargetGroups(ctx) })
	l.targets = sync.OnceValues(func() (map[string][]provider.Target, error) { return l.describeTargets(ctx) })
	return l
}

func (r *region) List(ctx context.Context, query provider.Query) provider.Listing {
	l, listing := r.newLook(ctx, query), provider.Listing{Location: r.location}
	balancers := sync.OnceValues(func() ([]provider.Resource, error) { return l.listBalancers(ctx) })
	var zones []provider.Zone
	l.askForSigns()
	listing.AddEach(query, map[api.Kind]provider.Lister{
		api.LoadBalancer:      balancers,
		api.TargetGroup:       l.listTargetGroups,
		api.SecurityGroup:     l.listSecurityGroups,
		api.SecurityGroupRule: l.listRules,
		api.Machine:           func() ([]provider.Resource, error) { return l.listMachinesToDelete(ctx) },
		api.Network:           l.networks,
		api.NetworkInterface:  func() ([]provider.Resource, error) { return l.listInterfaces(ctx) },
		api.Snapshot:          func() ([]provider.Resource, error) { return l.listSnapshots(ctx) },
		api.Volume:            func() ([]provider.Resource, error) { return l.listVolumes(ctx) },
		api.FloatingIP:        l.unlessSkipped(ctx, api.FloatingIP, l.listAddresses),
		api.AccessPoint:       l.unlessSkipped(ctx, api.AccessPoint, l.listAccessPoints),
		api.LaunchTemplate:    l.unlessSkipped(ctx, api.LaunchTemplate, l.listLaunchTemplates),
		api.InstanceProfile:   l.unlessSkipped(ctx, api.InstanceProfile, l.listInstanceProfiles),
		api.DNSRecord: func() (records []provider.Resource, err error) {
			records, zones, err = l.listRecords(ctx, balancers)
			return records, err
		},
	})
	for i, failure := range listing.Failures {
		listing.Failures[i].Err = explain(failure.Err)
	}
	if ctx.Err() == nil {
		l.skipOptionalKinds(&listing)
	}
	l.readSigns(&listing)
	// A record is in use while its load balancer stays, also if load balancers are not asked for.
	if query.Wants(api.DNSRecord) && !query.Wants(api.LoadBalancer) && !listing.Failed(api.DNSRecord) {
		others, _ := balancers() // the records' listing would have failed
		listing.Resources = append(listing.Resources, others...)
	}
	// A disk may be attached to another cluster's machine, also if machines are not asked for.
	if query.Wants(api.Volume) && !query.Wants(api.Machine) {
		machines, _ := l.listMachines() // an attached disk is not deleted either way
		listing.Resources = append(listing.Resources, machines...)
	}
	listing.Zones = zones
	listing.FindAbsent(query, func(handle provider.Handle) string { return nameIn(r.location.Region, handle) })
	if query.Probe {
		listing.Failures = append(listing.Failures, l.probe(ctx)...)
	}
	return listing
}

// mayBeDeleted saves the calls that are made for each resource.
func (l *look) mayBeDeleted(resource provider.Resource) bool {
	return resource.Maker != nil && l.query.Concerns(resource)
}

// isWanted is true of what has one of the query's IDs. If all clusters are wanted, so is what a maker has made without
// any ID.
func (l *look) isWanted(resource provider.Resource) bool {
	return l.query.Concerns(resource) && (len(resource.ClusterIDs()) > 0 || resource.Maker != nil)
}

var (
	// A handle is a tenant's text. These let no wildcard into a filter.
	volumeID   = regexp.MustCompile(`^vol-[0-9a-f]{1,32}$`)
	snapshotID = regexp.MustCompile(`^snap-[0-9a-f]{1,32}$`)
	// The region comes after "elb" for a network load balancer, and before it for the others.
	balancerHost = regexp.MustCompile(
		`^(?:dualstack\.)?([a-z0-9-]+\.(?:([a-z0-9-]+)\.elb|elb\.([a-z0-9-]+))\.amazonaws\.com(?:\.cn)?)$`)

	ebsDrivers = []string{"", "ebs.csi.aws.com", "ebs.csi.eks.amazonaws.com", "kubernetes.io/aws-ebs"}
)

// nameIn gives the name under which the region would list a handle's resource. It is empty if the handle may be
// another cloud's or region's.
func nameIn(region string, handle provider.Handle) string {
	isEBS, host := slices.Contains(ebsDrivers, handle.Controller), balancerHost.FindStringSubmatch(handle.ID)
	switch {
	case handle.Kind == api.Volume && isEBS && volumeID.MatchString(handle.ID),
		handle.Kind == api.Snapshot && isEBS && snapshotID.MatchString(handle.ID):
		return handle.ID
	case handle.Kind == api.LoadBalancer && host != nil && host[2]+host[3] == region:
		return host[1]
	}
	return ""
}
