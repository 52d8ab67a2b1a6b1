package aws

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
)

// findDangling knows only of load balancers whether they are gone.
func (l *look) findDangling(ctx context.Context, records, balancers []provider.Resource) {
	dangling := map[string]bool{}
	for _, balancer := range balancers {
		for _, host := range balancer.Addresses {
			dangling[strings.TrimPrefix(strings.ToLower(host), "dualstack.")] = false
		}
	}
	for _, record := range records {
		if len(record.Owners) > 0 && !slices.Contains(record.Owners, l.query.DNS.Owner) {
			continue
		}
		for i, pointer := range record.PointsAt {
			host := nameIn(l.location.Region, provider.Handle{Kind: api.LoadBalancer, ID: pointer.Address})
			if _, known := dangling[host]; !known {
				dangling[host] = host != "" && l.isUnknownToDNS(ctx, host)
			}
			record.PointsAt[i].Dangling = dangling[host]
		}
	}
}

// isUnknownToDNS is for a load balancer that this account lacks, and that may be another account's. A resolver behind
// a proxy knows no public name at all, so it has to know the service's own.
func (r *region) isUnknownToDNS(ctx context.Context, host string) bool {
	if r.lookUpHost == nil {
		return true
	}
	_, err := r.lookUpHost(ctx, host+".")
	if failure, failed := errors.AsType[*net.DNSError](err); !failed || !failure.IsNotFound {
		return false
	}
	_, topLevel, _ := strings.Cut(host, ".amazonaws.")
	_, err = r.lookUpHost(ctx, "elasticloadbalancing."+r.location.Region+".amazonaws."+topLevel+".")
	return err == nil
}
