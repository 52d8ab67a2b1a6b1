package apply

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/api"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/provider"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/cloud/rules"
	"github.com/cluster-teardown/gardener-extension-teardown/pkg/internal/reason"
)

// Network lists what holds a network, of any owner or none. It deletes nothing.
func (j Job) Network(ctx context.Context, id string) (api.Report, error) {
	r, err := j.connect(ctx)
	if err != nil {
		return r.newReport(), err
	} else if _, canList := r.regions[0].Provider.(provider.NetworkLister); !canList {
		return r.newReport(), api.Failure{
			Reason:  reason.InvalidStep,
			Message: "--vpc is not supported on " + j.Request.Provider,
		}
	}
	found := make([]bool, len(r.regions))
	r.facts.Listings = inEachRegion(r.regions, func(region *region) (listing provider.Listing) {
		listing, found[r.indexOf[region.Location()]] = region.Provider.(provider.NetworkLister).ListNetwork(ctx, id)
		region.failures, region.query.Kinds = listing.Failures, nil
		return listing
	})
	report := r.newReport()
	for i, listing := range r.facts.Listings {
		if found[i] {
			report.Location = listing.Location
		}
		for _, resource := range listing.Resources {
			report.Resources = append(report.Resources, rules.Verdict{
				Resource: resource, Location: listing.Location, ClusterID: strings.Join(resource.ClusterIDs(), ","),
				Spared: api.Left, Reason: describeOwner(resource),
			}.Finding())
		}
	}
	api.SortFindings(report.Resources)
	err = r.describeCoverage(&report, context.Cause(ctx))
	if !slices.Contains(found, true) {
		err = cmp.Or[error](
			err,
			api.Failure{Reason: reason.CloudNotChecked, Message: "no place that was asked has the network " + id},
		)
	}
	return report, err
}

func describeOwner(resource provider.Resource) string {
	switch {
	case resource.Maker != nil:
		return "it was made by " + resource.Maker.Name
	case len(resource.ClusterIDs()) > 0:
		return cmp.Or(resource.Doubt, "it has a cluster's ID, and no mark of a known controller")
	}
	return cmp.Or(resource.Doubt, "it has no cluster's ID")
}
