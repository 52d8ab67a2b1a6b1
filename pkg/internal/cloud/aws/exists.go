package aws

import (
	"context"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud"
)

// maxFilterValues is what EC2 takes in one call.
const maxFilterValues = 200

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
func nameIn(region string, handle cloud.Handle) string {
	isEBS, host := slices.Contains(ebsDrivers, handle.Controller), balancerHost.FindStringSubmatch(handle.ID)
	switch {
	case handle.Kind == cloud.Volume && isEBS && volumeID.MatchString(handle.ID),
		handle.Kind == cloud.Snapshot && isEBS && snapshotID.MatchString(handle.ID):
		return handle.ID
	case handle.Kind == cloud.LoadBalancer && host != nil && host[2]+host[3] == region:
		return host[1]
	}
	return ""
}

func (p *provider) Exists(ctx context.Context, handles []cloud.Handle) (map[cloud.Handle]bool, error) {
	wanted := map[cloud.Kind][]string{}
	for _, handle := range handles {
		if name := nameIn(p.location.Region, handle); name != "" {
			wanted[handle.Kind] = append(wanted[handle.Kind], name)
		}
	}
	found := map[string]bool{}
	for kind, names := range wanted {
		if err := p.lookUp(ctx, kind, sortedSet(names), found); err != nil {
			return nil, explain(err)
		}
	}
	exists := map[cloud.Handle]bool{}
	for _, handle := range handles {
		if name := nameIn(p.location.Region, handle); name != "" {
			exists[handle] = found[name]
		}
	}
	return exists, nil
}

// lookUp uses filters, because a call that asks for IDs fails if one of them is gone.
func (p *provider) lookUp(ctx context.Context, kind cloud.Kind, names []string, found map[string]bool) error {
	if kind == cloud.LoadBalancer {
		balancers, err := p.describeBalancers(ctx, false)
		for _, balancer := range balancers {
			found[strings.TrimPrefix(strings.ToLower(balancer.dnsName), "dualstack.")] = true
		}
		return err
	}
	lookUpBatch := p.lookUpVolumes
	if kind == cloud.Snapshot {
		lookUpBatch = p.lookUpSnapshots
	}
	for batch := range slices.Chunk(names, maxFilterValues) {
		if err := lookUpBatch(ctx, batch, found); err != nil {
			return err
		}
	}
	return nil
}

func (p *provider) lookUpVolumes(ctx context.Context, ids []string, found map[string]bool) error {
	volumes, err := p.describeVolumes(ctx, filter("volume-id", ids...))
	for _, volume := range volumes {
		found[sdk.ToString(volume.VolumeId)] = true
	}
	return err
}

// lookUpSnapshots names no owner: a snapshot that another account has shared is not gone.
func (p *provider) lookUpSnapshots(ctx context.Context, ids []string, found map[string]bool) error {
	snapshots, err := p.describeSnapshots(ctx, filter("snapshot-id", ids...))
	for _, snapshot := range snapshots {
		found[sdk.ToString(snapshot.SnapshotId)] = true
	}
	return err
}
